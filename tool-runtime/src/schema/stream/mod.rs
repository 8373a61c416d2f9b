//! The streaming check: checks text while serde decodes it, and builds nothing else.
//!
//! It can only accept. On anything that it is unsure of, it gives up and leaves the text to the
//! full check, which also words the refusal. The verdicts of both come from `Node::admits`.

mod checked;
mod cursor;
mod keys;
mod root;

pub(crate) use self::root::{Fields, Input, decode};
