//! The loop itself.

use std::fmt::{self, Debug};

use serde_json::Value;

use super::endpoint::Endpoint;
use super::error::{AgentError, AgentErrorKind};
use super::event::{Event, Stop};
use crate::dispatch::{Call, Outcome, Session};
use crate::json;
use crate::messages::Note;
use crate::provider::{Choice, Finish, Reply, Turn};

/// One conversation between a model and a session's tools. The tool list never changes in it.
#[must_use]
pub struct Agent {
    endpoint: Endpoint,
    session: Session,
    system: String,
    max_steps: usize,
    listener: Box<dyn FnMut(Event<'_>) + Send>,
    history: Vec<Value>,
    /// Forced until a call of it succeeds.
    first_tool: Option<String>,
    /// A reply's calls whose results have not been sent, because one of them waits for approval.
    open: Vec<Answered>,
    /// The calls that failed since the last success.
    failures: Vec<FailedCall>,
    steps: usize,
    has_started: bool,
}

struct Answered {
    call: Call,
    outcome: Outcome,
}

/// What must be the same for a failure to count as repeated.
#[derive(PartialEq)]
struct FailedCall {
    tool: String,
    canonical_arguments: String,
    error: String,
}

#[derive(Clone, Copy)]
enum Decision<'a> {
    Approve,
    Deny { reason: &'a str },
}

impl Agent {
    /// A conversation with the tools of `session`'s dispatcher.
    pub fn new(endpoint: Endpoint, session: Session) -> Self {
        Self {
            endpoint,
            session,
            system: String::new(),
            max_steps: 16,
            listener: Box::new(|_| {}),
            history: Vec::new(),
            first_tool: None,
            open: Vec::new(),
            failures: Vec::new(),
            steps: 0,
            has_started: false,
        }
    }

    /// The system prompt.
    pub fn with_system(self, system: impl Into<String>) -> Self {
        Self {
            system: system.into(),
            ..self
        }
    }

    /// Forces this tool until a call of it succeeds, and then returns to auto.
    pub fn with_first_tool(self, name: impl Into<String>) -> Self {
        Self {
            first_tool: Some(name.into()),
            ..self
        }
    }

    /// The most replies to one message. 16 by default.
    pub fn with_max_steps(self, max_steps: usize) -> Self {
        Self { max_steps, ..self }
    }

    /// Hears each [`Event`].
    pub fn with_listener(self, listener: impl FnMut(Event<'_>) + Send + 'static) -> Self {
        Self {
            listener: Box::new(listener),
            ..self
        }
    }

    /// The conversation so far, in the API's own shape.
    pub fn history(&self) -> &[Value] {
        &self.history
    }

    /// Sends a user's message and runs the loop. Calls that still wait for approval are denied.
    ///
    /// # Errors
    /// If a request fails for good. Nothing is lost, and [`resume`](Self::resume) runs no tool
    /// twice.
    pub async fn send(&mut self, message: &str) -> Result<Stop, AgentError> {
        self.deny_all(&Note::UserMovedOn.to_string()).await;
        self.failures.clear();
        self.history
            .push(self.endpoint.provider.api.user_message(message));
        self.resume().await
    }

    /// Goes on after an error or any [`Stop`] but an answer.
    ///
    /// # Errors
    /// As [`send`](Self::send).
    pub async fn resume(&mut self) -> Result<Stop, AgentError> {
        self.steps = 0;
        self.run().await
    }

    /// Sends a message with tools turned off, to get an answer after [`Stop::StepLimit`] or
    /// [`Stop::Repeating`]. No call runs, and those that wait for approval are denied.
    ///
    /// # Errors
    /// As [`send`](Self::send).
    pub async fn conclude(&mut self, message: &str) -> Result<Stop, AgentError> {
        self.deny_all("").await;
        self.instruct(message);
        let (_, reply) = self.ask(Choice::None).await?;
        Ok(match reply.finish() {
            Finish::Complete if reply.calls().is_empty() => {
                self.history.extend_from_slice(reply.history());
                Stop::Answer(reply.text().to_owned())
            }
            Finish::Complete => Stop::IgnoredChoice(reply.text().to_owned()),
            other => Stop::Incomplete(other.clone()),
        })
    }

    /// Runs the call of the last [`Stop::Approval`], and goes on.
    ///
    /// # Errors
    /// As [`send`](Self::send), or if no call is waiting.
    pub async fn approve(&mut self) -> Result<Stop, AgentError> {
        self.decide(Decision::Approve).await?;
        self.run().await
    }

    /// Tells the model that the call of the last [`Stop::Approval`] was denied, and goes on.
    ///
    /// # Errors
    /// As [`approve`](Self::approve).
    pub async fn deny(&mut self, reason: &str) -> Result<Stop, AgentError> {
        self.decide(Decision::Deny { reason }).await?;
        self.run().await
    }

    async fn deny_all(&mut self, reason: &str) {
        while self.decide(Decision::Deny { reason }).await.is_ok() {}
        self.close_calls();
    }

    /// Decides the first call that waits.
    async fn decide(&mut self, decision: Decision<'_>) -> Result<(), AgentError> {
        for Answered { call, outcome } in &mut self.open {
            let Some(pending) = outcome.pending() else {
                continue;
            };
            *outcome = match decision {
                Decision::Approve => self.session.approve(pending.id()).await,
                Decision::Deny { reason } => self.session.deny(pending.id(), reason).await,
            };
            (self.listener)(Event::Finished(call, outcome));
            return Ok(());
        }
        Err(AgentError::new(
            AgentErrorKind::NothingPending,
            "no call waits for approval",
        ))
    }

    async fn run(&mut self) -> Result<Stop, AgentError> {
        let mut has_reminded = false;
        loop {
            if let Some(pending) = self.open.iter().find_map(|open| open.outcome.pending()) {
                return Ok(Stop::Approval(pending.clone()));
            }
            if let Some(call) = self.close_calls() {
                return Ok(Stop::Repeating(call));
            }
            if self.steps >= self.max_steps {
                return Ok(Stop::StepLimit);
            }
            let (turn, reply) = self
                .ask(self.first_tool.clone().map_or(Choice::Auto, Choice::Tool))
                .await?;
            self.steps += 1;
            if *reply.finish() != Finish::Complete {
                return Ok(Stop::Incomplete(reply.finish().clone()));
            }
            if reply.calls().is_empty() {
                self.history.extend_from_slice(reply.history());
                match turn.reminder() {
                    None => return Ok(Stop::Answer(reply.text().to_owned())),
                    Some(_) if has_reminded => {
                        return Ok(Stop::IgnoredChoice(reply.text().to_owned()));
                    }
                    Some(reminder) => self.instruct(&reminder),
                }
                has_reminded = true;
                continue;
            }

            self.run_calls(&turn, &reply).await;
        }
    }

    async fn run_calls(&mut self, turn: &Turn, reply: &Reply) {
        if !reply.text().is_empty() {
            (self.listener)(Event::Said(reply.text()));
        }
        for call in reply.calls() {
            (self.listener)(Event::Called(call));
        }
        let outcomes = turn.run(&self.session, reply.calls()).await;
        self.history.extend_from_slice(reply.history());
        for (call, outcome) in reply.calls().iter().zip(outcomes) {
            self.open.push(Answered {
                call: call.clone(),
                outcome,
            });
        }
        for Answered { call, outcome } in &self.open {
            (self.listener)(Event::Finished(call, outcome));
        }
    }

    async fn ask(&mut self, choice: Choice) -> Result<(Turn, Reply), AgentError> {
        let turn = self
            .endpoint
            .provider
            .turn_with(&self.session.dispatcher.tools, choice);
        let mut turn =
            turn.map_err(|error| AgentError::from_source(AgentErrorKind::Configuration, error))?;
        if !self.has_started {
            self.has_started = true;
            for note in &turn.export().notes {
                (self.listener)(Event::Note(note));
            }
        }
        loop {
            if let Some(instruction) = turn.instruction() {
                (self.listener)(Event::Downgraded(&instruction));
                self.instruct(&instruction);
            }
            let body = self.endpoint.body(&self.system, &self.history, &turn);
            let mut on_retry = |wait| (self.listener)(Event::Retrying(wait));
            let error = match self.endpoint.complete(&body, &mut on_retry).await {
                Ok(reply) => return Ok((turn, reply)),
                Err(error) => error,
            };
            turn = turn
                .fallback(error.status().unwrap_or(0), &error.to_string())
                .ok_or(error)?;
            // The model has refused a forced choice, so later requests do not try one.
            self.endpoint.provider = self.endpoint.provider.clone().with_forced_choice(false);
        }
    }

    fn instruct(&mut self, instruction: &str) {
        let message = self.endpoint.provider.api.user_message(instruction);
        if self.history.last() != Some(&message) {
            self.history.push(message);
        }
    }

    /// Adds the open calls' results to the history. Gives one that failed just as it did before.
    fn close_calls(&mut self) -> Option<Call> {
        let (calls, outcomes): (Vec<Call>, Vec<Outcome>) = self
            .open
            .drain(..)
            .map(|open| (open.call, open.outcome))
            .unzip();
        self.history
            .extend(self.endpoint.provider.api.results(&calls, &outcomes));

        let mut repeated = None;
        // The model had not seen these when it made its calls, so they cannot repeat each other.
        let mut new_failures = Vec::new();
        for (call, outcome) in calls.into_iter().zip(outcomes) {
            let Some(error) = outcome.error() else {
                self.note_success(&call);
                continue;
            };
            let failure = FailedCall {
                tool: call.name.clone(),
                canonical_arguments: match json::read(&call.arguments, 64) {
                    Ok(json) => json.canonical(),
                    Err(_) => call.arguments.clone(),
                },
                error: error.to_string(),
            };
            if repeated.is_none() && self.failures.contains(&failure) {
                repeated = Some(call);
            }
            new_failures.push(failure);
        }
        self.failures.extend(new_failures);
        repeated
    }

    fn note_success(&mut self, call: &Call) {
        let called = self
            .session
            .dispatcher
            .tools
            .meant(&call.name)
            .map(|entry| entry.tool.name());
        if called == self.first_tool.as_deref() {
            self.first_tool = None;
        }
        self.failures.clear();
    }
}

impl Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent")
            .field("endpoint", &self.endpoint)
            .field("session", &self.session)
            .finish_non_exhaustive()
    }
}
