//! Tallies that are not timed.

use crate::store::suite::build::{add, entry, fits, member, members_fit, subtract};
use crate::store::suite::case::{SuiteCase, cases};
use crate::store::suite::expect::{CaseResult, expect_eq};
use crate::store::suite::stage::Stage;

cases!(
    async fn an_amount_fits_up_to_the_maximum(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        ledger.apply([add(entry("t", 30))]).await?;
        ledger
            .apply([add(entry("t", 30)), add(entry("other", 5))])
            .await?;
        ledger
            .holds(fits("t", 40, 100).check(), "40 to fit beside 60 in 100")
            .await?;
        let failure = ledger.refusal(fits("t", 41, 100)).await?;
        expect_eq(failure.total, 60, "the total")?;
        expect_eq(failure.fits_at, None, "the time to try again")?;
        ledger
            .fails(
                fits("t", 0, 59).check(),
                "a total over the maximum to leave no room",
            )
            .await
    }

    async fn large_amounts_are_counted_exactly(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let large = (1 << 52) + 1;
        ledger.apply([add(entry("t", large))]).await?;
        expect_eq(ledger.total("t").await?, large, "the total")?;
        ledger
            .holds(
                fits("t", 1, u64::MAX).check(),
                "room under the greatest maximum",
            )
            .await?;
        ledger
            .fails(
                fits("t", u64::MAX, large).check(),
                "no room for the greatest amount",
            )
            .await
    }

    async fn subtracting_lowers_a_total_and_stops_at_zero(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        ledger.apply([add(entry("t", 5))]).await?;
        ledger.apply([subtract(entry("t", 2))]).await?;
        expect_eq(ledger.total("t").await?, 3, "5 less 2")?;
        ledger.apply([subtract(entry("t", 9))]).await?;
        ledger.apply([add(entry("t", 1))]).await?;
        expect_eq(ledger.total("t").await?, 1, "3 less 9, and then 1 more")
    }

    async fn a_member_counts_once_until_its_last_entry_goes(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        ledger
            .apply([add(member("t", "a")), add(member("t", "b"))])
            .await?;
        ledger.apply([add(member("t", "a"))]).await?;
        expect_eq(ledger.total("t").await?, 2, "the total of a, b and a")?;
        ledger
            .apply([subtract(member("t", "a")), subtract(member("t", "absent"))])
            .await?;
        expect_eq(ledger.total("t").await?, 2, "the total with one a left")?;
        ledger.apply([subtract(member("t", "a"))]).await?;
        expect_eq(ledger.total("t").await?, 1, "the total with no a left")
    }

    async fn only_new_members_need_room(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        ledger
            .apply([add(member("t", "a")), add(member("t", "b"))])
            .await?;
        let one_new = members_fit("t", &["a", "c"], 3).check();
        ledger.holds(one_new, "a third member to fit in 3").await?;
        let two_new = members_fit("t", &["c", "d"], 3).check();
        ledger
            .fails(two_new, "a fourth member not to fit in 3")
            .await?;
        let known = members_fit("t", &["a"], 1).check();
        ledger
            .holds(known, "a known member to fit even over the maximum")
            .await
    }
);
