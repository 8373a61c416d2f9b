//! The `tool-catalog` binary: the same commands, for a catalog file from any source.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use super::terminal::{self, YELLOW, inline, tell};
use super::{Failure, Verdict, calls, exit, inspect};
use crate::catalog::Catalog;
use crate::tooling::{self, Lint};

/// Lint, compare, export and check a catalog of tools, in MCP's format or a provider's
#[derive(Parser)]
#[command(name = "tool-catalog", version)]
struct Line {
    /// Use only this role's tools, of a snapshot
    #[arg(long, global = true)]
    role: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find what makes a model choose or call wrongly
    Lint {
        /// The catalog
        file: PathBuf,
        #[command(flatten)]
        options: inspect::LintOptions,
    },
    /// Compare two catalogs
    Diff {
        /// The earlier catalog
        old: PathBuf,
        /// The later catalog
        new: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the tool definitions in another shape
    Export {
        /// The catalog
        file: PathBuf,
        #[command(flatten)]
        options: inspect::Export,
    },
    /// Judge recorded calls or an audit log, without running anything
    Check {
        /// The catalog
        file: PathBuf,
        /// JSON Lines of {"name", "arguments"}
        #[arg(default_value = "-")]
        calls: PathBuf,
        /// Refuse what would be repaired
        #[arg(long)]
        exact: bool,
    },
    /// Estimate the tokens that the definitions cost
    #[cfg(feature = "tokenizer")]
    Cost {
        /// The catalog
        file: PathBuf,
        #[command(flatten)]
        options: inspect::CostOptions,
    },
    /// Measure how well a model chooses and calls the tools
    #[cfg(feature = "agent")]
    Eval {
        /// The catalog
        file: PathBuf,
        #[command(flatten)]
        options: super::eval::Options,
    },
    /// Compare the results of two evals
    #[cfg(feature = "agent")]
    Compare(super::eval::Runs),
}

/// The `main` of `tool-catalog`.
pub fn run_for_files() -> ExitCode {
    exit(execute(Line::parse()))
}

fn execute(Line { role, command }: Line) -> Verdict {
    let load = |path: PathBuf| load(&path, role.as_deref());
    match command {
        Command::Lint { file, options } => options.run(&load(file)?, Lint::new()),
        Command::Diff { old, new, json } => inspect::diff(&load(old)?, &load(new)?, json),
        Command::Export { file, options } => options.run(&load(file)?),
        Command::Check { file, calls, exact } => {
            let catalog = load(file)?;
            calls::check(terminal::open(&calls)?, &catalog, exact)
        }
        #[cfg(feature = "tokenizer")]
        Command::Cost { file, options } => options.run(&load(file)?),
        #[cfg(feature = "agent")]
        Command::Eval { file, options } => {
            options.run(&load(file)?, None, String::new(), &super::runtime()?)
        }
        #[cfg(feature = "agent")]
        Command::Compare(runs) => runs.compare(),
    }
}

/// A file without roles is taken to be an export of the role that is asked for.
pub(super) fn load(path: &Path, role: Option<&str>) -> Result<Catalog, Failure> {
    let loaded =
        tooling::load(&terminal::read(path)?).map_err(|error| terminal::about(path, error))?;
    loaded
        .skipped
        .iter()
        .for_each(|reason| tell(YELLOW, "skipped", inline(terminal::about(path, reason))));
    Ok(role
        .filter(|_| loaded.catalog.roles().len() > 0)
        .map_or(Ok(loaded.catalog.clone()), |role| loaded.catalog.role(role))?)
}
