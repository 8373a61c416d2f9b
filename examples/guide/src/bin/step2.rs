//! Step 2 of the guide: a refused call.

use tool_runtime::{CatalogError, catalog, tool};

/// Gives the price of renting a bike, in euros.
#[tool(read_only)]
fn get_price(
    /// How long the bike is rented, in hours.
    #[arg(range(min = 1, max = 12))]
    hours: u32,
) -> u32 {
    hours * 4
}

fn main() -> Result<(), CatalogError> {
    let session = catalog![get_price]?.bind(()).session();
    for arguments in [r#"{"hours": 48}"#, r#"{"hour": 3}"#, r#"{"hours": "3"}"#] {
        let outcome = session.call_blocking("get_price", arguments);
        println!("{}", outcome.to_text());
    }
    Ok(())
}
