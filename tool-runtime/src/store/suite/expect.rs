//! How a case says that a store is wrong.

use std::fmt::Debug;

use crate::store::error::StoreError;

/// What was expected, and what happened instead.
pub(super) struct Fault(pub String);

pub(super) type Checked<T = ()> = Result<T, Fault>;

impl From<StoreError> for Fault {
    fn from(error: StoreError) -> Self {
        let kind = error.kind();
        Self(format!("expected an answer, but got {kind:?}: {error}"))
    }
}

/// `what` continues the word "expected".
pub(super) fn expect(is_so: bool, what: &str) -> Checked {
    if is_so {
        return Ok(());
    }
    Err(Fault(format!("expected {what}")))
}

pub(super) fn expect_eq<T, U>(got: T, wanted: U, what: &str) -> Checked
where
    T: PartialEq<U> + Debug,
    U: Debug,
{
    if got == wanted {
        return Ok(());
    }
    Err(Fault(format!(
        "expected {what} to be {wanted:?}, but got {got:?}"
    )))
}
