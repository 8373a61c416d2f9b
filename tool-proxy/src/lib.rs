//! The `tool-proxy` program, which puts a policy's guards in front of any MCP server.
//!
//! It is built on the public API of `tool-runtime`, and has no API of its own.

mod callers;
mod check;
mod command_line;
mod error;
mod files;
mod init;
mod launch;
mod lock;
mod offer;
mod pin;
mod serve;
mod staff;
mod state;
mod terminal;
mod variables;
mod watch;

#[doc(hidden)]
pub use self::command_line::{grammar, run};
