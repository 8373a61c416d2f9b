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
pub use self::batch::Call;
pub use self::dispatcher::Dispatcher;
pub use self::outcome::Outcome;
#[cfg(feature = "mcp")]
pub(crate) use self::path::Attempt;
pub use self::session::Session;
pub use self::store::{Store, StoreError};
#[cfg(feature = "mcp")]
pub(crate) use self::token::{digest, random};
