//! What a scope forgets when it is full, and what it refuses instead.

use crate::store::error::StoreErrorKind;
use crate::store::suite::build::{
    add, add_for_the_caller, conversation, conversation_of, entry, lookup, mark, marked,
    marked_after, new_id, note, parcel, reset, subtract, use_up,
};
use crate::store::suite::case::{SuiteCase, cases};
use crate::store::suite::expect::{CaseResult, expect_eq};
use crate::store::suite::stage::{Stage, StagedLedger};
use crate::store::transaction::{Effect, Read, Transaction};

async fn expect_full(
    ledger: &StagedLedger,
    effects: impl Into<Vec<Effect>>,
    what: &str,
) -> CaseResult {
    let transaction = Transaction::of_effects(effects.into());
    let error = ledger.transact(&transaction).await.err();
    let kind = error.map(|error| error.kind());
    expect_eq(
        kind,
        Some(StoreErrorKind::Full),
        &format!("the error for {what}"),
    )
}

cases!(
    async fn the_oldest_mark_is_forgotten_first(stage: &Stage) -> CaseResult {
        let mut scope = conversation();
        scope.max_marks = 3;
        let ledger = stage.open(&scope)?;
        for key in ["a", "b", "c", "a", "d"] {
            stage.advance(1);
            ledger.apply([mark(key, stage.now())]).await?;
        }
        let marks = ledger.contents().await?.marks;
        let keys: Vec<String> = marks.into_iter().map(|mark| mark.key).collect();
        expect_eq(keys, ["c", "a", "d"], "the three marks that are kept")
    }

    async fn too_many_aliases_push_the_oldest_mark_out(stage: &Stage) -> CaseResult {
        let mut scope = conversation();
        scope.max_aliases = 4;
        let ledger = stage.open(&scope)?;
        let start = ledger.stamp().await?;
        ledger
            .apply([lookup("a", &["a1", "a2"], stage.now(), start)])
            .await?;
        for _ in 0..2 {
            stage.advance(1);
            ledger
                .apply([lookup("b", &["b1", "b2"], stage.now(), start)])
                .await?;
        }
        ledger
            .holds(marked("a1"), "four aliases to fit in 4")
            .await?;
        stage.advance(1);
        ledger
            .apply([lookup("c", &["c1"], stage.now(), start)])
            .await?;
        ledger
            .fails(marked("a2"), "the oldest mark to be forgotten")
            .await?;
        ledger.holds(marked("b1"), "the next mark to stay").await
    }

    async fn the_oldest_parcel_is_forgotten_first(stage: &Stage) -> CaseResult {
        let mut scope = conversation();
        scope.max_parcels = 2;
        let ledger = stage.open(&scope)?;
        for key in ["c", "b", "a"] {
            stage.advance(1);
            ledger.apply([parcel(key, stage.now())]).await?;
        }
        expect_eq(ledger.find(Read::Parcels).await?, ["b", "a"], "the parcels")
    }

    async fn a_forgotten_use_still_stops_an_earlier_lookup(stage: &Stage) -> CaseResult {
        let mut scope = conversation();
        scope.max_marks = 2;
        let ledger = stage.open(&scope)?;
        let start = ledger.stamp().await?;
        ledger
            .apply([lookup("a", &["x"], stage.now(), start)])
            .await?;
        let first = ledger.apply([reset("r")]).await?.stamp;
        ledger.apply([use_up("u")]).await?;
        ledger.apply([use_up("v")]).await?;

        let uses = ledger.contents().await?.uses;
        expect_eq(uses.revisions.len(), 2, "the number of uses")?;
        expect_eq(uses.floor, first.revision, "the floor")?;
        ledger
            .fails(marked_after("x", &["r"]), "the forgotten reset to count")
            .await?;
        ledger
            .apply([lookup("b", &["r"], stage.now(), start)])
            .await?;
        ledger
            .fails(marked("b"), "no mark from before the floor")
            .await
    }

    async fn a_scope_with_no_room_refuses_new_restrictions(stage: &Stage) -> CaseResult {
        let mut scope = conversation();
        scope.max_restrictions = 3;
        let ledger = stage.open(&scope)?;
        let timed = || add(entry("window", 1).ending_at(stage.now() + 1000));
        ledger
            .apply([
                add(entry("t", 1)),
                timed(),
                note("n", "1"),
                mark("a", stage.now()),
            ])
            .await?;

        expect_full(&ledger, [use_up("a"), add(entry("new", 1))], "a new tally").await?;
        expect_full(&ledger, [timed()], "a new timed entry").await?;
        expect_full(&ledger, [note("new", "1")], "a new note").await?;
        ledger
            .holds(marked("a"), "a transaction with no room to change nothing")
            .await?;
        ledger
            .apply([add(entry("t", 1)), note("n", "2"), mark("b", stage.now())])
            .await?;
        expect_eq(
            ledger.total("t").await?,
            2,
            "the total of a tally that has its place",
        )
    }

    async fn a_restriction_that_goes_leaves_room(stage: &Stage) -> CaseResult {
        let mut scope = conversation();
        scope.max_restrictions = 2;
        let ledger = stage.open(&scope)?;
        let timed = entry("window", 1).ending_at(stage.now() + 1000);
        ledger.apply([add(entry("t", 1)), add(timed)]).await?;
        ledger.apply([subtract(entry("t", 1))]).await?;
        stage.advance(1000);
        ledger.apply([note("a", "1"), note("b", "2")]).await?;
        expect_full(&ledger, [note("c", "3")], "a third note").await
    }

    async fn a_caller_with_no_room_costs_its_conversation_nothing(stage: &Stage) -> CaseResult {
        let mut scope = conversation_of(&new_id());
        scope.max_restrictions = 1;
        let ledger = stage.open(&scope)?;
        ledger.apply([add_for_the_caller(entry("t", 1))]).await?;
        let both = [add(entry("t", 1)), add_for_the_caller(entry("new", 1))];
        expect_full(&ledger, both, "a new tally of the caller").await?;
        ledger.apply([add(entry("t", 1))]).await?;
        expect_eq(ledger.total("t").await?, 1, "the conversation's total")
    }
);
