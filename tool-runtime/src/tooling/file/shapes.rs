//! Finds the tool definitions in a document, and their schemas, wherever its format puts them.

use serde_json::Value;

use crate::text::shorten;
use crate::tooling::error::FileError;

/// The keys under which one entry of the list holds several definitions.
const GROUP_KEYS: [&str; 3] = ["functionDeclarations", "function_declarations", "tools"];
/// The keys under which one entry of the list wraps a single definition.
const WRAPPER_KEYS: [&str; 2] = ["function", "toolSpec"];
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

/// One definition for each tool, out of its group or its wrapper.
pub(super) fn definitions(document: &Value) -> Result<Vec<&Value>, FileError> {
    let Some(entries) = list_of_tools(document) else {
        return Err(FileError::malformed(
            "no tools found: expected an array of tools, or an object with `tools`",
        ));
    };
    let mut definitions = Vec::new();
    for entry in entries {
        if let Some(group) = GROUP_KEYS.iter().find_map(|key| entry[key].as_array()) {
            definitions.extend(group);
        } else if let Some(wrapped) = WRAPPER_KEYS.iter().find_map(|key| entry.get(key)) {
            definitions.push(wrapped);
        } else {
            definitions.push(entry);
        }
    }
    Ok(definitions)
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
