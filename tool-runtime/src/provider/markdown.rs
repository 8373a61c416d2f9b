//! A catalog as a page for people.

use super::view::sentence;
use crate::catalog::{Catalog, Tool};
use crate::messages::{Label, Language};
use crate::schema::node::Node;
use crate::schema::path;
use crate::schema::types::Types;
use crate::util::text::printable;

/// The catalog as Markdown. Descriptions are escaped, so their text stays text.
pub fn to_markdown<S>(catalog: &Catalog<S>) -> String {
    let mut page = format!("# {}\n", catalog.tools.language.say(Label::Tools));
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
    let language = tool.language;
    let mut labels = Vec::new();
    if tool.effects.read_only {
        labels.push(language.say(Label::ReadOnly));
    }
    if tool.effects.idempotent {
        labels.push(language.say(Label::Idempotent));
    }
    if tool.is_marked_destructive() {
        labels.push(language.say(Label::Destructive));
    }
    for role in &catalog.tools.roles {
        if role.tools.get(tool.name()).is_some() {
            let name = &inline(&role.name);
            labels.push(language.say(Label::Role { name }));
        }
    }
    labels
}

fn parameters(tool: &Tool) -> String {
    let language = tool.language;
    let mut rows = String::new();
    tool.input.visit(&mut |place, node| {
        for property in &node.properties {
            let name = inline(&path::join(place, &property.name));
            let kind = kind(&property.node, language);
            let required = language.say(if property.required {
                Label::Yes
            } else {
                Label::No
            });
            let about = inline(&about(&property.node, language));
            rows += &format!("| {name} | {kind} | {required} | {about} |\n");
        }
    });
    if rows.is_empty() {
        return rows;
    }
    let columns = [
        Label::ParameterColumn,
        Label::TypeColumn,
        Label::RequiredColumn,
        Label::DescriptionColumn,
    ];
    let head = columns.map(|column| language.say(column)).join(" | ");
    format!("\n| {head} |\n|---|---|---|---|\n{rows}")
}

fn kind(node: &Node, language: Language) -> String {
    let branches = node.any_of.iter().chain(&node.one_of);
    let branches: Vec<String> = branches.map(|branch| kind(branch, language)).collect();
    match (node.types, &node.items) {
        (Types::ANY, _) if !branches.is_empty() => {
            language.say(Label::EitherType { types: &branches })
        }
        (Types::ANY, _) if node.reference.is_some() => language.say(Label::RecursiveType),
        (Types::ANY, _) => language.say(Label::AnyType),
        (Types::ARRAY, Some(items)) => {
            let items = &kind(items, language);
            language.say(Label::ArrayType { items })
        }
        (types, _) => {
            let names: Vec<String> = types.each().map(|(_, name)| name.to_owned()).collect();
            language.say(Label::EitherType { types: &names })
        }
    }
}

fn about(node: &Node, language: Language) -> String {
    let mut sentences = Vec::from_iter(node.description.clone());
    for constraint in node.published_constraints() {
        sentences.extend(sentence(constraint.name(), &constraint.value(), language));
    }
    if let Some(items) = node.items.as_deref().map(|items| about(items, language))
        && !items.is_empty()
    {
        sentences.push(language.say(Label::EachItem { about: &items }));
    }
    if let Some(default) = &node.default {
        sentences.extend(sentence("default", default, language));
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
