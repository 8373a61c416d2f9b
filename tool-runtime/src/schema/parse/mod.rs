//! From a schema's JSON to the tree.

mod delegate;
mod loose_patterns;
mod parser;

pub(super) use self::parser::{DECIMAL, MEANING, SENSITIVE, Source, UNSEEN_DEFAULT, document};
