//! One named test of a store.

use super::expect::Checked;
use super::stage::Stage;
use crate::util::sync::BoxFuture;

#[derive(Clone, Copy)]
pub(super) struct Case {
    pub name: &'static str,
    pub run: fn(&Stage) -> BoxFuture<'_, Checked>,
}

/// Defines async functions, and lists them in `CASES`, so that none can be left out.
macro_rules! cases {
    ($(async fn $name:ident($stage:ident: &Stage) -> Checked $body:block)*) => {
        $(async fn $name($stage: &Stage) -> Checked $body)*

        pub(super) const CASES: &[Case] = &[$(
            Case { name: stringify!($name), run: |stage| Box::pin($name(stage)) }
        ),*];
    };
}

pub(super) use cases;
