//! One named test of a store.

use super::expect::CaseResult;
use super::stage::Stage;
use crate::util::sync::BoxFuture;

#[derive(Clone, Copy)]
pub(super) struct SuiteCase {
    pub name: &'static str,
    pub run: fn(&Stage) -> BoxFuture<'_, CaseResult>,
}

/// Defines async functions, and lists them in `CASES`, so that none can be left out.
macro_rules! cases {
    ($(async fn $name:ident($stage:ident: &Stage $(,)?) -> CaseResult $body:block)*) => {
        $(async fn $name($stage: &Stage) -> CaseResult $body)*

        pub(super) const CASES: &[SuiteCase] = &[$(
            SuiteCase { name: stringify!($name), run: |stage| Box::pin($name(stage)) }
        ),*];
    };
}

pub(super) use cases;
