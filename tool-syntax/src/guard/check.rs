//! Finds the mistakes that show in a declaration itself, however the guard was declared.

use std::collections::HashSet;

use super::declaration::{
    CallPattern, Declaration, Key, Limit, Mine, Prerequisite, Quantity, Restriction, Wording,
};
use super::literal::DURATION_RULE;
use super::mistake::{Mistake, Mistakes, Spanned};
use crate::name;

/// The greatest maximum of a limit. Redis compares totals as doubles, which are exact well beyond
/// this.
pub const LARGEST_LIMIT: u64 = 1_000_000_000_000_000;

/// What is wrong with a question on a tool that has no guard which may ask.
pub const UNASKED_QUESTION: &str =
    "nothing asks this question; add `approval`, or `else = approval` to a guard";

/// Each key with a path doubles what a lookup records.
const MAX_PATH_KEYS: usize = 6;

/// What is known of the tool that has a guard. The default is a tool of which nothing is known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Owner<'a> {
    /// The name by which a guard would refer to the tool.
    pub name: Option<&'a str>,
    /// Whether the tool's body is a function that is not `async`.
    pub is_sync: bool,
    /// Whether it is certain that none of the tool's guards [may ask](Declaration::may_ask).
    pub asks_nobody: bool,
}

impl Declaration {
    /// All that is wrong with this guard on the tool `owner`.
    pub fn mistakes(&self, owner: Owner<'_>) -> Vec<Mistake> {
        let mistakes = Mistakes::default();
        match self {
            Self::Requires(prerequisite) => requires(prerequisite, owner, &mistakes),
            Self::NotAfter(guard) => {
                started_call(&guard.earlier, "not_after", &mistakes);
                restriction(&guard.restriction, &mistakes);
            }
            Self::Limit(guard) => limit(guard, &mistakes),
            Self::Question(question) if owner.asks_nobody => {
                mistakes.at(question.function.span, UNASKED_QUESTION);
            }
            Self::MaxCalls(max) | Self::MaxOutput(max) => not_zero(max, &mistakes),
            Self::Timeout(after) => timeout(after, owner, &mistakes),
            Self::Rule(_) | Self::Question(_) | Self::Approval { .. } => {}
        }
        mistakes.into_vec()
    }
}

fn requires(prerequisite: &Prerequisite, owner: Owner<'_>, mistakes: &Mistakes) {
    let lookups = &prerequisite.lookups;
    let is_the_owner = |lookup: &CallPattern| Some(lookup.tool.text.as_str()) == owner.name;
    if let Some(first) = lookups.first()
        && lookups.iter().all(is_the_owner)
    {
        let message = "a tool cannot require itself, or it could never run";
        mistakes.at(first.tool.span, message);
    }
    for lookup in lookups {
        keys(lookup, "`requires` for a second lookup", mistakes);
        let has_a_path = |key: &&Key| {
            matches!(key.mine, Mine::Path(_)) && (prerequisite.if_present || !key.is_whole())
        };
        if let Some(excess) = lookup.keys.iter().filter(has_a_path).nth(MAX_PATH_KEYS) {
            let message = format!(
                "a lookup may have {MAX_PATH_KEYS} keys with paths or `return`, or under `if_present`"
            );
            mistakes.at(excess.theirs.root.span, message);
        }
    }
    for change in &prerequisite.resets {
        started_call(change, "reset_by", mistakes);
    }
    window(prerequisite.within.as_ref(), mistakes);
    wording(&prerequisite.wording, mistakes);
}

/// Checks a call that `guard` acts on when it starts, and so before it has a result.
fn started_call(call: &CallPattern, guard: &str, mistakes: &Mistakes) {
    keys(call, &format!("`{guard}` for a second call"), mistakes);
    for key in call.keys.iter().filter(|key| key.theirs.is_result) {
        let message =
            format!("`{guard}` holds from the start of a call, so it takes no `return` key");
        mistakes.at(key.theirs.root.span, message);
    }
}

/// `instead` says what to add in place of a key that is given twice.
fn keys(call: &CallPattern, instead: &str, mistakes: &Mistakes) {
    let mut seen = HashSet::new();
    for Key { theirs, mine } in &call.keys {
        if !seen.insert((theirs.is_result, &theirs.root.text, &theirs.steps)) {
            let message = format!("the key `{theirs}` is given twice; use a second {instead}");
            mistakes.at(theirs.root.span, message);
        }
        if let Mine::Path(mine) = mine
            && mine.is_result
        {
            let message = "`return` goes on the left of a key, since this call has no result yet";
            mistakes.at(mine.root.span, message);
        }
    }
}

fn limit(limit: &Limit, mistakes: &Mistakes) {
    // With `else = approval`, a limit of 0 asks about every call.
    if !limit.restriction.asks {
        not_zero(&limit.max, mistakes);
    }
    if limit.max.value > Some(LARGEST_LIMIT) {
        let message = format!("a limit may be at most {LARGEST_LIMIT}");
        mistakes.at(limit.max.span, message);
    }
    for path in limit.paths().filter(|path| path.is_result) {
        let message = "a limit is judged before the call, so it cannot name `return`";
        mistakes.at(path.root.span, message);
    }
    restriction(&limit.restriction, mistakes);
}

fn not_zero(max: &Quantity, mistakes: &Mistakes) {
    if max.value == Some(0) {
        let message =
            "a limit of 0 lets nothing through; raise it, or leave the tool out of the catalog";
        mistakes.at(max.span, message);
    }
}

fn timeout(after: &Spanned<u64>, owner: Owner<'_>, mistakes: &Mistakes) {
    if after.value == 0 {
        mistakes.at(after.span, DURATION_RULE);
    } else if owner.is_sync {
        let message =
            "a timeout cannot stop a sync body; make the function `async` or remove `timeout`";
        mistakes.at(after.span, message);
    }
}

fn restriction(restriction: &Restriction, mistakes: &Mistakes) {
    window(restriction.within.as_ref(), mistakes);
    wording(&restriction.wording, mistakes);
}

fn window(within: Option<&Spanned<u64>>, mistakes: &Mistakes) {
    if let Some(within) = within
        && within.value == 0
    {
        mistakes.at(within.span, DURATION_RULE);
    }
}

fn wording(wording: &Wording, mistakes: &Mistakes) {
    if let Some(code) = &wording.error
        && !name::is_valid(&code.value)
    {
        let message =
            "`error` is a short code such as \"order_not_checked\"; put the sentence in `message`";
        mistakes.at(code.span, message);
    }
}
