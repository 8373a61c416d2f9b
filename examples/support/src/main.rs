//! The help desk's command line. `README.md` beside this crate lists its environment variables.

use std::env;
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use support::Desk;
use support::calendar::Clock;
use tool_runtime::cli::App;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let scratch = tempfile::tempdir()?;
    let open = || -> Result<Desk, Box<dyn Error>> {
        let path = env::var_os("SUPPORT_DB")
            .map_or_else(|| scratch.path().join("support.db"), PathBuf::from);
        let today = env::var("SUPPORT_TODAY")
            .ok()
            .map(|day| day.parse())
            .transpose()?;
        Ok(Desk::open(
            &path,
            today.map_or(Clock::System, Clock::Fixed),
        )?)
    };
    let app = App::new(support::catalog()?, open).with_system(support::SYSTEM_PROMPT);
    #[cfg(feature = "mcp")]
    let app = {
        let tokens = env::var("SUPPORT_TOKENS")
            .ok()
            .map(|list| tokens::parse(&list))
            .transpose()?;
        app.with_server(|server| {
            tokens::require(
                server.with_name("support", env!("CARGO_PKG_VERSION")),
                tokens,
            )
        })
    };
    Ok(app.run())
}

#[cfg(feature = "mcp")]
mod tokens;
