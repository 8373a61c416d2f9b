//! A command line for your application: `export`, `call`, `replay`, `lint`, `diff`, and with their
//! features `cost`, `chat`, `eval` and `serve`.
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
//! refusal or a finding, and 2 for a usage or I/O error. Tools run on a tokio runtime.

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
mod lint;
#[cfg(feature = "agent")]
mod model;
mod run;
mod runtime;
#[cfg(feature = "mcp")]
mod serve;
mod status;
mod terminal;

pub use self::app::App;
#[doc(hidden)]
pub use self::files::run_for_files;
pub use self::run::{run, run_with};
