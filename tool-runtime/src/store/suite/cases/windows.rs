//! Timed tallies, and when a refused call would fit.

use crate::store::suite::build::{add, entry, fits, member, members_fit, subtract};
use crate::store::suite::case::{SuiteCase, cases};
use crate::store::suite::expect::{CaseResult, expect, expect_eq};
use crate::store::suite::stage::Stage;

cases!(
    async fn a_timed_entry_counts_until_its_end(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let now = stage.now();
        ledger
            .apply([add(entry("t", 3).ending_at(now + 1000))])
            .await?;
        ledger
            .apply([add(entry("t", 4).ending_at(now + 2000))])
            .await?;
        stage.advance(999);
        expect_eq(
            ledger.timed_total("t").await?,
            7,
            "the total just before the first end",
        )?;
        stage.advance(1);
        expect_eq(
            ledger.timed_total("t").await?,
            4,
            "the total at the first end",
        )?;
        stage.advance(1000);
        expect_eq(
            ledger.timed_total("t").await?,
            0,
            "the total at the last end",
        )
    }

    async fn a_timed_entry_is_added_once_and_subtracted_once(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let end = stage.now() + 1000;
        let one = entry("t", 3).ending_at(end);
        let other = entry("t", 3).ending_at(end);
        ledger.apply([add(one.clone()), add(other)]).await?;
        ledger.apply([add(one.clone())]).await?;
        expect_eq(ledger.timed_total("t").await?, 6, "the total of two calls")?;
        ledger.apply([subtract(one.clone())]).await?;
        ledger.apply([subtract(one)]).await?;
        expect_eq(
            ledger.timed_total("t").await?,
            3,
            "the total of the call that is left",
        )
    }

    async fn a_timed_member_counts_until_its_last_entry_ends(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let now = stage.now();
        let a = member("t", "a").ending_at(now + 1000);
        let mut b = a.clone();
        b.member = Some("b".to_owned());
        ledger.apply([add(a), add(b)]).await?;
        ledger
            .apply([add(member("t", "a").ending_at(now + 2000))])
            .await?;
        expect_eq(ledger.timed_total("t").await?, 2, "the total of a, b and a")?;
        stage.advance(1000);
        expect_eq(
            ledger.timed_total("t").await?,
            1,
            "the total with one a left",
        )?;
        let known = members_fit("t", &["a"], 1).timed();
        ledger
            .holds(known.check(), "the member that is left to be known")
            .await?;
        let ended = members_fit("t", &["b"], 1).timed();
        ledger
            .fails(ended.check(), "the member that has ended to be new")
            .await
    }

    async fn a_refusal_says_when_enough_will_have_ended(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let now = stage.now();
        ledger
            .apply([add(entry("other", 100).ending_at(now + 500))])
            .await?;
        for wait in [3000, 1000, 2000] {
            ledger
                .apply([add(entry("t", 30).ending_at(now + wait))])
                .await?;
        }
        for (amount, wait) in [
            (40, Some(1000)),
            (41, Some(2000)),
            (100, Some(3000)),
            (101, None),
        ] {
            let failure = ledger.refusal(fits("t", amount, 100).timed()).await?;
            let what = format!("the time when {amount} fits");
            expect_eq(failure.fits_at, wait.map(|wait| now + wait), &what)?;
        }
        Ok(())
    }

    async fn a_refusal_says_when_another_member_will_have_gone(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let now = stage.now();
        for (name, wait) in [("a", 1000), ("b", 2000), ("a", 3000)] {
            ledger
                .apply([add(member("t", name).ending_at(now + wait))])
                .await?;
        }
        let failure = ledger.refusal(members_fit("t", &["c"], 2).timed()).await?;
        expect_eq(failure.fits_at, Some(now + 2000), "the time when c fits")?;
        let failure = ledger
            .refusal(members_fit("t", &["b", "c"], 2).timed())
            .await?;
        expect_eq(
            failure.fits_at,
            Some(now + 3000),
            "the time when b and c fit",
        )
    }

    async fn a_refusal_in_a_long_tally_never_says_too_early(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let now = stage.now();
        let entries = (1..=300).map(|wait| add(entry("t", 1).ending_at(now + wait)));
        ledger.apply(entries.collect::<Vec<_>>()).await?;
        let failure = ledger.refusal(fits("t", 256, 300).timed()).await?;
        expect_eq(failure.fits_at, Some(now + 256), "the time when 256 fits")?;

        let failure = ledger.refusal(fits("t", 280, 300).timed()).await?;
        let allowed = Some(now + 280)..=Some(now + 300);
        let what = "a time between the 280th end and the last, when 280 must be freed";
        expect(allowed.contains(&failure.fits_at), what)?;
        let failure = ledger.refusal(fits("t", 301, 300).timed()).await?;
        expect_eq(
            failure.fits_at,
            None,
            "the time when more than the maximum fits",
        )
    }
);
