//! How a case says that a store is wrong.

use std::fmt::Debug;

use crate::store::error::StoreError;

/// What was expected, and what happened instead.
pub(super) struct Mismatch(pub String);

pub(super) type CaseResult<T = ()> = Result<T, Mismatch>;

impl From<StoreError> for Mismatch {
    fn from(error: StoreError) -> Self {
        let kind = error.kind();
        Self(format!("expected an answer, but got {kind:?}: {error}"))
    }
}

/// `what` continues the word "expected".
pub(super) fn expect(is_so: bool, what: &str) -> CaseResult {
    if is_so {
        return Ok(());
    }
    Err(Mismatch(format!("expected {what}")))
}

pub(super) fn expect_eq<T, U>(got: T, wanted: U, what: &str) -> CaseResult
where
    T: PartialEq<U> + Debug,
    U: Debug,
{
    if got == wanted {
        return Ok(());
    }
    Err(Mismatch(format!(
        "expected {what} to be {wanted:?}, but got {got:?}"
    )))
}
