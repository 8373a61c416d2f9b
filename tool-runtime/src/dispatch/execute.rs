//! The fourth stage: the body runs.

use super::admit::Admitted;
use super::decode::Decoded;
use super::interrupt::{interrupted, interruptible};
use super::resolve::Resolved;
use crate::error::ToolError;
use crate::json::Json;
use crate::messages::Repeat;
use crate::output::Output;

/// A call whose body succeeded, with the result as the model may see it.
pub(super) struct Executed<'a> {
    pub call: Resolved<'a>,
    pub json: Option<Json<'a>>,
    pub output: Output,
}

pub(super) async fn execute(admitted: Admitted<'_>) -> Result<Executed<'_>, ToolError> {
    let Decoded { call, arguments } = admitted.into_inner();
    let context = &call.session.context;
    let is_repeatable = call.tool().is_idempotent();

    let body = arguments
        .ready
        .run(&*call.session.settings().state, context);
    let output = match interruptible(
        body,
        call.policy.time_limit_ms(),
        context.cancellation.as_ref(),
    )
    .await
    {
        Ok(result) => result?,
        Err(by) if is_repeatable => return Err(interrupted(by, Repeat::Safe)),
        Err(by) => return Err(interrupted(by, Repeat::Unsafe)),
    };
    let output = call.policy.screen(output, is_repeatable)?;
    Ok(Executed {
        call,
        json: arguments.json,
        output,
    })
}
