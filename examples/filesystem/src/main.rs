//! Starts the official filesystem MCP server, and serves its tools again on stdio, behind guards.

mod policy;

use std::env;
use std::error::Error;
use std::process::Command;

use tool_runtime::mcp::Server;
use tool_runtime::mcp::client::Client;

const USAGE: &str = "usage: filesystem serve|snapshot FOLDER COMMAND [ARGUMENT]...";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = env::args().skip(1).collect();
    let [action, folder, program, arguments @ ..] = words.as_slice() else {
        return Err(USAGE.into());
    };
    let mut command = Command::new(program);
    command.args(arguments).arg(folder);
    let client = Client::stdio(command);

    match action.as_str() {
        "serve" => serve(client).await,
        "snapshot" => print_snapshot(client).await,
        _ => Err(USAGE.into()),
    }
}

async fn serve(client: Client) -> Result<(), Box<dyn Error>> {
    let connection = policy::apply(client).connect().await?;
    for withheld in connection.withheld() {
        eprintln!("{withheld}");
    }
    let server = Server::new(connection.catalog().bind(()))
        .with_name("guarded-filesystem", env!("CARGO_PKG_VERSION"))
        .with_one_conversation();
    server.build()?.serve_stdio().await?;
    Ok(())
}

async fn print_snapshot(client: Client) -> Result<(), Box<dyn Error>> {
    let connection = client.connect().await?;
    print!("{}", connection.snapshot());
    Ok(())
}
