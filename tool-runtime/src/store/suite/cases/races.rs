//! Operations that run at once, on two replicas.

use std::sync::{Arc, Barrier};
use std::thread;

use futures_channel::oneshot;
use futures_util::future::join_all;

use crate::store::items::Stamp;
use crate::store::scope::Scope;
use crate::store::suite::build::{
    add, add_for_the_caller, conversation, conversation_of, entry, fits, guarded, has_parcel, mark,
    marked, new_id, parcel, take, use_up,
};
use crate::store::suite::case::{SuiteCase, cases};
use crate::store::suite::expect::{CaseResult, expect, expect_eq};
use crate::store::suite::stage::{Stage, StagedLedger};
use crate::store::transaction::Transaction;
use crate::store::verdict::Verdict;

const RACERS: usize = 8;
const ROUNDS: usize = 10;

/// Half of them are on the replica.
fn racers(stage: &Stage, scope: impl Fn() -> Scope) -> CaseResult<Vec<StagedLedger>> {
    let mut racers = Vec::new();
    for _ in 0..RACERS / 2 {
        racers.push(stage.open(&scope())?);
        racers.push(stage.open_on_the_replica(&scope())?);
    }
    Ok(racers)
}

/// Gives the stamp of each racer that commits.
async fn race(racers: &[StagedLedger], transaction: &Transaction) -> CaseResult<Vec<Stamp>> {
    let mut stamps = Vec::new();
    for verdict in join_all(racers.iter().map(|racer| racer.transact(transaction))).await {
        if let Verdict::Committed(commit) = verdict? {
            stamps.push(commit.stamp);
        }
    }
    Ok(stamps)
}

/// A store that blocks never interleaves on one task, so only threads can race it. A racer that
/// fails or panics counts as refused, since its store may need a runtime that the thread lacks.
async fn winners_on_threads(racers: Vec<StagedLedger>, transaction: &Transaction) -> usize {
    let start = Arc::new(Barrier::new(racers.len()));
    let mut answers = Vec::new();
    for racer in racers {
        let (sender, answer) = oneshot::channel();
        let start = start.clone();
        let transaction = transaction.clone();
        thread::spawn(move || {
            start.wait();
            let verdict = pollster::block_on(racer.transact(&transaction));
            _ = sender.send(matches!(verdict, Ok(Verdict::Committed(_))));
        });
        answers.push(answer);
    }
    let answers = join_all(answers).await;
    answers
        .into_iter()
        .filter(|has_won| *has_won == Ok(true))
        .count()
}

cases!(
    async fn one_racing_call_gets_a_mark(stage: &Stage) -> CaseResult {
        let scope = conversation();
        let racers = racers(stage, || scope.clone())?;
        let spending = guarded([marked("a")], [use_up("a")]);
        for _ in 0..ROUNDS {
            racers[0].apply([mark("a", stage.now())]).await?;
            expect_eq(
                race(&racers, &spending).await?.len(),
                1,
                "the number of commits",
            )?;
        }
        Ok(())
    }

    async fn one_racing_call_takes_a_parcel(stage: &Stage) -> CaseResult {
        let scope = conversation();
        let racers = racers(stage, || scope.clone())?;
        let taking = guarded([has_parcel("p")], [take("p")]);
        for _ in 0..ROUNDS {
            racers[0].apply([parcel("p", stage.now())]).await?;
            expect_eq(
                race(&racers, &taking).await?.len(),
                1,
                "the number of commits",
            )?;
        }
        Ok(())
    }

    async fn racing_calls_on_a_new_scope_never_overspend(stage: &Stage) -> CaseResult {
        let spending = guarded([fits("t", 30, 100).check()], [add(entry("t", 30))]);
        for _ in 0..ROUNDS {
            let scope = conversation();
            let racers = racers(stage, || scope.clone())?;
            let stamps = race(&racers, &spending).await?;
            let mut revisions: Vec<u64> = stamps.iter().map(|stamp| stamp.revision).collect();
            revisions.sort_unstable();
            expect_eq(revisions, [1, 2, 3], "the revisions of the commits")?;
            expect_eq(racers[0].total("t").await?, 90, "the total")?;
        }
        Ok(())
    }

    async fn racing_conversations_never_overspend_for_their_caller(stage: &Stage) -> CaseResult {
        let has_room = fits("t", 30, 100).of_the_caller().check();
        let spending = guarded([has_room], [add_for_the_caller(entry("t", 30))]);
        for _ in 0..ROUNDS {
            let caller = new_id();
            let racers = racers(stage, || conversation_of(&caller))?;
            expect_eq(
                race(&racers, &spending).await?.len(),
                3,
                "the number of commits",
            )?;
            expect_eq(
                racers[0].callers_total("t").await?,
                90,
                "the caller's total",
            )?;
        }
        Ok(())
    }

    async fn calls_that_race_on_threads_never_overspend(stage: &Stage) -> CaseResult {
        let has_room = fits("t", 1, 1).of_the_caller().check();
        let spending = guarded([has_room], [add_for_the_caller(entry("t", 1))]);
        for _ in 0..ROUNDS {
            let caller = new_id();
            let racers = racers(stage, || conversation_of(&caller))?;
            let winners = winners_on_threads(racers, &spending).await;
            expect(
                winners <= 1,
                &format!("at most 1 commit, but got {winners}"),
            )?;
        }
        Ok(())
    }

    async fn one_racing_restore_replaces_the_contents(stage: &Stage) -> CaseResult {
        let scope = conversation();
        let racers = racers(stage, || scope.clone())?;
        let mut new = racers[0].contents().await?;
        let seen = new.stamp;
        new.stamp.revision += 1;
        let mut winners = 0;
        for has_won in join_all(racers.iter().map(|racer| racer.replace(seen, &new))).await {
            winners += usize::from(has_won?);
        }
        expect_eq(winners, 1, "the number of replacements")
    }
);
