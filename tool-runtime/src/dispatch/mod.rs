//! The stages of a call, which `attempt.rs` shows in order, and the types that users make calls with.

mod account;
mod admit;
mod approval;
mod attempt;
mod audit;
mod audit_sink;
mod batch;
mod call;
mod commit;
mod decode;
mod dispatcher;
mod error_form;
mod execute;
mod gate;
mod hold;
mod interrupt;
mod join;
mod judge;
mod layer;
mod outcome;
mod pending;
mod redact;
mod remembered;
mod resolve;
mod saved;
mod session;
mod settings;
mod terms;
mod trail;

#[cfg(any(feature = "mcp", feature = "rig", feature = "tooling"))]
pub(crate) use self::attempt::Attempt;
#[cfg(any(feature = "mcp", feature = "tooling"))]
pub(crate) use self::attempt::Finished;
pub use self::audit_sink::AuditError;
pub(crate) use self::batch::Planned;
pub use self::call::Call;
pub(crate) use self::commit::Deferred;
#[cfg(feature = "rig")]
pub(crate) use self::commit::Timing;
pub use self::dispatcher::Dispatcher;
pub(crate) use self::error_form::ErrorForm;
#[cfg(any(feature = "mcp", feature = "cli"))]
pub(crate) use self::gate::Gate;
pub use self::layer::{CheckedCall, Next};
pub use self::outcome::Outcome;
pub(crate) use self::pending::Held;
pub use self::pending::Pending;
#[cfg(any(feature = "mcp", feature = "cli"))]
pub(crate) use self::redact::shown;
pub use self::session::Session;
#[cfg(feature = "mcp")]
pub(crate) use self::terms::Consent;
pub(crate) use self::terms::Terms;
pub(crate) use self::trail::Trail;
