//! The words of a problem: what was expected, what came, and what was probably meant.

use std::fmt::{self, Display};

use serde_json::Value;
use tool_syntax::name::{fold, nearest};

use super::Schema;
use super::constraint::{Constraint, show};
use super::node::{Node, Types};
use super::path::Path;
use crate::json::{Entry, Json};
use crate::text::{count, list, quote, sentence, shorten};

/// What to send for `node`, as a noun phrase.
pub(super) fn expected(schema: &Schema, node: &Node) -> String {
    describe(schema, node, 2)
}

fn describe(schema: &Schema, node: &Node, levels: usize) -> String {
    let node = schema.resolve(node);
    let branches = if node.one_of.is_empty() {
        &node.any_of
    } else {
        &node.one_of
    };
    if !branches.is_empty() && levels > 0 {
        return alternatives(schema, branches, levels - 1);
    }
    let published = &node.constraints[..node.published];
    if let Some(telling) = published
        .iter()
        .find(|one| matches!(one, Constraint::Choices(_) | Constraint::Format(_)))
    {
        return telling.to_string().split_off("be ".len());
    }
    if node.types == Types::ANY {
        return "a value".to_owned();
    }
    let nouns = node.types.each().map(|(one, name)| match one {
        Types::NULL => "null".to_owned(),
        Types::BOOLEAN => "true or false".to_owned(),
        Types::STRING | Types::NUMBER => format!("a {name}"),
        Types::OBJECT if !node.required.is_empty() => {
            let key = |name: &String| match node
                .property(name)
                .and_then(|property| property.node.choices())
            {
                Some([tag]) => format!("{}: {}", quote(name), show(tag)),
                _ => quote(name).to_string(),
            };
            format!("an object with {}", list(node.required.iter().map(key)))
        }
        Types::ARRAY
            if levels > 0
                && let Some(items) = &node.items =>
        {
            format!(
                "an array with each item {}",
                describe(schema, items, levels - 1)
            )
        }
        _ => format!("an {name}"),
    });
    let nouns = nouns.collect::<Vec<_>>().join(" or ");
    match published
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
    {
        rules if rules.is_empty() => nouns,
        rules => format!("{nouns} (it must {})", rules.join(" and ")),
    }
}

fn alternatives(schema: &Schema, branches: &[Node], levels: usize) -> String {
    let all: Vec<String> = branches
        .iter()
        .take(20)
        .map(|branch| describe(schema, branch, levels))
        .collect();
    shorten(&all.join(", or "), 1000).into_owned()
}

pub(super) fn got(value: &Json<'_>, path: &Path<'_>) -> impl Display {
    fmt::from_fn(move |f| {
        if path.secret {
            Ok(())
        } else {
            write!(f, "; got {}", value.preview())
        }
    })
}

pub(super) fn wrong_type(
    schema: &Schema,
    node: &Node,
    value: &Json<'_>,
    path: &Path<'_>,
) -> String {
    if node.types == Types::NONE {
        return "is not allowed here; leave it out".to_owned();
    }
    let wants_digits = node.types.overlaps(Types::NUMBER) && value.as_str().is_some();
    let hint = if wants_digits {
        ". Write plain digits, with no quotes, units or thousands separators"
    } else {
        ""
    };
    format!(
        "must be {}{}{hint}",
        expected(schema, node),
        got(value, path)
    )
}

pub(super) fn no_branch(
    schema: &Schema,
    branches: &[Node],
    value: &Json<'_>,
    path: &Path<'_>,
) -> String {
    format!(
        "must be {}{}",
        alternatives(schema, branches, 1),
        got(value, path)
    )
}

pub(super) fn broken(constraint: &Constraint, value: &Json<'_>, path: &Path<'_>) -> String {
    let got = fmt::from_fn(|f| match (constraint, value) {
        _ if path.secret => Ok(()),
        (Constraint::MinLength(_) | Constraint::MaxLength(_), Json::String(text)) => {
            write!(
                f,
                "; got {} ({})",
                quote(text),
                count(text.chars().count(), "character")
            )
        }
        (Constraint::MinKeys(_) | Constraint::MaxKeys(_), Json::Object(entries)) => {
            write!(f, "; got {}", entries.len())
        }
        (Constraint::Choices(choices), Json::String(text))
            if let Some(near) = nearest(text, choices.iter().filter_map(Value::as_str)) =>
        {
            write!(f, "; got {}. Did you mean {}?", quote(text), quote(near))
        }
        _ => got(value, path).fmt(f),
    });
    sentence(format_args!("must {constraint}{got}"))
}

pub(super) fn missing(schema: &Schema, node: Option<&Node>) -> String {
    format!(
        "is missing; send {}",
        node.map_or_else(|| "a value".to_owned(), |node| expected(schema, node))
    )
}

pub(super) fn unknown_key(node: &Node, key: &str, entries: &[Entry<'_>]) -> String {
    let names = || {
        node.properties
            .iter()
            .map(|property| property.name.as_str())
    };
    if !node.pattern_properties.is_empty() {
        return format!(
            "is not an allowed key; keys must match {}",
            list(
                node.pattern_properties
                    .iter()
                    .map(|(pattern, _)| pattern.as_str())
            )
        );
    }
    let Some(near) = nearest(key, names()) else {
        return match node.properties.len() {
            0 => "is not a known key; send an empty object".to_owned(),
            _ => format!(
                "is not a known key; remove it. The keys are {}",
                list(names().map(quote))
            ),
        };
    };
    let folded = fold(near);
    if entries
        .iter()
        .filter(|(other, _)| other.len() <= 128 && fold(other) == folded)
        .count()
        > 1
    {
        return format!("repeats {}; send that key once", quote(near));
    }
    format!("is not a known key. Did you mean {}?", quote(near))
}
