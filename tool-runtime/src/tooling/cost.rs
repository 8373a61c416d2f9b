//! Counts the tokens that a catalog costs in every request.

use serde::Serialize;

use crate::catalog::{Catalog, Role, Tools};
use crate::provider::Provider;

/// Text is counted in pieces, because the tokenizer is quadratic in the length of one word.
const MAX_PIECE_BYTES: usize = 8192;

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
    let tools = tokens_by_tool(&catalog.tools, provider);
    let mut roles = Vec::new();
    for Role { name, tools: role } in &catalog.tools.roles {
        roles.push((name.clone(), total(&tokens_by_tool(role, provider))));
    }
    Cost {
        total: total(&tools),
        tools,
        roles,
    }
}

fn tokens_by_tool(tools: &Tools, provider: &Provider) -> Vec<(String, usize)> {
    let mut rows = Vec::new();
    for exported in provider.definitions(tools, &mut Vec::new()) {
        let tokens = count_tokens(&exported.definition.to_string());
        rows.push((exported.tool.name().to_owned(), tokens));
    }
    rows
}

fn total(rows: &[(String, usize)]) -> usize {
    rows.iter().map(|(_, tokens)| tokens).sum()
}

fn count_tokens(mut text: &str) -> usize {
    let tokenizer = tiktoken_rs::o200k_base_singleton();
    let mut tokens = 0;
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.floor_char_boundary(MAX_PIECE_BYTES));
        tokens += tokenizer.encode_ordinary(piece).len();
        text = rest;
    }
    tokens
}
