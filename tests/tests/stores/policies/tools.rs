//! Declares a policy with the builders, on tools that do as their arguments say.

use std::time::Duration;

use serde_json::{Value, json};
use tool_runtime::guard::{CallPattern, Limit, NotAfter, Prerequisite};
use tool_runtime::{Catalog, DynamicTool, Output, ToolError};

use super::policy::{self, Measure, Mine, Policy, READER};

pub fn name(tool: usize) -> String {
    format!("tool_{tool}")
}

pub fn catalog(policy: &Policy) -> Catalog {
    let mut tools = Vec::new();
    for (index, guards) in policy.iter().enumerate() {
        let mut tool = DynamicTool::new(name(index), "A tool.", schema(), |arguments, _| {
            body(arguments)
        });
        if index == READER {
            tool = tool.read_only();
        }
        for guard in &guards.requires {
            tool = tool.requires(prerequisite(guard));
        }
        for guard in &guards.not_after {
            tool = tool.not_after(not_after(guard));
        }
        for guard in &guards.limits {
            tool = tool.limit(limit(guard));
        }
        tools.push(tool);
    }
    match Catalog::new().with_tools(tools) {
        Ok(catalog) => catalog,
        Err(error) => panic!("{error}\n{policy:?}"),
    }
}

fn schema() -> Value {
    let text = json!({"type": "string"});
    let amount = json!({"type": "integer", "minimum": 0});
    let item = json!({
        "type": "object",
        "properties": {"id": text, "kind": text, "cents": amount},
        "required": ["id", "kind", "cents"],
    });
    json!({
        "type": "object",
        "properties": {
            "id": text,
            "other": text,
            "cents": amount,
            "ids": {"type": "array", "items": text},
            "items": {"type": "array", "items": item},
            "labels": {"type": "object", "additionalProperties": text},
        },
        "required": ["id", "ids", "items", "labels"],
    })
}

async fn body(arguments: Value) -> Result<Output, ToolError> {
    match (arguments["ending"].as_str().unwrap(), &arguments["result"]) {
        ("declined", _) => Err(ToolError::new("declined", "Not this time.")),
        ("internal_error", _) => Err(ToolError::internal("the database is away")),
        (_, Value::String(text)) => Ok(text.as_str().into()),
        (_, result) => Output::json(result),
    }
}

fn pattern(stated: &policy::Pattern) -> CallPattern {
    let mut pattern = CallPattern::new(name(stated.tool));
    for key in &stated.keys {
        pattern = match key.mine {
            Mine::Whole(mine) => pattern.with_key(key.theirs, mine),
            Mine::Path(mine) => pattern.with_path(key.theirs, mine),
            Mine::Literal(text) => pattern.with_literal(key.theirs, text),
        };
    }
    pattern
}

fn prerequisite(stated: &policy::Requires) -> Prerequisite {
    let mut guard = Prerequisite::matching(pattern(&stated.alternatives[0]));
    for alternative in &stated.alternatives[1..] {
        guard = guard.or(pattern(alternative));
    }
    for reset in &stated.resets {
        guard = guard.reset_by(pattern(reset));
    }
    if stated.if_present {
        guard = guard.if_present();
    }
    if stated.once {
        guard = guard.once();
    }
    if let Some(seconds) = stated.within {
        guard = guard.within(Duration::from_secs(seconds));
    }
    guard.with_error(stated.code.clone())
}

/// `NotAfter` and `Limit` have these methods in common, and no trait.
macro_rules! with_options {
    ($guard:expr, $options:expr) => {{
        let mut guard = $guard;
        if let Some(seconds) = $options.within {
            guard = guard.within(Duration::from_secs(seconds));
        }
        if $options.per_caller {
            guard = guard.per_caller();
        }
        if $options.asks {
            guard.else_approval()
        } else {
            guard.with_error($options.code.clone())
        }
    }};
}

fn not_after(stated: &policy::NotAfter) -> NotAfter {
    with_options!(NotAfter::new(pattern(&stated.pattern)), stated.options)
}

fn limit(stated: &policy::Limit) -> Limit {
    let mut guard = match stated.measure {
        Measure::Calls => Limit::calls(stated.most),
        Measure::Successes => Limit::successes(stated.most),
        Measure::Sum(path) => Limit::sum(path, stated.most),
        Measure::Distinct(path) => Limit::distinct(path, stated.most),
    };
    for &path in &stated.per {
        guard = guard.per(path);
    }
    if stated.if_present {
        guard = guard.if_present();
    }
    if stated.is_shared {
        guard = guard.named("shared");
    }
    with_options!(guard, stated.options)
}
