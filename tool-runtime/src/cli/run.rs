//! The short ways to run the command line, for an application that needs no further settings.

use std::convert::Infallible;
use std::fmt::Display;
use std::process::ExitCode;

use super::app::App;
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
