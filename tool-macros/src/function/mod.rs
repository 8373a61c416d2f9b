//! The function under `#[tool]` or `#[rule]`: its signature, its parameters and how to call it.

pub(crate) mod call;
pub(crate) mod decoded;
pub(crate) mod item;
pub(crate) mod kind;
pub(crate) mod parameter;
pub(crate) mod signature;
pub(crate) mod spelling;
