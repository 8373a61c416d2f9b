//! Parses the process's arguments, and runs the command.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use tool_runtime::Policy;
use tool_runtime::cli::{LintFlags, ServeFlags, StaffCommand};

use crate::terminal::{print, tell};
use crate::{check, init, pin, serve, staff};

/// Puts guards in front of any MCP server, from one policy file
#[derive(Parser)]
#[command(name = "tool-proxy", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start the servers of a client's configuration, and print a policy to start from
    Init {
        /// A file of Claude Desktop, Claude Code, Cursor or VS Code
        config: PathBuf,
    },
    /// Write the servers' definitions to the lock file, and show what has changed
    Pin {
        /// The policy file
        policy: PathBuf,
    },
    /// Check a policy against its lock file and lint it, without starting a server
    Check {
        /// The policy file
        policy: PathBuf,
        #[command(flatten)]
        flags: LintFlags,
    },
    /// Serve the policy's tools over MCP, on stdio by default
    #[command(mut_arg("one_conversation", |arg| arg.hide(true)))]
    #[command(mut_arg("authenticating_proxy", |arg| arg.hide(true)))]
    #[command(mut_arg("approvers", |arg| arg.help(APPROVERS)))]
    Serve {
        /// The policy file
        policy: PathBuf,
        /// Offer only this role's tools
        #[arg(long, conflicts_with = "http")]
        role: Option<String>,
        #[command(flatten)]
        flags: Box<ServeFlags>,
    },
    #[command(flatten)]
    Staff(StaffCommand),
    /// Print the JSON Schema of a policy, for an editor
    Schema,
}

const APPROVERS: &str = "Who decides the calls that need approval [default: client-or-staff]";

/// The commands and flags, from which the manual's reference is made.
pub fn grammar() -> clap::Command {
    CommandLine::command()
}

/// The `main` of `tool-proxy`.
pub fn run() -> ExitCode {
    let result = match CommandLine::parse().command {
        Command::Init { config } => init::run(&config),
        Command::Pin { policy } => pin::run(&policy),
        Command::Check { policy, flags } => check::run(&policy, flags),
        Command::Serve {
            policy,
            role,
            flags,
        } => serve::run(&policy, role, *flags),
        Command::Staff(command) => staff::run(command),
        Command::Schema => print(Policy::SCHEMA).map(|()| ExitCode::SUCCESS),
    };
    result.unwrap_or_else(|error| {
        tell("error", error);
        ExitCode::from(2)
    })
}
