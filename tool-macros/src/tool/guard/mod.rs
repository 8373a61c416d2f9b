//! The guards in `#[tool(..)]`, with one file for each kind.
//!
//! A kind's file parses its option, checks it and emits it. To add a kind, write such a file,
//! give it a field in `Guards`, in `all.rs`, and list it in the docs of `#[tool]`, in `lib.rs`.

mod all;
mod approval;
mod earlier;
mod limit;
mod max_calls;
mod max_output;
mod not_after;
mod options;
mod place;
mod quantity;
mod requires;
mod rule;
mod timeout;

pub(super) use all::Guards;
