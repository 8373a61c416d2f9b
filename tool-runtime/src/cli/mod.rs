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
//! Data goes to stdout and everything else to stderr. The exit code is 0 for success, 1 for a refusal
//! or a finding, and 2 for a usage or I/O error. Tools run on a tokio runtime.

mod app;
mod calls;
#[cfg(feature = "agent")]
mod chat;
#[cfg(feature = "agent")]
mod eval;
mod files;
mod inspect;
#[cfg(feature = "agent")]
mod model;
#[cfg(feature = "mcp")]
mod serve;
mod terminal;

use std::convert::Infallible;
use std::error::Error;
use std::fmt::Display;
use std::io;
use std::process::ExitCode;

pub use self::app::App;
#[doc(hidden)]
pub use self::files::run_for_files;
use crate::catalog::Catalog;

/// Runs the command line for a catalog without state.
pub fn run(catalog: Catalog) -> ExitCode {
    run_with(catalog, || Ok::<(), Infallible>(()))
}

/// Runs the command line. `state` is called only for a command that runs tools.
pub fn run_with<S: Send + Sync + 'static, E: Display>(
    catalog: Catalog<S>,
    state: impl FnOnce() -> Result<S, E>,
) -> ExitCode {
    App::new(catalog, state).run()
}

type Failure = Box<dyn Error>;

/// `Ok(false)` is a refusal or a finding.
type Verdict = Result<bool, Failure>;

fn exit(verdict: Verdict) -> ExitCode {
    match verdict {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::from(2)
        }
        Err(error) => {
            terminal::tell(terminal::RED, "error", error);
            ExitCode::from(2)
        }
    }
}

fn runtime() -> io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .build()
}
