//! What comes back when a call is dropped before its body starts.

use std::pin::pin;
use std::time::Duration;

use futures_timer::Delay;
use futures_util::future::poll_immediate;

use crate::store::suite::build::{
    RETENTION, add, add_for_the_caller, conversation_of, entry, guarded, lookup, mark, marked,
    marked_after, marked_within, member, new_id, parcel, put, reset, take, use_up,
};
use crate::store::suite::case::{SuiteCase, cases};
use crate::store::suite::expect::{CaseResult, expect, expect_eq};
use crate::store::suite::stage::{Stage, StagedLedger};
use crate::store::transaction::{Read, Transaction};
use crate::store::verdict::Commit;

fn give_back(commit: Commit) -> CaseResult {
    let Some(revert) = commit.revert else {
        return expect(false, "a transaction that spends to have a revert");
    };
    revert();
    Ok(())
}

/// Drops the transaction after this many polls. If it has committed by then, it is given back.
async fn abandon(ledger: &StagedLedger, transaction: &Transaction, polls: usize) -> CaseResult {
    let mut running = pin!(ledger.commit(transaction));
    for _ in 0..polls {
        if let Some(commit) = poll_immediate(running.as_mut()).await {
            return give_back(commit?);
        }
        Delay::new(Duration::from_millis(5)).await;
    }
    Ok(())
}

cases!(
    async fn a_revert_gives_back_all_that_was_spent_and_no_more(stage: &Stage) -> CaseResult {
        let ledger = stage.open(&conversation_of(&new_id()))?;
        let now = stage.now();
        let start = ledger.stamp().await?;
        ledger
            .apply([lookup("a", &["x", "y"], now, start), parcel("p", now)])
            .await?;
        let commit = ledger
            .apply([
                use_up("x"),
                reset("r"),
                take("p"),
                add(entry("t", 2)),
                add(member("members", "m")),
                add(entry("window", 2).ending_at(now + 1000)),
                add_for_the_caller(entry("t", 2)),
            ])
            .await?;
        let later = ledger.apply([add(entry("t", 5))]).await?.stamp;
        give_back(commit)?;

        ledger
            .holds(marked("y"), "the mark to be back with all its aliases")
            .await?;
        ledger
            .holds(marked_after("y", &["r"]), "the reset to be undone")
            .await?;
        expect_eq(ledger.find(Read::Parcels).await?, ["p"], "the parcels")?;
        expect_eq(
            ledger.total("t").await?,
            5,
            "the total that another call added",
        )?;
        expect_eq(ledger.total("members").await?, 0, "the number of members")?;
        expect_eq(ledger.timed_total("window").await?, 0, "the timed total")?;
        expect_eq(ledger.callers_total("t").await?, 0, "the caller's total")?;
        expect_eq(
            ledger.stamp().await?.revision,
            later.revision + 1,
            "the revision",
        )
    }

    async fn a_mark_that_comes_back_is_no_newer_than_it_was(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        ledger
            .apply([mark("a", stage.now()), mark("b", stage.now())])
            .await?;
        stage.advance(1000);
        let commit = ledger.apply([use_up("a"), use_up("b")]).await?;
        ledger.apply([mark("b", stage.now())]).await?;
        give_back(commit)?;
        ledger
            .holds(marked_within("a", 1000), "the mark to be back")
            .await?;
        ledger
            .fails(marked_within("a", 999), "the mark to keep its time")
            .await?;
        ledger
            .holds(marked_within("b", 0), "a newer mark not to be replaced")
            .await
    }

    async fn a_mark_that_was_used_again_does_not_come_back(stage: &Stage) -> CaseResult {
        for used_again in ["x", "y"] {
            let ledger = stage.new_conversation()?;
            let start = ledger.stamp().await?;
            ledger
                .apply([lookup("a", &["x", "y"], stage.now(), start)])
                .await?;
            let commit = ledger.apply([use_up("x")]).await?;
            ledger.apply([use_up(used_again)]).await?;
            give_back(commit)?;
            let what = format!("no mark after a later use of {used_again}");
            ledger.fails(marked("a"), &what).await?;
        }
        Ok(())
    }

    async fn giving_back_a_reset_keeps_earlier_and_later_ones(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let start = ledger.stamp().await?;
        ledger
            .apply([lookup("a", &["x"], stage.now(), start), reset("earlier")])
            .await?;
        let commit = ledger.apply([reset("earlier"), reset("later")]).await?;
        ledger.apply([reset("later")]).await?;
        give_back(commit)?;
        ledger
            .fails(marked_after("x", &["earlier"]), "the earlier reset to stay")
            .await?;
        ledger
            .fails(marked_after("x", &["later"]), "the later reset to stay")
            .await
    }

    async fn a_parcel_does_not_come_back_beside_one_with_its_tag(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        ledger
            .apply([put("p", "tag", stage.now(), "first")])
            .await?;
        let commit = ledger.apply([take("p")]).await?;
        ledger
            .apply([put("q", "tag", stage.now(), "second")])
            .await?;
        give_back(commit)?;
        expect_eq(ledger.find(Read::Parcels).await?, ["second"], "the parcels")
    }

    async fn nothing_is_given_back_to_a_scope_that_has_started_again(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let commit = ledger.apply([add(entry("t", 1))]).await?;
        stage.advance(RETENTION + 1);
        ledger.apply([add(entry("t", 1))]).await?;
        give_back(commit)?;
        expect_eq(ledger.total("t").await?, 1, "the total of the new life")
    }

    async fn a_transaction_that_is_dropped_midway_spends_nothing(stage: &Stage) -> CaseResult {
        for polls in 0..=4 {
            let ledger = stage.new_conversation()?;
            ledger.apply([mark("a", stage.now())]).await?;
            let spending = guarded([marked("a")], [use_up("a"), add(entry("t", 1))]);
            abandon(&ledger, &spending, polls).await?;

            let what = format!("the mark to stay after a drop at poll {polls}");
            ledger.holds(marked("a"), &what).await?;
            let what = format!("the total after a drop at poll {polls}");
            expect_eq(ledger.total("t").await?, 0, &what)?;
        }
        Ok(())
    }
);
