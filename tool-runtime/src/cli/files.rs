//! Parses and runs the commands of the `tool-catalog` binary, for a catalog file from any source.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::language::LanguageFlag;
use super::policy::PolicyFlag;
use super::status::{CommandError, Status, finish};
use super::{calls, diff, export, input, lint, search};
use crate::tooling::Lint;

/// Lint, compare, export and check a catalog of tools, in MCP's format or a provider's
#[derive(Parser)]
#[command(name = "tool-catalog", version)]
struct FileCommandLine {
    /// Use only this role's tools, of a snapshot
    #[arg(long, global = true)]
    role: Option<String>,
    #[command(flatten)]
    language: LanguageFlag,
    #[command(flatten)]
    policy: PolicyFlag,
    #[command(subcommand)]
    command: FileCommand,
}

#[derive(Subcommand)]
enum FileCommand {
    /// Find what makes a model choose or call wrongly
    Lint {
        /// The catalog
        file: PathBuf,
        #[command(flatten)]
        options: lint::Options,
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
        options: export::Options,
    },
    /// Judge recorded calls or an audit log, without running anything
    Check {
        /// The catalog
        file: PathBuf,
        /// JSON Lines of {"name", "arguments", "result"?, "error"?, "session"?, "caller"?}
        #[arg(default_value = "-")]
        calls: PathBuf,
        /// Refuse what would be repaired
        #[arg(long)]
        exact: bool,
    },
    /// Print the five tools that best fit some words
    Search {
        /// The catalog
        file: PathBuf,
        #[command(flatten)]
        options: search::Options,
    },
    /// Estimate the tokens that the definitions cost
    #[cfg(feature = "tokenizer")]
    Cost {
        /// The catalog
        file: PathBuf,
        #[command(flatten)]
        options: super::cost::Options,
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
    Compare(super::eval::EvalRuns),
}

/// The commands and flags of `tool-catalog`, from which the manual's reference is made.
pub fn grammar_for_files() -> clap::Command {
    FileCommandLine::command()
}

/// The `main` of `tool-catalog`.
pub fn run_for_files() -> ExitCode {
    finish(execute(FileCommandLine::parse()))
}

fn execute(command_line: FileCommandLine) -> Result<Status, CommandError> {
    let role = command_line.role.as_deref();
    let language = command_line.language;
    let read =
        |path: PathBuf| input::load_catalog(&path).map(|catalog| language.on_catalog(catalog));
    let load = |path| input::in_role(command_line.policy.apply(read(path)?)?, role);
    match command_line.command {
        FileCommand::Lint { file, options } => options.run(&load(file)?, Lint::new()),
        FileCommand::Diff { old, new, json } => {
            // The policy is a part of the later catalog.
            diff::run(&input::in_role(read(old)?, role)?, &load(new)?, json)
        }
        FileCommand::Search { file, options } => options.run(&load(file)?),
        FileCommand::Export { file, options } => options.run(&load(file)?),
        FileCommand::Check { file, calls, exact } => {
            let catalog = load(file)?;
            let reader = input::open_calls(&calls, None)?;
            calls::check(reader, &catalog, exact)
        }
        #[cfg(feature = "tokenizer")]
        FileCommand::Cost { file, options } => options.run(&load(file)?),
        #[cfg(feature = "agent")]
        FileCommand::Eval { file, options } => {
            let catalog = load(file)?;
            let runtime = super::runtime::start(None)?;
            // A file has no bodies to run and no system prompt of its own.
            options.run(&catalog, None, String::new(), &runtime)
        }
        #[cfg(feature = "agent")]
        FileCommand::Compare(runs) => runs.compare(),
    }
}
