//! Guards that came, went, tightened or loosened.

use super::found::Found;
use crate::catalog::guard::{Guards, Prerequisite, Rule};
use crate::text::list;

pub(super) fn compare(old: Option<&Guards>, new: Option<&Guards>, found: &mut Found) {
    let none = Guards::default();
    let (old, new) = (old.unwrap_or(&none), new.unwrap_or(&none));

    let implies = |strict: &Prerequisite, loose: &Prerequisite| {
        (&strict.tool, &strict.keys) == (&loose.tool, &loose.keys)
            && (strict.once || !loose.once)
            && strict.within_ms.unwrap_or(u64::MAX) <= loose.within_ms.unwrap_or(u64::MAX)
    };
    for (from, to, is_breaking, what) in [
        (old, new, true, "is new or stricter"),
        (new, old, false, "is gone or looser"),
    ] {
        for prerequisite in to
            .requires
            .iter()
            .filter(|one| !from.requires.iter().any(|other| implies(other, one)))
        {
            found.judge(
                is_breaking,
                "",
                format!("the prerequisite `{}` {what}", prerequisite.tool),
            );
        }
    }

    let name = |rule: &Rule| format!("{}({})", rule.name, list(&rule.parameters));
    for (from, to, is_breaking, what) in [(old, new, true, "added"), (new, old, false, "removed")] {
        for rule in to
            .rules
            .iter()
            .map(name)
            .filter(|rule| !from.rules.iter().any(|other| name(other) == *rule))
        {
            found.judge(is_breaking, "", format!("the rule `{rule}` was {what}"));
        }
    }

    match [old, new].map(|guards| {
        guards
            .approval
            .as_ref()
            .map(|approval| approval.unless.as_ref().map(name))
    }) {
        [was, is] if was == is => {}
        [_, None] | [Some(None), _] => found.judge(false, "", "fewer calls need approval"),
        _ => found.judge(true, "", "more or other calls need approval"),
    }

    let limits = |guards: &Guards| {
        [
            ("max_calls", guards.max_calls.map(u64::from)),
            ("timeout (ms)", guards.timeout_ms),
            ("max_output", guards.max_output.map(|bytes| bytes as u64)),
        ]
    };
    for ((limit, was), (_, is)) in limits(old)
        .into_iter()
        .zip(limits(new))
        .filter(|(old, new)| old != new)
    {
        let show =
            |value: Option<u64>| value.map_or_else(|| "none".to_owned(), |value| value.to_string());
        found.judge(
            is.unwrap_or(u64::MAX) < was.unwrap_or(u64::MAX),
            "",
            format!("{limit} went from {} to {}", show(was), show(is)),
        );
    }
}
