//! What changed between two catalogs, and whether it breaks a caller.

mod forms;
mod guards;
mod input;
mod output;

use std::fmt::{self, Display};

use serde::Serialize;

use self::forms::Steps;
use crate::catalog::tool::Origin;
use crate::catalog::{Catalog, Tool};

/// How much a change matters. The worst sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// A call that was valid may now be refused or mean something else, or a result may lack something.
    Breaking,
    /// Every valid call that uses only declared keys stays valid.
    Compatible,
    /// Only words changed, which can still change what a model does.
    Wording,
}

/// One difference between two catalogs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The tool's name.
    pub tool: String,
    /// Where in the arguments or the result, or empty for the tool itself.
    pub path: String,
    /// How much it matters.
    pub severity: Severity,
    /// What changed.
    pub message: String,
}

impl Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Breaking => "breaking",
            Self::Compatible => "compatible",
            Self::Wording => "wording",
        })
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.path.is_empty() { "" } else { " " };
        write!(
            f,
            "{}: {}{gap}{}: {}",
            self.severity, self.tool, self.path, self.message
        )
    }
}

/// The changes of one tool.
#[derive(Default)]
struct Found(Vec<(Severity, String, String)>);

impl Found {
    fn add(&mut self, severity: Severity, path: &str, message: impl Into<String>) {
        self.0.push((severity, path.to_owned(), message.into()));
    }

    fn judge(&mut self, is_breaking: bool, path: &str, message: impl Into<String>) {
        self.add(
            if is_breaking {
                Severity::Breaking
            } else {
                Severity::Compatible
            },
            path,
            message,
        );
    }

    fn breaks(&self) -> bool {
        self.0
            .iter()
            .any(|(severity, ..)| *severity == Severity::Breaking)
    }
}

/// Every change from `old` to `new`, at any depth, worst first. What cannot be shown to be
/// compatible is breaking.
pub fn diff<A, B>(old: &Catalog<A>, new: &Catalog<B>) -> Vec<Change> {
    let (mut changes, steps) = (Vec::new(), Steps(2_000_000.into()));
    for name in old.tools().map(Tool::name).chain(
        new.tools()
            .map(Tool::name)
            .filter(|name| old.tool(name).is_none()),
    ) {
        let mut found = Found::default();
        match (old.tool(name), new.tool(name)) {
            (Some(before), Some(after)) => {
                compare(before, after, &steps, &mut found);
                roles(old, new, name, &mut found);
            }
            (Some(_), None) => found.add(Severity::Breaking, "", "the tool was removed"),
            (None, _) => found.add(Severity::Compatible, "", "the tool was added"),
        }
        // Two branches of a union can give the same words, and the worse verdict must stand.
        found.0.sort_by_key(|&(severity, ..)| severity);
        let mut seen = std::collections::HashSet::new();
        found
            .0
            .retain(|(_, path, message)| seen.insert((path.clone(), message.clone())));
        changes.extend(found.0.into_iter().map(|(severity, path, message)| Change {
            tool: name.to_owned(),
            path,
            severity,
            message,
        }));
    }
    changes.sort_by_key(|change| change.severity);
    changes
}

fn compare(old: &Tool, new: &Tool, steps: &Steps, found: &mut Found) {
    if (old.description(), old.title()) != (new.description(), new.title()) {
        found.add(Severity::Wording, "", "the description changed");
    }
    let effects = [
        ("read-only", old.is_read_only(), new.is_read_only(), true),
        ("idempotent", old.is_idempotent(), new.is_idempotent(), true),
        (
            "destructive",
            old.is_destructive(),
            new.is_destructive(),
            false,
        ),
    ];
    for (effect, was, is, is_a_promise) in effects.into_iter().filter(|(_, was, is, _)| was != is) {
        found.judge(
            was == is_a_promise,
            "",
            format!(
                "it is {} marked {effect}",
                if is { "now" } else { "no longer" }
            ),
        );
    }
    // An export does not say how wide its numbers were, so a width is no news against one.
    input::compare(
        &old.input,
        &new.input,
        matches!(old.origin, Origin::File { .. }),
        steps,
        found,
    );
    output::compare(old.output.as_ref(), new.output.as_ref(), found);
    guards::compare(old.known_guards(), new.known_guards(), found);
}

fn roles<A, B>(old: &Catalog<A>, new: &Catalog<B>, tool: &str, found: &mut Found) {
    let knows_roles = |tool: Option<&Tool>, count: usize| {
        count > 0 || tool.is_some_and(|tool| !matches!(tool.origin, Origin::File { .. }))
    };
    if !knows_roles(old.tool(tool), old.roles().len())
        || !knows_roles(new.tool(tool), new.roles().len())
    {
        return;
    }
    let [was, is] = [&old.tools, &new.tools].map(|tools| {
        tools
            .roles
            .iter()
            .filter(|(_, role)| role.get(tool).is_some())
            .map(|(name, _)| name)
            .collect::<Vec<_>>()
    });
    was.iter()
        .filter(|role| !is.contains(role))
        .for_each(|role| found.add(Severity::Breaking, "", format!("it left the role `{role}`")));
    is.iter()
        .filter(|role| !was.contains(role))
        .for_each(|role| {
            found.add(
                Severity::Compatible,
                "",
                format!("it joined the role `{role}`"),
            )
        });
}
