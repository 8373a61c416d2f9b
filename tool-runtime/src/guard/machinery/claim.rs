//! What a call needs from the store. It is granted whole or not at all.

use std::collections::HashSet;
use std::mem::take;

use super::kind::{Demand, Inquiry, Kind, OnFailure};
use crate::error::ToolError;
use crate::store::{Check, Effect, Failure, Place, Transaction};

/// A claim is put to the store once. Each `take_` method moves its lists out.
#[derive(Default)]
pub(crate) struct Claim<'a> {
    /// The lists of all the demands, joined.
    checks: Vec<Check>,
    probes: Vec<Check>,
    effects: Vec<Effect>,
    ending: Vec<Effect>,
    /// Those of the effects that are reservations.
    reserved: Vec<Effect>,
    parts: Vec<ClaimPart<'a>>,
}

/// A demand that has checks, and what it says if they fail.
struct ClaimPart<'a> {
    /// `None` for a demand that is no guard's.
    guard: Option<&'a dyn Kind>,
    check_count: usize,
    inquiries: Option<OnFailure<'a, Vec<Inquiry>>>,
    refusal: Option<OnFailure<'a, ToolError>>,
    reason: Option<OnFailure<'a, String>>,
}

/// Why a claim was not granted.
pub(crate) enum Objection {
    Refusal(GuardRefusal),
    /// These guards call for a person, and no other objects.
    Asks(Vec<Asker>),
    /// The claim must be made again, since its probes have found these tallies.
    Found(Vec<String>),
}

impl<'a> Claim<'a> {
    pub(crate) fn add(&mut self, guard: Option<&'a dyn Kind>, demand: Demand<'a>) {
        if !demand.checks.is_empty() {
            self.parts.push(ClaimPart {
                guard,
                check_count: demand.checks.len(),
                inquiries: demand.inquiries,
                refusal: demand.refusal,
                reason: demand.reason,
            });
        }
        if demand.is_a_reservation {
            self.reserved.extend_from_slice(&demand.effects);
        }
        self.checks.extend(demand.checks);
        self.probes.extend(demand.probes);
        self.effects.extend(demand.effects);
        self.ending.extend(demand.ending);
    }

    /// Asks, and uses nothing up.
    pub(crate) fn take_dry_run(&mut self) -> Transaction {
        let mut checks = take(&mut self.checks);
        checks.append(&mut self.probes);
        Transaction {
            checks,
            ..Transaction::default()
        }
    }

    pub(crate) fn take_transaction(&mut self) -> Transaction {
        Transaction {
            effects: without_repeats(take(&mut self.effects)),
            ..self.take_dry_run()
        }
    }

    /// The effects for when the body ends.
    pub(crate) fn take_ending(&mut self) -> Vec<Effect> {
        take(&mut self.ending)
    }

    /// The effects that take off what the call reserved.
    pub(crate) fn take_release(&mut self) -> Vec<Effect> {
        let undo = |effect| match effect {
            Effect::Add(place, entry) => Some(Effect::Subtract(place, entry)),
            _ => None,
        };
        let reserved = without_repeats(take(&mut self.reserved));
        reserved.into_iter().filter_map(undo).collect()
    }

    /// The tallies that the probes among these `failures` have found.
    fn found(&self, asked: &Transaction, failures: &[Failure]) -> Vec<String> {
        let first_probe: usize = self.parts.iter().map(|part| part.check_count).sum();
        let mut tallies = Vec::new();
        for failure in failures {
            if failure.check >= first_probe
                && let Some(Check::Fits(probe)) = asked.checks.get(failure.check)
            {
                tallies.push(probe.key.clone());
            }
        }
        tallies
    }

    /// Each part that has some of the `failures`, which are numbered within it.
    fn failed_parts(&self, failures: &[Failure]) -> Vec<(&ClaimPart<'a>, Vec<Failure>)> {
        let mut failures = failures.iter().cloned().peekable();
        let mut failed = Vec::new();
        let mut first_check = 0;
        for part in &self.parts {
            let end = first_check + part.check_count;
            let mut own = Vec::new();
            while let Some(failure) = failures.next_if(|failure| failure.check < end) {
                let check = failure.check.saturating_sub(first_check);
                own.push(Failure { check, ..failure });
            }
            first_check = end;
            if !own.is_empty() {
                failed.push((part, own));
            }
        }
        failed
    }

    /// What the guards need to know, to word their [`objection`](Self::objection).
    pub(crate) fn inquiries(&self, failures: &[Failure]) -> Vec<Inquiry> {
        let mut all = Vec::new();
        for (part, own) in self.failed_parts(failures) {
            let inquiries = part.inquiries.as_ref().map(|inquire| inquire(&own));
            if !part.guard.is_some_and(Kind::may_ask) {
                // Only the first guard that refuses is reported.
                return inquiries.unwrap_or_default();
            }
            all.extend(inquiries.into_iter().flatten());
        }
        all
    }

    /// For the checks that the store found not to hold. `asked` is the transaction that was taken from
    /// this claim. The first guard that refuses is reported.
    pub(crate) fn objection(&self, asked: &Transaction, failures: &[Failure]) -> Objection {
        let found = self.found(asked, failures);
        if !found.is_empty() {
            return Objection::Found(found);
        }
        let mut asking = Vec::new();
        for (part, own) in self.failed_parts(failures) {
            match (part.guard, &part.refusal) {
                (Some(guard), _) if guard.may_ask() => {
                    let reason = part.reason.as_ref().map(|reason| reason(&own));
                    asking.push(Asker::of(guard, reason));
                }
                (guard, Some(refusal)) => {
                    return Objection::Refusal(GuardRefusal {
                        error: refusal(&own),
                        guards: Vec::from_iter(guard.map(Kind::declaration)),
                    });
                }
                (_, None) => {}
            }
        }
        if asking.is_empty() {
            let error = ToolError::internal("the store refused a claim for no check of it");
            return Objection::Refusal(GuardRefusal {
                error,
                guards: Vec::new(),
            });
        }
        Objection::Asks(asking)
    }
}

/// Two limits may differ only in their maximum. They then have one tally, which counts a call once.
fn without_repeats(effects: Vec<Effect>) -> Vec<Effect> {
    if effects.len() < 2 {
        return effects;
    }
    let mut added = HashSet::with_capacity(effects.len());
    let mut are_new = Vec::with_capacity(effects.len());
    for effect in &effects {
        are_new.push(match effect {
            Effect::Add(place, entry) => {
                added.insert((*place == Place::Caller, &entry.key, &entry.member))
            }
            _ => true,
        });
    }
    let all = effects.into_iter().zip(are_new);
    all.filter_map(|(effect, is_new)| is_new.then_some(effect))
        .collect()
}

/// A refusal, with the declarations of the guards that it is due to.
pub(crate) struct GuardRefusal {
    pub error: ToolError,
    pub guards: Vec<String>,
}

impl GuardRefusal {
    pub(crate) fn by(guard: &dyn Kind, error: ToolError) -> Self {
        Self {
            error,
            guards: vec![guard.declaration()],
        }
    }
}

/// A guard that calls for a person.
pub(crate) struct Asker {
    pub declaration: String,
    /// What the person is told of why.
    pub reason: Option<String>,
}

impl Asker {
    pub(crate) fn of(guard: &dyn Kind, reason: Option<String>) -> Self {
        Self {
            declaration: guard.declaration(),
            reason,
        }
    }
}
