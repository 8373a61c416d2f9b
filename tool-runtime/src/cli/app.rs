//! The commands of an application that has its own catalog.

use std::fmt::{self, Debug, Display};
use std::fs::File;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use super::{Failure, Verdict, calls, exit, files, inspect, terminal};
use crate::catalog::Catalog;
use crate::dispatch::Dispatcher;
use crate::tooling::Lint;

#[derive(Parser)]
#[command(about = "Export, call, check and serve this application's tools", long_about = None)]
struct Line {
    /// Use only this role's tools
    #[arg(long, global = true)]
    role: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print the tool definitions
    Export(inspect::Export),
    /// Make one call
    Call {
        /// The tool
        name: String,
        /// The arguments, as JSON
        #[arg(default_value = "{}", allow_hyphen_values = true)]
        arguments: String,
        /// Approve the call if it needs approval
        #[arg(long)]
        approve: bool,
        #[command(flatten)]
        running: Running,
    },
    /// Run JSON Lines of {"name", "arguments", "session"?}
    Replay {
        /// The calls
        #[arg(default_value = "-")]
        file: PathBuf,
        /// Approve every call that needs approval
        #[arg(long)]
        approve: bool,
        #[command(flatten)]
        running: Running,
    },
    /// Find what makes a model choose or call wrongly
    Lint(inspect::LintOptions),
    /// Compare an earlier export or snapshot with this catalog
    Diff {
        /// The earlier catalog
        old: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Estimate the tokens that the definitions cost
    #[cfg(feature = "tokenizer")]
    Cost(inspect::CostOptions),
    /// Talk to a model that has these tools
    #[cfg(feature = "agent")]
    Chat {
        #[command(flatten)]
        options: super::chat::Options,
        #[command(flatten)]
        running: Running,
    },
    /// Measure how well a model chooses and calls these tools
    #[cfg(feature = "agent")]
    Eval {
        #[command(flatten)]
        options: super::eval::Options,
        /// Really run the calls that the model makes
        #[arg(long)]
        run_tools: bool,
    },
    /// Compare the results of two evals
    #[cfg(feature = "agent")]
    Compare(super::eval::Runs),
    /// Serve the tools over MCP, on stdio by default
    #[cfg(feature = "mcp")]
    Serve {
        #[command(flatten)]
        options: super::serve::Options,
        #[command(flatten)]
        running: Running,
    },
}

#[derive(Args, Default)]
struct Running {
    /// Refuse what would be repaired
    #[arg(long)]
    exact: bool,
    /// Append a line of JSON to this file for every call
    #[arg(long, value_name = "FILE")]
    audit: Option<PathBuf>,
    /// Keep lookups, counts and approvals on this Redis server
    #[cfg(feature = "redis")]
    #[arg(long, value_name = "URL")]
    redis: Option<String>,
}

type Change<'a, T> = Box<dyn FnOnce(T) -> T + 'a>;

/// The command line, with more settings than [`run`](super::run) has.
#[must_use]
pub struct App<'a, S> {
    catalog: Catalog<S>,
    state: Box<dyn FnOnce() -> Result<S, String> + 'a>,
    dispatcher: Change<'a, Dispatcher>,
    lint: Lint,
    system: String,
    first_tool: Option<String>,
    #[cfg(feature = "mcp")]
    server: Change<'a, crate::mcp::Server>,
}

impl<'a, S: Send + Sync + 'static> App<'a, S> {
    /// `state` is called only for a command that runs tools.
    pub fn new<E: Display>(catalog: Catalog<S>, state: impl FnOnce() -> Result<S, E> + 'a) -> Self {
        Self {
            catalog,
            state: Box::new(|| state().map_err(|error| format!("{error:#}"))),
            dispatcher: Box::new(|dispatcher| dispatcher),
            lint: Lint::new(),
            system: String::new(),
            first_tool: None,
            #[cfg(feature = "mcp")]
            server: Box::new(|server| server),
        }
    }

    /// Sets the dispatcher up, before the flags do.
    pub fn with_dispatcher(self, configure: impl FnOnce(Dispatcher) -> Dispatcher + 'a) -> Self {
        Self {
            dispatcher: Box::new(configure),
            ..self
        }
    }

    /// The settings that `lint` starts from.
    pub fn with_lint(self, lint: Lint) -> Self {
        Self { lint, ..self }
    }

    /// The system prompt of `chat` and `eval`, which `lint` reads too.
    pub fn with_system(self, system: impl Into<String>) -> Self {
        Self {
            system: system.into(),
            ..self
        }
    }

    /// The tool that `chat` forces first, in the roles that have it.
    pub fn with_first_tool(self, name: impl Into<String>) -> Self {
        Self {
            first_tool: Some(name.into()),
            ..self
        }
    }

    /// Sets the MCP server up, such as with its name and its callers.
    #[cfg(feature = "mcp")]
    pub fn with_server(
        self,
        configure: impl FnOnce(crate::mcp::Server) -> crate::mcp::Server + 'a,
    ) -> Self {
        Self {
            server: Box::new(configure),
            ..self
        }
    }

    /// Reads the process's arguments and runs the command.
    pub fn run(self) -> ExitCode {
        exit(self.execute(Line::parse()))
    }

    fn execute(self, Line { role, command }: Line) -> Verdict {
        if let Some(name) = self
            .first_tool
            .as_ref()
            .filter(|name| self.catalog.tool(name).is_none())
        {
            return Err(self.catalog.tools.explain_unknown(name).into());
        }
        let catalog = role
            .as_ref()
            .map_or(Ok(self.catalog.clone()), |role| self.catalog.role(role))?;
        let runtime = super::runtime()?;
        let bind = |running: Running| -> Result<Dispatcher, Failure> {
            let _in_runtime = runtime.enter();
            let dispatcher =
                running.apply((self.dispatcher)(self.catalog.bind((self.state)()?)))?;
            Ok(role
                .as_ref()
                .map_or(Ok(dispatcher.clone()), |role| dispatcher.role(role))?)
        };
        let verdict = match command {
            Command::Export(options) => options.run(&catalog),
            Command::Call {
                name,
                arguments,
                approve,
                running,
            } => runtime.block_on(calls::call(&bind(running)?, &name, &arguments, approve)),
            Command::Replay {
                file,
                approve,
                running,
            } => calls::replay(terminal::open(&file)?, &bind(running)?, approve, &runtime),
            Command::Lint(options) => options.run(&catalog, self.lint.with_prompt(self.system)),
            Command::Diff { old, json } => {
                inspect::diff(&files::load(&old, role.as_deref())?, &catalog, json)
            }
            #[cfg(feature = "tokenizer")]
            Command::Cost(options) => options.run(&catalog),
            #[cfg(feature = "agent")]
            Command::Chat { options, running } => options.run(
                &bind(running)?,
                self.system,
                self.first_tool.filter(|name| catalog.tool(name).is_some()),
                &runtime,
            ),
            #[cfg(feature = "agent")]
            Command::Eval { options, run_tools } => options.run(
                &catalog,
                run_tools.then(|| bind(Running::default())).transpose()?,
                self.system,
                &runtime,
            ),
            #[cfg(feature = "agent")]
            Command::Compare(runs) => runs.compare(),
            #[cfg(feature = "mcp")]
            Command::Serve { options, running } => runtime.block_on(
                options.run((self.server)(crate::mcp::Server::new(bind(running)?)).build()?),
            ),
        };
        // A read of stdin may still be blocking one of its threads.
        runtime.shutdown_background();
        verdict
    }
}

impl Running {
    fn apply(self, mut dispatcher: Dispatcher) -> Result<Dispatcher, Failure> {
        if self.exact {
            dispatcher = dispatcher.with_repair(false);
        }
        if let Some(path) = &self.audit {
            dispatcher = dispatcher.with_audit(
                File::options()
                    .create(true)
                    .append(true)
                    .open(path)
                    .map_err(|error| terminal::about(path, error))?,
            );
        }
        #[cfg(feature = "redis")]
        if let Some(url) = &self.redis {
            dispatcher = dispatcher.with_store(crate::dispatch::Store::redis(url)?);
        }
        Ok(dispatcher)
    }
}

impl<S> Debug for App<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App")
            .field("catalog", &self.catalog)
            .finish_non_exhaustive()
    }
}
