//! The synthesis role: writes, and checks quotations. It cannot search.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use tool_runtime::{ToolError, rule, tool};

use crate::library::{Library, in_library, sentences, title, words};

#[derive(Deserialize, JsonSchema)]
pub struct Finding {
    /// What the report states.
    #[schemars(length(min = 10, max = 1000))]
    statement: String,
    /// The absolute path of the document that says so.
    source: PathBuf,
}

/// Every source must be a file in the library.
#[rule]
fn sourced(#[state] library: &Library, findings: &[Finding]) -> Result<(), ToolError> {
    findings
        .iter()
        .try_for_each(|finding| in_library(library, &finding.source))
}

/// Returns a report in Markdown, with the source of each finding.
#[tool(read_only)]
pub fn compose_report(
    #[state] library: &Library,
    /// The report's heading.
    #[arg(length(min = 3, max = 120))]
    heading: &str,
    /// The findings, in order.
    #[arg(length(min = 1, max = 20), rule(sourced))]
    findings: &[Finding],
) -> Result<String, ToolError> {
    let mut report = format!("# {}\n", as_text(heading));
    for Finding { statement, source } in findings {
        report += &format!(
            "\n- {} (*{}*)",
            as_text(statement),
            as_text(title(&library.read(source)?))
        );
    }
    Ok(report)
}

/// One line, in which nothing is markup.
fn as_text(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    line.chars()
        .flat_map(|c| {
            "\\`*_[]<>#&|~"
                .contains(c)
                .then_some('\\')
                .into_iter()
                .chain([c])
        })
        .collect()
}

/// Checks whether one document contains a quotation, and returns the sentence that does.
///
/// # Do not use
/// To look for new material; it answers only about the words that you give.
#[tool(read_only)]
pub fn verify_fact(
    #[state] library: &Library,
    /// The document.
    #[arg(rule(in_library))]
    file: &Path,
    /// Three or more words in a row, from one sentence.
    #[arg(length(max = 300), pattern(r"\S+\s+\S+\s+\S+"))]
    quotation: &str,
) -> Result<String, ToolError> {
    let wanted: Vec<String> = words(quotation).collect();
    let holds_it = |sentence: &String| {
        wanted.len() >= 3
            && words(sentence)
                .collect::<Vec<_>>()
                .windows(wanted.len())
                .any(|run| run == wanted)
    };
    let found = sentences(&library.read(file)?).into_iter().find(holds_it);
    Ok(found.map_or_else(
        || "Not confirmed: the document does not contain those words.".to_owned(),
        |sentence| format!("Confirmed: {sentence}"),
    ))
}
