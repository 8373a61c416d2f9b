//! Transactions that reach the scope of a caller.

use crate::store::scope::Scope;
use crate::store::suite::build::{
    RETENTION, add, add_for_the_caller, conversation_of, entry, fits, guarded, new_id, note,
};
use crate::store::suite::case::{SuiteCase, cases};
use crate::store::suite::expect::{CaseResult, expect_eq};
use crate::store::suite::stage::Stage;
use crate::store::transaction::{Effect, Place};
use crate::store::verdict::Failure;

cases!(
    async fn a_callers_conversations_share_its_tallies(stage: &Stage) -> CaseResult {
        let caller = new_id();
        let one = stage.open(&conversation_of(&caller))?;
        one.apply([add(entry("t", 1)), add_for_the_caller(entry("t", 5))])
            .await?;
        expect_eq(one.total("t").await?, 1, "the conversation's total")?;

        let other = stage.open_on_the_replica(&conversation_of(&caller))?;
        expect_eq(
            other.total("t").await?,
            0,
            "another conversation's own total",
        )?;
        expect_eq(other.callers_total("t").await?, 5, "the caller's total")?;
        other
            .apply([Effect::Subtract(Place::Caller, entry("t", 2))])
            .await?;
        expect_eq(
            one.callers_total("t").await?,
            3,
            "the caller's total less 2",
        )?;

        let stranger = stage.open(&conversation_of(&new_id()))?;
        expect_eq(
            stranger.callers_total("t").await?,
            0,
            "another caller's total",
        )
    }

    async fn both_places_are_one_in_a_callers_own_ledger(stage: &Stage) -> CaseResult {
        let caller = new_id();
        let ledger = stage.open(&Scope::caller(caller.clone()))?;
        let commit = ledger
            .apply([add(entry("t", 1)), add_for_the_caller(entry("t", 2))])
            .await?;
        expect_eq(commit.stamp.revision, 1, "the revision")?;
        expect_eq(ledger.total("t").await?, 3, "the total")?;
        let conversation = stage.open(&conversation_of(&caller))?;
        expect_eq(
            conversation.callers_total("t").await?,
            3,
            "the total that a conversation sees",
        )
    }

    async fn a_call_that_one_scope_refuses_costs_the_other_nothing(stage: &Stage) -> CaseResult {
        let ledger = stage.open(&conversation_of(&new_id()))?;
        for full in [fits("t", 1, 0), fits("t", 1, 0).of_the_caller()] {
            let effects = [add(entry("t", 1)), add_for_the_caller(entry("t", 1))];
            let failures = ledger.failures(&guarded([full.check()], effects)).await?;
            expect_eq(failures, [Failure::new(0)], "the failures")?;
        }
        expect_eq(ledger.total("t").await?, 0, "the conversation's total")?;
        expect_eq(ledger.callers_total("t").await?, 0, "the caller's total")
    }

    async fn each_scope_has_a_revision_of_its_own(stage: &Stage) -> CaseResult {
        let caller = new_id();
        let ledger = stage.open(&conversation_of(&caller))?;
        let stamp = ledger
            .apply([add_for_the_caller(entry("t", 1))])
            .await?
            .stamp;
        expect_eq(stamp.revision, 0, "the conversation's revision")?;
        ledger.apply([note("n", "1")]).await?;
        let stamp = stage.open(&Scope::caller(caller))?.stamp().await?;
        expect_eq(stamp.revision, 1, "the caller's revision")
    }

    async fn a_callers_window_slides(stage: &Stage) -> CaseResult {
        let caller = new_id();
        let end = stage.now() + 1000;
        let one = stage.open(&conversation_of(&caller))?;
        one.apply([add_for_the_caller(entry("t", 1).ending_at(end))])
            .await?;

        let other = stage.open(&conversation_of(&caller))?;
        let one_more = fits("t", 1, 1).timed().of_the_caller();
        let failure = other.refusal(one_more.clone()).await?;
        expect_eq(failure.fits_at, Some(end), "the time to try again")?;
        stage.advance(1000);
        other
            .holds(one_more.check(), "room once the entry has ended")
            .await
    }

    async fn a_callers_tally_outlasts_its_idle_conversations(stage: &Stage) -> CaseResult {
        let caller = new_id();
        let first = stage.open(&conversation_of(&caller))?;
        first.apply([add_for_the_caller(entry("t", 1))]).await?;
        drop(first);
        stage.advance(3 * RETENTION);
        let later = stage.open(&conversation_of(&caller))?;
        expect_eq(
            later.callers_total("t").await?,
            1,
            "the total of an idle caller",
        )
    }
);
