//! Applies the rules about descriptions that name another tool.

use std::collections::HashSet;

use super::finding::Findings;
use super::mention::{Mention, mentions};
use super::phrases::{DEMAND, DEMANDED_ORDER, ORDER};
use super::prose;
use super::rules::{EMPTY_PROMISE, LintRule, UNKNOWN_TOOL};
use crate::catalog::{Role, Tool, Tools};
use crate::schema::Schema;
use crate::util::text::shorten;

pub(super) fn lint(tools: &Tools, findings: &mut Findings) {
    let value_names = value_names(tools);
    let first_words = tools
        .iter()
        .filter_map(|tool| tool.name().split('_').next())
        .collect();
    for tool in tools.iter() {
        let mut references = MentionJudge {
            tool,
            tools,
            value_names: &value_names,
            first_words: &first_words,
            reported: HashSet::new(),
        };
        references.lint_text("", tool.description(), findings);
        for parameter in &tool.input.root().properties {
            if let Some(description) = &parameter.node.description {
                references.lint_text(&parameter.name, description, findings);
            }
        }
    }
}

/// Judges the names that one tool's descriptions mention.
struct MentionJudge<'t> {
    tool: &'t Tool,
    tools: &'t Tools,
    value_names: &'t HashSet<&'t str>,
    first_words: &'t HashSet<&'t str>,
    /// Each rule reports a name once for the tool, however often the name is mentioned.
    reported: HashSet<(&'static str, String)>,
}

/// What is wrong with a mention.
struct MentionFlaw {
    rule: &'static LintRule,
    message: String,
}

impl MentionJudge<'_> {
    fn lint_text(&mut self, place: &str, text: &str, findings: &mut Findings) {
        for sentence in prose::sentences(text) {
            let demand = if demands_an_order(&sentence.text) {
                Some(sentence.text.as_str())
            } else {
                None
            };
            for mention in mentions(&sentence.text) {
                if !mention.is_code() || mention.name == self.tool.name() {
                    continue;
                }
                let Some(flaw) = self.flaw(&mention, demand) else {
                    continue;
                };
                if self
                    .reported
                    .insert((flaw.rule.id, mention.name.to_owned()))
                {
                    findings.add_at(flaw.rule, self.tool.name(), place, flaw.message);
                }
            }
        }
    }

    /// `demand` is the mention's sentence, if that demands an order of calls.
    fn flaw(&self, mention: &Mention<'_>, demand: Option<&str>) -> Option<MentionFlaw> {
        let name = mention.name;
        let Some(other) = self.tools.get(name) else {
            if !mention.is_meant_as_a_tool(self.first_words) || self.value_names.contains(name) {
                return None;
            }
            return Some(MentionFlaw {
                rule: UNKNOWN_TOOL,
                message: format!("it mentions `{name}`, which is not in the catalog"),
            });
        };
        if let Some(role) = self.role_without(name) {
            return Some(MentionFlaw {
                rule: UNKNOWN_TOOL,
                message: format!("it mentions `{name}`, which is not in the role `{role}`"),
            });
        }
        if let Some(sentence) = demand
            && is_unenforced(self.tool, &other.tool)
        {
            return Some(MentionFlaw {
                rule: EMPTY_PROMISE,
                message: format!("no `requires` backs \"{}\"", shorten(sentence, 160)),
            });
        }
        None
    }

    /// The first role that has this tool and lacks the `mentioned` one.
    fn role_without(&self, mentioned: &str) -> Option<&str> {
        for Role { name, tools: role } in &self.tools.roles {
            if role.get(self.tool.name()).is_some() && role.get(mentioned).is_none() {
                return Some(name);
            }
        }
        None
    }
}

fn demands_an_order(sentence: &str) -> bool {
    prose::has_any(sentence, ORDER)
        && (prose::has_any(sentence, DEMAND) || prose::has_any(sentence, DEMANDED_ORDER))
}

/// Whether it is known that neither tool requires the other. A file may not state its guards.
fn is_unenforced(tool: &Tool, other: &Tool) -> bool {
    let requires = |a: &Tool, b: &Tool| {
        a.known_guards()
            .map(|guards| guards.watches().any(|one| one.pattern.tool() == b.name()))
    };
    requires(tool, other) == Some(false) && requires(other, tool) == Some(false)
}

/// Parameters, fields and choices, which descriptions name just as they name tools.
fn value_names(tools: &Tools) -> HashSet<&str> {
    // A tool that could not be read is in the catalog all the same.
    let mut names: HashSet<&str> = tools.unjudged.iter().map(|entry| &*entry.name).collect();
    for tool in tools.iter() {
        add_value_names(&tool.input, &mut names);
        if let Some(output) = &tool.output {
            add_value_names(output, &mut names);
        }
    }
    names
}

fn add_value_names<'s>(schema: &'s Schema, names: &mut HashSet<&'s str>) {
    schema.visit(&mut |_, node| {
        for property in &node.properties {
            names.insert(&property.name);
        }
        for choice in node.choices().unwrap_or_default() {
            if let Some(name) = choice.as_str() {
                names.insert(name);
            }
        }
    });
}
