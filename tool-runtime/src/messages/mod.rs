//! Every sentence that a model reads.
//!
//! The rest of the crate says what happened, as a value with named parts. A language's file turns
//! each such value into whole sentences, so word order, plurals and punctuation are its own.

mod description;
pub(crate) mod english;
mod fault;
mod history;
mod language;
mod note;
mod refusal;
mod shape;

use std::fmt::{self, Display};

pub(crate) use self::description::{Description, TextForm};
use self::english::English;
pub(crate) use self::fault::{Fault, FormatFlaw, Got, Mended, RustType};
pub(crate) use self::history::{Allowance, Counted, EarlierCall, Extent, KeyValue, NamedKey};
use self::language::Language;
pub(crate) use self::note::{Instruction, Note};
pub(crate) use self::refusal::{Interruption, Refusal, Repeat};
pub(crate) use self::shape::{Expected, JsonType, RequiredKey, Requirement};

macro_rules! display_in_english {
    ($($message:ident by $method:ident),*) => {$(
        impl Display for $message<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&English.$method(self))
            }
        }
    )*};
}

display_in_english!(
    Description by description,
    Fault by fault,
    Instruction by instruction,
    Note by note,
    Refusal by refusal
);

impl Display for Mended {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&English.mended(self))
    }
}
