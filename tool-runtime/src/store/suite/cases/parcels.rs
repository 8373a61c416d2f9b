//! Parcels, and the reads that find them.

use crate::store::suite::build::{guarded, has_parcel, parcel, put, take};
use crate::store::suite::case::{SuiteCase, cases};
use crate::store::suite::expect::{CaseResult, expect, expect_eq};
use crate::store::suite::stage::Stage;
use crate::store::transaction::Read;

cases!(
    async fn a_parcel_is_found_by_its_key_and_its_tag_until_it_is_taken(
        stage: &Stage,
    ) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let by_key = Read::Parcel { key: "p".into() };
        let by_tag = Read::Tagged { tag: "tag".into() };
        ledger
            .apply([
                put("p", "tag", stage.now(), "value"),
                parcel("q", stage.now()),
            ])
            .await?;
        expect_eq(
            ledger.find(by_key.clone()).await?,
            ["value"],
            "what the key finds",
        )?;
        expect_eq(
            ledger.find(by_tag.clone()).await?,
            ["value"],
            "what the tag finds",
        )?;

        ledger
            .commit(&guarded([has_parcel("p")], [take("p")]))
            .await?;
        ledger
            .fails(has_parcel("p"), "a taken parcel to be gone")
            .await?;
        expect(
            ledger.find(by_key).await?.is_empty(),
            "its key to find nothing",
        )?;
        expect(
            ledger.find(by_tag).await?.is_empty(),
            "its tag to find nothing",
        )?;
        ledger
            .holds(has_parcel("q"), "the other parcel to stay")
            .await
    }

    async fn parcels_are_listed_oldest_first(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        for key in ["b", "c", "a"] {
            stage.advance(1);
            ledger.apply([parcel(key, stage.now())]).await?;
        }
        expect_eq(
            ledger.find(Read::Parcels).await?,
            ["b", "c", "a"],
            "the parcels",
        )
    }

    async fn a_parcel_is_not_added_beside_one_with_its_tag(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        ledger
            .apply([put("p", "tag", stage.now(), "first")])
            .await?;
        ledger
            .apply([put("q", "tag", stage.now(), "second")])
            .await?;
        expect_eq(ledger.find(Read::Parcels).await?, ["first"], "the parcels")
    }

    async fn a_parcel_replaces_the_one_under_its_key(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let now = stage.now();
        ledger.apply([put("p", "old", now, "first")]).await?;
        ledger.apply([put("p", "old", now, "second")]).await?;
        expect_eq(ledger.find(Read::Parcels).await?, ["second"], "the parcels")?;
        ledger.apply([put("p", "new", now, "third")]).await?;
        let found = ledger.find(Read::Tagged { tag: "new".into() }).await?;
        expect_eq(found, ["third"], "what the new tag finds")
    }

    async fn taking_a_parcel_records_a_use(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        ledger.apply([parcel("p", stage.now())]).await?;
        let revision = ledger
            .apply([take("p"), take("absent")])
            .await?
            .stamp
            .revision;
        let uses = ledger.contents().await?.uses.revisions;
        expect_eq(
            uses.get("p"),
            Some(&revision),
            "the use of the parcel's key",
        )?;
        expect_eq(
            uses.get("absent"),
            Some(&revision),
            "the use of a key with no parcel",
        )
    }
);
