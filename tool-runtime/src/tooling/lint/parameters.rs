//! The rules about parameters.

use super::Findings;
use super::phrases::{self, CHOICES, EXAMPLE, VAGUE_NOUNS};
use super::rules::{
    BAD_DEFAULT, CATCH_ALL, PROSE_ENUM, UNDESCRIBED_PARAMETER, UNTYPED_PARAMETER, VAGUE_NAME,
};
use crate::catalog::Tool;
use crate::json::Json;
use crate::schema::constraint::{Constraint, show};
use crate::schema::node::{Node, Property, Types};
use crate::schema::{Walk, path};
use crate::text::list;

pub(super) fn check(tool: &Tool, findings: &mut Findings) {
    for parameter in &tool.input.root().properties {
        let Property { name, node, .. } = parameter;
        let about = node.description.as_deref().unwrap_or_default();
        let is_explained = !about.trim().is_empty()
            || node.choices().is_some()
            || !node.properties.is_empty()
            || node
                .items
                .as_ref()
                .is_some_and(|items| !items.properties.is_empty() || items.description.is_some());
        if !is_explained {
            findings.add(
                UNDESCRIBED_PARAMETER,
                tool.name(),
                name,
                "it has no description",
            );
        }
        // "data" is also Portuguese for a date.
        if VAGUE_NOUNS.contains(&name.as_str())
            && phrases::content(about).len() < 3
            && node.constraints.is_empty()
            && node.properties.is_empty()
        {
            findings.add(
                VAGUE_NAME,
                tool.name(),
                name,
                "neither its name nor its description says what it holds",
            );
        }
        if let Some(power) = unbounded_power(tool, parameter) {
            findings.add(CATCH_ALL, tool.name(), name, format!("it takes {power}"));
        }
    }
    let mut walk = Walk::with_steps(&tool.input, 64 * tool.input.size());
    tool.input.visit(&mut |place, node| {
        if let Some(default) = &node.default
            && !walk.accepts(node, &Json::from(default))
            && walk.steps_left() > 0
        {
            findings.add(
                BAD_DEFAULT,
                tool.name(),
                place,
                format!("its own schema refuses its default, {}", show(default)),
            );
        }
        for Property { name, node, .. } in &node.properties {
            let place = path::join(place, name);
            if node.types == Types::ANY
                && node.reference.is_none()
                && node.choices().is_none()
                && node.in_place().next().is_none()
            {
                findings.add(UNTYPED_PARAMETER, tool.name(), &place, "it has no type");
            }
            if let Some(choices) = choices_in_prose(node) {
                findings.add(
                    PROSE_ENUM,
                    tool.name(),
                    &place,
                    format!(
                        "its description lists {}, and its schema takes any string",
                        list(choices)
                    ),
                );
            }
        }
    });
}

fn is_free_text(node: &Node) -> bool {
    node.types.has(Types::STRING)
        && node.in_place().next().is_none()
        && !node
            .constraints
            .iter()
            .any(|one| matches!(one, Constraint::Choices(_) | Constraint::Pattern(_)))
}

fn unbounded_power(tool: &Tool, Property { name, node, .. }: &Property) -> Option<&'static str> {
    let is_guarded = tool.known_guards().is_some_and(|guards| {
        guards.approval.is_some()
            || guards
                .rules
                .iter()
                .any(|rule| rule.parameters.contains(name))
    });
    if !is_free_text(node) || is_guarded {
        return None;
    }
    let about = format!(
        "{} {} {}",
        tool.name(),
        tool.description(),
        node.description.as_deref().unwrap_or_default()
    );
    let is_called = |names: &[&str]| phrases::has_any(name, names);
    let is_url = is_called(&["url", "uri"])
        || node
            .constraints
            .iter()
            .any(|one| matches!(one, Constraint::Format(format) if format.name == "uri"));
    if is_called(&["sql"])
        || (is_called(&["query", "statement", "consulta"]) && phrases::has_any(&about, &["sql"]))
    {
        Some("free SQL")
    } else if is_called(&["command", "cmd", "script", "comando"])
        && phrases::has_any(
            &about,
            &[
                "shell", "bash", "terminal", "exec", "execute", "executes", "run", "runs",
                "executa",
            ],
        )
    {
        Some("any command")
    } else if is_url
        && phrases::has_any(
            &about,
            &[
                "fetch",
                "fetches",
                "download",
                "downloads",
                "http request",
                "any url",
                "load",
                "loads",
                "file content",
                "baixa",
                "acessa",
                "qualquer url",
            ],
        )
    {
        Some("any URL")
    } else {
        None
    }
}

/// The words of a sentence like "Must be 'open' or 'closed'." or "One of: open, closed".
fn choices_in_prose(node: &Node) -> Option<Vec<String>> {
    let own = if node.types == Types::ARRAY {
        node.items.as_deref()?
    } else {
        node
    };
    let description = node
        .description
        .as_deref()
        .filter(|_| is_free_text(own) && own.types != Types::ANY)?;
    phrases::sentences(description)
        .into_iter()
        .find_map(|(_, sentence)| {
            if phrases::has_any(&sentence, EXAMPLE) {
                return None;
            }
            let lower = sentence.to_lowercase();
            let after_cue = CHOICES
                .iter()
                .filter_map(|cue| lower.rfind(cue).map(|start| start + cue.len()))
                .max();
            let after_colon = lower
                .rfind([':', '('])
                .filter(|_| lower.contains(" or ") || lower.contains(" ou "))
                .map(|start| start + 1);
            let rest = lower[after_cue.max(after_colon)?..]
                .replace(" or ", ",")
                .replace(" ou ", ",")
                .replace('|', ",");
            let items: Vec<&str> = rest
                .split(',')
                .map(|item| item.trim_matches([' ', ':', '.', ')']))
                .filter(|item| !item.is_empty())
                .collect();
            let is_quoted = |item: &&str| {
                item.starts_with(['\'', '"', '`']) && item.ends_with(['\'', '"', '`'])
            };
            let is_value = |item: &&str| {
                is_quoted(item)
                    || item
                        .chars()
                        .all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
            };
            // "Owner (user or organization)" names two kinds of value, not two values.
            let is_a_list = items.len() > 2
                || (items.len() == 2 && (after_cue.is_some() || items.iter().all(is_quoted)));
            (is_a_list && items.iter().all(is_value))
                .then(|| items.iter().map(|item| (*item).to_owned()).collect())
        })
}
