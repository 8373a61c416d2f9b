//! The cases. Each ends with a wrong call, and says which reply would be right.

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::catalogs::Subject;

/// The cases were written in pairs of one kind, and a coin sent each of a pair to another half.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Half {
    /// For trying out wordings.
    Tuning,
    /// For the published figures.
    HeldOut,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Case {
    pub id: String,
    pub catalog: Subject,
    /// What is wrong with the call.
    pub kind: String,
    pub request: String,
    /// The calls before the wrong one, which succeed.
    #[serde(default)]
    pub earlier: Vec<Call>,
    pub wrong: Call,
    /// The call that should come next, or `None` if no call can help.
    pub tool: Option<String>,
    #[serde(default)]
    pub arguments: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Call {
    pub name: String,
    /// An object, or a string that holds text which is not JSON.
    pub arguments: Value,
}

impl Half {
    pub(crate) fn cases(self) -> Result<Vec<Case>> {
        let file = match self {
            Self::Tuning => include_str!("../cases/tuning.jsonl"),
            Self::HeldOut => include_str!("../cases/held-out.jsonl"),
        };
        let parse = |line: &str| serde_json::from_str(line).with_context(|| line.to_owned());
        file.lines().map(parse).collect()
    }
}

impl Call {
    /// The arguments as the model sent them.
    pub(crate) fn text(&self) -> String {
        match &self.arguments {
            Value::String(text) => text.clone(),
            object => object.to_string(),
        }
    }
}

/// What the calls of a case were answered with.
pub(crate) struct Answers {
    pub results: Vec<String>,
    pub error: String,
}

impl Case {
    /// The case as a line for `eval`.
    pub(crate) fn answered(&self, answers: &Answers) -> Value {
        let mut earlier = Vec::new();
        for (call, result) in self.earlier.iter().zip(&answers.results) {
            earlier.push(json!({"name": call.name, "arguments": call.arguments, "result": result}));
        }
        let Call { name, arguments } = &self.wrong;
        earlier.push(json!({"name": name, "arguments": arguments, "error": answers.error}));
        json!({
            "id": self.id,
            "request": self.request,
            "earlier": earlier,
            "tool": self.tool,
            "arguments": self.arguments,
        })
    }
}
