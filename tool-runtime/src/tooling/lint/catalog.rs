//! The rules about tools in each other's company, and about the prompt.

use std::collections::{BTreeSet, HashSet};

use super::phrases::{self, DEMAND, Mention, ORDER, WHEN_NOT};
use super::rules::{
    EMPTY_PROMISE, MISSING_WHEN_NOT, PROMPT_RULE, PROVIDER_REJECTS, TOO_ALIKE, TOO_MANY_TOOLS,
    UNKNOWN_TOOL,
};
use super::{Findings, Lint};
use crate::catalog::{Tool, Tools};
use crate::text::shorten;

/// Each tool is compared with at most this many that follow it, which keeps a huge file quick.
const NEIGHBOURS: usize = 256;

pub(super) fn check(tools: &Tools, lint: &Lint, findings: &mut Findings) {
    let roles: Vec<(&str, &Tools)> = tools
        .roles
        .iter()
        .map(|(name, role)| (name.as_str(), &**role))
        .collect();
    let mut compared = HashSet::new();
    for (role, offered) in if roles.is_empty() {
        vec![("", tools)]
    } else {
        roles
    } {
        if offered.entries.len() > lint.max_tools {
            let whose = if role.is_empty() {
                "the catalog".to_owned()
            } else {
                format!("the role `{role}`")
            };
            findings.add(
                TOO_MANY_TOOLS,
                "",
                role,
                format!(
                    "{whose} has {} tools, and the limit is {}",
                    offered.entries.len(),
                    lint.max_tools
                ),
            );
        }
        likeness(offered, &mut compared, findings);
    }
    let values = names_of_values(tools);
    for tool in tools.iter() {
        mentions(tool, tools, &values, findings);
    }
    for note in lint
        .providers
        .iter()
        .flat_map(|provider| provider.export_tools(tools).notes)
        .filter(|note| note.rejected)
    {
        findings.add(
            PROVIDER_REJECTS,
            note.tool.as_deref().unwrap_or_default(),
            "",
            note.reason,
        );
    }
    prompt(&lint.prompt, tools, findings);
}

fn similarity(a: &BTreeSet<String>, b: &BTreeSet<String>) -> f64 {
    let shared = a.intersection(b).count();
    shared as f64 / (a.len() + b.len() - shared).max(1) as f64
}

/// A name's action and its object: `get` and `release` for `get_release_by_tag`.
fn ends(tool: &Tool) -> (Option<String>, Option<String>) {
    let mut words = phrases::words(tool.name())
        .into_iter()
        .take_while(|word| !phrases::FILLER.contains(&word.as_str()));
    (words.next(), words.last())
}

fn likeness<'t>(
    tools: &'t Tools,
    compared: &mut HashSet<(&'t str, &'t str)>,
    findings: &mut Findings,
) {
    let summary = |tool: &Tool| {
        phrases::content(
            shorten(tool.description(), 2000)
                .split("\n\nRules:\n")
                .next()
                .unwrap_or_default(),
        )
    };
    let all: Vec<(&Tool, BTreeSet<String>, BTreeSet<String>)> = tools
        .iter()
        .map(|tool| (tool, phrases::content(tool.name()), summary(tool)))
        .collect();
    let needs_other_input = |a: &Tool, b: &Tool| {
        let (a, b) = (&a.input.root().required, b.input.root());
        !a.is_empty() && !b.required.is_empty() && a.iter().all(|name| b.property(name).is_none())
    };
    let is_told_apart = |a: &Tool, b: &Tool| {
        needs_other_input(a, b)
            || a.description().contains(b.name())
            || phrases::has_any(a.description(), WHEN_NOT)
    };
    for (index, (a, a_name, a_words)) in all.iter().enumerate() {
        for (b, b_name, b_words) in all[index + 1..].iter().take(NEIGHBOURS) {
            let score = similarity(a_words, b_words);
            // What sets the names apart, if the descriptions say it too, sets the tools apart.
            let echoed = |own: &BTreeSet<String>,
                          other: &BTreeSet<String>,
                          words: &BTreeSet<String>,
                          others: &BTreeSet<String>| {
                own.difference(other)
                    .any(|word| words.contains(word) && !others.contains(word))
            };
            let differ = echoed(a_name, b_name, a_words, b_words)
                && echoed(b_name, a_name, b_words, a_words);
            let is_a_variant =
                (a_name.is_subset(b_name) || b_name.is_subset(a_name)) && ends(a) == ends(b);
            if differ
                || score < 0.6
                || (score < 0.8 && !is_a_variant)
                || !compared.insert((a.name(), b.name()))
                || is_told_apart(a, b)
                || is_told_apart(b, a)
            {
                continue;
            }
            if score >= 0.8 {
                findings.add(
                    TOO_ALIKE,
                    a.name(),
                    "",
                    format!("its description is nearly that of `{}`", b.name()),
                );
            } else {
                findings.add(
                    MISSING_WHEN_NOT,
                    a.name(),
                    "",
                    format!("nothing says when to use `{}` instead", b.name()),
                );
            }
            break;
        }
    }
}

/// Parameters, fields and choices, which descriptions name just as they name tools.
fn names_of_values(tools: &Tools) -> HashSet<&str> {
    let mut names = HashSet::new();
    for schema in tools
        .iter()
        .flat_map(|tool| [&tool.input].into_iter().chain(&tool.output))
    {
        schema.visit(&mut |_, node| {
            names.extend(
                node.properties
                    .iter()
                    .map(|property| property.name.as_str()),
            );
            names.extend(
                node.choices()
                    .into_iter()
                    .flatten()
                    .filter_map(|choice| choice.as_str()),
            );
        });
    }
    names
}

fn mentions(tool: &Tool, tools: &Tools, values: &HashSet<&str>, findings: &mut Findings) {
    let mut reported = HashSet::new();
    let parameters = tool.input.root().properties.iter().filter_map(|property| {
        Some((
            property.name.as_str(),
            property.node.description.as_deref()?,
        ))
    });
    for (place, text) in [("", tool.description())].into_iter().chain(parameters) {
        for (_, sentence) in phrases::sentences(text) {
            let demands_order = phrases::has_any(&sentence, ORDER)
                && (phrases::has_any(&sentence, DEMAND)
                    || phrases::has_any(&sentence, &["first", "primeiro", "antes", "before"]));
            for mention in phrases::mentions(&sentence)
                .into_iter()
                .filter(|mention| mention.is_code() && mention.name != tool.name())
            {
                let name = mention.name;
                let lacking = tools
                    .roles
                    .iter()
                    .find(|(_, role)| role.get(tool.name()).is_some() && role.get(name).is_none());
                let is_unenforced = |other: &Tool| {
                    let requires = |a: &Tool, b: &Tool| {
                        a.known_guards()
                            .map(|guards| guards.requires.iter().any(|one| one.tool == b.name()))
                    };
                    requires(tool, other) == Some(false) && requires(other, tool) == Some(false)
                };
                let (rule, message) = match (tools.get(name), lacking) {
                    (None, _) if is_meant_as_a_tool(&mention) && !values.contains(name) => (
                        UNKNOWN_TOOL,
                        format!("it mentions `{name}`, which is not in the catalog"),
                    ),
                    (Some(_), Some((role, _))) => (
                        UNKNOWN_TOOL,
                        format!("it mentions `{name}`, which is not in the role `{role}`"),
                    ),
                    (Some(other), None) if demands_order && is_unenforced(&other.tool) => (
                        EMPTY_PROMISE,
                        format!("no `requires` backs \"{}\"", shorten(&sentence, 160)),
                    ),
                    _ => continue,
                };
                if reported.insert((rule.id, name.to_owned())) {
                    findings.add(rule, tool.name(), place, message);
                }
            }
        }
    }
}

fn is_meant_as_a_tool(mention: &Mention<'_>) -> bool {
    mention.name.trim_matches('_').contains('_')
        && mention.name.chars().any(char::is_lowercase)
        && (mention.is_called_a_tool() || mention.follows_a_call())
}

fn prompt(prompt: &str, tools: &Tools, findings: &mut Findings) {
    for (line, sentence) in phrases::sentences(prompt) {
        let named: Vec<&Tool> = phrases::mentions(&sentence)
            .iter()
            .filter(|mention| mention.is_code())
            .filter_map(|mention| Some(&*tools.get(mention.name)?.tool))
            .collect();
        // A rule about two tools belongs in the one that it holds back: the one with effects, or the one after "before".
        let after_before = ["before ", "antes de "]
            .iter()
            .find_map(|word| Some(sentence.to_lowercase().split_once(word)?.1.to_owned()))
            .unwrap_or_default();
        let home = named.iter().rev().max_by_key(|tool| {
            (
                after_before
                    .split(',')
                    .next()
                    .is_some_and(|clause| clause.contains(tool.name())),
                tool.is_destructive(),
                !tool.is_read_only(),
            )
        });
        if let Some(tool) = home {
            findings.add(
                PROMPT_RULE,
                tool.name(),
                &format!("line {line}"),
                format!("\"{}\" belongs in this tool", shorten(&sentence, 200)),
            );
        }
    }
}
