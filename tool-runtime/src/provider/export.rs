//! Tool definitions in each API's shape.

use std::fmt::{self, Display};

use serde_json::{Map, Value, json};

use super::{Api, Provider, facts, strict, view};
use crate::catalog::{Catalog, Tool, Tools};

/// A catalog in one API's shape.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The array that the request's `tools` field takes.
    pub tools: Vec<Value>,
    /// Which tools are not strict, and what the provider would reject.
    pub notes: Vec<Note>,
}

/// Something that could not be exported as asked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The tool, unless it is about the whole request.
    pub tool: Option<String>,
    /// Whether the provider would reject it. Such a tool is left out; any other is exported plainly.
    pub rejected: bool,
    /// Why.
    pub reason: String,
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.tool, self.rejected) {
            (Some(tool), true) => write!(f, "`{tool}` would be rejected: {}", self.reason),
            (Some(tool), false) => write!(f, "`{tool}` is not strict: {}", self.reason),
            (None, _) => f.write_str(&self.reason),
        }
    }
}

impl Provider {
    /// The catalog's tools as this provider takes them. Whatever a schema loses on the way is
    /// written into the description, and is still enforced.
    pub fn export<S>(&self, catalog: &Catalog<S>) -> Export {
        self.export_tools(&catalog.tools)
    }

    pub(crate) fn export_tools(&self, tools: &Tools) -> Export {
        let (mut export, mut budget) = (
            Export {
                tools: Vec::new(),
                notes: Vec::new(),
            },
            strict::Budget::default(),
        );
        let whole = |rejected: bool, reason: String| Note {
            tool: None,
            rejected,
            reason,
        };
        let no_strict_mode = self.llama_cpp
            || self.api == Api::Ollama
            || (self.api == Api::Bedrock
                && facts::is_listed(&self.model, facts::NO_STRICT_ON_BEDROCK));
        export.notes.extend(
            (self.strict && no_strict_mode)
                .then(|| whole(false, "this server or model has no strict mode".to_owned())),
        );
        let per_tool_strict = self.strict
            && !no_strict_mode
            && !matches!(self.api, Api::Gemini | Api::GeminiInteractions);

        for tool in tools.iter() {
            let note = |rejected: bool, reason: String| Note {
                tool: Some(tool.name.clone()),
                rejected,
                reason,
            };
            if let Some(reason) = self.rejection(tool) {
                export.notes.push(note(true, reason));
                continue;
            }
            let strict = per_tool_strict.then(|| strict::view(self.api, &tool.input, &mut budget));
            let strict = strict.and_then(|view| {
                view.map_err(|reason| export.notes.push(note(false, reason)))
                    .ok()
            });
            let is_strict = strict.is_some();
            let (schema, sentences) = strict.unwrap_or_else(|| self.plain_view(tool));
            export.tools.push(self.definition(
                tool,
                &view::append(&tool.description, &sentences),
                schema,
                is_strict,
            ));
        }

        if let Some(max) = facts::max_tools(self.api).filter(|&max| export.tools.len() > max) {
            export.notes.push(whole(
                true,
                format!(
                    "{} takes at most {max} tools; split the catalog into roles",
                    self.api
                ),
            ));
        }
        if self.api == Api::OpenAiChat && facts::is_listed(&self.model, facts::RESPONSES_ONLY) {
            export.notes.push(whole(
                true,
                format!("{} takes tools only on openai-responses", self.model),
            ));
        }
        if self.api == Api::Gemini && !export.tools.is_empty() {
            export.tools = vec![json!({"functionDeclarations": export.tools})];
        }
        export
    }

    fn rejection(&self, tool: &Tool) -> Option<String> {
        let breaks = |name: &str, (longest, extra): (usize, &str)| {
            name.is_empty()
                || name.len() > longest
                || !name
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c) || extra.contains(c))
        };
        let starts_badly = self.api == Api::Gemini
            && !tool
                .name
                .starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        if starts_badly || facts::names(self.api).is_some_and(|rule| breaks(&tool.name, rule)) {
            return Some(format!(
                "{} does not accept its name; use {}",
                self.api,
                tool_syntax::name::RULE
            ));
        }
        let mut keys = tool
            .input
            .root()
            .properties
            .iter()
            .map(|property| &property.name);
        let bad_key =
            keys.find(|key| self.api == Api::Anthropic && breaks(key, facts::ANTHROPIC_KEYS))?;
        Some(format!(
            "anthropic does not accept the parameter name {}",
            crate::text::quote(bad_key)
        ))
    }

    fn plain_view(&self, tool: &Tool) -> (Value, Vec<String>) {
        let mut schema = tool.input.to_json();
        let dialect = match self.api {
            _ if self.llama_cpp => &facts::LLAMA_CPP,
            Api::Gemini | Api::GeminiInteractions => &facts::GEMINI,
            Api::Ollama => &facts::OLLAMA,
            _ => return (schema, Vec::new()),
        };
        let sentences = view::restrict(&mut schema, dialect);
        (schema, sentences)
    }

    fn definition(&self, tool: &Tool, description: &str, schema: Value, is_strict: bool) -> Value {
        let mut fields = Map::new();
        let mut put = |key: &str, value: Value| _ = fields.insert(key.into(), value);
        if matches!(self.api, Api::OpenAiResponses | Api::GeminiInteractions) {
            put("type", "function".into());
        }
        put("name", tool.name().into());
        if !description.is_empty() {
            put("description", description.into());
        }
        match self.api {
            Api::Anthropic => put("input_schema", schema),
            Api::Gemini => put("parametersJsonSchema", schema),
            Api::Bedrock => put("inputSchema", json!({"json": schema})),
            _ => put("parameters", schema),
        }
        // Left out, Responses would try strict mode and fall back without a word.
        if is_strict || self.api == Api::OpenAiResponses {
            put("strict", is_strict.into());
        }
        if let Some(examples) =
            examples(tool).filter(|_| self.api == Api::Anthropic && !self.llama_cpp)
        {
            put("input_examples", examples.into());
        }
        match self.api {
            Api::OpenAiChat | Api::Ollama => json!({"type": "function", "function": fields}),
            Api::Bedrock => json!({"toolSpec": fields}),
            _ => fields.into(),
        }
    }
}

/// Whole calls made of the parameters' examples. One that fails the schema would fail the request.
fn examples(tool: &Tool) -> Option<Vec<Value>> {
    let root = tool.input.root();
    let count = root
        .properties
        .iter()
        .map(|property| property.node.examples.len())
        .max()
        .unwrap_or(0)
        .min(8);
    let example = |index: usize| -> Value {
        let values = root.properties.iter().filter_map(|property| {
            let examples = &property.node.examples;
            Some((
                property.name.clone(),
                examples
                    .get(index)
                    .or(examples.last().filter(|_| property.required))?
                    .clone(),
            ))
        });
        values.collect()
    };
    let valid = (0..count)
        .map(example)
        .filter(|call| tool.input.problems(call).is_empty());
    Some(valid.collect::<Vec<_>>()).filter(|all| !all.is_empty())
}
