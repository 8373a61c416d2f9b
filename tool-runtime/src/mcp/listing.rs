//! One role's tools as MCP lists them, with the receipts that stand in for a conversation.

use std::collections::HashMap;

use rmcp::model;
use serde_json::{Map, Value, json};
use tool_syntax::name::fold;

use crate::catalog::{CatalogError, Entry, Tool};
use crate::dispatch::Dispatcher;
use crate::provider::mcp::definition;

pub(super) struct Listing {
    pub dispatcher: Dispatcher,
    pub tools: Vec<model::Tool>,
    /// For each tool, the argument that takes the receipt of each prerequisite.
    receipt_keys: HashMap<String, Vec<String>>,
}

/// The key under which a lookup's result has its receipt.
pub(super) fn receipt_key(lookup: &str) -> String {
    format!("{lookup:.52}_receipt")
}

impl Listing {
    pub(super) fn new(dispatcher: Dispatcher, uses_receipts: bool) -> Result<Self, CatalogError> {
        let (mut tools, mut receipt_keys) = (Vec::new(), HashMap::new());
        for entry in &dispatcher.tools.entries {
            let refuse = |reason: String| CatalogError::in_tool(&entry.tool.name, reason);
            let mut definition = definition(&entry.tool);
            if uses_receipts {
                if dispatcher.settings.limits(&entry.tool).max_calls.is_some() {
                    return Err(refuse("`max_calls` counts within a conversation, and MCP has none; name conversations with `with_conversations`, or remove the limit".to_owned()));
                }
                issue_receipt(entry, &mut definition).map_err(refuse)?;
                receipt_keys.insert(
                    entry.tool.name.clone(),
                    take_receipts(&entry.tool, &mut definition).map_err(refuse)?,
                );
            }
            tools.push(
                serde_json::from_value(definition).map_err(|error| refuse(error.to_string()))?,
            );
        }
        Ok(Self {
            dispatcher,
            tools,
            receipt_keys,
        })
    }

    /// Takes the receipts out of a call. One that is missing is empty, and so matches no lookup.
    pub(super) fn split_receipts(
        &self,
        tool: &Tool,
        arguments: &mut Map<String, Value>,
    ) -> Option<Vec<String>> {
        let mut take = |key: &String| {
            let respelt = || {
                arguments
                    .keys()
                    .find(|sent| sent.len() <= 128 && fold(sent) == fold(key))
                    .cloned()
            };
            let sent = if arguments.contains_key(key) {
                Some(key.clone())
            } else {
                respelt()
            };
            let receipt = sent
                .and_then(|sent| arguments.shift_remove(&sent))
                .unwrap_or_default();
            receipt
                .as_str()
                .filter(|text| text.len() <= 64)
                .unwrap_or_default()
                .trim()
                .to_owned()
        };
        Some(
            self.receipt_keys
                .get(tool.name())?
                .iter()
                .map(&mut take)
                .collect(),
        )
    }
}

fn issue_receipt(entry: &Entry, definition: &mut Value) -> Result<(), String> {
    let Some(output) = definition
        .get_mut("outputSchema")
        .filter(|_| !entry.key_sets.is_empty())
    else {
        return Ok(());
    };
    let key = receipt_key(&entry.tool.name);
    if output["properties"].get(&key).is_some() {
        return Err(format!(
            "its result has a field `{key}`, where its receipt must go; rename the field"
        ));
    }
    output["properties"][key] = json!({"type": "string", "description": "Proof of this call, for the tools that require it."});
    Ok(())
}

fn take_receipts(tool: &Tool, definition: &mut Value) -> Result<Vec<String>, String> {
    let (schema, mut keys) = (&mut definition["inputSchema"], Vec::new());
    for (index, prerequisite) in tool.guards.requires.iter().enumerate() {
        let field = receipt_key(&prerequisite.tool);
        let key = if keys.contains(&field) {
            format!("{field}_{}", index + 1)
        } else {
            field.clone()
        };
        if tool
            .input
            .root()
            .properties
            .iter()
            .any(|property| fold(&property.name) == fold(&key))
        {
            return Err(format!(
                "it has a parameter `{key}`, where the receipt of `{}` must go; rename the parameter",
                prerequisite.tool
            ));
        }
        let about: Vec<&str> = prerequisite.keys.values().map(String::as_str).collect();
        let about = if about.is_empty() {
            String::new()
        } else {
            format!(" for this {}", about.join(" and "))
        };
        let description = format!(
            "The {field} in the result of {}{about}. Copy it exactly; it cannot be made up.",
            prerequisite.tool
        );
        schema["properties"][&key] = json!({"type": "string", "description": description});
        schema["required"] = schema["required"]
            .as_array()
            .into_iter()
            .flatten()
            .cloned()
            .chain([key.as_str().into()])
            .collect();
        keys.push(key);
    }
    Ok(keys)
}
