//! The commands for staff: `pending`, `approve`, `deny`, `unknown` and `settle`. None runs a tool.

use std::io::{self, IsTerminal};
use std::time::SystemTime;

use clap::{Args, Subcommand, ValueEnum};
use serde_json::{Value, json};

use super::dispatcher::DispatcherFlags;
use super::status::{CommandError, Status};
use super::terminal::{BOLD, DIM, GREEN, RED, YELLOW, inline, paint, print_json, print_line};
use crate::dispatch::{Decision, DecisionError, Dispatcher, Pending, Settlement, UnknownOutcome};
use crate::util::time::millis;

#[derive(Subcommand)]
pub(super) enum Command {
    /// List the calls that wait for approval in a shared store
    Pending(DispatcherFlags),
    /// Approve a waiting call, which runs when it is sent again
    Approve(Answer),
    /// Deny a waiting call
    Deny(Answer),
    /// List the calls with `once_per` whose outcome is unknown
    Unknown(DispatcherFlags),
    /// Say what came of a call whose outcome is unknown
    Settle {
        /// The call's id, from `unknown`
        id: String,
        /// Whether the call took effect
        finding: Finding,
        #[command(flatten)]
        by: Decider,
        #[command(flatten)]
        flags: DispatcherFlags,
    },
}

#[derive(Args)]
pub(super) struct Answer {
    /// The call's id, from `pending`
    id: String,
    #[command(flatten)]
    by: Decider,
    /// Why, for the audit log; the model is told the reason for a denial
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "",
        hide_default_value = true
    )]
    reason: String,
    #[command(flatten)]
    flags: DispatcherFlags,
}

#[derive(Args)]
pub(super) struct Decider {
    /// Who decides, for the audit log [default: your login name]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

impl Decider {
    fn name(self) -> String {
        self.by
            .or_else(|| std::env::var("USER").ok())
            .or_else(|| std::env::var("USERNAME").ok())
            .unwrap_or("the command line".to_owned())
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Finding {
    Done,
    NotDone,
}

impl Command {
    pub(super) fn flags(&self) -> &DispatcherFlags {
        match self {
            Self::Pending(flags) | Self::Unknown(flags) | Self::Settle { flags, .. } => flags,
            Self::Approve(answer) | Self::Deny(answer) => &answer.flags,
        }
    }

    pub(super) fn take_flags(&mut self) -> Result<DispatcherFlags, CommandError> {
        let flags = match self {
            Self::Pending(flags) | Self::Unknown(flags) | Self::Settle { flags, .. } => flags,
            Self::Approve(answer) | Self::Deny(answer) => &mut answer.flags,
        };
        // With a misspelt name, a command would create an empty store, and say that nothing waits.
        #[cfg(feature = "sqlite")]
        if let Some(path) = flags.store_file() {
            path.metadata()
                .map_err(|error| super::input::in_file(path, error))?;
        }
        Ok(std::mem::take(flags))
    }

    pub(super) async fn run(self, dispatcher: &Dispatcher) -> Result<Status, CommandError> {
        need_a_shared_store(dispatcher)?;
        match self {
            Self::Pending(_) => {
                let all = dispatcher.pending().await?;
                print_list(all.iter().map(describe_pending), "No call is waiting.")
            }
            Self::Unknown(_) => {
                let all = dispatcher.unknown_outcomes().await?;
                print_list(all.iter().map(describe_unknown), "No outcome is unknown.")
            }
            Self::Approve(answer) => {
                let decided = answer.record(Decision::approval, dispatcher).await;
                print_result(decided, "approved; the call runs when it is sent again")
            }
            Self::Deny(answer) => {
                print_result(answer.record(Decision::denial, dispatcher).await, "denied")
            }
            Self::Settle {
                id, finding, by, ..
            } => {
                let settlement = match finding {
                    Finding::Done => Settlement::Done,
                    Finding::NotDone => Settlement::NotDone,
                };
                let settled = dispatcher.settle(id.trim(), settlement, &by.name()).await;
                print_result(settled, "settled")
            }
        }
    }
}

impl Answer {
    async fn record(
        self,
        decision: fn(&str) -> Decision,
        dispatcher: &Dispatcher,
    ) -> Result<(), DecisionError> {
        let decision = decision(&self.by.name()).with_reason(&self.reason);
        dispatcher.decide(self.id.trim(), decision).await.map(drop)
    }
}

/// In memory, a command would see none of another process's calls, and say that there are none.
pub(super) fn need_a_shared_store(dispatcher: &Dispatcher) -> Result<(), CommandError> {
    if dispatcher.has_a_shared_store() {
        return Ok(());
    }
    let message = "staff decide through a store that processes share; pass `--store FILE` or \
                   `--redis URL`, which need the feature `sqlite` or `redis`";
    Err(message.into())
}

/// One call, for a program and for a person.
struct Described {
    json: Value,
    text: String,
}

fn describe_pending(pending: &Pending) -> Described {
    let mut text = heading(pending.id(), pending.tool(), pending.arguments());
    text += &origin(pending.session_id(), pending.since());
    if let Some(question) = pending.question() {
        text += &format!("\n  {} {}", paint(YELLOW, "question"), inline(question));
    }
    let json = json!({
        "id": pending.id(),
        "name": pending.tool(),
        "arguments": as_json(pending.arguments()),
        "question": pending.question(),
        "session": pending.session_id(),
        "caller": pending.caller(),
        "time_ms": time_ms(pending.since()),
    });
    Described { json, text }
}

fn describe_unknown(call: &UnknownOutcome) -> Described {
    let mut text = heading(&call.id, &call.tool, &call.arguments);
    text += &origin(&call.session, call.started);
    text += &format!("\n  idempotency key {}", inline(&call.idempotency_key));
    let json = json!({
        "id": call.id,
        "name": call.tool,
        "arguments": as_json(&call.arguments),
        "idempotency_key": call.idempotency_key,
        "session": call.session,
        "caller": call.caller,
        "time_ms": time_ms(call.started),
    });
    Described { json, text }
}

fn heading(id: &str, tool: &str, arguments: &str) -> String {
    format!(
        "{}\n  {} {}",
        inline(id),
        paint(BOLD, inline(tool)),
        inline(arguments)
    )
}

fn origin(session: &str, since: SystemTime) -> String {
    let minutes = since.elapsed().unwrap_or_default().as_secs() / 60;
    format!(
        "\n  {}",
        paint(DIM, inline(format_args!("in {session}, {minutes} min ago")))
    )
}

/// Arguments that were cut stay text.
fn as_json(arguments: &str) -> Value {
    serde_json::from_str(arguments).unwrap_or_else(|_| arguments.into())
}

fn time_ms(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH)
        .map_or(0, millis)
}

/// Prints for a person on a terminal, and otherwise one line of JSON for each call.
fn print_list(
    calls: impl ExactSizeIterator<Item = Described>,
    if_none: &str,
) -> Result<Status, CommandError> {
    let is_for_a_person = io::stdout().is_terminal();
    if is_for_a_person && calls.len() == 0 {
        print_line(if_none)?;
    }
    for Described { json, text } in calls {
        if is_for_a_person {
            print_line(text)?;
        } else {
            print_json(json)?;
        }
    }
    Ok(Status::Success)
}

fn print_result(result: Result<(), DecisionError>, success: &str) -> Result<Status, CommandError> {
    let (json, text, status) = match result {
        Ok(()) => (json!({"ok": true}), paint(GREEN, success), Status::Success),
        Err(DecisionError::Store(error)) => return Err(error.into()),
        Err(error) => (
            json!({"ok": false, "error": {"error": error.code(), "message": error.to_string()}}),
            format!("{} {error}", paint(RED, error.code())),
            Status::Objection,
        ),
    };
    if io::stdout().is_terminal() {
        print_line(text)?;
    } else {
        print_json(json)?;
    }
    Ok(status)
}
