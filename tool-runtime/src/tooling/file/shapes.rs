//! Finds the tool definitions in a document, and their schemas, wherever its format puts them.

use std::collections::HashMap;

use serde_json::Value;

use super::bounds::MAX_NAME_BYTES;
use crate::tooling::error::FileError;
use crate::util::text::shorten;

/// The keys under which one entry of the list holds several definitions.
const GROUP_KEYS: [&str; 3] = ["functionDeclarations", "function_declarations", "tools"];
/// The keys under which one entry of the list wraps a single definition.
const WRAPPER_KEYS: [&str; 3] = ["function", "toolSpec", "custom"];
const INPUT_SCHEMA_KEYS: [&str; 5] = [
    "inputSchema",
    "input_schema",
    "parametersJsonSchema",
    "parameters_json_schema",
    "parameters",
];

/// The result of a JSON-RPC response, or the document itself if it is no response.
pub(super) fn unwrap_response(document: &Value) -> Result<&Value, FileError> {
    if let Some(error) = document.get("error") {
        return Err(FileError::malformed(format_args!(
            "this is an error response, not a list of tools: {}",
            shorten(&error.to_string(), 200)
        )));
    }
    Ok(document.get("result").unwrap_or(document))
}

/// One entry of a file's list, out of its group or its wrapper.
pub(super) struct FileItem<'d> {
    pub name: Option<String>,
    pub definition: &'d Value,
    /// Its type, if it is no function, such as `web_search_20250305`.
    pub built_in: Option<&'d str>,
    namespace: Option<&'d str>,
}

impl<'d> FileItem<'d> {
    fn new(entry: &'d Value, namespace: Option<&'d str>) -> Self {
        let wrapped = WRAPPER_KEYS.iter().find_map(|key| entry.get(key));
        let definition = wrapped.unwrap_or(entry);
        Self {
            name: definition["name"].as_str().map(str::to_owned),
            definition,
            built_in: built_in_type(entry, definition),
            namespace,
        }
    }
}

pub(super) fn definitions(document: &Value) -> Result<Vec<FileItem<'_>>, FileError> {
    let Some(entries) = list_of_tools(document) else {
        return Err(FileError::malformed(
            "no tools found: expected an array of tools, or an object with `tools`",
        ));
    };
    let mut all = Vec::new();
    for entry in entries {
        match GROUP_KEYS.iter().find_map(|key| entry[key].as_array()) {
            Some(group) => {
                let namespace = entry["name"].as_str();
                all.extend(group.iter().map(|member| FileItem::new(member, namespace)));
            }
            None => all.push(FileItem::new(entry, None)),
        }
    }
    qualify_shared_names(&mut all);
    Ok(all)
}

/// A name that several namespaces use gets its namespace before it, in a form that providers accept.
fn qualify_shared_names(all: &mut [FileItem<'_>]) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for name in all.iter().filter_map(|listed| listed.name.clone()) {
        *uses.entry(name).or_default() += 1;
    }
    for listed in all {
        if let (Some(name), Some(namespace)) = (&mut listed.name, listed.namespace)
            && uses[name] > 1
        {
            *name = format!("{}__{name}", shorten(namespace, MAX_NAME_BYTES));
        }
    }
}

fn built_in_type<'d>(entry: &'d Value, definition: &Value) -> Option<&'d str> {
    if input_schema(definition).is_some() {
        return None;
    }
    if let Some(name) = entry["type"].as_str() {
        return (name != "function").then_some(name);
    }
    // Gemini and Bedrock write one as an object under its type, such as `{"googleSearch": {}}`.
    let mut keys = entry.as_object()?.iter();
    match (keys.next(), keys.next()) {
        (Some((key, Value::Object(_))), None) if !WRAPPER_KEYS.contains(&key.as_str()) => Some(key),
        _ => None,
    }
}

/// Whether it has the shape in which a tool's effects are stated, or left to MCP's defaults.
pub(super) fn is_from_mcp(definition: &Value) -> bool {
    let schema = &definition["inputSchema"];
    definition["annotations"].is_object() || (schema.is_object() && schema.get("json").is_none())
}

/// A key that seems to hold its parameters, in a definition that has no schema where we look.
pub(super) fn unread_parameters(definition: &Value) -> Option<&'static str> {
    if input_schema(definition).is_some() {
        return None;
    }
    let holds_something = |key: &&str| match &definition[*key] {
        Value::Array(items) => !items.is_empty(),
        Value::Object(keys) => !keys.is_empty(),
        _ => false,
    };
    [
        "arguments",
        "args",
        "args_schema",
        "params",
        "properties",
        "schema",
    ]
    .into_iter()
    .find(holds_something)
}

fn list_of_tools(document: &Value) -> Option<&Vec<Value>> {
    let candidates = [
        document,
        &document["tools"],
        &document["toolConfig"]["tools"],
        &document["functions"],
        &document["functionDeclarations"],
    ];
    candidates.into_iter().find_map(Value::as_array)
}

/// The schema of a tool's arguments, if its definition has one.
pub(super) fn input_schema(definition: &Value) -> Option<&Value> {
    for key in INPUT_SCHEMA_KEYS {
        let schema = &definition[key];
        if !schema.is_null() {
            // Bedrock wraps the schema in `json`.
            return Some(schema.get("json").unwrap_or(schema));
        }
    }
    None
}
