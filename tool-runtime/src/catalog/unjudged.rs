//! An entry of a catalog file that did not become a tool.

use serde_json::Value;

use super::error::CatalogError;

/// It stays with the catalog, so that `lint`, `diff` and `check` do not take its absence for a pass.
#[cfg_attr(not(feature = "tooling"), expect(dead_code))]
pub(crate) struct Unjudged {
    /// Empty if it has none.
    pub name: String,
    pub reason: CatalogError,
    /// `None` for tools that are not in the file at all.
    pub definition: Option<Value>,
    /// Whether it is one of a provider's own tools, and so has no schema to be judged by.
    pub is_built_in: bool,
}
