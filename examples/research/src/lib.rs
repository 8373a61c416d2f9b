//! A research assistant over a folder of documents, in three roles that each get only what they
//! need.

mod analysis;
mod library;
mod research;
mod synthesis;
mod text;

use tool_runtime::{Catalog, CatalogError, catalog};

pub use crate::library::Library;

/// The tool that a conversation starts with, in the roles that have it.
pub const FIRST_TOOL: &str = "extract_metadata";

/// The tools. The synthesis role can check a quotation, and cannot search.
pub fn catalog() -> Result<Catalog<Library>, CatalogError> {
    catalog![
        state: Library;
        research: [research::search, research::load_document],
        analysis: [
            analysis::extract_metadata,
            analysis::enrich_entities,
            analysis::summarize_content,
        ],
        synthesis: [synthesis::compose_report, synthesis::verify_fact],
    ]
}
