//! Marks, and the uses that order them.

use crate::store::items::{Mark, Stamp};
use crate::store::suite::build::{
    lookup, mark, marked, marked_after, marked_within, reset, texts, use_up,
};
use crate::store::suite::case::{SuiteCase, cases};
use crate::store::suite::expect::{CaseResult, expect, expect_eq};
use crate::store::suite::stage::Stage;
use crate::store::transaction::{Check, Effect};

cases!(
    async fn any_one_of_the_keys_meets_a_check(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let either = Check::Marked {
            any_of: texts(&["a", "b"]),
            within_ms: None,
            resets: Vec::new(),
        };
        ledger
            .fails(either.clone(), "no mark in a new scope")
            .await?;
        ledger.apply([mark("b", stage.now())]).await?;
        ledger.holds(either, "the second key to be enough").await
    }

    async fn a_mark_counts_to_the_end_of_its_window(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        ledger.apply([mark("a", stage.now())]).await?;
        stage.advance(1000);
        ledger
            .holds(
                marked_within("a", 1000),
                "a mark as old as the window to count",
            )
            .await?;
        ledger
            .fails(marked_within("a", 999), "an older mark not to count")
            .await?;
        ledger.apply([mark("a", stage.now())]).await?;
        ledger
            .holds(marked_within("a", 0), "a mark that is set again to be new")
            .await
    }

    async fn using_up_a_key_removes_every_mark_that_has_it(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let now = stage.now();
        let start = ledger.stamp().await?;
        ledger
            .apply([
                mark("x", now),
                lookup("a", &["x", "y"], now, start),
                lookup("b", &["x"], now, start),
                lookup("c", &["z"], now, start),
            ])
            .await?;
        ledger
            .holds(marked("y"), "an alias to find its mark")
            .await?;

        ledger.apply([use_up("x")]).await?;
        for key in ["a", "b", "x", "y"] {
            ledger
                .fails(marked(key), &format!("{key} to find no mark"))
                .await?;
        }
        ledger
            .holds(marked("z"), "a mark without the key to stay")
            .await
    }

    async fn a_mark_takes_the_place_of_one_that_did_not_begin_later(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let now = stage.now();
        let early = ledger.stamp().await?;
        let late = ledger.apply([lookup("a", &["x"], now, early)]).await?.stamp;
        ledger.apply([lookup("a", &["y"], now, late)]).await?;
        ledger
            .fails(marked("x"), "the replaced mark's alias to be gone")
            .await?;

        ledger.apply([lookup("a", &["z"], now, early)]).await?;
        ledger
            .fails(marked("z"), "a mark that began earlier not to be set")
            .await?;
        ledger
            .holds(marked("y"), "the mark that began later to stay")
            .await
    }

    async fn withdrawing_a_key_leaves_the_other_aliases(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let now = stage.now();
        let start = ledger.stamp().await?;
        let withdraw = Effect::Withdraw {
            keys: texts(&["x", "w"]),
        };
        ledger
            .apply([
                mark("w", now),
                lookup("a", &["x", "y"], now, start),
                lookup("b", &["x"], now, start),
                withdraw,
            ])
            .await?;
        ledger
            .fails(marked("x"), "a withdrawn alias to find no mark")
            .await?;
        ledger
            .fails(marked("w"), "a withdrawn key to find no mark")
            .await?;
        ledger
            .holds(marked("y"), "another alias to find its mark")
            .await?;
        let contents = ledger.contents().await?;
        expect(contents.uses.is_empty(), "no use")?;
        let aliases = contents.marks.iter().flat_map(|mark| &mark.aliases);
        expect_eq(aliases.count(), 1, "the number of aliases")
    }

    async fn narrowing_a_mark_changes_no_other(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let now = stage.now();
        let start = ledger.stamp().await?;
        let narrow = |key: &str| Effect::Narrow {
            key: key.to_owned(),
            aliases: texts(&["x", "new"]),
        };
        ledger
            .apply([
                lookup("a", &["x", "y", "z"], now, start),
                lookup("b", &["z"], now, start),
                narrow("a"),
                narrow("absent"),
            ])
            .await?;
        ledger.holds(marked("x"), "a listed alias to stay").await?;
        ledger
            .fails(marked("y"), "an alias that is not listed to go")
            .await?;
        ledger.fails(marked("new"), "no alias to be added").await?;
        ledger
            .holds(marked("z"), "another mark to keep its alias")
            .await
    }

    async fn a_lookup_that_began_before_a_use_sets_no_mark(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let now = stage.now();
        let before = ledger.stamp().await?;
        let after = ledger.apply([use_up("x")]).await?.stamp;

        ledger.apply([lookup("x", &[], now, before)]).await?;
        ledger
            .fails(marked("x"), "no mark whose key was used since")
            .await?;
        ledger
            .apply([lookup("a", &["y", "x"], now, before)])
            .await?;
        ledger
            .fails(marked("y"), "no mark whose alias was used since")
            .await?;
        ledger.apply([lookup("b", &["z"], now, before)]).await?;
        ledger
            .holds(marked("z"), "the use of another key not to matter")
            .await?;
        ledger.apply([lookup("a", &["y", "x"], now, after)]).await?;
        ledger
            .holds(marked("x"), "a lookup after the use to count")
            .await
    }

    async fn a_lookup_from_another_life_sets_no_mark(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let stamp = ledger.stamp().await?;
        let other = Stamp::new(stamp.life ^ 1, stamp.revision);
        ledger
            .apply([lookup("a", &["x"], stage.now(), other)])
            .await?;
        ledger.fails(marked("x"), "no mark").await
    }

    async fn a_reset_affects_only_the_checks_that_name_it(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let now = stage.now();
        let start = ledger.stamp().await?;
        ledger.apply([lookup("a", &["x"], now, start)]).await?;
        let after = ledger.apply([reset("r")]).await?.stamp;

        ledger
            .fails(
                marked_after("x", &["q", "r"]),
                "an earlier mark not to count",
            )
            .await?;
        ledger
            .holds(
                marked_after("x", &["q"]),
                "another key's reset not to matter",
            )
            .await?;
        ledger.apply([lookup("b", &["x"], now, after)]).await?;
        ledger
            .holds(marked_after("x", &["r"]), "a mark after the reset to count")
            .await?;
        ledger.apply([reset("x")]).await?;
        ledger.holds(marked("x"), "a reset to remove no mark").await
    }

    async fn one_mark_must_meet_both_the_window_and_the_resets(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let now = stage.now();
        let before = ledger.stamp().await?;
        let after = ledger.apply([reset("r")]).await?.stamp;
        let old = lookup("a", &["x"], now - 2000, after);
        let stale = lookup("b", &["x"], now, before);
        ledger.apply([old, stale]).await?;
        let both = Check::Marked {
            any_of: texts(&["x"]),
            within_ms: Some(1000),
            resets: texts(&["r"]),
        };
        ledger
            .fails(both, "two marks that each meet one condition not to count")
            .await
    }

    async fn a_mark_that_is_set_again_keeps_the_later_beginning(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let before = ledger.stamp().await?;
        let after = ledger.apply([reset("r")]).await?.stamp;
        ledger
            .apply([lookup("a", &["x"], stage.now(), after)])
            .await?;
        ledger
            .apply([lookup("a", &["x"], stage.now(), before)])
            .await?;
        ledger
            .holds(
                marked_after("x", &["r"]),
                "the mark to count after the reset",
            )
            .await
    }

    async fn a_mark_can_have_thousands_of_aliases(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let mut mark = Mark::new("a".to_owned(), stage.now());
        mark.aliases = (0..10_000).map(|number| format!("x{number}")).collect();
        ledger.apply([Effect::Mark { mark, since: None }]).await?;
        ledger
            .holds(marked("x9999"), "the last alias to find the mark")
            .await?;
        ledger.apply([use_up("x0")]).await?;
        ledger
            .fails(marked("x9999"), "the last alias to go with the first")
            .await
    }
);
