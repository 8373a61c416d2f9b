//! What a catalog costs in every request.

use serde::Serialize;
use serde_json::Value;

use crate::catalog::{Catalog, Tools};
use crate::provider::Provider;

/// Tokens, counted with OpenAI's `o200k_base` on the definitions' compact JSON.
///
/// Each vendor renders tools into its prompt in its own way, and others have other tokenizers,
/// so this is an estimate: good for comparing, not for billing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// The whole catalog.
    pub total: usize,
    /// Each tool, in the catalog's order.
    pub tools: Vec<(String, usize)>,
    /// Each role.
    pub roles: Vec<(String, usize)>,
}

/// Counts the tokens of the catalog as `provider` takes it.
pub fn cost<S>(catalog: &Catalog<S>, provider: &Provider) -> Cost {
    let by_tool = |tools: &Tools| -> Vec<(String, usize)> {
        let export = provider.export_tools(tools).tools;
        let definitions = export
            .first()
            .and_then(|group| group["functionDeclarations"].as_array())
            .unwrap_or(&export);
        let name = |one: &Value| {
            [&one["function"], &one["toolSpec"], one]
                .into_iter()
                .find_map(|inner| inner["name"].as_str().map(str::to_owned))
        };
        definitions
            .iter()
            .map(|one| (name(one).unwrap_or_default(), tokens(&one.to_string())))
            .collect()
    };
    let sum = |tools: &[(String, usize)]| tools.iter().map(|(_, tokens)| tokens).sum();
    let tools = by_tool(&catalog.tools);
    Cost {
        total: sum(&tools),
        roles: catalog
            .tools
            .roles
            .iter()
            .map(|(name, role)| (name.clone(), sum(&by_tool(role))))
            .collect(),
        tools,
    }
}

/// In pieces, because the tokenizer is quadratic in the length of one word.
fn tokens(mut text: &str) -> usize {
    let mut total = 0;
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.floor_char_boundary(8192));
        total += tiktoken_rs::o200k_base_singleton()
            .encode_ordinary(piece)
            .len();
        text = rest;
    }
    total
}
