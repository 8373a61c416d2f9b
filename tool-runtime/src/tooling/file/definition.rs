//! Converts one definition from a file into a tool that has no body.

use serde::Deserialize;
use serde_json::{Value, json};

use super::bounds::MAX_GUARDS;
use super::{openapi, shapes};
use crate::catalog::Tool;
use crate::catalog::dynamic::check_root;
use crate::catalog::guard::Guards;
use crate::catalog::tool::{Effects, Origin};
use crate::provider::mcp::GUARDS_KEY;
use crate::schema::Schema;
use crate::text::shorten;
use crate::tooling::echo;

/// Adds the nodes of the tool's schemas to `spent`. An error is the reason to skip the tool.
pub(super) fn to_tool(
    name: &str,
    definition: &Value,
    guards_are_known: bool,
    spent: &mut usize,
) -> Result<Tool, String> {
    let input = read_input(definition, spent)?;
    // Its nodes count even if the guards are faulty, but a fault in the guards is reported first.
    let output = read_output(definition, spent);
    let mut guards = read_guards(definition)?;
    if guards.is_none() && guards_are_known {
        guards = Some(Guards::default());
    }
    let description = definition["description"].as_str().unwrap_or_default();
    Ok(Tool {
        name: name.to_owned(),
        title: definition["title"].as_str().map(str::to_owned),
        description: description.to_owned(),
        input,
        output: output?,
        effects: read_effects(&definition["annotations"]),
        // A file's guards are never enforced. They are kept with the origin, for lint and diff.
        guards: Guards::default(),
        origin: Origin::File {
            annotations: definition.get("annotations").cloned(),
            guards: guards.map(Box::new),
        },
        handler: Box::new(echo::handler()),
    })
}

pub(super) fn states_guards(definition: &Value) -> bool {
    definition["_meta"].get(GUARDS_KEY).is_some()
}

fn read_input(definition: &Value, spent: &mut usize) -> Result<Schema, String> {
    let mut schema = match shapes::input_schema(definition) {
        Some(schema) => schema.clone(),
        None => json!({}),
    };
    openapi::to_json_schema(&mut schema);
    // Arguments are always an object, so a file may leave that unsaid.
    if let Some(keywords) = schema.as_object_mut()
        && !keywords.contains_key("$ref")
    {
        keywords.entry("type").or_insert("object".into());
    }
    let input = Schema::parse_counting(&schema, spent).map_err(|error| error.to_string())?;
    check_root(&input)?;
    Ok(input)
}

fn read_output(definition: &Value, spent: &mut usize) -> Result<Option<Schema>, String> {
    let schema = &definition["outputSchema"];
    if schema.is_null() {
        return Ok(None);
    }
    match Schema::parse_counting(schema, spent) {
        Ok(output) => Ok(Some(output)),
        Err(error) => Err(format!("in its result, {error}")),
    }
}

fn read_guards(definition: &Value) -> Result<Option<Guards>, String> {
    let Some(stated) = definition["_meta"].get(GUARDS_KEY) else {
        return Ok(None);
    };
    let guards = Guards::deserialize(stated).map_err(|error| {
        let why = error.to_string();
        format!("its guards cannot be read: {}", shorten(&why, 200))
    })?;
    if guards.requires.len() + guards.rules.len() > MAX_GUARDS {
        return Err(format!("it has more than {MAX_GUARDS} guards"));
    }
    Ok(Some(guards))
}

fn read_effects(annotations: &Value) -> Effects {
    let read_only = annotations["readOnlyHint"] == true;
    Effects {
        read_only,
        idempotent: annotations["idempotentHint"] == true,
        // In MCP, this hint has a meaning only for a tool that is not read-only.
        destructive: annotations["destructiveHint"] == true && !read_only,
    }
}
