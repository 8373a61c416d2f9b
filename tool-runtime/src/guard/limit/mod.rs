//! `limit(..)`: a count of calls or of values, or a budget.

mod declared;
mod demand;
mod kind;
mod stored;

pub use self::declared::Limit;
