//! What the macros' output calls. None of it is public API.

#![allow(clippy::must_use_candidate, clippy::new_without_default)]

mod checks;
mod draft;
mod fitting;
mod meta;
mod param;
mod pointers;
pub mod prelude;
mod returns;

pub use tool_macros::catalog;

pub use self::checks::{Bound, Literal, Shape};
pub use self::draft::{CallbackFuture, Draft, Question, Rule, Runs, boxed, collect};
pub use self::fitting::{OnTheTool, Skippable, Wants, fits};
pub use self::meta::{Declared, Listing, Meta, Needs, hash, whole_key};
pub use self::param::{Field, Param, sample};
pub use self::pointers::{Holds, LendsTarget};
pub use self::returns::{Causes, NoCauses, Returns, Teaches, can_fail, verdict, wording};
pub use crate::guard::callback::{Halt, Subjects};
pub use crate::schema::derive::ArgConstraint;

/// Whether the fast path takes `arguments`. Nothing runs: the benchmark times this step alone.
#[cfg(feature = "__fast-path-probe")]
pub fn decodes(tool: &crate::catalog::Tool, arguments: &str) -> bool {
    tool.reader(&crate::arguments::Options::default())
        .takes_the_fast_path(arguments)
}
