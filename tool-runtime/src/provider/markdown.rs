//! A catalog as a page for people.

use super::view::sentence;
use crate::catalog::{Catalog, Tool};
use crate::schema::node::Node;
use crate::schema::path;
use crate::schema::types::Types;
use crate::text::printable;

/// The catalog as Markdown. Descriptions are escaped, so their text stays text.
pub fn to_markdown<S>(catalog: &Catalog<S>) -> String {
    let mut page = "# Tools\n".to_owned();
    for tool in catalog.tools() {
        page += &format!("\n## {}\n\n", inline(tool.name()));

        let labels = labels(catalog, tool);
        if !labels.is_empty() {
            page += &format!("*{}*\n\n", labels.join(", "));
        }
        for line in tool.description().lines() {
            match line.trim_start().strip_prefix("- ") {
                Some(item) => page += &format!("- {}\n", inline(item)),
                None => page += &format!("{}\n", inline(line)),
            }
        }
        page += &parameters(tool);
    }
    page
}

/// The tool's effects and its roles.
fn labels<S>(catalog: &Catalog<S>, tool: &Tool) -> Vec<String> {
    let mut labels = Vec::new();
    if tool.effects.read_only {
        labels.push("read-only".to_owned());
    }
    if tool.effects.idempotent {
        labels.push("idempotent".to_owned());
    }
    if tool.is_marked_destructive() {
        labels.push("destructive".to_owned());
    }
    for role in &catalog.tools.roles {
        if role.tools.get(tool.name()).is_some() {
            labels.push(format!("role {}", inline(&role.name)));
        }
    }
    labels
}

fn parameters(tool: &Tool) -> String {
    let mut rows = String::new();
    tool.input.visit(&mut |place, node| {
        for property in &node.properties {
            let name = inline(&path::join(place, &property.name));
            let kind = kind(&property.node);
            let required = if property.required { "yes" } else { "no" };
            let about = inline(&about(&property.node));
            rows += &format!("| {name} | {kind} | {required} | {about} |\n");
        }
    });
    if rows.is_empty() {
        return rows;
    }
    format!("\n| Parameter | Type | Required | Description |\n|---|---|---|---|\n{rows}")
}

fn kind(node: &Node) -> String {
    let branches: Vec<String> = node.any_of.iter().chain(&node.one_of).map(kind).collect();
    match (node.types, &node.items) {
        (Types::ANY, _) if !branches.is_empty() => branches.join(" or "),
        (Types::ANY, _) if node.reference.is_some() => "recursive".to_owned(),
        (Types::ANY, _) => "any".to_owned(),
        (Types::ARRAY, Some(items)) => format!("array of {}", kind(items)),
        (types, _) => types
            .each()
            .map(|(_, name)| name)
            .collect::<Vec<_>>()
            .join(" or "),
    }
}

fn about(node: &Node) -> String {
    let mut sentences = Vec::from_iter(node.description.clone());
    for constraint in node.published_constraints() {
        sentences.extend(sentence(constraint.name(), &constraint.value()));
    }
    if let Some(items) = node.items.as_deref().map(about)
        && !items.is_empty()
    {
        sentences.push(format!("Each item: {items}"));
    }
    if let Some(default) = &node.default {
        sentences.extend(sentence("default", default));
    }
    sentences.join(" ")
}

/// One line in which nothing is markup.
fn inline(text: &str) -> String {
    let text: Vec<char> = printable(text.trim()).replace('\n', " ").chars().collect();
    let mut out = String::new();
    for (index, &c) in text.iter().enumerate() {
        let within_a_word = index > 0
            && text[index - 1].is_alphanumeric()
            && text
                .get(index + 1)
                .is_some_and(|next| next.is_alphanumeric());
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '_' if within_a_word => out.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => out.extend(['\\', c]),
            '-' | '+' | '=' if index == 0 => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}
