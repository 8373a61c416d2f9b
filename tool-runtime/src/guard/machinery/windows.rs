//! Keeps a restriction's count when a new release of the program changes the restriction's window.
//!
//! A tally's key names what is counted, and not for how long. Where one thing is counted over
//! several windows, the longest has that key, and each of the others adds its own length to it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use tool_syntax::guard::Scope;

use super::pattern::Key;
use super::span::Span;
use crate::store::{Contents, Entry};
use crate::util::token::digest;

/// What a restriction counts, whatever its maximum and its window.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Subject(String);

impl Subject {
    const LENGTH: usize = 16;

    pub(in crate::guard) fn new(parts: &[String]) -> Self {
        let mut name = digest(parts);
        name.truncate(Self::LENGTH);
        Self(name)
    }

    /// The starts of the calls of `tool` that have these keys.
    pub(in crate::guard) fn of_starts<'k>(tool: &str, keys: impl Iterator<Item = &'k Key>) -> Self {
        let mut parts = vec!["started".to_owned(), tool.to_owned()];
        for key in keys {
            parts.push(key.label().to_owned());
            if let Some(value) = key.literal() {
                parts.push(format!("={value}"));
            }
        }
        Self::new(&parts)
    }
}

/// A window's length in milliseconds. `None` is no window, and sorts first.
type Window = Option<u64>;
type BySubject = BTreeMap<Subject, BTreeSet<Window>>;

/// The windows over which the restrictions of a catalog count each subject.
#[derive(Clone, Default)]
pub(crate) struct Windows {
    by_scope: BTreeMap<Scope, BySubject>,
    /// Whether one of a conversation has no window. Every call asks, so it is kept at hand.
    has_a_lasting_one: bool,
}

impl Windows {
    pub(in crate::guard) fn add(&mut self, subject: Subject, span: Span) {
        self.has_a_lasting_one |= span == Span::default();
        let subjects = self.by_scope.entry(span.scope).or_default();
        subjects.entry(subject).or_default().insert(span.within_ms);
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        self.has_a_lasting_one |= other.has_a_lasting_one;
        for (&scope, others) in &other.by_scope {
            let own = self.by_scope.entry(scope).or_default();
            for (subject, windows) in others {
                own.entry(subject.clone()).or_default().extend(windows);
            }
        }
    }

    /// Whether some restriction has `scope = caller`.
    pub(crate) fn reach_callers(&self) -> bool {
        self.by_scope.contains_key(&Scope::Caller)
    }

    /// Whether some restriction lasts for as long as its conversation does.
    pub(crate) fn last_a_conversation(&self) -> bool {
        self.has_a_lasting_one
    }

    /// The restrictions of one kind of scope, or `None` if it has none.
    pub(crate) fn of_scope(&self, scope: Scope) -> Option<ScopeWindows<'_>> {
        self.by_scope.get(&scope).map(ScopeWindows)
    }

    /// The key of the tally that counts `subject` over `span`, for the values with this digest.
    pub(in crate::guard) fn tally(&self, subject: &Subject, values: &str, span: Span) -> String {
        let counted = [&subject.0, ":", values].concat();
        match self.of_scope(span.scope).and_then(|own| own.0.get(subject)) {
            Some(windows) => key(counted, span.within_ms, windows),
            None => counted,
        }
    }
}

fn key(counted: String, window: Window, all: &BTreeSet<Window>) -> String {
    if all.last() == Some(&window) {
        return counted;
    }
    format!("{counted}:{}", window.unwrap_or(0))
}

/// What a timed entry has as its `call`. Its end cannot tell its start, once the window has changed.
pub(super) fn timed_call(id: &str, started: u64) -> String {
    format!("{id}@{started}")
}

/// The id of the one call that stands for all that a counter without a window had counted.
const EARLIER: &str = "earlier";

#[derive(Clone, Copy)]
pub(crate) struct ScopeWindows<'a>(&'a BySubject);

/// All that a scope has counted of one subject and one set of values, over any window.
#[derive(Default)]
struct Counted {
    calls: BTreeSet<TimedCall>,
    /// The counters that are not timed, by their members. The total is under `None`.
    lasting: BTreeMap<Option<String>, u64>,
    /// Whether those were kept beside a window, and so were another guard's.
    was_beside_a_window: bool,
    /// The entries that the calls were read from.
    entries: Vec<Entry>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TimedCall {
    started: u64,
    call: String,
    member: Option<String>,
    amount: u64,
}

impl TimedCall {
    fn is_earlier(&self) -> bool {
        self.call.starts_with(EARLIER)
    }
}

impl<'a> ScopeWindows<'a> {
    /// It changes whenever a subject or a window does.
    pub(crate) fn fingerprint(self) -> String {
        let spelt = |(subject, windows): (&Subject, _)| format!("{} {windows:?}", subject.0);
        digest(self.0.iter().map(spelt))
    }

    /// Counts each call in `contents` over these windows, whichever it was counted over before. It
    /// says whether that changes anything that counts at the time `now`.
    pub(crate) fn carry_over(self, contents: &mut Contents, now: u64) -> bool {
        let mut timed = contents.timed.clone();
        let mut tallies = contents.tallies.clone();
        for (counted, found) in self.take_counted(&mut timed, &mut tallies) {
            if let Some((_, windows)) = self.split(&counted) {
                found.put_back(&counted, windows, now, &mut timed, &mut tallies);
            }
        }
        let is_live = |entry: &&Entry| entry.until > Some(now);
        let was_live = contents.timed.iter().filter(is_live);
        if tallies == contents.tallies && was_live.eq(timed.iter().filter(is_live)) {
            return false;
        }
        contents.timed = timed;
        contents.tallies = tallies;
        true
    }

    /// For a tally of one of these subjects: its key without a window, and today's windows.
    fn split(self, key: &str) -> Option<(&str, &'a BTreeSet<Window>)> {
        let (subject, rest) = key.split_once(':')?;
        let windows = self.0.get(&Subject(subject.to_owned()))?;
        let values = rest.split(':').next()?;
        Some((&key[..subject.len() + 1 + values.len()], windows))
    }

    fn take_counted(
        self,
        timed: &mut BTreeSet<Entry>,
        tallies: &mut BTreeMap<String, u64>,
    ) -> BTreeMap<String, Counted> {
        let mut all: BTreeMap<String, Counted> = BTreeMap::new();
        timed.retain(|entry| {
            let started = entry
                .call
                .rsplit_once('@')
                .and_then(|(_, at)| at.parse().ok());
            let (Some((counted, _)), Some(started)) = (self.split(&entry.key), started) else {
                return true;
            };
            let found = all.entry(counted.to_owned()).or_default();
            found.calls.insert(TimedCall {
                started,
                call: entry.call.clone(),
                member: entry.member.clone(),
                amount: entry.amount,
            });
            found.entries.push(entry.clone());
            false
        });
        tallies.retain(|counter, &mut value| {
            let (tally, member) = match counter.split_once('/') {
                Some((tally, member)) => (tally, Some(member.to_owned())),
                None => (counter.as_str(), None),
            };
            let Some((counted, _)) = self.split(tally) else {
                return true;
            };
            let found = all.entry(counted.to_owned()).or_default();
            found.was_beside_a_window |= tally != counted;
            found.raise(member, value);
            false
        });
        all
    }
}

impl Counted {
    fn raise(&mut self, member: Option<String>, value: u64) {
        let counter = self.lasting.entry(member).or_default();
        *counter = value.max(*counter);
    }

    fn put_back(
        mut self,
        counted: &str,
        windows: &BTreeSet<Window>,
        now: u64,
        timed: &mut BTreeSet<Entry>,
        tallies: &mut BTreeMap<String, u64>,
    ) {
        self.keep_one_earlier_call();
        if windows.contains(&None) {
            self.make_calls_last();
        } else if !self.was_beside_a_window || windows.len() > 1 {
            // Beside a single window, the guard without one has been removed, and not changed.
            self.time_what_lasted(now);
        }
        if windows.last() == Some(&None) {
            // A replica of the last release may still count by these, and they end by themselves.
            timed.extend(self.entries);
        }
        let lasting = key(counted.to_owned(), None, windows);
        for (member, value) in self.lasting {
            let counter = match member {
                Some(member) => format!("{lasting}/{member}"),
                None => lasting.clone(),
            };
            tallies.insert(counter, value);
        }
        for &window in windows.iter().flatten() {
            let is_the_longest = windows.last() == Some(&Some(window));
            let calls = self.calls.iter();
            let calls = calls.filter(|call| is_the_longest || !call.is_earlier());
            timed.extend(calls.map(|call| Entry {
                key: key(counted.to_owned(), Some(window), windows),
                until: Some(call.started.saturating_add(window)),
                call: call.call.clone(),
                member: call.member.clone(),
                amount: call.amount,
            }));
        }
    }

    /// Each restored copy of one counter brings its own earlier call. Only the largest counts.
    fn keep_one_earlier_call(&mut self) {
        let (mut earlier, others): (Vec<_>, Vec<_>) = std::mem::take(&mut self.calls)
            .into_iter()
            .partition(TimedCall::is_earlier);
        earlier.sort_by_cached_key(|call| (call.member.clone(), Reverse(call.amount)));
        earlier.dedup_by(|a, b| a.member == b.member);
        self.calls = others.into_iter().chain(earlier).collect();
    }

    /// What the calls add up to, for each member.
    fn totals(&self) -> BTreeMap<Option<String>, u64> {
        let mut totals: BTreeMap<Option<String>, u64> = BTreeMap::new();
        for call in &self.calls {
            let total = totals.entry(call.member.clone()).or_default();
            *total = total.saturating_add(call.amount);
        }
        totals
    }

    /// The counters may hold these calls already, so each becomes the larger, and not the sum.
    fn make_calls_last(&mut self) {
        for (member, total) in self.totals() {
            self.raise(member, total);
        }
        let members = self.lasting.keys().flatten().count() as u64;
        if members > 0 {
            self.lasting.insert(None, members);
        }
    }

    /// A counter does not tell when its calls were made, so they count as made just now. It holds
    /// the timed calls too, so only the rest is added.
    fn time_what_lasted(&mut self, now: u64) {
        let mut lasting = std::mem::take(&mut self.lasting);
        if lasting.is_empty() {
            return;
        }
        if lasting.keys().any(Option::is_some) {
            lasting.remove(&None);
        }
        self.calls
            .retain(|call| !(call.is_earlier() && lasting.contains_key(&call.member)));
        let timed = self.totals();
        for (member, value) in lasting {
            let rest = value.saturating_sub(timed.get(&member).copied().unwrap_or(0));
            if rest > 0 {
                self.calls.insert(TimedCall {
                    started: now,
                    call: timed_call(EARLIER, now),
                    amount: if member.is_some() { 1 } else { rest },
                    member,
                });
            }
        }
    }
}
