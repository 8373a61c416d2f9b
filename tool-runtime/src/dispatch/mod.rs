//! The one path of a call, and what is remembered between calls.

mod approval;
mod audit;
mod batch;
mod dispatcher;
mod futures;
mod guards;
mod outcome;
mod path;
mod saved;
mod session;
mod store;
mod token;

pub use self::approval::Pending;
#[cfg(any(feature = "mcp", feature = "cli"))]
pub(crate) use self::audit::shown;
pub use self::batch::Call;
pub use self::dispatcher::Dispatcher;
pub use self::outcome::Outcome;
#[cfg(feature = "mcp")]
pub(crate) use self::path::Attempt;
pub use self::session::Session;
pub use self::store::{Store, StoreError};
#[cfg(any(feature = "mcp", all(feature = "agent", feature = "tooling")))]
pub(crate) use self::token::digest;
#[cfg(feature = "mcp")]
pub(crate) use self::token::random;
