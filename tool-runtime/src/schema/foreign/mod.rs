//! Translates a schema of any dialect into draft 2020-12, with every reference under `$defs`.

mod dialect;
mod resources;
mod respell;
mod translate;
mod uri;

pub(super) use self::translate::translate;
