//! Says which attribute a function is under, so that a message can name it.

use std::fmt::{self, Display};

use syn::Path;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Tool,
    Rule,
    Question,
}

impl Kind {
    /// The kind that an attribute inside `#[tools]` declares, such as `#[tool(..)]`.
    pub(crate) fn named(path: &Path) -> Option<Self> {
        let names: Vec<String> = path
            .segments
            .iter()
            .map(|part| part.ident.to_string())
            .collect();
        // Another crate's attribute of the same name, such as `rmcp::tool`, is left alone.
        let name = match &names[..] {
            [name] => name,
            [owner, name] if owner == "tool_runtime" => name,
            _ => return None,
        };
        [Self::Tool, Self::Rule, Self::Question]
            .into_iter()
            .find(|kind| kind.to_string() == *name)
    }
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tool => "tool",
            Self::Rule => "rule",
            Self::Question => "question",
        })
    }
}
