//! What a tool declares about when it may run, as read from [`Tool::guards`](crate::Tool::guards).
//!
//! A guard that is not written in `#[tool(..)]` comes from a builder here, or from
//! [text](Guard#impl-FromStr-for-Guard). Give it to a [`DynamicTool`](crate::DynamicTool), or to any
//! tool with [`Catalog::with_guard`](crate::Catalog::with_guard).
//!
//! ```
//! use tool_runtime::guard::Guard;
//! use tool_runtime::{catalog, tool};
//!
//! /// Pings the pager.
//! #[tool(max_calls = 3)]
//! fn page() {}
//!
//! let catalog = catalog![page]?;
//! for guard in catalog.tool("page").unwrap().guards() {
//!     if let Guard::MaxCalls(max) = guard {
//!         assert_eq!(max.calls(), 3);
//!     }
//! }
//! # Ok::<(), tool_runtime::CatalogError>(())
//! ```

mod approval;
pub(crate) mod callback;
mod candidate;
mod claim;
mod kind;
mod kinds;
mod limit;
mod max_calls;
mod max_output;
mod not_after;
mod path;
mod pattern;
mod policy;
mod question;
mod reach;
mod renaming;
mod requires;
mod restriction;
mod rows;
mod rule;
mod text;
mod timeout;
mod watch;
mod watchers;

pub use self::approval::Approval;
pub(crate) use self::candidate::{Candidate, Others, Values};
pub(crate) use self::claim::{Claim, Objection};
pub(crate) use self::kind::{Demand, Judgement, Kind, Phase, Shared};
pub use self::kinds::Guard;
pub(crate) use self::kinds::Guards;
pub use self::limit::Limit;
pub use self::max_calls::MaxCalls;
pub use self::max_output::MaxOutput;
pub use self::not_after::NotAfter;
pub use self::pattern::CallPattern;
pub(crate) use self::policy::Policy;
pub(crate) use self::question::Question;
pub(crate) use self::reach::{Returns, Signature};
pub(crate) use self::renaming::Renaming;
pub use self::requires::Prerequisite;
pub use self::rule::Rule;
pub use self::text::{DeclarationError, IntoGuard};
pub use self::timeout::Timeout;
pub(crate) use self::watch::Watch;
pub(crate) use self::watchers::{Lookup, Marked, Watchers};
