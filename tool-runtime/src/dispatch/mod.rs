//! The stages of a call, which `attempt.rs` shows in order, and the types that users make calls with.

mod admit;
mod approval;
mod attempt;
mod audit;
mod audit_sink;
mod batch;
mod commit;
mod decode;
mod dispatcher;
mod execute;
mod interrupt;
mod outcome;
mod pending;
mod redact;
mod resolve;
mod saved;
mod session;
mod settings;
mod terms;

#[cfg(feature = "mcp")]
pub(crate) use self::attempt::{Attempt, Finished};
pub use self::batch::Call;
pub use self::dispatcher::Dispatcher;
pub use self::outcome::Outcome;
pub use self::pending::Pending;
#[cfg(any(feature = "mcp", feature = "cli"))]
pub(crate) use self::redact::shown;
pub use self::session::Session;
#[cfg(feature = "mcp")]
pub(crate) use self::terms::{Consent, Terms};
