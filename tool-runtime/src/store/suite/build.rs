//! Short ways to write the scopes, checks and effects of a case.

use crate::store::items::{Entry, Mark, Parcel, Stamp};
use crate::store::scope::Scope;
use crate::store::transaction::{Check, Effect, Fits, Place, Read, Transaction};
use crate::util::token::random;

pub(super) const RETENTION: u64 = 3_600_000;

pub(super) fn new_id() -> String {
    random::<16>()
}

pub(super) fn conversation() -> Scope {
    Scope::named(new_id(), None)
}

pub(super) fn conversation_of(caller: &str) -> Scope {
    let mut scope = Scope::named(new_id(), Some(caller.to_owned()));
    scope.reaches_caller = true;
    scope
}

pub(super) fn texts(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}

pub(super) fn checks(checks: impl Into<Vec<Check>>) -> Transaction {
    guarded(checks, [])
}

pub(super) fn guarded(
    checks: impl Into<Vec<Check>>,
    effects: impl Into<Vec<Effect>>,
) -> Transaction {
    Transaction {
        checks: checks.into(),
        effects: effects.into(),
        reads: Vec::new(),
    }
}

pub(super) fn mark(key: &str, at: u64) -> Effect {
    Effect::Mark {
        mark: Mark::new(key.to_owned(), at),
        since: None,
    }
}

/// The mark of a lookup that began at `since`.
pub(super) fn lookup(key: &str, aliases: &[&str], at: u64, since: Stamp) -> Effect {
    let mark = Mark {
        key: key.to_owned(),
        at,
        aliases: texts(aliases),
        began: since.revision,
    };
    let since = Some(since);
    Effect::Mark { mark, since }
}

pub(super) fn marked(key: &str) -> Check {
    marked_after(key, &[])
}

pub(super) fn marked_after(key: &str, resets: &[&str]) -> Check {
    Check::Marked {
        any_of: texts(&[key]),
        within_ms: None,
        resets: texts(resets),
    }
}

pub(super) fn marked_within(key: &str, within_ms: u64) -> Check {
    Check::Marked {
        any_of: texts(&[key]),
        within_ms: Some(within_ms),
        resets: Vec::new(),
    }
}

pub(super) fn use_up(key: &str) -> Effect {
    Effect::UseUp { key: key.into() }
}

pub(super) fn reset(key: &str) -> Effect {
    Effect::Reset { key: key.into() }
}

pub(super) fn put(key: &str, tag: &str, at: u64, value: &str) -> Effect {
    Effect::Put(Parcel::new(key.into(), tag.into(), at, value.into()))
}

/// A parcel whose tag and value are its key.
pub(super) fn parcel(key: &str, at: u64) -> Effect {
    put(key, key, at, key)
}

pub(super) fn has_parcel(key: &str) -> Check {
    Check::Holds { key: key.into() }
}

pub(super) fn take(key: &str) -> Effect {
    Effect::Take { key: key.into() }
}

pub(super) fn note(key: &str, value: &str) -> Effect {
    Effect::Note {
        key: key.into(),
        value: value.into(),
    }
}

pub(super) fn read_note(key: &str) -> Read {
    Read::Note { key: key.into() }
}

pub(super) fn entry(key: &str, amount: u64) -> Entry {
    Entry::new(key.to_owned(), amount)
}

pub(super) fn member(key: &str, member: &str) -> Entry {
    Entry {
        member: Some(member.to_owned()),
        ..entry(key, 1)
    }
}

impl Entry {
    /// Makes it a timed entry of a call of its own.
    pub(super) fn ending_at(self, until: u64) -> Self {
        Self {
            until: Some(until),
            call: new_id(),
            ..self
        }
    }
}

pub(super) fn add(entry: Entry) -> Effect {
    Effect::Add(Place::Own, entry)
}

pub(super) fn add_for_the_caller(entry: Entry) -> Effect {
    Effect::Add(Place::Caller, entry)
}

pub(super) fn subtract(entry: Entry) -> Effect {
    Effect::Subtract(Place::Own, entry)
}

pub(super) fn fits(key: &str, amount: u64, max: u64) -> Fits {
    Fits {
        place: Place::Own,
        key: key.to_owned(),
        is_timed: false,
        amount,
        members: Vec::new(),
        max,
    }
}

pub(super) fn members_fit(key: &str, members: &[&str], max: u64) -> Fits {
    Fits {
        members: texts(members),
        ..fits(key, 0, max)
    }
}

impl Fits {
    pub(super) fn timed(mut self) -> Self {
        self.is_timed = true;
        self
    }

    pub(super) fn of_the_caller(mut self) -> Self {
        self.place = Place::Caller;
        self
    }

    pub(super) fn check(self) -> Check {
        Check::Fits(self)
    }
}
