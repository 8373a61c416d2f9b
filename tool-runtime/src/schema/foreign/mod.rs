//! Translates a schema of any dialect into draft 2020-12, with every reference under `$defs`.

mod dialect;
mod misspelling;
mod resources;
mod respell;
mod translate;
mod uri;

pub(crate) use self::misspelling::Misspelling;
pub(super) use self::translate::translate;
