//! `chat`: each line of stdin is a message, and each answer goes to stdout.

use std::io::{self, IsTerminal, Write};

use clap::Args;
use tokio::runtime::Runtime;

use super::Verdict;
use super::model::Model;
use super::terminal::{BOLD, DIM, RED, YELLOW, describe, inline, paint, show, tell};
use crate::agent::{Agent, Event, Stop};
use crate::dispatch::{Dispatcher, shown};
use crate::text::printable;

#[derive(Args)]
#[group(id = "chat")]
pub(super) struct Options {
    /// Force this tool until a call of it succeeds
    #[arg(long, value_name = "TOOL")]
    first_tool: Option<String>,
    /// The most replies to one message
    #[arg(long, value_name = "N", default_value_t = 16)]
    max_steps: usize,
    /// At the limit, or on a repeated failure, send this message with tools turned off
    #[arg(long, value_name = "MESSAGE")]
    conclude: Option<String>,
    #[command(flatten)]
    model: Model,
}

impl Options {
    pub(super) fn run(
        self,
        dispatcher: &Dispatcher,
        system: String,
        first_tool: Option<String>,
        runtime: &Runtime,
    ) -> Verdict {
        let listening = dispatcher.clone();
        let agent = Agent::new(self.model.endpoint()?, dispatcher.session())
            .with_system(self.model.system(system)?)
            .with_max_steps(self.max_steps);
        let mut agent = self
            .first_tool
            .or(first_tool)
            .into_iter()
            .fold(agent, Agent::with_first_tool)
            .with_listener(move |event| report(&listening, event));
        let mut all_answered = true;
        while let Some(message) = ask("> ")? {
            if message.is_empty() {
                continue;
            }
            let mut stop = runtime.block_on(agent.send(&message))?;
            while let Stop::Approval(pending) = &stop {
                tell(
                    YELLOW,
                    "approve",
                    format_args!(
                        "{} {}? [y/N]",
                        pending.tool(),
                        shown(dispatcher, pending.tool(), pending.arguments())
                    ),
                );
                let is_yes = ask("")?
                    .is_some_and(|answer| matches!(answer.to_lowercase().as_str(), "y" | "yes"));
                stop = if is_yes {
                    runtime.block_on(agent.approve())
                } else {
                    runtime.block_on(agent.deny(""))
                }?;
            }
            if let (Some(message), Stop::StepLimit | Stop::Repeating(_)) = (&self.conclude, &stop) {
                stop = runtime.block_on(agent.conclude(message))?;
            }
            all_answered &= matches!(stop, Stop::Answer(_));
            match stop {
                Stop::Answer(text) => show(printable(&text))?,
                Stop::Repeating(call) => tell(
                    RED,
                    "stopped",
                    format_args!("the model repeated a failing call of {}", inline(call.name)),
                ),
                Stop::Incomplete(finish) => tell(
                    RED,
                    "stopped",
                    format_args!("the reply was not complete ({finish:?}), so no call ran"),
                ),
                Stop::IgnoredChoice(text) => tell(
                    RED,
                    "stopped",
                    format_args!("the model ignored the tool choice, and said: {text}"),
                ),
                Stop::StepLimit | Stop::Approval(_) => tell(
                    RED,
                    "stopped",
                    format_args!("no answer after {} replies", self.max_steps),
                ),
            }
        }
        Ok(all_answered)
    }
}

fn ask(prompt: &str) -> io::Result<Option<String>> {
    if io::stdin().is_terminal() {
        write!(anstream::stderr(), "{}", paint(BOLD, prompt))?;
    }
    Ok(io::stdin()
        .lines()
        .next()
        .transpose()?
        .map(|line| line.trim().to_owned()))
}

fn report(dispatcher: &Dispatcher, event: Event<'_>) {
    match event {
        Event::Note(note) => tell(YELLOW, "note", note),
        Event::Downgraded(instruction) => tell(
            YELLOW,
            "note",
            format_args!("the tool choice goes as an instruction: {instruction}"),
        ),
        Event::Retrying(wait) => tell(
            YELLOW,
            "note",
            format_args!("the request failed; trying again in {wait:?}"),
        ),
        Event::Said(text) => tell(DIM, "model", text),
        Event::Called(call) => tell(
            BOLD,
            "call",
            format_args!(
                "{} {}",
                inline(&call.name),
                shown(dispatcher, &call.name, &call.arguments)
            ),
        ),
        Event::Finished(_, outcome) => _ = writeln!(anstream::stderr(), "{}", describe(outcome)),
    }
}
