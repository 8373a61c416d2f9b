//! What the macros' output calls. None of it is public API.

#![allow(clippy::must_use_candidate, clippy::new_without_default)]

mod arg;
mod draft;
mod field;
mod fitting;
mod meta;
mod param;
mod pointers;
pub mod prelude;
mod returns;
mod shapes;

pub use tool_macros::catalog;
pub use tool_syntax::shape::{Bound, Literal, Shape};

pub use self::arg::{Arg, Sample, default_of, sample};
pub use self::draft::{CallbackFuture, Draft, Question, Rule, Runs, boxed, collect};
pub use self::field::{
    BothWays, CannotBeAsked, FieldArg, Read, Written, is_never_skipped, suits_a_type, unshown,
};
pub use self::fitting::{Fit, Pair, Passed, Spelt, Wants};
pub use self::meta::{Declared, Listing, Meta, Needs, hash, whole_key};
pub use self::param::{Field, Param, context};
pub use self::pointers::{Holds, LendsTarget};
pub use self::returns::{Causes, NoCauses, Returns, Teaches, can_fail, message, verdict, wording};
pub use self::shapes::{Known, KnownInner};
pub use crate::guard::callback::{Halt, Subjects};

/// Whether the fast path takes `arguments`. Nothing runs: the benchmark times this step alone.
#[cfg(feature = "__fast-path-probe")]
pub fn decodes(tool: &crate::catalog::Tool, arguments: &str) -> bool {
    tool.reader(&crate::arguments::Options::default())
        .takes_the_fast_path(arguments)
}

/// The same dispatcher, which never takes the fast path. Tests compare the two paths with it.
#[cfg(feature = "__fast-path-probe")]
pub fn on_the_full_path(
    mut dispatcher: crate::dispatch::Dispatcher,
) -> crate::dispatch::Dispatcher {
    let settings = std::sync::Arc::make_mut(&mut dispatcher.settings);
    settings.arguments.skips_the_fast_path = true;
    dispatcher
}
