//! The part of admission in which the guards' demands are put to the store.
//!
//! A limit with `scope = everyone` has a ledger of its own, which no transaction can reach together
//! with a conversation's. Each ledger grants its part whole, and the first part is given back if the
//! second is refused. No limit is ever passed, on any store.

use std::sync::Arc;

use super::grant::Grant;
use super::resolve::Resolved;
use super::stopped::Stopped;
use crate::dispatch::account::{Account, unavailable};
use crate::dispatch::approval::storage::{Decided, taking};
use crate::dispatch::pending::not_waiting;
use crate::dispatch::terms::Terms;
use crate::guard::{Asker, Audience, Candidate, Claim, Demand, Inquiry, Objection, Phase};
use crate::store::{Transaction, Verdict};
use crate::util::sync::lock;

/// What the store says to a claim that no guard refuses.
pub(super) enum Admission {
    Granted(Grant),
    Asks(Vec<Asker>),
}

/// Uses nothing up. Gives the guards up to the phase `last` that call for a person.
pub(super) async fn try_out<'a>(
    call: &'a Resolved<'a>,
    candidate: &'a Candidate<'a>,
    last: Phase,
) -> Result<Vec<Asker>, Stopped> {
    let mut asking = Claimant::own(call, candidate).try_out(last).await?;
    if last >= Phase::Count && call.guards.count_for_everyone() {
        let account = Account::of_everyone(call.session.dispatcher.settings.clone());
        let claimant = Claimant::of_everyone(call, candidate, &account);
        asking.extend(claimant.try_out(last).await?);
    }
    Ok(asking)
}

pub(super) async fn obtain<'a>(
    call: &'a Resolved<'a>,
    candidate: &'a Candidate<'a>,
    terms: &Terms,
) -> Result<Admission, Stopped> {
    let own = Claimant::own(call, candidate);
    if !call.guards.count_for_everyone() {
        return own.obtain(terms).await;
    }
    Box::pin(obtain_from_both(own, terms)).await
}

async fn obtain_from_both(own: Claimant<'_>, terms: &Terms) -> Result<Admission, Stopped> {
    let (call, candidate) = (own.call, own.candidate);
    // Only a call that loses a race then has anything to give back.
    let asking = try_out(call, candidate, Phase::Count).await?;
    if !asking.is_empty() {
        return Ok(Admission::Asks(asking));
    }
    let mut grant = match own.obtain(terms).await? {
        Admission::Granted(grant) => grant,
        asks => return Ok(asks),
    };
    let account = Account::of_everyone(call.session.dispatcher.settings.clone());
    match Claimant::of_everyone(call, candidate, &account)
        .obtain(terms)
        .await?
    {
        Admission::Granted(more) => grant.absorb(more),
        asks => return Ok(asks),
    }
    Ok(Admission::Granted(grant))
}

/// A call before one ledger.
struct Claimant<'a> {
    call: &'a Resolved<'a>,
    candidate: &'a Candidate<'a>,
    account: &'a Account,
    audience: Audience,
}

impl<'a> Claimant<'a> {
    fn own(call: &'a Resolved<'a>, candidate: &'a Candidate<'a>) -> Self {
        Self {
            call,
            candidate,
            account: &call.session.account,
            audience: Audience::Own,
        }
    }

    fn of_everyone(
        call: &'a Resolved<'a>,
        candidate: &'a Candidate<'a>,
        account: &'a Account,
    ) -> Self {
        Self {
            call,
            candidate,
            account,
            audience: Audience::Everyone,
        }
    }

    async fn try_out(&self, last: Phase) -> Result<Vec<Asker>, Stopped> {
        loop {
            let mut claim = Claim::default();
            let guards = self.call.guards;
            guards.add_demands(&mut claim, self.candidate, last, self.audience)?;
            let transaction = claim.take_dry_run();
            if transaction.checks.is_empty() {
                return Ok(Vec::new());
            }
            match self.ask_the_store(&mut claim, &transaction).await? {
                Some(Admission::Granted(_)) => return Ok(Vec::new()),
                Some(Admission::Asks(guards)) => return Ok(guards),
                None => {}
            }
        }
    }

    async fn obtain(&self, terms: &Terms) -> Result<Admission, Stopped> {
        let Self {
            call, candidate, ..
        } = *self;
        let is_own = self.audience == Audience::Own;
        loop {
            let mut claim = Claim::default();
            if let Some(approved) = terms.approved().filter(|_| is_own) {
                claim.add(None, take_approval(&approved.id));
            }
            call.guards
                .add_demands(&mut claim, candidate, Phase::Count, self.audience)?;
            if is_own {
                claim.add(None, call.entry.watchers.demand(candidate)?);
            }
            let transaction = claim.take_transaction();
            if transaction.checks.is_empty() && transaction.effects.is_empty() {
                return Ok(Admission::Granted(Box::pin(only_a_stamp(call)).await));
            }
            if let Some(admission) = self.ask_the_store(&mut claim, &transaction).await? {
                return Ok(admission);
            }
        }
    }

    /// `None` if a probe has found a tally, so that the claim must be made again.
    async fn ask_the_store(
        &self,
        claim: &mut Claim<'_>,
        transaction: &Transaction,
    ) -> Result<Option<Admission>, Stopped> {
        let account = self.account;
        let failures = match account.transact(transaction).await.map_err(unavailable)? {
            Verdict::Committed(commit) => {
                let mut grant = Grant::from(commit);
                match self.audience {
                    Audience::Own => grant.release.own = claim.take_release(),
                    Audience::Everyone => grant.release.of_everyone = claim.take_release(),
                }
                let ending = claim.take_ending();
                grant.ending = (!ending.is_empty()).then(|| Arc::new(account.debt(ending)));
                return Ok(Some(Admission::Granted(grant)));
            }
            Verdict::Refused(failures) => failures,
        };
        let held = Box::pin(inquire(account, claim.inquiries(&failures))).await;
        lock(&self.candidate.found).extend(held);
        match claim.objection(transaction, &failures) {
            Objection::Found(tallies) => {
                lock(&self.candidate.found).extend(tallies);
                Ok(None)
            }
            Objection::Asks(guards) => Ok(Some(Admission::Asks(guards))),
            Objection::Refusal(refusal) => Err(refusal.into()),
        }
    }
}

/// Without its stamp a lookup still runs, and permits nothing.
async fn only_a_stamp(call: &Resolved<'_>) -> Grant {
    if call.entry.watchers.lookups.is_ordered() {
        match call.session.account.commit(&Transaction::default()).await {
            Ok(commit) => return commit.into(),
            Err(error) => tracing::warn!(%error, "a lookup will not be stored"),
        }
    }
    Grant::default()
}

/// An approval is spent in one transaction with the rest, so that all or none of them are.
fn take_approval(id: &str) -> Demand<'static> {
    let transaction = taking(id, Decided::Approved);
    Demand {
        checks: transaction.checks,
        effects: transaction.effects,
        refusal: Some(Box::new(|_| not_waiting())),
        ..Demand::default()
    }
}

/// The names of the `inquiries` that hold. The call is refused either way, so a failure finds none.
async fn inquire(account: &Account, inquiries: Vec<Inquiry>) -> Vec<String> {
    if inquiries.is_empty() {
        return Vec::new();
    }
    let transaction = Transaction {
        checks: inquiries.iter().map(|one| one.check.clone()).collect(),
        ..Transaction::default()
    };
    let failures = match account.transact(&transaction).await {
        Ok(Verdict::Committed(_)) => Vec::new(),
        Ok(Verdict::Refused(failures)) => failures,
        Err(_) => return Vec::new(),
    };
    let holds = |(place, _): &(usize, Inquiry)| failures.iter().all(|one| one.check != *place);
    let held = inquiries.into_iter().enumerate().filter(holds);
    held.map(|(_, inquiry)| inquiry.name).collect()
}
