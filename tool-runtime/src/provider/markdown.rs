//! A catalog as a page for people.

use super::view::sentence;
use crate::catalog::{Catalog, Tool};
use crate::schema::node::{Node, Types};
use crate::text::printable;

/// The catalog as Markdown. Descriptions are escaped, so their text stays text.
pub fn to_markdown<S>(catalog: &Catalog<S>) -> String {
    let mut page = "# Tools\n".to_owned();
    for tool in catalog.tools() {
        page += &format!("\n## {}\n\n", inline(tool.name()));
        let roles = catalog
            .tools
            .roles
            .iter()
            .filter(|(_, role)| role.get(tool.name()).is_some())
            .map(|(name, _)| format!("role {}", inline(name)));
        let effects = [
            (tool.is_read_only(), "read-only"),
            (tool.effects.idempotent, "idempotent"),
            (tool.is_destructive(), "destructive"),
        ];
        let facts: Vec<String> = effects
            .into_iter()
            .filter(|effect| effect.0)
            .map(|effect| effect.1.to_owned())
            .chain(roles)
            .collect();
        if !facts.is_empty() {
            page += &format!("*{}*\n\n", facts.join(", "));
        }
        page.extend(tool.description().lines().map(
            |line| match line.trim_start().strip_prefix("- ") {
                Some(item) => format!("- {}\n", inline(item)),
                None => inline(line) + "\n",
            },
        ));
        page += &parameters(tool);
    }
    page
}

fn parameters(tool: &Tool) -> String {
    let mut rows = String::new();
    tool.input.visit(&mut |place, node| {
        for property in &node.properties {
            let path = crate::schema::path::join(place, &property.name);
            let required = if property.required { "yes" } else { "no" };
            rows += &format!(
                "| {} | {} | {required} | {} |\n",
                inline(&path),
                kind(&property.node),
                inline(&about(&property.node))
            );
        }
    });
    if rows.is_empty() {
        rows
    } else {
        format!("\n| Parameter | Type | Required | Description |\n|---|---|---|---|\n{rows}")
    }
}

fn kind(node: &Node) -> String {
    let branches: Vec<String> = node.any_of.iter().chain(&node.one_of).map(kind).collect();
    match (node.types, &node.items) {
        (Types::ANY, _) if !branches.is_empty() => branches.join(" or "),
        (Types::ANY, _) => if node.reference.is_some() {
            "recursive"
        } else {
            "any"
        }
        .to_owned(),
        (Types::ARRAY, Some(items)) => format!("array of {}", kind(items)),
        (types, _) => types
            .each()
            .map(|(_, name)| name)
            .collect::<Vec<_>>()
            .join(" or "),
    }
}

fn about(node: &Node) -> String {
    let constraints = node.constraints[..node.published]
        .iter()
        .filter_map(|constraint| sentence(constraint.name(), &constraint.value()));
    let default = node
        .default
        .iter()
        .filter_map(|default| sentence("default", default));
    let items = node
        .items
        .iter()
        .map(|items| about(items))
        .filter(|text| !text.is_empty())
        .map(|text| format!("Each item: {text}"));
    node.description
        .clone()
        .into_iter()
        .chain(constraints)
        .chain(items)
        .chain(default)
        .collect::<Vec<_>>()
        .join(" ")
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
