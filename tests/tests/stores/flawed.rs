//! The shipped suite finds each flaw that a wrapper gives the memory store.

use std::time::Duration;

use tokio::task::yield_now;
use tool_runtime::store::{
    Backend, Check, Contents, Effect, Ledger, Place, Scope, Stamp, StoreFuture, Time, Transaction,
    Verdict, suite,
};
use tool_runtime::{Store, StoreError};

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    AwaitsBetweenChecksAndEffects,
    BlocksBetweenChecksAndEffects,
    AwaitsAfterCommitting,
    GivesNothingBack,
    IgnoresWhenALookupBegan,
    IgnoresWindows,
    CountsForTheConversationOnly,
    NeverEnds,
    ReportsOneFailure,
    ReplacesBlindly,
    SavesNoUses,
    PanicsOnNotes,
}

struct Flawed<T> {
    inner: T,
    flaw: Flaw,
}

impl Backend for Flawed<Store> {
    fn name(&self) -> &str {
        self.inner.name()
    }

    fn open(&self, scope: &Scope, time: Time) -> Result<Box<dyn Ledger>, StoreError> {
        Ok(Box::new(Flawed {
            inner: self.inner.open(scope, time)?,
            flaw: self.flaw,
        }))
    }
}

impl Flawed<Box<dyn Ledger>> {
    fn distorted(&self, transaction: &Transaction) -> Transaction {
        let mut transaction = transaction.clone();
        for check in &mut transaction.checks {
            match (self.flaw, check) {
                (Flaw::IgnoresWindows, Check::Marked { within_ms, .. }) => *within_ms = None,
                (Flaw::CountsForTheConversationOnly, Check::Fits(fits)) => fits.place = Place::Own,
                _ => {}
            }
        }
        for effect in &mut transaction.effects {
            match (self.flaw, effect) {
                (Flaw::IgnoresWhenALookupBegan, Effect::Mark { since, .. }) => *since = None,
                (Flaw::CountsForTheConversationOnly, Effect::Add(place, _)) => *place = Place::Own,
                (Flaw::PanicsOnNotes, Effect::Note { .. }) => panic!("notes are not supported"),
                _ => {}
            }
        }
        transaction
    }

    async fn in_two_steps(&self, mut rest: Transaction, time: Time) -> Result<Verdict, StoreError> {
        let mut checks = Transaction::default();
        checks.checks = std::mem::take(&mut rest.checks);
        if let Verdict::Refused(failures) = self.inner.transact(&checks, time).await? {
            return Ok(Verdict::Refused(failures));
        }
        if self.flaw == Flaw::AwaitsBetweenChecksAndEffects {
            yield_now().await;
        } else if !checks.checks.is_empty() {
            std::thread::sleep(Duration::from_millis(5));
        }
        self.inner.transact(&rest, time).await
    }
}

impl Ledger for Flawed<Box<dyn Ledger>> {
    fn transact<'a>(&'a self, asked: &'a Transaction, mut time: Time) -> StoreFuture<'a, Verdict> {
        Box::pin(async move {
            let transaction = self.distorted(asked);
            match self.flaw {
                Flaw::AwaitsBetweenChecksAndEffects | Flaw::BlocksBetweenChecksAndEffects => {
                    return self.in_two_steps(transaction, time).await;
                }
                Flaw::NeverEnds => time.retention_ms = u64::MAX,
                _ => {}
            }
            let mut verdict = self.inner.transact(&transaction, time).await?;
            match (self.flaw, &mut verdict) {
                (Flaw::AwaitsAfterCommitting, _) => yield_now().await,
                (Flaw::ReportsOneFailure, Verdict::Refused(failures)) => failures.truncate(1),
                (Flaw::GivesNothingBack, Verdict::Committed(commit)) => {
                    commit.revert = Some(Box::new(|| {}));
                }
                _ => {}
            }
            Ok(verdict)
        })
    }

    fn read(&self, time: Time) -> StoreFuture<'_, Contents> {
        Box::pin(async move {
            let mut contents = self.inner.read(time).await?;
            if self.flaw == Flaw::SavesNoUses {
                contents.uses.revisions.clear();
            }
            Ok(contents)
        })
    }

    fn replace<'a>(
        &'a self,
        mut seen: Stamp,
        new: &'a Contents,
        time: Time,
    ) -> StoreFuture<'a, bool> {
        Box::pin(async move {
            if self.flaw == Flaw::ReplacesBlindly {
                seen = self.inner.read(time).await?.stamp;
            }
            self.inner.replace(seen, new, time).await
        })
    }

    fn share(&self, time: Time) -> Result<(), StoreError> {
        self.inner.share(time)
    }
}

fn run_with(flaw: Flaw) -> Result<(), suite::SuiteError> {
    let inner = Store::memory();
    let store = Store::new(Flawed { inner, flaw });
    pollster::block_on(suite::run(|| async { Ok(store.clone()) }))
}

#[track_caller]
fn assert_found(flaw: Flaw, case: &str) {
    let error = run_with(flaw).unwrap_err();
    assert!(error.failed_cases().any(|name| name == case), "{error}");
}

#[test]
fn a_wrapper_with_no_flaw_passes() {
    run_with(Flaw::None).unwrap();
}

#[test]
fn a_failure_names_its_case_and_what_was_expected() {
    let error = run_with(Flaw::ReportsOneFailure).unwrap_err();
    let case = "a_refusal_names_every_failed_check_in_order";
    assert_eq!(error.failed_cases().collect::<Vec<_>>(), [case]);
    let line = format!("{case}: expected the failures to be [Failure {{ check: 0,");
    assert!(error.to_string().contains(&line), "{error}");
}

#[test]
fn a_panic_fails_its_case_and_the_others_still_run() {
    let error = run_with(Flaw::PanicsOnNotes).unwrap_err();
    let line = "reading_gives_what_transactions_left: \
                expected no panic, but got: notes are not supported";
    assert!(error.to_string().contains(line), "{error}");
}

#[test]
fn an_await_between_checks_and_effects_is_found() {
    assert_found(
        Flaw::AwaitsBetweenChecksAndEffects,
        "one_racing_call_gets_a_mark",
    );
}

#[test]
fn a_gap_in_a_store_that_blocks_is_found() {
    assert_found(
        Flaw::BlocksBetweenChecksAndEffects,
        "calls_that_race_on_threads_never_overspend",
    );
}

#[test]
fn a_commit_that_a_drop_can_lose_is_found() {
    assert_found(
        Flaw::AwaitsAfterCommitting,
        "a_transaction_that_is_dropped_midway_spends_nothing",
    );
}

#[test]
fn a_revert_that_does_nothing_is_found() {
    assert_found(
        Flaw::GivesNothingBack,
        "a_revert_gives_back_all_that_was_spent_and_no_more",
    );
}

#[test]
fn a_mark_that_is_set_after_its_use_is_found() {
    assert_found(
        Flaw::IgnoresWhenALookupBegan,
        "a_lookup_that_began_before_a_use_sets_no_mark",
    );
}

#[test]
fn an_ignored_window_is_found() {
    assert_found(
        Flaw::IgnoresWindows,
        "a_mark_counts_to_the_end_of_its_window",
    );
}

#[test]
fn a_callers_tally_in_the_wrong_scope_is_found() {
    assert_found(
        Flaw::CountsForTheConversationOnly,
        "a_callers_conversations_share_its_tallies",
    );
}

#[test]
fn an_ignored_retention_is_found() {
    assert_found(
        Flaw::NeverEnds,
        "marks_and_parcels_count_to_the_end_of_the_retention",
    );
}

#[test]
fn a_replacement_that_ignores_the_stamp_is_found() {
    assert_found(
        Flaw::ReplacesBlindly,
        "contents_that_have_changed_are_not_replaced",
    );
}

#[test]
fn a_save_that_leaves_out_the_uses_is_found() {
    assert_found(Flaw::SavesNoUses, "reading_gives_what_transactions_left");
}
