//! Step 1 of the guide: a first tool.

use tool_runtime::{CatalogError, catalog, tool};

/// Gives the price of renting a bike, in euros.
#[tool(read_only)]
fn get_price(
    /// How long the bike is rented, in hours.
    hours: u32,
) -> u32 {
    hours * 4
}

fn main() -> Result<(), CatalogError> {
    let catalog = catalog![get_price]?;
    for tool in catalog.tools() {
        println!("{}: {}", tool.name(), tool.description());
        println!("{}", tool.input_schema().to_json());
    }

    let session = catalog.bind(()).session();
    let outcome = session.call_blocking("get_price", r#"{"hours": 3}"#);
    println!("{}", outcome.to_text());
    Ok(())
}
