//! A command line for your application: `export`, `call`, `replay`, `check`, `lint`, `diff`, and
//! with their features `cost`, `chat`, `eval` and `serve`.
//!
//! ```no_run
//! # use tool_runtime::{catalog, tool};
//! # /// Pings.
//! # #[tool] fn ping() {}
//! fn main() -> Result<std::process::ExitCode, tool_runtime::CatalogError> {
//!     Ok(tool_runtime::cli::run(catalog![ping]?))
//! }
//! ```
//!
//! Data goes to stdout and everything else to stderr. The exit code is 0 for success, 1 for a
//! refusal or a finding, 2 for a usage or I/O error or a lost audit line, and 130 for a command
//! that a signal cut short.
//!
//! Tools run on a tokio runtime. Unless the application has set a `tracing` subscriber by the time
//! its state is built, warnings and errors go to stderr, or whatever `RUST_LOG` asks for.

mod app;
mod calls;
#[cfg(feature = "agent")]
mod chat;
#[cfg(feature = "tokenizer")]
mod cost;
mod diff;
mod dispatcher;
#[cfg(feature = "agent")]
mod eval;
mod export;
mod files;
#[cfg(feature = "mcp-http")]
mod http;
mod input;
mod language;
mod lint;
mod log;
#[cfg(feature = "agent")]
mod model;
#[cfg(feature = "agent")]
mod narrator;
#[cfg(feature = "agent")]
mod page;
mod parts;
mod policy;
#[cfg(feature = "agent")]
mod progress;
mod run;
mod runtime;
mod search;
#[cfg(feature = "mcp")]
mod serve;
mod staff;
mod status;
mod stop;
mod terminal;

pub use self::app::App;
#[doc(hidden)]
pub use self::app::grammar;
pub use self::dispatcher::StoreKind;
#[doc(hidden)]
pub use self::files::{grammar_for_files, run_for_files};
#[cfg(feature = "mcp")]
pub use self::parts::ServeFlags;
pub use self::parts::{LintFlags, StaffCommand};
pub use self::run::{run, run_with};
