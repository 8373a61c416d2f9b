//! Has the `jsonschema` crate judge the keywords that a node delegates.

mod appoint;
mod verdict;
mod wording;
mod work;

pub(super) use self::appoint::appoint;
pub(super) use self::verdict::DelegatedValue;
