//! The REST, GraphQL and gRPC tools on the command line, with their servers started on loopback.

use std::error::Error;
use std::process::ExitCode;

use backends::{graphql, grpc, rest};
use tool_runtime::{CatalogError, State, catalog, cli};

#[derive(State)]
struct Backends {
    crm: rest::Crm,
    shop: graphql::Shop,
    shipping: grpc::Shipping,
}

async fn start() -> Result<Backends, Box<dyn Error>> {
    Ok(Backends {
        crm: rest::Crm::new(rest::server::start("example-token").await?, "example-token")?,
        shop: graphql::Shop::new(graphql::server::start().await?),
        shipping: grpc::Shipping::connect(grpc::server::start().await?).await?,
    })
}

fn main() -> Result<ExitCode, CatalogError> {
    let catalog = catalog![state: Backends; rest::get_account, rest::add_note, graphql::find_products, grpc::quote_shipping]?;
    Ok(cli::run_with(catalog, || {
        tokio::runtime::Handle::current().block_on(start())
    }))
}
