//! The research role: finds and loads documents.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use tool_runtime::{ToolError, tool};
use url::Url;

use crate::library::{Library, allowed_url, sentences, title, words};

#[derive(Serialize, JsonSchema)]
pub struct Hit {
    title: String,
    file: PathBuf,
    url: Url,
    /// The sentence that matches best.
    excerpt: String,
}

/// Searches the library for documents that contain some words, best match first.
///
/// # Do not use
/// To read a document whole; use [`load_document`].
#[tool(read_only)]
pub fn search(
    #[state] library: &Library,
    /// A few keywords.
    #[arg(length(min = 2, max = 200), example = "tide mill")]
    query: &str,
    /// The most documents to return.
    #[arg(range(min = 1, max = 20), default = 5)]
    limit: usize,
) -> Result<Vec<Hit>, ToolError> {
    let wanted: HashSet<String> = words(query).collect();
    let score = |text: &str| words(text).filter(|word| wanted.contains(word)).count();
    let hit = |file: PathBuf| {
        let text = library.read(&file).ok()?;
        let excerpt = sentences(&text)
            .into_iter()
            .min_by_key(|sentence| Reverse(score(sentence)))
            .unwrap_or_default();
        Some((
            score(&text),
            Hit {
                title: title(&text).to_owned(),
                url: Url::from_file_path(&file).ok()?,
                file,
                excerpt,
            },
        ))
    };
    let mut hits: Vec<(usize, Hit)> = library
        .files()
        .map_err(ToolError::internal)?
        .into_iter()
        .filter_map(hit)
        .filter(|hit| hit.0 > 0)
        .collect();
    hits.sort_by_key(|hit| Reverse(hit.0));
    Ok(hits.into_iter().take(limit).map(|(_, hit)| hit).collect())
}

/// Returns the whole text of one document.
#[tool(read_only, timeout = "20s", max_output = 20_000)]
pub async fn load_document(
    #[state] library: &Library,
    /// Where the document is.
    #[arg(rule(allowed_url))]
    url: &Url,
) -> Result<String, ToolError> {
    library.fetch(url).await
}
