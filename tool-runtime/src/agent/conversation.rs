//! The loop itself.

use std::fmt::{self, Debug};

use serde_json::Value;

use super::endpoint::Endpoint;
use super::error::{AgentError, AgentErrorKind};
use super::event::{Event, Stop};
use super::transcript::{Answered, Decision, Transcript};
use crate::dispatch::Session;
use crate::messages::Note;
use crate::provider::{Choice, Finish, Reply, Turn};

/// One conversation between a model and a session's tools. The tool list never changes in it.
///
/// Any of its futures may be dropped. The history then holds the result of each call that had
/// finished, and tells the model that the outcome of an interrupted one is unknown. Go on with
/// [`resume`](Self::resume) or [`send`](Self::send).
#[must_use]
pub struct Agent {
    endpoint: Endpoint,
    pub(super) session: Session,
    pub(super) system: String,
    pub(super) max_steps: usize,
    pub(super) transcript: Transcript,
    listener: Box<dyn FnMut(Event<'_>) + Send>,
    steps: usize,
    has_started: bool,
}

impl Agent {
    /// A conversation with the tools of `session`'s dispatcher.
    pub fn new(endpoint: Endpoint, mut session: Session) -> Self {
        session.dispatcher = session.dispatcher.with_default_pool();
        Self {
            transcript: Transcript::new(endpoint.provider.api),
            endpoint,
            session,
            system: String::new(),
            max_steps: 16,
            listener: Box::new(|_| {}),
            steps: 0,
            has_started: false,
        }
    }

    /// Changes the session, such as to give a [restored](Self::restore) one its context values.
    pub fn map_session(mut self, change: impl FnOnce(Session) -> Session) -> Self {
        self.session = change(self.session);
        self.session.dispatcher = self.session.dispatcher.with_default_pool();
        self
    }

    /// The system prompt.
    pub fn with_system(self, system: impl Into<String>) -> Self {
        Self {
            system: system.into(),
            ..self
        }
    }

    /// Forces this tool until a call of it succeeds, and then returns to auto.
    pub fn with_first_tool(mut self, name: impl Into<String>) -> Self {
        self.transcript.first_tool = Some(name.into());
        self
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
        &self.transcript.history
    }

    /// Sends a user's message and runs the loop. Calls that still wait for approval are denied.
    ///
    /// # Errors
    /// If a request fails for good. Nothing is lost, and [`resume`](Self::resume) runs no tool
    /// twice.
    pub async fn send(&mut self, message: &str) -> Result<Stop, AgentError> {
        self.deny_all(&Note::UserMovedOn.to_string()).await;
        self.transcript.failures.clear();
        self.transcript
            .history
            .push(self.endpoint.provider.api.user_message(message));
        self.resume().await
    }

    /// Goes on after an error, a dropped future, or any [`Stop`] but an answer.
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
        self.transcript.instruct(message);
        let (_, reply) = self.ask(Choice::None).await?;
        Ok(match reply.finish() {
            Finish::Complete if reply.calls().is_empty() => {
                self.transcript.history.extend_from_slice(reply.history());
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
        self.transcript.close_calls(&self.session);
    }

    /// Decides the first call that waits.
    async fn decide(&mut self, decision: Decision<'_>) -> Result<(), AgentError> {
        self.transcript.deferred.commit(&self.session).await;
        let Some(Answered { call, outcome }) =
            self.transcript.decide(&self.session, decision).await
        else {
            return Err(AgentError::new(
                AgentErrorKind::NothingPending,
                "no call waits for approval",
            ));
        };
        (self.listener)(Event::Finished(call, outcome));
        Ok(())
    }

    async fn run(&mut self) -> Result<Stop, AgentError> {
        self.transcript.deferred.commit(&self.session).await;
        let mut has_reminded = false;
        loop {
            if let Some(pending) = self.transcript.pending() {
                return Ok(Stop::Approval(pending.clone()));
            }
            if let Some(call) = self.transcript.close_calls(&self.session) {
                return Ok(Stop::Repeating(call));
            }
            if self.steps >= self.max_steps {
                return Ok(Stop::StepLimit);
            }
            let choice = match &self.transcript.first_tool {
                Some(tool) => Choice::Tool(tool.clone()),
                None => Choice::Auto,
            };
            let (turn, reply) = self.ask(choice).await?;
            self.steps += 1;
            if *reply.finish() != Finish::Complete {
                return Ok(Stop::Incomplete(reply.finish().clone()));
            }
            if reply.calls().is_empty() {
                self.transcript.history.extend_from_slice(reply.history());
                match turn.reminder() {
                    None => return Ok(Stop::Answer(reply.text().to_owned())),
                    Some(_) if has_reminded => {
                        return Ok(Stop::IgnoredChoice(reply.text().to_owned()));
                    }
                    Some(reminder) => self.transcript.instruct(&reminder),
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
        self.transcript.run_calls(&self.session, turn, reply).await;
        for Answered { call, outcome } in &self.transcript.open {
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
                self.transcript.instruct(&instruction);
            }
            let body = self
                .endpoint
                .body(&self.system, &self.transcript.history, &turn);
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
}

impl Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent")
            .field("endpoint", &self.endpoint)
            .field("session", &self.session)
            .finish_non_exhaustive()
    }
}
