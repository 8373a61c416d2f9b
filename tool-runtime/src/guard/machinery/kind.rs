//! What the rest of the crate can ask of a guard, whatever its kind.

#[cfg(feature = "tooling")]
use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tool_syntax::guard as syntax;

use super::candidate::{Candidate, Others};
use super::keys::running;
use super::path::Path;
use super::pattern::CallPattern;
use super::reach::Signature;
use super::renaming::Renaming;
use super::tags::TagWatch;
use super::watch::Watch;
use super::windows::Windows;
use crate::error::ToolError;
use crate::messages::{Description, Language, Setback};
use crate::output::Output;
use crate::schema::types::Types;
use crate::store::{Check, Effect, Entry, Failure, Fits, Place};
use crate::util::sync::BoxFuture;

/// When a guard acts. A description has its guards' sentences in this order too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    /// First, since the call that is repeated may have used up what the other guards need.
    Repeat,
    /// Before the rules, since a rule may look into data that only a lookup entitles the caller to.
    History,
    /// Each argument's rules run up to its first failure, and one refusal names every such argument.
    Argument,
    Rule,
    Count,
    /// Last before the body, so that nobody is asked about a call that would be refused.
    Approval,
    Body,
    Output,
}

/// One kind of guard. Each method's default is that of a guard which has no part in that step.
pub(crate) trait Kind: Sync {
    fn phase(&self) -> Phase;

    /// As `#[tool(..)]` spells it. It names the guard in reports, and in what an approval waives.
    fn declaration(&self) -> String;

    /// The guard in the form that the grammar's checks take.
    fn to_syntax(&self) -> syntax::Declaration;

    /// What the model reads of it in the tool's description.
    fn sentence(&self) -> Description<'_>;

    /// Whether it can keep a body from starting.
    fn can_refuse(&self) -> bool {
        self.phase() < Phase::Body
    }

    /// Says why the guard cannot be enforced for the tool `own`, among these others.
    fn check(&self, own: Signature<'_>, others: &dyn Others) -> Result<(), String> {
        let owner = syntax::Owner {
            name: Some(own.name),
            is_sync: own.is_sync,
            asks_nobody: false,
        };
        match self.to_syntax().mistakes(owner).into_iter().next() {
            Some(mistake) => Err(mistake.message),
            None => self.check_against_schemas(own, others),
        }
    }

    /// The part of [`check`](Self::check) that the grammar cannot do, since it knows no schema.
    fn check_against_schemas(&self, _own: Signature<'_>, _: &dyn Others) -> Result<(), String> {
        Ok(())
    }

    /// Follows the tools that it names to their new names.
    fn rename(&mut self, _: &Renaming<'_>) {}

    /// The calls of which one must have succeeded first.
    fn lookups(&self) -> &[CallPattern] {
        &[]
    }

    /// Whether only one of those calls can meet it.
    fn needs_a_lookup(&self) -> bool {
        false
    }

    /// The paths of each `said` that can hold.
    fn heard(&self) -> &[Path] {
        &[]
    }

    /// What it needs to know of other tools' calls.
    fn watches(&self) -> Vec<Watch<'_>> {
        Vec::new()
    }

    /// The tags whose tools' calls it needs to know of.
    fn tag_watches(&self) -> Vec<TagWatch> {
        Vec::new()
    }

    /// What it has in common with guards of other tools.
    fn shared(&self, _own: Signature<'_>) -> Option<SharedLimit<'_>> {
        None
    }

    /// Whether it calls for a person where it does not let a call through.
    fn may_ask(&self) -> bool {
        false
    }

    /// Whether it counts the calls of its tool `own` by a `sensitive` value.
    fn counts_by_a_secret(&self, _own: Signature<'_>) -> bool {
        false
    }

    /// Adds the window over which it counts the calls of its own `tool`.
    fn add_windows(&self, _tool: &str, _: &mut Windows) {}

    /// The places in its own tool's arguments that it reads.
    fn paths(&self) -> Vec<&Path> {
        Vec::new()
    }

    /// Takes note of what the types of its tool mean for it. For a guard from a file, it also
    /// settles what the release that wrote the file could not say.
    fn settle(&mut self, _own: Signature<'_>) {}

    /// Whether a condition decides it, so that judging it takes none of the application's code.
    fn is_a_condition(&self) -> bool {
        false
    }

    /// Whether its refusal of an argument has problems that say where the faults are.
    fn words_its_problems(&self) -> bool {
        false
    }

    /// Whose calls it counts together.
    fn scope(&self) -> syntax::Scope {
        syntax::Scope::Conversation
    }

    /// Whether it needs [`Candidate::values`].
    fn reads_values(&self) -> bool {
        false
    }

    /// What it asks of the store. `receipt` is the one that was sent for its lookups.
    fn demand<'a>(
        &'a self,
        _: &'a Candidate<'a>,
        _receipt: Option<&'a str>,
    ) -> Result<Demand<'a>, ToolError> {
        Ok(Demand::default())
    }

    /// The one parameter that it judges, if its refusal is a problem of that argument.
    fn argument(&self) -> Option<&str> {
        None
    }

    /// Runs the application's own code, or calls for a person.
    fn judge<'a>(&'a self, _: &'a Candidate<'a>) -> Option<BoxFuture<'a, Judgement>> {
        None
    }

    /// The longest that the rules may take, and then the body.
    fn time_limit_ms(&self) -> Option<u64> {
        None
    }

    /// Whether [`screen`](Self::screen) would keep any of this result from the model.
    fn withholds(&self, _: &Output) -> bool {
        false
    }

    /// The result as the model may see it. `is_repeatable` says whether the tool is idempotent.
    fn screen(
        &self,
        output: Output,
        _is_repeatable: bool,
        _: Language,
    ) -> Result<Output, ToolError> {
        Ok(output)
    }

    /// Its name in `#[tool(..)]`, if it cannot hold where there are no conversations.
    #[cfg(feature = "mcp")]
    fn needs_a_conversation(&self) -> Option<&'static str> {
        None
    }

    /// Whether it stands between a wrong value of the parameter and the body.
    #[cfg(feature = "tooling")]
    fn covers(&self, _parameter: &str) -> bool {
        false
    }
}

/// A count or a budget that several tools draw on.
pub(crate) struct SharedLimit<'a> {
    pub name: &'a str,
    /// It is the same for all who may share it.
    pub terms: String,
    /// What it divides and counts by. Tools may call these differently, so they go by position.
    pub(in crate::guard) keys: Vec<(&'a Path, Types)>,
}

impl SharedLimit<'_> {
    /// Whether both would draw on the same tallies.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        if self.terms != other.terms || self.keys.len() != other.keys.len() {
            return false;
        }
        let is_elsewhere = |path: &Path| other.keys.iter().any(|(own, _)| *own == path);
        let mut pairs = self.keys.iter().zip(&other.keys);
        pairs.all(|((path, types), (other_path, other_types))| {
            types.overlaps(*other_types) && (path == other_path || !is_elsewhere(path))
        })
    }
}

/// The most items of one call that a guard goes through.
pub(in crate::guard) const MAX_ITEMS: usize = 10_000;

pub(in crate::guard) fn too_many_items() -> ToolError {
    ToolError::setback(
        "arguments_too_large",
        Setback::TooManyItems { max: MAX_ITEMS },
    )
    .retryable()
}

/// Makes something of the checks that failed. There is at least one, numbered within its demand.
pub(super) type OnFailure<'a, T> = Box<dyn Fn(&[Failure]) -> T + Send + Sync + 'a>;

/// One guard's part of a call's transaction.
#[derive(Default)]
pub(crate) struct Demand<'a> {
    pub checks: Vec<Check>,
    /// What happens when the body starts.
    pub effects: Vec<Effect>,
    /// What happens when the body ends, however it ends.
    pub ending: Vec<Effect>,
    /// Each is that a tally is zero. If one is not, the call's [`found`](Candidate::found) gets the
    /// tally's key, and the guards make their demands again.
    pub probes: Vec<Check>,
    /// Whether what it adds is taken off again if the body is known to have done nothing.
    pub is_a_reservation: bool,
    /// What to find out before the refusal is worded.
    pub inquiries: Option<OnFailure<'a, Vec<Inquiry>>>,
    /// What the model is told if a check does not hold.
    pub refusal: Option<OnFailure<'a, ToolError>>,
    /// What a person is told instead, if the guard calls for one.
    pub reason: Option<OnFailure<'a, String>>,
}

/// A check that decides no call. If it holds, the call's [`found`](Candidate::found) gets its name.
pub(crate) struct Inquiry {
    pub name: String,
    pub check: Check,
}

impl Demand<'_> {
    /// Says that `key` is in use for as long as the body runs. No lookup that overlaps that counts.
    pub(in crate::guard) fn occupy(&mut self, key: &str, call: &Candidate<'_>) {
        let entry = Entry {
            until: Some(call.now.saturating_add(call.longest_run_ms)),
            call: call.id().to_owned(),
            ..Entry::new(running(key), 1)
        };
        self.effects.push(Effect::Add(Place::Own, entry.clone()));
        self.ending.push(Effect::Subtract(Place::Own, entry));
        let key = key.to_owned();
        self.ending.push(Effect::UseUp { key });
    }
}

/// The check that the tally `key` has counted nothing.
pub(in crate::guard) fn is_zero(place: Place, key: String, is_timed: bool) -> Check {
    Check::Fits(Fits {
        place,
        key,
        is_timed,
        amount: 0,
        members: Vec::new(),
        max: 0,
    })
}

pub(crate) enum Judgement {
    Pass,
    Refuse(ToolError),
    /// The fault is in the guard's [argument](Kind::argument).
    RefuseArgument(ToolError),
    AskAPerson,
}

/// How a kind is written into MCP's `_meta`, and so into snapshots. Add to a form, and change
/// nothing in it.
#[cfg_attr(not(feature = "tooling"), expect(dead_code))]
pub(in crate::guard) trait Stored: Sized {
    const KEY: &str;
    /// Whether a tool may have several, which are then stored as a list.
    const REPEATS: bool = false;

    type Form: Serialize + DeserializeOwned;

    fn to_form(&self) -> Self::Form;

    fn from_form(form: Self::Form) -> Self;

    /// Whether what was read from a form has all that a guard needs.
    fn is_whole(&self) -> bool {
        true
    }

    /// How a tool's guards of this kind changed, for `diff`.
    fn compare(old: &[&Self], new: &[&Self]) -> Vec<Difference>;
}

/// One change in a tool's guards.
#[cfg_attr(not(feature = "tooling"), expect(dead_code))]
pub(crate) struct Difference {
    /// Whether a call that used to run may now be refused.
    pub is_breaking: bool,
    pub text: String,
}

impl Difference {
    pub(in crate::guard) fn breaking(text: impl Into<String>) -> Self {
        Self {
            is_breaking: true,
            text: text.into(),
        }
    }

    pub(in crate::guard) fn harmless(text: impl Into<String>) -> Self {
        Self {
            is_breaking: false,
            text: text.into(),
        }
    }

    /// For a kind that repeats. `implies(a, b)` says that `b` lets through all that `a` does.
    pub(in crate::guard) fn of_lists<G>(
        old: &[&G],
        new: &[&G],
        implies: impl Fn(&G, &G) -> bool,
        name: impl Fn(&G) -> String,
    ) -> Vec<Self> {
        let mut differences = Vec::new();
        for one in new {
            if !old.iter().any(|other| implies(other, one)) {
                differences.push(Self::breaking(format!("{} is new or stricter", name(one))));
            }
        }
        for one in old {
            if !new.iter().any(|other| implies(other, one)) {
                differences.push(Self::harmless(format!("{} is gone or looser", name(one))));
            }
        }
        differences
    }

    /// For each new restriction that takes the place of an old one, and cannot go on with its count.
    pub(in crate::guard) fn of_restarts<G: Kind>(
        old: &[&G],
        new: &[&G],
        shares_a_count: impl Fn(&G, &G) -> bool,
        is_alike: impl Fn(&G, &G) -> bool,
    ) -> Vec<Self> {
        let is_alone = |one: &G, others: &[&G]| !others.iter().any(|own| shares_a_count(own, one));
        let mut differences = Vec::new();
        for one in new.iter().filter(|one| is_alone(one, old)) {
            let mut gone = old.iter().filter(|earlier| is_alone(earlier, new));
            if let Some(earlier) = gone.find(|earlier| is_alike(earlier, one)) {
                differences.push(Self::harmless(format!(
                    "the count of `{}` restarts from zero, since it became `{}`",
                    earlier.declaration(),
                    one.declaration()
                )));
            }
        }
        differences
    }

    /// A call of a tool with a new tag may get later calls refused.
    #[cfg(feature = "tooling")]
    pub(in crate::guard) fn of_tags(old: &BTreeSet<String>, new: &BTreeSet<String>) -> Vec<Self> {
        let added = |tag| Self::breaking(format!("the tag `{tag}` was added"));
        let removed = |tag| Self::harmless(format!("the tag `{tag}` was removed"));
        let mut differences: Vec<Self> = new.difference(old).map(added).collect();
        differences.extend(old.difference(new).map(removed));
        differences
    }

    /// For a guard that is an upper bound, where `None` is no bound.
    pub(in crate::guard) fn of_bound(name: &str, old: Option<u64>, new: Option<u64>) -> Vec<Self> {
        if old == new {
            return Vec::new();
        }
        let show = |bound: Option<u64>| bound.map_or("none".to_owned(), |bound| bound.to_string());
        vec![Self {
            is_breaking: new.unwrap_or(u64::MAX) < old.unwrap_or(u64::MAX),
            text: format!("{name} went from {} to {}", show(old), show(new)),
        }]
    }
}
