//! Runs each case, and gathers the failures.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures_util::FutureExt;

use super::case::SuiteCase;
use super::cases;
use super::error::{FailedCase, SuiteError};
use super::expect::{CaseResult, Mismatch};
use super::stage::Stage;
use crate::store::error::StoreError;
use crate::store::handle::Store;
use crate::util::sync::within;

const PATIENCE: Duration = Duration::from_secs(60);

/// Tests a store against the [contract](crate::store), on any executor.
///
/// `connect` is called twice for each case. Each call must give a handle on the same data, with a
/// connection of its own, as a replica would have. The data need not be empty. Give the suite a
/// database of its own, since it leaves scopes behind and sets the time hours ahead.
///
/// Transactions are raced as futures of one task, and also on plain threads. If the store fails or
/// panics on those threads, because it needs its runtime, only the first kind of race tests it.
///
/// The suite cannot cut a connection or lose a commit, so it tests neither lost replies nor
/// [`has_lapsed`](crate::store::Contents::has_lapsed).
///
/// # Errors
/// If any case fails. That includes a case in which the store gives an error, panics, or is still
/// pending after a minute.
pub async fn run<F>(mut connect: impl FnMut() -> F) -> Result<(), SuiteError>
where
    F: Future<Output = Result<Store, StoreError>>,
{
    let cases = cases::all();
    let mut failed = Vec::new();
    for case in &cases {
        let running = AssertUnwindSafe(run_one(case, &mut connect)).catch_unwind();
        let reason = match within(PATIENCE, running).await {
            Some(Ok(Ok(()))) => continue,
            Some(Ok(Err(Mismatch(reason)))) => reason,
            Some(Err(panic)) => format!("expected no panic, but got: {}", message(&*panic)),
            None => "expected the case to end within a minute".to_owned(),
        };
        let name = case.name;
        failed.push(FailedCase { name, reason });
    }
    if failed.is_empty() {
        return Ok(());
    }
    let cases = cases.len();
    Err(SuiteError { failed, cases })
}

async fn run_one<F>(case: &SuiteCase, connect: &mut impl FnMut() -> F) -> CaseResult
where
    F: Future<Output = Result<Store, StoreError>>,
{
    let here = connect().await?;
    let there = connect().await?;
    (case.run)(&Stage::new(here, there)).await
}

fn message(panic: &(dyn Any + Send)) -> &str {
    if let Some(text) = panic.downcast_ref::<String>() {
        return text;
    }
    panic.downcast_ref::<&str>().unwrap_or(&"a panic")
}
