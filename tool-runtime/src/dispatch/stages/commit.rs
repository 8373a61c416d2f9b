//! The fifth stage: the store learns what came of the call.

use std::sync::Arc;

use super::decode::values;
use super::execute::Executed;
use super::grant::{Dues, Release};
use crate::dispatch::account::Account;
use crate::dispatch::debts::Debt;
use crate::dispatch::lookup::{UnstoredLookup, end_contradicted};
use crate::dispatch::timing::Timing;
use crate::error::ToolError;
use crate::guard::{Lookup, Values};
use crate::messages::Note;
use crate::output::Output;
use crate::store::{Stamp, Transaction};

pub(super) struct Committed {
    pub result: Result<Output, ToolError>,
    pub standing: Standing,
    /// What the model must know beside the result.
    pub warnings: Vec<Note<'static>>,
}

impl Committed {
    /// For a call that repeats one which had this result.
    pub(super) fn repeat(output: Output) -> Self {
        Self {
            result: Ok(output),
            standing: Standing::NotALookup,
            warnings: vec![Note::Repeat],
        }
    }
}

/// Whether a call counts as a lookup.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::dispatch) enum Standing {
    /// It failed, or no tool requires it.
    NotALookup,
    Stored,
    /// It will be stored at the end of its batch.
    Deferred,
    /// It has its result, and permits nothing.
    NotStored,
}

pub(super) async fn commit(
    executed: Executed<'_>,
    receipt: Option<&str>,
    timing: &Timing,
) -> Committed {
    let call = executed.call;
    let has_nothing_to_store = executed.dues.as_deref().is_none_or(Dues::is_empty)
        && !call.entry.watchers.is_a_lookup()
        && !call.session.account.has_unstored_facts()
        && !call.session.account.looks_idle();
    if has_nothing_to_store {
        return Committed {
            result: executed.result,
            standing: Standing::NotALookup,
            warnings: Vec::new(),
        };
    }
    Box::pin(store_all(executed, receipt, timing)).await
}

async fn store_all(
    mut executed: Executed<'_>,
    receipt: Option<&str>,
    timing: &Timing,
) -> Committed {
    let account = &executed.call.session.account;
    let mut dues = executed.dues.take().unwrap_or_default();
    report_the_end(account, &mut dues).await;
    let mut warnings = Vec::new();
    if account.has_unstored_facts()
        && let Err(error) = account.store_facts().await
    {
        tracing::warn!(%error, "facts were not stored");
        warnings.push(Note::FactsNotStored);
    }
    if !dues.release.is_empty() {
        give_back(account, std::mem::take(&mut dues.release)).await;
    }
    // This follows the giving back, so that a retry which finds the records free finds room too.
    if let Some((taken, ending)) = dues.taken.take() {
        taken.end(ending).await;
    }
    let mut standing = Standing::NotALookup;
    if let Ok(output) = &executed.result
        && executed.call.entry.watchers.is_a_lookup()
    {
        standing = remember(
            &executed,
            output,
            dues.stamp,
            receipt,
            timing,
            &mut warnings,
        )
        .await;
    }
    // A call without guards is activity too, and keeps the scope's restrictions alive.
    if account.looks_idle()
        && let Err(error) = account.commit(&Transaction::default()).await
    {
        tracing::warn!(%error, "the store was not told that the conversation goes on");
    }
    Committed {
        result: executed.result,
        standing,
        warnings,
    }
}

async fn give_back(own: &Account, release: Release) {
    let of_everyone = Account::of_everyone(own.settings.clone());
    for (account, effects) in [(own, release.own), (&of_everyone, release.of_everyone)] {
        if !effects.is_empty()
            && let Err(error) = account.release(effects).await
        {
            tracing::warn!(%error, "a reservation was not given back");
        }
    }
}

/// A body that still runs on its thread leaves the news as a debt when it ends.
async fn report_the_end(account: &Account, dues: &mut Dues) {
    let ending = dues.ending.take().and_then(Arc::into_inner);
    let Some(ending) = ending.filter(Debt::is_due) else {
        return;
    };
    match account.pay(ending).await {
        // A call that is a lookup too does not overlap itself, if nothing else has happened since.
        Ok(stamp) => {
            let is_next = |began: Stamp| {
                began.life == stamp.life && began.revision.saturating_add(1) == stamp.revision
            };
            if dues.stamp.is_some_and(is_next) {
                dues.stamp = Some(stamp);
            }
        }
        Err(error) => tracing::warn!(%error, "the store was not told that a call has ended"),
    }
}

async fn remember(
    executed: &Executed<'_>,
    output: &Output,
    admitted: Option<Stamp>,
    receipt: Option<&str>,
    timing: &Timing,
    warnings: &mut Vec<Note<'static>>,
) -> Standing {
    let call = executed.call;
    let account = &call.session.account;
    let time = account.time().await;
    let watchers = &call.entry.watchers.lookups;
    let is_shown = executed.is_whole && watchers.read_the_result();
    let shown = is_shown.then(|| output.as_shown()).flatten();
    let tool = call.tool().signature();
    let mut recording = watchers.record(&Lookup {
        tool,
        values: Values {
            result: shown.as_ref(),
            result_schema: tool.result.schema(),
            ..values(executed.readable.as_deref(), tool.input)
        },
        is_empty: output.is_empty(shown.as_ref()),
        receipt,
        at: time.as_ref().map_or(account.local_time(), |time| *time).now,
        began: admitted.filter(|_| watchers.is_ordered()),
    });
    if recording.is_partial {
        warnings.push(Note::LookupTooLarge);
    }

    let contradicted = std::mem::take(&mut recording.contradicted);
    let overtaking = std::mem::take(&mut recording.overtaking);
    // A lookup that began before a use saw the world as it was before that use.
    let can_count = time.is_ok() && (admitted.is_some() || !watchers.is_ordered());
    if !can_count {
        recording.marks.clear();
    }
    let lookup = UnstoredLookup::new(account, recording);
    let standing = match timing {
        Timing::AfterTheBatch(batch) => {
            batch.defer(lookup, &contradicted);
            // What a lookup ends is ended at once, even for the other calls of its batch.
            end_contradicted(account, contradicted, Vec::new()).await;
            Standing::Deferred
        }
        Timing::AtOnce => {
            end_contradicted(account, contradicted, overtaking).await;
            if !lookup.store(account).await {
                return Standing::NotStored;
            }
            Standing::Stored
        }
    };
    if can_count {
        standing
    } else {
        Standing::NotStored
    }
}
