//! What a value means to a body, whichever way it is spelt. Guards compare values in that form.

mod interpreter;
mod kind;
mod numbers;
pub(crate) mod probe;
mod times;

pub(crate) use self::interpreter::{Applicable, Interpreter};
pub(crate) use self::kind::{Meaning, Strictness};
