//! The six stages of a call, which `attempt.rs` shows in order.

mod admit;
pub(super) mod attempt;
pub(super) mod audit;
pub(super) mod commit;
mod decode;
mod execute;
mod hold;
mod judge;
mod resolve;
