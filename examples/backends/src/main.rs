//! The REST, GraphQL and gRPC tools on the command line, with their servers started on loopback.

use std::error::Error;
use std::process::ExitCode;

use backends::{graphql, grpc, rest};
use tool_runtime::{CatalogError, State, catalog, cli};

const CRM_TOKEN: &str = "example-token";

#[derive(State)]
struct Backends {
    crm: rest::Crm,
    shop: graphql::Shop,
    shipping: grpc::Shipping,
}

async fn start() -> Result<Backends, Box<dyn Error>> {
    let crm_address = rest::server::start(CRM_TOKEN).await?;
    let shop_address = graphql::server::start().await?;
    let shipping_address = grpc::server::start().await?;
    Ok(Backends {
        crm: rest::Crm::new(crm_address, CRM_TOKEN)?,
        shop: graphql::Shop::new(shop_address),
        shipping: grpc::Shipping::connect(shipping_address).await?,
    })
}

fn main() -> Result<ExitCode, CatalogError> {
    let catalog = catalog![
        state: Backends;
        rest::get_account,
        rest::add_note,
        graphql::find_products,
        grpc::quote_shipping,
    ]?;
    // The servers start on the command line's own runtime, so they live as long as it does.
    let open = || tokio::runtime::Handle::current().block_on(start());
    Ok(cli::run_with(catalog, open))
}
