//! An application for the tests that need a real process. `BANK_FOLDER` names its folder.

mod tools;

use std::process::ExitCode;

use tool_runtime::cli;

fn main() -> ExitCode {
    cli::run_with(tools::catalog(), || {
        std::env::var("BANK_FOLDER").map(tools::Bank::new)
    })
}
