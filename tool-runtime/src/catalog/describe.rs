//! Writes a tool's description: its docs, its errors, and a sentence for each guard.

use tool_syntax::docs::Docs;

use super::guard::{Guards, Prerequisite};
use crate::text::{count, list};

pub(crate) fn description(mut docs: Docs, errors: &[(&str, &[&str])], guards: &Guards) -> String {
    let errors = errors
        .iter()
        .map(|(code, doc)| match Docs::parse(doc).summary {
            doc if doc.is_empty() => (*code).to_owned(),
            doc => format!("{code}: {doc}"),
        });
    append(&mut docs, "Errors", errors);
    append(&mut docs, "Rules", sentences(guards));
    docs.render()
}

fn append(docs: &mut Docs, title: &str, items: impl IntoIterator<Item = String>) {
    let items = items
        .into_iter()
        .map(|item| format!("- {item}"))
        .collect::<Vec<_>>()
        .join("\n");
    match docs
        .sections
        .iter_mut()
        .find(|(own, _)| own.eq_ignore_ascii_case(title))
    {
        _ if items.is_empty() => {}
        Some((_, body)) => body.extend(["\n", &items]),
        None => docs.sections.push((title.to_owned(), items)),
    }
}

fn sentences(guards: &Guards) -> Vec<String> {
    let mut all: Vec<String> = guards.requires.iter().map(prerequisite).collect();
    all.extend(guards.rules.iter().map(|rule| {
        if rule.on_argument {
            format!("{}: {}", list(&rule.parameters), rule.sentence)
        } else {
            rule.sentence.clone()
        }
    }));
    all.extend(guards.max_calls.map(|max| {
        format!(
            "At most {} in one conversation.",
            count(max as usize, "call")
        )
    }));
    all.extend(
        guards
            .approval
            .as_ref()
            .map(|approval| match &approval.unless {
                Some(rule) => format!(
                    "A person must approve the call before it runs, unless this holds: {}",
                    rule.sentence
                ),
                None => "A person must approve the call before it runs.".to_owned(),
            }),
    );
    all.extend(
        guards
            .timeout_ms
            .map(|limit| format!("The call is stopped after {}.", duration(limit))),
    );
    all.extend(
        guards
            .max_output
            .map(|limit| format!("The result is limited to {}.", count(limit, "byte"))),
    );
    all
}

fn prerequisite(prerequisite: &Prerequisite) -> String {
    let Prerequisite { tool, keys, .. } = prerequisite;
    let keys = keys.iter().map(|(theirs, mine)| {
        if theirs == mine {
            format!("the same {mine}")
        } else {
            format!("{theirs} set to this call's {mine}")
        }
    });
    let mut sentence = match keys.collect::<Vec<_>>().join(" and ") {
        keys if keys.is_empty() => format!("Refused unless {tool} has succeeded first"),
        keys => format!("Refused unless {tool} has succeeded first with {keys}"),
    };
    sentence.extend(
        prerequisite
            .within_ms
            .map(|age| format!(", in the last {}", duration(age))),
    );
    sentence
        + if prerequisite.once {
            "; each such lookup allows one call."
        } else {
            "."
        }
}

pub(crate) fn duration(millis: u64) -> String {
    let units = [
        (86_400_000, "day"),
        (3_600_000, "hour"),
        (60_000, "minute"),
        (1000, "second"),
    ];
    let (size, unit) = units
        .into_iter()
        .find(|&(size, _)| millis >= size && millis.is_multiple_of(size))
        .unwrap_or((1, "millisecond"));
    count((millis / size) as usize, unit).to_string()
}
