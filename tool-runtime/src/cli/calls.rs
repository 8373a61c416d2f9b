//! `call`, `replay` and `check`.

use std::io::{self, BufRead, IsTerminal};

use tokio::runtime::Runtime;

use super::Verdict;
use super::terminal::{BOLD, DIM, YELLOW, describe, inline, paint, show, show_json, tell};
use crate::catalog::Catalog;
use crate::dispatch::{Dispatcher, Outcome, Session, shown};
use crate::error::ToolError;
use crate::text::shorten;
use crate::tooling::lines::lines;
use crate::tooling::{Checker, Recorded};

async fn run(session: &Session, name: &str, arguments: &str, approve: bool) -> Outcome {
    let outcome = session.call(name, arguments).await;
    match outcome.pending().filter(|_| approve) {
        Some(pending) => Outcome {
            repairs: outcome.repairs().to_vec(),
            ..session.approve(pending.id()).await
        },
        None => outcome,
    }
}

/// For a person on a terminal, and otherwise one line of JSON.
fn answer(heading: impl FnOnce() -> String, outcome: &Outcome) -> io::Result<()> {
    if io::stdout().is_terminal() {
        show(format_args!("{}\n{}", heading(), describe(outcome)))
    } else {
        show_json(serde_json::to_string(outcome)?)
    }
}

fn heading(dispatcher: &Dispatcher, name: &str, arguments: &str) -> String {
    format!(
        "{} {}",
        paint(BOLD, inline(shorten(name, 128))),
        paint(DIM, shorten(&shown(dispatcher, name, arguments), 200))
    )
}

fn bad_line(number: usize, why: &str) -> Outcome {
    ToolError::new("invalid_json", format!("line {number}: {why}")).into()
}

pub(super) async fn call(
    dispatcher: &Dispatcher,
    name: &str,
    arguments: &str,
    approve: bool,
) -> Verdict {
    let outcome = run(&dispatcher.session(), name, arguments, approve).await;
    answer(|| heading(dispatcher, name, arguments), &outcome)?;
    Ok(outcome.is_ok())
}

pub(super) fn replay(
    input: impl BufRead,
    dispatcher: &Dispatcher,
    approve: bool,
    runtime: &Runtime,
) -> Verdict {
    for line in lines(input) {
        let (number, text) = line?;
        match text.and_then(|text| Recorded::parse(&text)) {
            Err(why) => answer(|| paint(DIM, number), &bad_line(number, &why))?,
            Ok(recorded) => {
                let session = recorded
                    .session()
                    .map_or_else(|| dispatcher.session(), |key| dispatcher.conversation(key));
                let arguments = recorded.arguments();
                let outcome = runtime.block_on(run(&session, &recorded.name, &arguments, approve));
                answer(
                    || {
                        format!(
                            "{} {}",
                            paint(DIM, number),
                            heading(dispatcher, &recorded.name, &arguments)
                        )
                    },
                    &outcome,
                )?;
            }
        }
    }
    Ok(true)
}

/// Like `replay`, it succeeds once every line is answered.
pub(super) fn check(input: impl BufRead, catalog: &Catalog, exact: bool) -> Verdict {
    let (mut checker, dispatcher) = (Checker::new(catalog).with_repair(!exact), catalog.bind(()));
    let (mut total, mut refused) = (0, 0);
    for line in lines(input) {
        let (number, text) = line?;
        let outcome = text
            .clone()
            .and_then(|text| checker.check(&text).map_err(|error| error.to_string()))
            .unwrap_or_else(|why| bad_line(number, &why));
        let call = || {
            text.and_then(|text| Recorded::parse(&text))
                .map(|call| heading(&dispatcher, &call.name, &call.arguments()))
        };
        answer(
            || format!("{} {}", paint(DIM, number), call().unwrap_or_default()),
            &outcome,
        )?;
        (total, refused) = (total + 1, refused + usize::from(!outcome.is_ok()));
    }
    tell(
        BOLD,
        "checked",
        format_args!("{total} calls, {refused} refused"),
    );
    checker.faults().for_each(|(tool, kind, count)| {
        tell(YELLOW, &inline(tool), format_args!("{count} {kind}"))
    });
    Ok(true)
}
