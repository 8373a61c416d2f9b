//! The README's example: one tool, its schema, and a call that is refused.

use tool_runtime::{CatalogError, catalog, tool};

/// Books a table for tonight.
#[tool]
fn book_table(
    /// How many people are coming.
    #[arg(range(min = 1, max = 8))]
    guests: u8,
) -> String {
    format!("Booked for {guests}.")
}

fn main() -> Result<(), CatalogError> {
    let catalog = catalog![book_table]?;
    for tool in catalog.tools() {
        println!("{}", tool.input_schema().to_json());
    }

    let session = catalog.bind(()).session();
    let outcome = session.call_blocking("book_table", r#"{"guests": 12}"#);
    println!("{}", outcome.to_text());
    Ok(())
}
