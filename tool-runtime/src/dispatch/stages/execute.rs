//! The fourth stage: the body runs.

use std::pin::pin;
use std::sync::Arc;

use super::admit::Admitted;
use super::audit::AuditRecord;
use super::decode::{Decoded, Readable, values};
use super::grant::{Dues, Grant};
use super::observe::Observation;
use super::resolve::Resolved;
use super::stopped::Stopped;
use crate::arguments::Ready;
use crate::cancellation::cancelled;
use crate::context::{Context, Erased};
use crate::dispatch::interrupt::{cancelled_in_time, interrupted, interruptible};
use crate::dispatch::layer::{BoundBody, Layered, too_late};
use crate::dispatch::tracker::Tracker;
use crate::error::ToolError;
use crate::json::Json;
use crate::messages::{Interruption, Repeat};
use crate::output::Output;
use crate::util::pool::{Job, Pool};
use crate::util::sync::BoxFuture;

/// A call that has come to its end.
pub(super) struct Executed<'a> {
    pub call: &'a Resolved<'a>,
    pub readable: Option<Box<Readable<'a>>>,
    /// As the model may see it.
    pub result: Result<Output, ToolError>,
    /// Whether the model gets all that the body returned.
    pub is_whole: bool,
    /// `None` for a call that needed nothing from the store.
    pub dues: Option<Box<Dues>>,
}

/// A body that holds back the news of its end. On a thread, it may outlive its call.
struct Watched<Debts: ?Sized> {
    ready: Box<dyn Ready>,
    ending: Arc<Debts>,
}

impl<Debts: ?Sized + Send + Sync + 'static> Ready for Watched<Debts> {
    fn run<'a>(
        self: Box<Self>,
        state: &'a Erased,
        context: &'a Context,
    ) -> BoxFuture<'a, Result<Output, ToolError>> {
        let Self { ready, ending } = *self;
        Box::pin(async move {
            let result = ready.run(state, context).await;
            drop(ending);
            result
        })
    }
}

/// A body, and what happens at the moment when it starts.
struct Start {
    ready: Box<dyn Ready>,
    grant: Option<Box<Grant>>,
    tracker: Option<Tracker>,
}

pub(super) async fn execute<'a>(
    admitted: Admitted<'a>,
    record: &mut AuditRecord<'_>,
    tracker: Option<&Tracker>,
) -> Result<Executed<'a>, ToolError> {
    let (
        Decoded {
            call,
            mut ready,
            readable,
            observed,
        },
        mut grant,
    ) = admitted.into_parts();
    record.observed = observed;
    let settings = call.session.settings();
    if settings.is_audit_strict() && !call.tool().is_read_only() {
        Box::pin(record.announce()).await?;
    }
    // The store or the audit log may have kept the call waiting.
    if call.session.context.is_cancelled() {
        return Err(cancelled_in_time());
    }
    let mut dues = None;
    if let Some(grant) = &mut grant {
        dues = Some(Box::new(grant.take_dues()));
        if let Some(ending) = grant.ending.clone() {
            ready = Box::new(Watched { ready, ending });
        }
        if let Some(ending) = grant.doubts.clone() {
            ready = Box::new(Watched { ready, ending });
        }
    }
    let start = Start {
        ready,
        grant,
        tracker: tracker.cloned(),
    };
    let mut acted_under_a_layer = false;
    let result = if !call.binding().layers.is_empty() {
        let layered = Box::pin(through_layers(call, start, readable.as_deref())).await?;
        acted_under_a_layer = layered.may_have_acted;
        layered.result
    } else if let Some(pool) = pool_for(call) {
        call.tool()
            .conform(Box::pin(on_a_thread(pool, call, start, record)).await)
    } else {
        call.tool().conform(on_the_executor(call, start).await)
    };
    if let Some(dues) = &mut dues {
        let did_nothing =
            !acted_under_a_layer && result.as_ref().is_err_and(ToolError::has_a_known_outcome);
        dues.note_result(&result, did_nothing);
    }
    if settings.only_observes
        && let Ok(output) = &result
        && call.guards.withholds(output)
    {
        let mut too_large = Stopped::from(ToolError::new("output_too_large", ""));
        too_large
            .guards
            .extend(call.guards.behind(too_large.error.code()));
        record
            .observed
            .get_or_insert_with(|| Observation::of(call, too_large));
    }
    Ok(Executed {
        call,
        readable,
        is_whole: result
            .as_ref()
            .is_ok_and(|output| !call.guards.withholds(output)),
        result: result.and_then(|output| call.screen(output)),
        dues,
    })
}

fn begin(grant: Option<Box<Grant>>, tracker: Option<Tracker>) {
    if let Some(grant) = grant {
        grant.spend();
    }
    if let Some(tracker) = tracker {
        tracker.note_start();
    }
}

fn pool_for<'a>(call: &Resolved<'a>) -> Option<&'a Pool> {
    let pool = call.session.settings().pool.as_ref();
    pool.filter(|_| call.tool().handler.blocks())
}

/// Ends when a body on the executor is to be dropped.
async fn stopped(call: &Resolved<'_>) {
    let session = call.session;
    if !call.tool().is_idempotent() {
        cancelled(session.context.cut.as_ref()).await;
    } else {
        session.context.cancelled().await;
    }
}

async fn on_the_executor(call: &Resolved<'_>, start: Start) -> Result<Output, ToolError> {
    begin(start.grant, start.tracker);
    let body = start.ready.run(&*call.binding().state, call.context);
    match interruptible(body, call.guards.time_limit_ms(), stopped(call)).await {
        Ok(result) => result,
        Err(by) => Err(cut_short(call, by)),
    }
}

struct FromLayers {
    result: Result<Output, ToolError>,
    /// A layer's error does not undo a body that has succeeded.
    may_have_acted: bool,
}

/// An `Err` is from a call whose body never started, and which does not count.
async fn through_layers(
    call: &Resolved<'_>,
    start: Start,
    readable: Option<&Readable<'_>>,
) -> Result<FromLayers, ToolError> {
    let body = BoundBody {
        tool: call.entry.tool.clone(),
        json: readable.map_or(Json::Null, |readable| readable.sent.clone().into_owned()),
        shown: values(readable, &call.tool().input).arguments.to_string(),
        state: call.binding().state.clone(),
        context: call.context.clone(),
        caller: call.session.dispatcher.caller.clone(),
        pool: pool_for(call).cloned(),
    };
    let spend = Box::new(move || begin(start.grant, start.tracker));
    let layered = Layered::new(&call.binding().layers, body, start.ready, spend)?;
    let ending = run_layers(call, &layered).await;
    let result = match (ending, layered.take_unspent()) {
        (Ok(result), None) => result,
        (Err(by), None) => Err(cut_short(call, by)),
        // A layer has answered in the body's place, and the model takes that for a call that ran.
        (Ok(Ok(output)), Some(spend)) => {
            spend();
            Ok(output)
        }
        (Ok(Err(error)), Some(_)) => return Err(error),
        (Err(by), Some(_)) => return Err(interrupted(by, Repeat::NeverRan)),
    };
    Ok(FromLayers {
        result,
        may_have_acted: layered.may_have_acted(),
    })
}

/// As without layers, a body on a thread is waited for. The layers then get a moment to finish.
async fn run_layers(
    call: &Resolved<'_>,
    layered: &Layered,
) -> Result<Result<Output, ToolError>, Interruption> {
    const MOMENT_MS: u64 = 1000;
    let mut running = pin!(layered.outermost().run());
    let ending = interruptible(&mut running, call.guards.time_limit_ms(), stopped(call)).await;
    let mut is_on_a_thread = layered.close();
    let by = match ending {
        Err(by) if is_on_a_thread => by,
        ending => return ending,
    };
    loop {
        let cut = cancelled(call.session.context.cut.as_ref());
        match interruptible(&mut running, Some(MOMENT_MS), cut).await {
            Ok(Err(error)) if error == too_late() => return Err(by),
            Ok(result) => return Ok(result),
            Err(Interruption::Timeout { .. }) if is_on_a_thread => is_on_a_thread = layered.close(),
            Err(_) => return Err(by),
        }
    }
}

/// A thread cannot be stopped, so once the body has started, only the end of the process keeps the
/// call from waiting for its result.
async fn on_a_thread(
    pool: &Pool,
    call: &Resolved<'_>,
    start: Start,
    record: &mut AuditRecord<'_>,
) -> Result<Output, ToolError> {
    let tracker = start.tracker.clone();
    let context = call.context;
    let may_begin = {
        let context = context.clone();
        move || {
            if context.is_cancelled() {
                return false;
            }
            begin(start.grant, start.tracker);
            true
        }
    };
    let body = {
        let state = call.binding().state.clone();
        let context = context.clone();
        move || pollster::block_on(start.ready.run(&*state, &context))
    };
    let mut submitted = Submitted {
        job: pool.submit(call.session.dispatcher.caller.as_deref(), may_begin, body),
        call,
        record,
        tracker,
    };
    let job = &mut submitted.job;

    let time_limit_ms = call.guards.time_limit_ms();
    let result = match interruptible(job.result(), time_limit_ms, context.cancelled()).await {
        Ok(result) => result,
        Err(by) if job.withdraw() => return Err(interrupted(by, Repeat::NeverRan)),
        Err(_) => interruptible(job.result(), None, cancelled(context.cut.as_ref()))
            .await
            .map_err(|by| cut_short(call, by))?,
    };
    result.unwrap_or_else(|| Err(cancelled_in_time()))
}

/// A body on the pool. It may end while its call's future waits for a poll that never comes.
struct Submitted<'a, 'r> {
    job: Job<Result<Output, ToolError>>,
    call: &'a Resolved<'a>,
    record: &'a mut AuditRecord<'r>,
    tracker: Option<Tracker>,
}

impl Drop for Submitted<'_, '_> {
    fn drop(&mut self) {
        if let Some(result) = self.job.unclaimed_result() {
            let result = self.call.tool().conform(result);
            let result = result.and_then(|output| self.call.screen(output));
            self.record.note_result(&result, self.tracker.as_ref());
        }
    }
}

fn cut_short(call: &Resolved<'_>, by: Interruption) -> ToolError {
    if call.tool().is_idempotent() {
        interrupted(by, Repeat::Safe)
    } else {
        interrupted(by, Repeat::Unsafe)
    }
}
