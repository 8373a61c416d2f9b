//! How long things count, and when a scope ends.

use crate::store::scope::Scope;
use crate::store::suite::build::{
    RETENTION, add, conversation, entry, has_parcel, mark, marked, marked_within, new_id, note,
    parcel, put, read_note, use_up,
};
use crate::store::suite::case::{SuiteCase, cases};
use crate::store::suite::expect::{CaseResult, expect, expect_eq};
use crate::store::suite::stage::Stage;
use crate::store::transaction::Read;

cases!(
    async fn marks_and_parcels_count_to_the_end_of_the_retention(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        ledger
            .apply([mark("a", stage.now()), parcel("p", stage.now())])
            .await?;
        stage.advance(RETENTION);
        ledger
            .holds(marked("a"), "a mark as old as the retention to count")
            .await?;
        ledger
            .holds(
                has_parcel("p"),
                "a parcel as old as the retention to be live",
            )
            .await?;

        stage.advance(1);
        ledger
            .fails(marked("a"), "an older mark not to count")
            .await?;
        ledger
            .fails(
                marked_within("a", u64::MAX),
                "a long window not to extend it",
            )
            .await?;
        ledger
            .fails(has_parcel("p"), "an older parcel not to be live")
            .await?;
        let by_key = Read::Parcel { key: "p".into() };
        let by_tag = Read::Tagged { tag: "p".into() };
        for read in [by_key, by_tag, Read::Parcels] {
            let what = format!("{read:?} to find no older parcel");
            expect(ledger.find(read).await?.is_empty(), &what)?;
        }
        ledger.apply([put("q", "p", stage.now(), "new")]).await?;
        ledger
            .holds(has_parcel("q"), "the older parcel's tag to be free")
            .await
    }

    async fn an_idle_scope_starts_again_with_only_its_timed_entries(stage: &Stage) -> CaseResult {
        let scope = conversation();
        let timed = entry("window", 2).ending_at(stage.now() + 3 * RETENTION);
        let effects = [add(entry("t", 1)), add(timed), note("n", "1"), use_up("a")];
        let before = stage.open(&scope)?.apply(effects).await?.stamp;
        stage.advance(RETENTION + 1);

        let ledger = stage.open(&scope)?;
        let contents = ledger.contents().await?;
        expect(contents.stamp.life != before.life, "a new life")?;
        expect_eq(contents.stamp.revision, 0, "the revision")?;
        expect(contents.tallies.is_empty(), "no lasting tally")?;
        expect(contents.notes.is_empty(), "no note")?;
        expect(contents.uses.is_empty(), "no use")?;
        expect_eq(ledger.timed_total("window").await?, 2, "the timed total")
    }

    async fn restrictions_last_for_their_scopes_lifetime(stage: &Stage) -> CaseResult {
        let mut conversation = conversation();
        conversation.set_lifetime(3 * RETENTION);
        let caller = Scope::caller(new_id());
        for scope in [&conversation, &caller] {
            stage.open(scope)?.apply([add(entry("t", 1))]).await?;
        }

        for (idle, total) in [(3 * RETENTION, 1), (3 * RETENTION + 1, 0)] {
            stage.advance(idle);
            // A store may delete idle scopes during an operation on another.
            for _ in 0..20 {
                stage.new_conversation()?.apply([]).await?;
            }
            let found = stage.open(&conversation)?.total("t").await?;
            expect_eq(found, total, "the conversation's total")?;
        }
        let found = stage.open(&caller)?.total("t").await?;
        expect_eq(found, 1, "the caller's total")
    }

    async fn an_operation_at_time_zero_ends_no_entry(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let now = stage.now();
        ledger
            .apply([add(entry("t", 1).ending_at(now + 1000))])
            .await?;
        stage.turn_back(now);
        ledger.apply([]).await?;
        let timed = ledger.contents().await?.timed;
        expect_eq(timed.len(), 1, "the number of timed entries")?;
        stage.advance(now);
        expect_eq(ledger.timed_total("t").await?, 1, "the timed total")
    }

    async fn a_window_outlives_the_retention_while_others_use_the_store(
        stage: &Stage,
    ) -> CaseResult {
        let scope = conversation();
        let timed = entry("t", 1).ending_at(stage.now() + 3 * RETENTION);
        stage.open(&scope)?.apply([add(timed)]).await?;
        stage.advance(3 * RETENTION - 1);
        for _ in 0..50 {
            stage.new_conversation()?.apply([note("n", "1")]).await?;
        }
        expect_eq(
            stage.open(&scope)?.timed_total("t").await?,
            1,
            "the timed total",
        )
    }

    async fn every_operation_keeps_a_scope_going(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        ledger.apply([add(entry("t", 1)), note("n", "1")]).await?;
        stage.advance(RETENTION);
        ledger.fails(marked("a"), "a refusal").await?;
        stage.advance(RETENTION);
        ledger.apply([]).await?;
        stage.advance(RETENTION);
        ledger.contents().await?;
        stage.advance(RETENTION);
        let what = "the total after a refusal, an empty transaction and a read";
        expect_eq(ledger.total("t").await?, 1, what)?;
        expect_eq(ledger.find(read_note("n")).await?, ["1"], "the note")
    }

    async fn a_clock_that_is_behind_does_not_shorten_a_scopes_life(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        ledger.apply([add(entry("t", 1))]).await?;
        stage.turn_back(1000);
        ledger.apply([]).await?;
        stage.advance(1000 + RETENTION);
        expect_eq(ledger.total("t").await?, 1, "the total")
    }

    async fn an_operation_does_not_end_a_scope_that_is_not_shared(stage: &Stage) -> CaseResult {
        let ledger = stage.open(&Scope::unnamed(new_id(), None))?;
        ledger.apply([add(entry("t", 1))]).await?;
        stage.advance(RETENTION + 1);
        expect_eq(ledger.total("t").await?, 1, "the total")
    }

    async fn a_retention_and_a_window_may_be_endless(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?.with_retention(u64::MAX);
        let endless = entry("window", 1).ending_at(u64::MAX);
        ledger
            .apply([mark("a", stage.now()), add(entry("t", 1)), add(endless)])
            .await?;
        stage.advance(2 * RETENTION);
        ledger.holds(marked("a"), "the mark to count").await?;
        expect_eq(ledger.total("t").await?, 1, "the total")?;
        expect_eq(ledger.timed_total("window").await?, 1, "the timed total")
    }
);
