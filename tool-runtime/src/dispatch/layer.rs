//! Middleware around a body.

use std::fmt::{self, Debug};
use std::sync::{Arc, Mutex};

use serde_json::Value;

use super::interrupt::cancelled_in_time;
use crate::arguments::{Ready, from_text};
use crate::catalog::Tool;
use crate::context::{Context, Erased};
use crate::error::ToolError;
use crate::json::Json;
use crate::output::Output;
use crate::util::pool::Pool;
use crate::util::sync::{BoxFuture, lock};

type BodyResult = Result<Output, ToolError>;

pub(super) type Layer =
    Arc<dyn Fn(CheckedCall, Next) -> BoxFuture<'static, BodyResult> + Send + Sync>;

/// A call that has passed its schema and its guards, as a [layer](crate::Dispatcher::with_layer)
/// sees it. Cheap to clone.
#[derive(Clone)]
pub struct CheckedCall(Arc<Stack>);

impl CheckedCall {
    /// The tool that is called.
    pub fn tool(&self) -> &Tool {
        &self.0.body.tool
    }

    /// The arguments after repair, with their defaults filled in. They include `sensitive` values.
    pub fn arguments(&self) -> &Value {
        &self.0.arguments
    }

    /// The [caller](crate::Dispatcher::for_caller), if one is named. A cache that serves several
    /// callers must have this in its keys.
    pub fn caller(&self) -> Option<&str> {
        self.0.body.caller.as_deref()
    }

    /// What the body gets as `#[context]`.
    pub fn context(&self) -> &Context {
        &self.0.body.context
    }
}

/// Leaves out the arguments, which may be sensitive.
impl Debug for CheckedCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CheckedCall")
            .field("tool", &self.tool().name())
            .finish_non_exhaustive()
    }
}

/// The rest of a call: the inner [layers](crate::Dispatcher::with_layer), and then the body.
#[must_use = "the body does not run unless `run` is awaited"]
pub struct Next {
    stack: Arc<Stack>,
    layers_left: usize,
}

impl Next {
    /// Runs the rest of the call.
    ///
    /// # Errors
    /// The body's own error, or a `cancelled` that is not retryable if the call has ended.
    pub async fn run(self) -> Result<Output, ToolError> {
        let Self { stack, layers_left } = self;
        let Some(layers_left) = layers_left.checked_sub(1) else {
            return stack.run_body().await;
        };
        let layer = stack.layers[layers_left].clone();
        layer(CheckedCall(stack.clone()), Self { stack, layers_left }).await
    }

    /// A way to run the rest again, which there is only for an idempotent tool. However often the
    /// body runs, the call counts once.
    pub fn try_clone(&self) -> Option<Self> {
        self.stack.body.tool.is_idempotent().then(|| Self {
            stack: self.stack.clone(),
            layers_left: self.layers_left,
        })
    }
}

impl Debug for Next {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Next").finish_non_exhaustive()
    }
}

/// All that it takes to run a body. It borrows nothing, since a layer's future does not.
pub(super) struct BoundBody {
    pub tool: Arc<Tool>,
    /// The arguments, from which each run after the first is decoded.
    pub json: Json<'static>,
    /// The same with their defaults, as JSON text.
    pub shown: String,
    pub state: Arc<Erased>,
    pub context: Context,
    pub caller: Option<String>,
    /// `None` if it runs on the executor.
    pub pool: Option<Pool>,
}

struct Stack {
    /// The innermost is first.
    layers: Vec<Layer>,
    body: BoundBody,
    arguments: Value,
    first_run: Mutex<Option<Box<dyn Ready>>>,
    runs: Mutex<BodyRuns>,
}

/// Makes the call count. Dropping it instead gives back all that the guards have spent.
pub(super) type Spend = Box<dyn FnOnce() + Send>;

/// What the body has done, whatever the layers say of it.
#[derive(Default)]
struct BodyRuns {
    /// `None` once the call counts.
    spend: Option<Spend>,
    is_closed: bool,
    on_threads: usize,
    /// The runs that have begun, and are not known to have done nothing.
    may_have_acted: usize,
}

/// The call's own hold on its layers. Once it is dropped, no body starts.
pub(super) struct Layered(Arc<Stack>);

impl Layered {
    pub(super) fn new(
        layers: &[Layer],
        body: BoundBody,
        ready: Box<dyn Ready>,
        spend: Spend,
    ) -> Result<Self, ToolError> {
        Ok(Self(Arc::new(Stack {
            layers: layers.to_vec(),
            arguments: from_text(&body.shown).map_err(ToolError::internal)?,
            body,
            first_run: Mutex::new(Some(ready)),
            runs: Mutex::new(BodyRuns {
                spend: Some(spend),
                ..BodyRuns::default()
            }),
        })))
    }

    pub(super) fn outermost(&self) -> Next {
        Next {
            stack: self.0.clone(),
            layers_left: self.0.layers.len(),
        }
    }

    /// Keeps the body from starting again. It says whether the body still runs on a thread.
    pub(super) fn close(&self) -> bool {
        let mut runs = lock(&self.0.runs);
        runs.is_closed = true;
        runs.on_threads > 0
    }

    /// What would make the call count, unless its body has started.
    pub(super) fn take_unspent(&self) -> Option<Spend> {
        lock(&self.0.runs).spend.take()
    }

    pub(super) fn may_have_acted(&self) -> bool {
        lock(&self.0.runs).may_have_acted > 0
    }
}

impl Drop for Layered {
    fn drop(&mut self) {
        self.close();
        drop(self.take_unspent());
    }
}

impl Stack {
    async fn run_body(self: Arc<Self>) -> BodyResult {
        let ready = self.ready()?;
        let Some(pool) = &self.body.pool else {
            if !self.begin() {
                return Err(too_late());
            }
            return self.run_to_its_end(ready).await;
        };
        let (at_the_start, on_the_thread) = (self.clone(), self.clone());
        let mut job = pool.submit(
            self.body.caller.as_deref(),
            move || at_the_start.begin(),
            move || pollster::block_on(on_the_thread.run_to_its_end(ready)),
        );
        job.result().await.unwrap_or_else(|| Err(too_late()))
    }

    fn ready(&self) -> Result<Box<dyn Ready>, ToolError> {
        if let Some(ready) = lock(&self.first_run).take() {
            return Ok(ready);
        }
        let BoundBody { tool, json, .. } = &self.body;
        let decoded = tool.handler.decode(&tool.input, json, tool.language);
        decoded.map_err(|_| ToolError::internal("the arguments could not be decoded again"))
    }

    /// Whether the body may start.
    fn begin(&self) -> bool {
        let mut runs = lock(&self.runs);
        if runs.is_closed || self.body.context.is_cancelled() {
            return false;
        }
        if let Some(spend) = runs.spend.take() {
            spend();
        }
        runs.may_have_acted += 1;
        runs.on_threads += usize::from(self.body.pool.is_some());
        true
    }

    async fn run_to_its_end(&self, ready: Box<dyn Ready>) -> BodyResult {
        let answer = ready.run(&*self.body.state, &self.body.context).await;
        let tool = &self.body.tool;
        let answer = tool
            .conform(answer)
            .map_err(|error| error.in_language(tool.language));
        let mut runs = lock(&self.runs);
        runs.on_threads -= usize::from(self.body.pool.is_some());
        if answer.as_ref().is_err_and(ToolError::has_a_known_outcome) {
            runs.may_have_acted -= 1;
        }
        answer
    }
}

/// It is not retryable, or a layer that retries would never stop.
pub(super) fn too_late() -> ToolError {
    cancelled_in_time().retryable_if(false)
}
