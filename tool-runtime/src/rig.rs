//! A session's tools in an agent of [rig](https://docs.rs/rig-agent/0.44) 0.44.
//!
//! ```
//! use rig_agent::{Agent, AgentBuilder};
//! use tool_runtime::Session;
//! use tool_runtime::rig::Tools;
//!
//! fn assistant(builder: AgentBuilder, session: Session) -> Agent {
//!     Tools::new(session).add_to(builder).default_max_turns(16).build()
//! }
//! ```
//!
//! The model gets each tool's description and whole schema, and the exact text of each error. PNG,
//! JPEG, GIF and WebP results go as images, and other media are named in the text. A constraint that
//! the provider drops is still enforced. rig's hooks see a refusal as a failed call with its code.
//!
//! As in [`Session::batch`], a lookup does not count for another call of the same reply. A write
//! runs alone, whatever rig's `tool_concurrency` is.
//!
//! # Limits
//!
//! - An agent has one session, so it is one conversation. Build an agent for each conversation, and
//!   give it one prompt at a time.
//! - Calls run in the order in which rig hands them over. That is the model's order, unless
//!   `tool_concurrency` is above one and a hook of yours holds a call back.
//! - Guards on history judge the result that the tool gave, even if a hook of yours rewrites it.
//! - The text of each prompt counts for [`said`](Session::user_said), with whatever an earlier hook
//!   of yours has added to it. Its documents and the history before it do not.
//! - rig parses the arguments first, so of a repeated key only the last value arrives. Arguments in
//!   a code fence, or sent twice in a row, are not repaired: rig asks the model to call again.
//! - A call of an unknown tool gets `unknown_tool`, and rig runs no other call of that reply. If the
//!   agent has other tools too, that call is left to rig, which by default ends the run.
//! - Only rig's limit on turns stops a model that repeats a failure.

use std::fmt::{self, Debug};
use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rig_agent::agent::{
    CompletionCallAction, CompletionCallEvent, InvalidToolCallAction, InvalidToolCallContext,
    InvalidToolCallReason, RunStart, RunStartAction, WithBuilderTools,
};
use rig_agent::core::message::{ImageMediaType, Message, ToolName, ToolResultContent, UserContent};
use rig_agent::tool::{DynamicTool, ToolExecutionError, ToolOutput};
use rig_agent::{AgentBuilder, AgentHook, HookContext};
use tokio::sync::RwLock;
use tokio::task::coop::unconstrained;

use crate::catalog::{CALL_TOOL, Tool};
use crate::dispatch::{self, Action, Batch, Outcome, Pending, Session, Terms, Timing};
use crate::messages::{Language, Refusal};
use crate::output::{Content, ImageType, Output};
use crate::util::sync::lock;

type Approver = Box<dyn Fn(Pending) -> BoxFuture<'static, Decision> + Send + Sync>;

/// A session's tools, ready to be added to a rig agent.
///
/// The [module's page](self) has an example, and lists the limits.
#[must_use]
pub struct Tools {
    session: Session,
    approver: Option<Approver>,
}

/// A person's answer about a pending call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decision {
    /// The call runs, if its other guards still pass.
    Approve,
    /// The call is dropped. The model is told this reason, unless it is empty.
    Deny(String),
}

impl Tools {
    /// The tools of `session`'s dispatcher.
    ///
    /// Sync bodies run on tokio's blocking threads, unless the dispatcher has
    /// [a pool of its own](crate::Dispatcher::with_blocking).
    pub fn new(session: Session) -> Self {
        Self {
            session: session.on_tokio(),
            approver: None,
        }
    }

    /// Asks `approver` about each call that needs approval. The run waits for the answer, and the
    /// model reads only what came of the call.
    ///
    /// Without an approver, the model reads `approval_required`, and later writes of the same reply
    /// do not run. The call stays in [`Session::pending`], for the host to decide after the run.
    pub fn with_approver<F>(self, approver: impl Fn(Pending) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Decision> + Send + 'static,
    {
        Self {
            approver: Some(Box::new(move |pending| approver(pending).boxed())),
            ..self
        }
    }

    /// Adds the tools to an agent, with a hook that tells them where each reply ends. Add the
    /// agent's other tools afterwards.
    ///
    /// rig allows one request for each prompt by default. Raise `default_max_turns`, so that the
    /// model can read a result or correct a call.
    pub fn add_to(self, builder: AgentBuilder) -> AgentBuilder<WithBuilderTools> {
        let bridge = Arc::new(Bridge {
            session: self.session,
            approver: self.approver,
            order: RwLock::new(()),
            reply: Mutex::default(),
        });
        let mut tools = Vec::new();
        for tool in bridge.session.dispatcher().tools.listed() {
            tools.push(to_rig_tool(tool, bridge.clone()));
        }
        builder.dynamic_tools(tools).add_hook(ToolRuntime(bridge))
    }
}

impl Debug for Tools {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tools")
            .field("session", &self.session)
            .finish_non_exhaustive()
    }
}

/// What the tools and the hook of one agent share. rig hands calls over one by one, so this keeps
/// what a batch would.
struct Bridge {
    session: Session,
    approver: Option<Approver>,
    /// Reads share it and a write holds it alone. It is fair, so calls start as they arrived.
    order: RwLock<()>,
    reply: Mutex<ReplySoFar>,
}

/// What the calls of the model's last reply have left behind.
#[derive(Default)]
struct ReplySoFar {
    lookups: Batch,
    waiting_write: Option<Pending>,
}

impl Bridge {
    // Without `unconstrained`, tokio may make a call yield before it has taken its place in line.
    async fn read(&self, name: &str, arguments: &str) -> Outcome {
        let _turn = unconstrained(self.order.read()).await;
        self.call(name, arguments, None).await
    }

    async fn write(&self, name: &str, arguments: &str) -> Outcome {
        let _turn = unconstrained(self.order.write()).await;
        let behind = lock(&self.reply).waiting_write.clone();
        let outcome = self.call(name, arguments, behind).await;
        if let Some(pending) = outcome.pending() {
            lock(&self.reply).waiting_write = Some(pending.clone());
        }
        outcome
    }

    async fn call(&self, name: &str, arguments: &str, behind: Option<Pending>) -> Outcome {
        let terms = Terms {
            behind: behind.map(Box::new),
            ..self.terms()
        };
        let mut outcome = self
            .session
            .submit(Action::Call { name, arguments }, terms)
            .await
            .outcome;
        let Some(approver) = &self.approver else {
            return outcome;
        };
        // An approval waives only the guards that asked for it, so another may ask next.
        while let Some(pending) = outcome.pending() {
            let answer = approver(pending.clone()).await;
            let decision = match &answer {
                Decision::Approve => dispatch::Answer::Approve,
                Decision::Deny(reason) => dispatch::Answer::Deny { reason },
            };
            let action = Action::Decide {
                id: pending.id(),
                decision,
            };
            outcome = self.session.submit(action, self.terms()).await.outcome;
        }
        outcome
    }

    /// A lookup counts only when the reply that made it has ended.
    fn terms(&self) -> Terms {
        Terms {
            timing: Timing::AfterTheBatch(lock(&self.reply).lookups.clone()),
            ..Terms::default()
        }
    }

    fn end_reply(&self) -> ReplySoFar {
        std::mem::take(&mut *lock(&self.reply))
    }

    async fn answer_unknown_tool(
        &self,
        call: &InvalidToolCallContext,
    ) -> Option<InvalidToolCallAction> {
        let dispatcher = self.session.dispatcher();
        let may_repair = dispatcher.settings.arguments.repair;
        let tools = &dispatcher.tools;
        if let Ok(entry) = tools.resolve(&call.tool_name, may_repair, &mut Vec::new()) {
            if entry.tool.is_deferred() {
                let refusal = Refusal::NotACall { tool: CALL_TOOL };
                return Some(InvalidToolCallAction::skip(tools.language.say(refusal)));
            }
            if !call.allowed_tools.contains(&entry.tool.name) {
                return None;
            }
            return Some(InvalidToolCallAction::repair(entry.tool.name()));
        }
        // The error lists the session's tools, which would mislead a model that was offered others.
        let offered = &call.available_tools;
        let has_all_of_ours = tools.listed().all(|tool| offered.contains(&tool.name));
        if !has_all_of_ours || offered.len() != tools.listed().count() {
            return None;
        }
        Some(InvalidToolCallAction::skip(self.refusal_of(call).await))
    }

    async fn answer_malformed_arguments(
        &self,
        call: &InvalidToolCallContext,
    ) -> Option<InvalidToolCallAction> {
        let dispatcher = self.session.dispatcher();
        let entry = dispatcher.tools.get(&call.tool_name)?;
        let reader = entry.tool.reader(&dispatcher.settings.arguments);
        // To run a repaired call from here would take it past the host's own hooks.
        if reader.json(arguments_of(call), &mut Vec::new()).is_ok() {
            return None;
        }
        Some(InvalidToolCallAction::retry(self.refusal_of(call).await))
    }

    /// For a call that cannot pass. It goes through the session so that it has an audit line.
    async fn refusal_of(&self, call: &InvalidToolCallContext) -> String {
        let outcome = self.session.call(&call.tool_name, arguments_of(call)).await;
        outcome.to_text()
    }
}

fn arguments_of(call: &InvalidToolCallContext) -> &str {
    call.args.as_deref().unwrap_or_default()
}

/// The hook. rig's records show it under the name of its type.
struct ToolRuntime(Arc<Bridge>);

impl AgentHook for ToolRuntime {
    async fn on_run_start(&self, _: &HookContext, start: RunStart<'_>) -> RunStartAction {
        // If an earlier run ended among its calls, the model never read their results.
        self.0.end_reply();
        if let Message::User { content } = start.prompt {
            for part in content.iter() {
                if let UserContent::Text(text) = part {
                    self.0.session.pass_on(&text.text).await;
                }
            }
        }
        RunStartAction::Continue
    }

    async fn on_completion_call(
        &self,
        _: &HookContext,
        _: CompletionCallEvent<'_>,
    ) -> CompletionCallAction {
        self.0.end_reply().lookups.commit(&self.0.session).await;
        CompletionCallAction::Continue
    }

    async fn on_invalid_tool_call(
        &self,
        _: &HookContext,
        call: &InvalidToolCallContext,
    ) -> Option<InvalidToolCallAction> {
        match call.reason {
            InvalidToolCallReason::UnknownTool => self.0.answer_unknown_tool(call).await,
            InvalidToolCallReason::MalformedArguments { .. } => {
                self.0.answer_malformed_arguments(call).await
            }
            _ => None,
        }
    }
}

fn to_rig_tool(tool: &Tool, bridge: Arc<Bridge>) -> DynamicTool {
    let name = tool.name().to_owned();
    let mut schema = tool.input_schema().to_json();
    tool.open_what_it_carries(&mut schema);
    DynamicTool::new(
        ToolName::new(tool.name()).expect("a catalog has no tool with an empty name"),
        tool.description(),
        schema,
        move |arguments| {
            let bridge = bridge.clone();
            let name = name.clone();
            let arguments = arguments.to_string();
            Box::pin(async move {
                let tools = &bridge.session.dispatcher().tools;
                let called = tools.called(&name, &arguments);
                let outcome = if called.is_some_and(|entry| entry.tool.is_read_only()) {
                    bridge.read(&name, &arguments).await
                } else {
                    bridge.write(&name, &arguments).await
                };
                to_rig_result(&outcome)
            })
        },
    )
}

fn to_rig_result(outcome: &Outcome) -> Result<ToolOutput, ToolExecutionError> {
    if let Some(error) = outcome.error() {
        // rig shows the model this message as it is, whereas `from_error` would hide it.
        return Err(ToolExecutionError::other(outcome.to_text())
            .with_code(error.code())
            .with_retryable(error.is_retryable()));
    }
    let content = outcome.output().map_or(&[][..], Output::content);
    if content.is_empty() {
        return Ok(ToolOutput::text(outcome.to_text()));
    }
    let mut parts: Vec<_> = content
        .iter()
        .map(|part| to_rig_part(part, outcome.language))
        .collect();
    parts.extend(outcome.warning().map(ToolResultContent::text));
    ToolOutput::content(parts)
}

fn to_rig_part(part: &Content, language: Language) -> ToolResultContent {
    let media_type = match part.image_type() {
        Some(ImageType::Png) => ImageMediaType::PNG,
        Some(ImageType::Jpeg) => ImageMediaType::JPEG,
        Some(ImageType::Gif) => ImageMediaType::GIF,
        Some(ImageType::Webp) => ImageMediaType::WEBP,
        None => return ToolResultContent::text(part.text_in(language)),
    };
    ToolResultContent::image_base64(part.base64(), Some(media_type), None)
}
