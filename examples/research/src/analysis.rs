//! The analysis role: looks into one document.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;
use tool_runtime::{ToolError, tool};

use crate::library::{Library, in_library, sentences, title, words};

#[derive(Serialize, JsonSchema)]
pub struct Metadata {
    title: String,
    author: Option<String>,
    date: Option<String>,
    words: usize,
}

/// Gets a document's title, author, date and length.
#[tool(read_only)]
pub fn extract_metadata(
    #[state] library: &Library,
    /// The document.
    #[arg(rule(in_library))]
    file: &Path,
) -> Result<Metadata, ToolError> {
    let text = library.read(file)?;
    let field = |key: &str| {
        text.lines()
            .find_map(|line| Some(line.strip_prefix(key)?.trim().to_owned()))
    };
    Ok(Metadata {
        title: title(&text).to_owned(),
        author: field("Author:"),
        date: field("Date:"),
        words: words(&text).count(),
    })
}

#[derive(Serialize, JsonSchema)]
pub struct Entity {
    name: String,
    mentions: usize,
    /// The first sentence that mentions it.
    context: String,
}

/// Lists the places and organisations named in a document, each with its context.
#[tool(read_only, requires(extract_metadata(file)), max_output = 20_000)]
pub fn enrich_entities(
    #[state] library: &Library,
    /// The document.
    #[arg(rule(in_library))]
    file: &Path,
) -> Result<Vec<Entity>, ToolError> {
    let mut entities: BTreeMap<String, Entity> = BTreeMap::new();
    for sentence in sentences(&library.read(file)?) {
        let tokens: Vec<&str> = sentence
            .split(' ')
            .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()))
            .collect();
        // A name is two or more capitalised words in a row.
        for name in tokens
            .split(|word| !word.starts_with(char::is_uppercase) || *word == "The")
            .filter(|run| run.len() > 1)
            .map(|run| run.join(" "))
        {
            entities
                .entry(name.clone())
                .or_insert_with(|| Entity {
                    name,
                    mentions: 0,
                    context: sentence.clone(),
                })
                .mentions += 1;
        }
    }
    Ok(entities.into_values().collect())
}

/// Returns a summary, made of a document's most typical sentences.
#[tool(read_only, requires(extract_metadata(file)), max_output = 20_000)]
pub fn summarize_content(
    #[state] library: &Library,
    /// The document.
    #[arg(rule(in_library))]
    file: &Path,
    /// How many sentences to keep.
    #[arg(range(min = 1, max = 10), default = 3)]
    length: usize,
) -> Result<String, ToolError> {
    let text = library.read(file)?;
    let mut frequency: HashMap<String, usize> = HashMap::new();
    words(&text)
        .filter(|word| word.len() > 3)
        .for_each(|word| *frequency.entry(word).or_default() += 1);
    let mut ranked: Vec<(usize, String)> = sentences(&text).into_iter().enumerate().collect();
    ranked.sort_by_cached_key(|(_, sentence)| {
        Reverse(
            words(sentence)
                .filter_map(|word| frequency.get(&word))
                .sum::<usize>(),
        )
    });
    ranked.truncate(length);
    ranked.sort();
    Ok(ranked
        .into_iter()
        .map(|(_, sentence)| sentence)
        .collect::<Vec<_>>()
        .join(" "))
}
