//! Parses and runs the commands of an application that has its own catalog.

use std::fmt::{self, Debug, Display};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::dispatcher::DispatcherFlags;
use super::language::LanguageFlag;
use super::parts::{LintFlags, StaffCommand};
use super::policy::PolicyFlag;
use super::status::{CommandError, Status, finish};
use super::stop::Running;
use super::{calls, diff, export, input, lint, runtime, search, staff};
use crate::catalog::Catalog;
use crate::dispatch::Dispatcher;
use crate::tooling::Lint;

#[derive(Parser)]
#[command(about = "Export, call, check and serve this application's tools", long_about = None)]
struct CommandLine {
    /// Use only this role's tools
    #[arg(long, global = true)]
    role: Option<String>,
    #[command(flatten)]
    language: LanguageFlag,
    #[command(flatten)]
    policy: PolicyFlag,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print the tool definitions
    Export(export::Options),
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
        flags: DispatcherFlags,
    },
    /// Run JSON Lines of {"name", "arguments", "session"?, "caller"?}
    Replay {
        /// The calls
        #[arg(default_value = "-")]
        file: PathBuf,
        /// Approve every call that needs approval
        #[arg(long)]
        approve: bool,
        #[command(flatten)]
        flags: DispatcherFlags,
    },
    /// Judge recorded calls or an audit log, without running anything
    Check {
        /// JSON Lines of {"name", "arguments", "result"?, "error"?, "session"?, "caller"?}
        #[arg(default_value = "-")]
        file: PathBuf,
        /// Refuse what would be repaired
        #[arg(long)]
        exact: bool,
    },
    #[command(flatten)]
    Staff(staff::Command),
    /// Find what makes a model choose or call wrongly
    Lint(lint::Options),
    /// Compare an earlier export or snapshot with this catalog
    Diff {
        /// The earlier catalog
        old: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the five tools that best fit some words
    Search(search::Options),
    /// Estimate the tokens that the definitions cost
    #[cfg(feature = "tokenizer")]
    Cost(super::cost::Options),
    /// Talk to a model that has these tools
    #[cfg(feature = "agent")]
    Chat {
        #[command(flatten)]
        options: super::chat::Options,
        #[command(flatten)]
        errors: super::dispatcher::ErrorFlag,
        #[command(flatten)]
        flags: DispatcherFlags,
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
    Compare(super::eval::EvalRuns),
    /// Serve the tools over MCP, on stdio by default
    #[cfg(feature = "mcp")]
    Serve(super::parts::ServeFlags),
}

/// An application's commands and flags, from which the manual's reference is made.
pub fn grammar() -> clap::Command {
    CommandLine::command()
}

/// The application's own step in setting something up.
type Configure<'a, T> = Box<dyn FnOnce(T) -> T + 'a>;

/// The command line, with more settings than [`run`](crate::cli::run) has.
///
/// Return the exit code of [`run`](Self::run) from `main`.
///
/// ```
/// use std::process::ExitCode;
///
/// use tool_runtime::cli::App;
/// use tool_runtime::{CatalogError, catalog, tool};
///
/// /// Reads the opening hours.
/// #[tool(read_only)]
/// fn opening_hours(#[state] hours: &String) -> String {
///     hours.clone()
/// }
///
/// fn run() -> Result<ExitCode, CatalogError> {
///     let catalog = catalog![state: String; opening_hours]?;
///     let app = App::new(catalog, || std::fs::read_to_string("hours.txt"))
///         .with_dispatcher(|dispatcher| dispatcher.with_max_calls(20))
///         .with_system("You work at a help desk.");
///     Ok(app.run())
/// }
/// # assert!(catalog![state: String; opening_hours].is_ok());
/// ```
#[must_use]
pub struct App<'a, S> {
    catalog: Catalog<S>,
    state: Box<dyn FnOnce() -> Result<S, String> + 'a>,
    dispatcher: Configure<'a, Dispatcher>,
    lint: Lint,
    system: String,
    first_tool: Option<String>,
    threads: Option<NonZeroUsize>,
    #[cfg(feature = "mcp")]
    server: Configure<'a, crate::mcp::Server>,
    #[cfg(feature = "mcp")]
    handler: Configure<'a, crate::mcp::Handler>,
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
            threads: None,
            #[cfg(feature = "mcp")]
            server: Box::new(|server| server),
            #[cfg(feature = "mcp")]
            handler: Box::new(|handler| handler),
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

    /// How many threads run async tools. One for each core by default.
    pub fn with_threads(self, threads: NonZeroUsize) -> Self {
        Self {
            threads: Some(threads),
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

    /// Gets the MCP server once it is built, such as to merge it, or to keep a clone that can
    /// [replace](crate::mcp::Handler::replace) its tools.
    #[cfg(feature = "mcp")]
    pub fn with_handler(
        self,
        configure: impl FnOnce(crate::mcp::Handler) -> crate::mcp::Handler + 'a,
    ) -> Self {
        Self {
            handler: Box::new(configure),
            ..self
        }
    }

    /// Reads the process's arguments and runs the command.
    pub fn run(mut self) -> ExitCode {
        let CommandLine {
            role,
            language,
            policy,
            command,
        } = CommandLine::parse();
        finish(policy.apply(self.catalog.clone()).and_then(|catalog| {
            self.catalog = catalog;
            self.execute(command, role.as_deref(), language)
        }))
    }

    /// Runs `serve`, for a program that has parsed its flags among its own.
    #[cfg(feature = "mcp")]
    pub fn serve(self, flags: super::parts::ServeFlags) -> ExitCode {
        finish(self.execute(Command::Serve(flags), None, LanguageFlag::default()))
    }

    /// The same for `lint`.
    pub fn lint(self, flags: LintFlags) -> ExitCode {
        finish(self.execute(Command::Lint(flags.options), None, LanguageFlag::default()))
    }

    /// The same for a command of the staff's.
    pub fn staff(self, command: StaffCommand) -> ExitCode {
        finish(self.execute(Command::Staff(command.0), None, LanguageFlag::default()))
    }

    fn execute(
        self,
        command: Command,
        role: Option<&str>,
        language: LanguageFlag,
    ) -> Result<Status, CommandError> {
        if let Some(name) = &self.first_tool
            && self.catalog.tool(name).is_none()
        {
            return Err(self.catalog.tools.not_found(name).into());
        }
        let catalog = match role {
            Some(role) => self.catalog.role(role)?,
            None => self.catalog.clone(),
        };
        let catalog = language.on_catalog(catalog);
        let runtime = runtime::start(self.threads)?;

        let configure = |dispatcher, flags: DispatcherFlags| -> Result<Running, CommandError> {
            // The application's settings may need a runtime.
            let in_runtime = runtime.enter();
            let dispatcher = (self.dispatcher)(dispatcher);
            let grace = flags.grace();
            let mut dispatcher = flags.apply(language.on_dispatcher(dispatcher))?;
            if let Some(role) = role {
                dispatcher = dispatcher.role(role)?;
            }
            let running = Running::new(dispatcher, grace);
            drop(in_runtime);
            runtime.block_on(running.dispatcher.check_the_setup())?;
            Ok(running)
        };

        // Only the commands that run tools call this, so the others need no state.
        let bind = || -> Result<Dispatcher, CommandError> {
            // Building the state may need a runtime, as a pool of connections does.
            let _in_runtime = runtime.enter();
            Ok(self.catalog.bind((self.state)()?))
        };

        let result = match command {
            Command::Staff(mut command) => {
                let without_state = Catalog::<()>::of(self.catalog.tools.clone()).bind(());
                let running = configure(without_state, command.take_flags()?)?;
                running.run(&runtime, || {
                    runtime.block_on(command.run(&running.dispatcher))
                })
            }
            Command::Search(options) => options.run(&catalog),
            Command::Export(options) => options.run(&catalog),
            Command::Call {
                name,
                arguments,
                approve,
                flags,
            } => {
                let mut running = configure(bind()?, flags)?;
                running.dispatcher = running.dispatcher.with_any_store();
                let call = calls::call(&running.dispatcher, &name, &arguments, approve);
                running.run(&runtime, || runtime.block_on(call))
            }
            Command::Replay {
                file,
                approve,
                flags,
            } => {
                let reader = input::open_calls(&file, flags.audit_log())?;
                let mut running = configure(bind()?, flags)?;
                running.dispatcher = running.dispatcher.with_any_store();
                running.run(&runtime, || {
                    calls::replay(reader, &running, approve, &runtime)
                })
            }
            Command::Check { file, exact } => {
                calls::check(input::open_calls(&file, None)?, &catalog, exact)
            }
            Command::Lint(options) => options.run(&catalog, self.lint.with_prompt(self.system)),
            Command::Diff { old, json } => {
                let old = input::in_role(input::load_catalog(&old)?, role)?;
                diff::run(&old, &catalog, json)
            }
            #[cfg(feature = "tokenizer")]
            Command::Cost(options) => options.run(&catalog),
            #[cfg(feature = "agent")]
            Command::Chat {
                options,
                errors,
                flags,
            } => {
                let mut running = configure(bind()?, flags)?;
                running.dispatcher = errors.apply(running.dispatcher);
                // The chosen role may lack the tool.
                let first_tool = self.first_tool.filter(|name| catalog.tool(name).is_some());
                running.run(&runtime, || {
                    options.run(&running, self.system, first_tool, &runtime)
                })
            }
            #[cfg(feature = "agent")]
            Command::Eval { options, run_tools } => {
                if run_tools {
                    let running = configure(bind()?, DispatcherFlags::default())?;
                    let bodies = Some(running.dispatcher.clone());
                    running.run(&runtime, || {
                        options.run(&catalog, bodies, self.system, &runtime)
                    })
                } else {
                    options.run(&catalog, None, self.system, &runtime)
                }
            }
            #[cfg(feature = "agent")]
            Command::Compare(runs) => runs.compare(),
            #[cfg(feature = "mcp")]
            Command::Serve(flags) => {
                let mut running = configure(bind()?, flags.dispatcher)?;
                running.dispatcher = flags.errors.apply(running.dispatcher);
                let mut server = (self.server)(crate::mcp::Server::new(running.dispatcher.clone()));
                if let Some(grace) = running.grace {
                    server = server.with_grace(grace);
                }
                let serving = flags.options.run(server, self.handler, &running.dispatcher);
                let served = runtime.block_on(serving);
                runtime.block_on(running.finish(served))
            }
        };
        // A sync body that outlasted the grace may still be blocking one of its threads.
        runtime.shutdown_background();
        result
    }
}

impl<S> Debug for App<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App")
            .field("catalog", &self.catalog)
            .finish_non_exhaustive()
    }
}
