//! A conversation as text, to be taken up later or in another process.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::conversation::Conversation;
use super::error::{AgentError, AgentErrorKind};
use super::transcript::{Answered, FailedCall};
use crate::catalog::Tools;
use crate::dispatch::{Call, Dispatcher, Outcome, SavedOutput, SavedPending};
use crate::error::{NextCall, Problem, ToolError};
use crate::output::Output;
use crate::provider::{Provider, Usage};
use crate::store::StoreError;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct SavedAgent {
    #[serde(deserialize_with = "crate::util::version::deserialize")]
    version: u32,
    api: String,
    system: String,
    max_steps: usize,
    first_tool: Option<String>,
    #[serde(default)]
    steering: bool,
    history: Vec<Value>,
    open: Vec<OpenCall>,
    failures: Vec<FailedCall>,
    #[serde(default)]
    usage: Usage,
    /// As `Session::save` gives it.
    session: String,
}

/// A call whose result the model has not been sent yet.
#[derive(Serialize, Deserialize)]
struct OpenCall {
    id: String,
    name: String,
    arguments: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_a_search_item: bool,
    result: SavedResult,
    pending: Option<SavedPending>,
    warning: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedResult {
    Error {
        code: String,
        message: String,
        retryable: Option<bool>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        outcome_unknown: bool,
        /// The path and the message of each.
        problems: Vec<(String, String)>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        next_call: Option<NextCall>,
    },
    #[serde(untagged)]
    Output(SavedOutput),
}

/// The part that every format has.
#[derive(Deserialize)]
struct Versioned {
    #[serde(deserialize_with = "crate::util::version::deserialize")]
    version: u32,
}

impl Conversation {
    /// The conversation as JSON text for [`restore`](Self::restore), with its history, its settings,
    /// its session and the calls that wait for approval.
    ///
    /// Save at a [`Stop`](super::Stop). A request that is under way is not saved, and a restored
    /// conversation has all of its steps again.
    ///
    /// The text holds all that was said and permits guarded calls, so keep it where neither the model
    /// nor a client can read or write it. It is sealed as that of a [session](crate::Session::save)
    /// is. The provider, the listener and context values are not saved.
    ///
    /// # Errors
    /// If the store cannot be reached or is full, or a call may have held a `sensitive` value and
    /// there is no key to seal the text with.
    pub fn save(&self) -> impl Future<Output = Result<String, StoreError>> + Send + use<> {
        self.save_with(String::new())
    }

    pub(super) fn save_with(
        &self,
        system: String,
    ) -> impl Future<Output = Result<String, StoreError>> + Send + use<> {
        let transcript = &self.transcript;
        let mut saved = SavedAgent {
            version: VERSION,
            api: transcript.provider.api.name().to_owned(),
            system,
            max_steps: self.max_steps,
            first_tool: transcript.first_tool.clone(),
            steering: transcript.steering.is_on(),
            history: transcript.history.clone(),
            open: transcript.open.iter().map(OpenCall::of).collect(),
            failures: transcript.failures.clone(),
            usage: transcript.usage,
            session: String::new(),
        };
        let holds_a_secret = transcript.holds_a_secret;
        let session = self.session.clone();
        let deferred = transcript.deferred.clone();
        // It owns its parts, since a future that borrowed the conversation would not be `Send`.
        async move {
            deferred.commit(&session).await;
            saved.session = session.save().await?;
            let settings = &session.dispatcher().settings;
            settings.for_saving(json!(saved).to_string(), holds_a_secret)
        }
    }

    /// Takes up a conversation from [`save`](Self::save). If a call was waiting for approval,
    /// [`step`](Self::step) stops at it again, and [`approve`](Self::approve) runs it.
    ///
    /// The session is restored as by [`Dispatcher::restore`].
    ///
    /// # Errors
    /// If the text is no saved conversation, is of a newer format or for another API, or if its session
    /// cannot be restored.
    pub async fn restore(
        provider: Provider,
        dispatcher: &Dispatcher,
        saved: &str,
    ) -> Result<Self, AgentError> {
        let (conversation, _) = Self::restore_with_system(provider, dispatcher, saved).await?;
        Ok(conversation)
    }

    pub(super) async fn restore_with_system(
        provider: Provider,
        dispatcher: &Dispatcher,
        saved: &str,
    ) -> Result<(Self, String), AgentError> {
        let not_restored_for = |error| AgentError::from_source(AgentErrorKind::NotRestored, error);
        let opened = dispatcher.settings.opened(saved);
        let saved = SavedAgent::parse(&opened.map_err(not_restored_for)?)?;
        let api = provider.api;
        if saved.api != api.name() {
            let message = format!("the history is in the shape of {}, not of {api}", saved.api);
            return Err(AgentError::new(AgentErrorKind::Configuration, message));
        }
        let open: Option<Vec<Answered>> = saved
            .open
            .into_iter()
            .map(|call| call.into_answered(&dispatcher.tools))
            .collect();
        let mut open = open.ok_or_else(|| not_restored("a saved result cannot be read"))?;
        let session = dispatcher.restore(&saved.session).await;
        let session = session.map_err(not_restored_for)?;
        for Answered { outcome, .. } in &mut open {
            let pending = outcome.pending.take();
            outcome.pending = pending.map(|pending| Box::new(session.for_the_host(*pending)));
        }

        let mut restored = Self::new(provider, session)
            .with_max_steps(saved.max_steps)
            .with_steering(saved.steering);
        restored.transcript.first_tool = saved.first_tool;
        restored.transcript.history = saved.history;
        restored.transcript.open = open;
        restored.transcript.failures = saved.failures;
        restored.transcript.usage = saved.usage;
        Ok((restored, saved.system))
    }
}

impl SavedAgent {
    fn parse(text: &str) -> Result<Self, AgentError> {
        let malformed = |error: serde_json::Error| {
            not_restored(format!("this is not a saved agent: {error}")).caused_by(error)
        };
        let Versioned { version } = serde_json::from_str(text).map_err(malformed)?;
        if version != VERSION {
            return Err(not_restored(format!(
                "the agent was saved in format {version}, and this release reads format {VERSION}"
            )));
        }
        serde_json::from_str(text).map_err(malformed)
    }
}

fn not_restored(message: impl Into<String>) -> AgentError {
    AgentError::new(AgentErrorKind::NotRestored, message)
}

impl OpenCall {
    fn of(Answered { call, outcome }: &Answered) -> Self {
        Self {
            id: call.id.clone(),
            name: call.name.clone(),
            arguments: call.arguments.clone(),
            is_a_search_item: call.is_a_search_item,
            result: SavedResult::of(&outcome.result),
            pending: outcome.pending().cloned().map(SavedPending),
            warning: outcome.warning().map(str::to_owned),
        }
    }

    fn into_answered(self, tools: &Tools) -> Option<Answered> {
        let mut outcome = Outcome::of(self.result.into_result()?, tools.language);
        outcome.note_found(tools, &self.name);
        outcome.pending = self.pending.map(|saved| Box::new(saved.0));
        outcome.warning = self.warning.map(String::into_boxed_str);
        Some(Answered {
            call: Call {
                is_a_search_item: self.is_a_search_item,
                ..Call::new(self.id, self.name, self.arguments)
            },
            outcome,
        })
    }
}

impl SavedResult {
    fn of(result: &Result<Output, ToolError>) -> Self {
        let error = match result {
            Ok(output) => return Self::Output(SavedOutput::of(output)),
            Err(error) => error,
        };
        let parts = |problem: &Problem| (problem.path().to_owned(), problem.message().to_owned());
        Self::Error {
            code: error.code().to_owned(),
            message: error.message().to_owned(),
            retryable: error.retryable_if_known(),
            outcome_unknown: error.may_have_acted(),
            problems: error.problems().iter().map(parts).collect(),
            next_call: error.next_call().cloned(),
        }
    }

    fn into_result(self) -> Option<Result<Output, ToolError>> {
        Some(match self {
            Self::Output(output) => Ok(output.into_output()?),
            Self::Error {
                code,
                message,
                retryable,
                outcome_unknown,
                problems,
                next_call,
            } => {
                let problems = problems
                    .into_iter()
                    .map(|(path, message)| Problem::new(path, message));
                Err(ToolError::new(code, message)
                    .with_retryable(retryable)
                    .outcome_unknown_if(outcome_unknown)
                    .with_problems(problems)
                    .with_next_call(next_call))
            }
        })
    }
}
