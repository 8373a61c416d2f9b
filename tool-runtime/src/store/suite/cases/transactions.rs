//! A transaction as a whole, its stamp, and notes.

use crate::store::items::Stamp;
use crate::store::suite::build::{
    add, checks, conversation, entry, fits, guarded, has_parcel, mark, marked, note, parcel,
    read_note, use_up,
};
use crate::store::suite::case::{SuiteCase, cases};
use crate::store::suite::expect::{CaseResult, expect, expect_eq};
use crate::store::suite::stage::Stage;
use crate::store::verdict::Failure;

cases!(
    async fn replicas_share_a_scope_and_no_other(stage: &Stage) -> CaseResult {
        let scope = conversation();
        let now = stage.now();
        let effects = [
            mark("a", now),
            parcel("p", now),
            add(entry("t", 2)),
            note("n", "1"),
        ];
        stage.open(&scope)?.apply(effects).await?;

        let there = stage.open_on_the_replica(&scope)?;
        there
            .holds(marked("a"), "a replica to see the mark")
            .await?;
        there
            .holds(has_parcel("p"), "a replica to see the parcel")
            .await?;
        expect_eq(there.total("t").await?, 2, "the total on a replica")?;
        expect_eq(
            there.find(read_note("n")).await?,
            ["1"],
            "the note on a replica",
        )?;

        let other = stage.new_conversation()?;
        other
            .fails(marked("a"), "another scope to have no mark")
            .await?;
        other
            .fails(has_parcel("p"), "another scope to have no parcel")
            .await?;
        expect_eq(other.total("t").await?, 0, "the total of another scope")?;
        expect(
            other.find(read_note("n")).await?.is_empty(),
            "another scope to have no note",
        )
    }

    async fn a_refusal_names_every_failed_check_in_order(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let asked = checks([
            marked("a"),
            fits("t", 1, 1).check(),
            has_parcel("p"),
            fits("t", 2, 1).check(),
        ]);
        let failures = ledger.failures(&asked).await?;
        expect_eq(failures, [0, 2, 3].map(Failure::new), "the failures")
    }

    async fn a_refused_transaction_changes_nothing(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let before = ledger.apply([mark("a", stage.now())]).await?.stamp;
        let effects = [use_up("a"), add(entry("t", 1))];
        let refused = guarded([marked("a"), marked("b")], effects);
        expect_eq(
            ledger.failures(&refused).await?,
            [Failure::new(1)],
            "the failures",
        )?;

        ledger.holds(marked("a"), "the mark to stay").await?;
        expect_eq(ledger.total("t").await?, 0, "the total")?;
        expect_eq(ledger.stamp().await?, before, "the stamp")
    }

    async fn checks_come_first_then_effects_in_order_then_reads(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let effects = [
            add(entry("t", 1)),
            note("a", "1"),
            note("b", "2"),
            note("a", "3"),
        ];
        let mut transaction = guarded([fits("t", 1, 1).check()], effects);
        transaction.reads = vec![read_note("b"), read_note("absent"), read_note("a")];
        let values = ledger.commit(&transaction).await?.values;
        expect_eq(values, ["2", "3"], "the values")
    }

    async fn only_a_transaction_with_effects_raises_the_revision(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let first = ledger.stamp().await?;
        expect_eq(first.revision, 0, "the revision of a new scope")?;
        let second = ledger.apply([note("a", "1"), note("b", "2")]).await?.stamp;
        expect_eq(
            second,
            Stamp::new(first.life, 1),
            "the stamp after a transaction",
        )?;
        ledger.find(read_note("a")).await?;
        expect_eq(ledger.stamp().await?, second, "the stamp after a read")
    }

    async fn each_scope_draws_a_life_of_its_own(stage: &Stage) -> CaseResult {
        let one = stage.new_conversation()?.stamp().await?;
        let other = stage.new_conversation()?.stamp().await?;
        expect(
            one.life != other.life,
            "two new scopes to have different lives",
        )
    }

    async fn keys_are_compared_byte_for_byte(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let now = stage.now();
        let key = "Ab:c'd";
        ledger
            .apply([
                mark(key, now),
                parcel(key, now),
                add(entry(key, 1)),
                note(key, "1"),
            ])
            .await?;
        ledger
            .holds(marked(key), "the same key to find the mark")
            .await?;
        for other in ["ab:c'd", "Ab", "Ab%", "A_:c'd"] {
            let what = format!("{other} not to find what is under {key}");
            ledger.fails(marked(other), &what).await?;
            ledger.fails(has_parcel(other), &what).await?;
            expect(ledger.total(other).await? == 0, &what)?;
            expect(ledger.find(read_note(other)).await?.is_empty(), &what)?;
        }
        Ok(())
    }

    async fn a_note_keeps_its_last_value_exactly(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        ledger.apply([note("n", "first")]).await?;
        for value in ["007", " chá 🍵 \"verde\" '\\\n ", &"long".repeat(25_000)] {
            ledger.apply([note("n", value)]).await?;
            let found = ledger.find(read_note("n")).await?;
            let what = format!("a value of {} bytes to come back unchanged", value.len());
            expect(found == [value], &what)?;
        }
        Ok(())
    }
);
