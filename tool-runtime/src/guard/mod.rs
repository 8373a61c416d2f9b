//! What a tool declares about when it may run, as read from [`Tool::guards`](crate::Tool::guards).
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
mod candidate;
mod kind;
mod kinds;
mod max_calls;
mod max_output;
mod policy;
mod requires;
mod rule;
mod timeout;

pub use self::approval::Approval;
pub(crate) use self::candidate::{Candidate, Others, Values};
pub(crate) use self::kind::{Demand, Judgement, Kind, Phase};
pub use self::kinds::Guard;
pub(crate) use self::kinds::Guards;
pub use self::max_calls::MaxCalls;
pub use self::max_output::MaxOutput;
pub(crate) use self::policy::{Claim, Policy};
pub(crate) use self::requires::Lookups;
pub use self::requires::Prerequisite;
pub use self::rule::Rule;
#[doc(hidden)]
pub use self::rule::{Halt, Subjects};
pub use self::timeout::Timeout;
