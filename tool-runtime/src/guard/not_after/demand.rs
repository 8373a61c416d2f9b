//! What a call with a ban asks of the store, and what is said if the ban holds.
//!
//! A transaction can only need all of its checks to hold, whereas `a & b` needs just one of two
//! tallies to be zero. So each is probed first, and checked only once all have been found. A tag is
//! probed too, so that its tools' own tallies are asked for only when one of them has run.

use super::declared::{NotAfter, subject};
use crate::error::ToolError;
use crate::guard::machinery::binder::{Binder, Reading};
use crate::guard::machinery::candidate::Candidate;
use crate::guard::machinery::cell::{Cell, Form};
use crate::guard::machinery::keys::{parts, start_key};
use crate::guard::machinery::kind::{Demand, MAX_ITEMS, is_zero, too_many_items};
use crate::guard::machinery::pattern::{BoundKey, CallPattern};
use crate::guard::machinery::restriction::wait_ms;
use crate::guard::machinery::rows::{TooMany, rows};
use crate::guard::machinery::span::Span;
use crate::guard::machinery::tags::TagWatch;
use crate::messages::{Cause, Label, Refusal};
use crate::store::{Failure, old_formats};

/// A tally which shows that one part of the ban has happened.
struct Sign<'a> {
    /// The part's place among the calls and then the tags.
    part: usize,
    tally: String,
    counts: Counts<'a>,
}

enum Counts<'a> {
    /// The calls that fit the pattern with these values.
    Calls(&'a CallPattern, Vec<BoundKey<'a>>),
    /// The calls of one tool with the tag, or of any.
    Tagged { tag: &'a str, tool: Option<&'a str> },
}

pub(super) fn demand<'a>(
    guard: &'a NotAfter,
    call: &'a Candidate<'a>,
) -> Result<Demand<'a>, ToolError> {
    let span = guard.restriction.span;
    let place = span.place(call)?;
    let check = |sign: &Sign<'_>| is_zero(place, sign.tally.clone(), span.within_ms.is_some());

    let mut signs = Vec::new();
    for (part, earlier) in guard.calls.iter().enumerate() {
        add_signs_of_a_call(part, earlier, span, call, &mut signs)?;
    }
    let tags = || (guard.calls.len()..).zip(&guard.tags);
    signs.extend(tags().map(|(part, tag)| sign_of_a_tag(part, tag, None, span, call)));

    let part_count = guard.calls.len() + guard.tags.len();
    let is_probed = part_count > 1 || !guard.tags.is_empty();
    if is_probed {
        let is_found = |part| {
            signs
                .iter()
                .any(|sign| sign.part == part && call.has_found(&sign.tally))
        };
        let unfound: Vec<usize> = (0..part_count).filter(|&part| !is_found(part)).collect();
        if !unfound.is_empty() {
            signs.retain(|sign| unfound.contains(&sign.part));
            return Ok(Demand {
                probes: signs.iter().map(check).collect(),
                ..Demand::default()
            });
        }
    }
    for (part, tag) in tags() {
        let tools = call.tagged_tools.get(tag).into_iter().flatten();
        signs.extend(tools.map(|tool| sign_of_a_tag(part, tag, Some(tool), span, call)));
    }

    let mut demand = Demand {
        checks: signs.iter().map(check).collect(),
        ..Demand::default()
    };
    if !guard.restriction.asks {
        let refuse = move |failures: &[Failure]| refusal(guard, &signs, failures, call);
        demand.refusal = Some(Box::new(refuse));
    } else if is_probed {
        demand.reason = Some(Box::new(move |failures| {
            let causes = causes(&signs, failures, call, |_| true);
            call.language().say(Label::FollowsCalls { causes })
        }));
    }
    Ok(demand)
}

fn sign_of_a_tag<'a>(
    part: usize,
    tag: &'a str,
    tool: Option<&'a str>,
    span: Span,
    call: &Candidate<'_>,
) -> Sign<'a> {
    let watch = TagWatch {
        tag: tag.to_owned(),
        span,
    };
    Sign {
        part,
        tally: watch.tally(tool, call.windows),
        counts: Counts::Tagged { tag, tool },
    }
}

fn add_signs_of_a_call<'a>(
    part: usize,
    earlier: &'a CallPattern,
    span: Span,
    call: &Candidate<'_>,
    signs: &mut Vec<Sign<'a>>,
) -> Result<(), ToolError> {
    let mut add = |tally, bound| {
        let counts = Counts::Calls(earlier, bound);
        signs.push(Sign {
            part,
            tally,
            counts,
        });
    };
    let subject = subject(earlier);
    for bound in items(earlier, call, Reading::Restriction)? {
        let values = start_key(&earlier.tool, &parts(&bound, Form::Merged));
        add(call.windows.tally(&subject, &values, span), bound);
    }
    if !call.may_have_old_tallies {
        return Ok(());
    }
    for bound in items(earlier, call, Reading::Old)? {
        let values = start_key(&earlier.tool, &parts(&bound, Form::Old));
        let tally = old_formats::start_tally(span.within_ms, &values);
        if call.may_ask_for_old(&tally) {
            add(tally, bound);
        }
    }
    Ok(())
}

/// The keys of `earlier`, with the values of each item of the call.
fn items<'a>(
    earlier: &'a CallPattern,
    call: &Candidate<'_>,
    reading: Reading,
) -> Result<Vec<Vec<BoundKey<'a>>>, ToolError> {
    let values = match reading {
        Reading::Old => call.values.before_cleaning(),
        _ => call.values,
    };
    let mut columns = Vec::new();
    let binder = Binder::new(earlier, reading, call.borrowed, &mut columns);
    let mut items = Vec::new();
    for row in rows(&columns, values, MAX_ITEMS).map_err(|TooMany| too_many_items())? {
        if !row.iter().any(Cell::is_empty) {
            items.push(binder.bind(&row));
        }
    }
    Ok(items)
}

/// The `failures` of each part of the ban that has any.
fn by_part(signs: &[Sign<'_>], failures: &[Failure]) -> Vec<Vec<Failure>> {
    let part = |failure: &Failure| signs[failure.check].part;
    let mut sorted = failures.to_vec();
    sorted.sort_by_key(part);
    let groups = sorted.chunk_by(|a, b| part(a) == part(b));
    groups.map(<[Failure]>::to_vec).collect()
}

/// What has happened, for each part. It names only the tagged tools that it `may_name`.
fn causes<'a>(
    signs: &[Sign<'a>],
    failures: &[Failure],
    call: &Candidate<'_>,
    may_name: impl Fn(&str) -> bool,
) -> Vec<Cause<'a>> {
    let tool_of = |failure: &Failure| match signs[failure.check].counts {
        Counts::Tagged { tool, .. } => tool.filter(|tool| may_name(tool)),
        Counts::Calls(..) => None,
    };
    let cause = |failures: Vec<Failure>| match &signs[failures[0].check].counts {
        Counts::Calls(earlier, bound) => Cause::Call(call.advised(earlier, bound)),
        Counts::Tagged { tag, .. } => Cause::Tagged {
            tag,
            tools: failures.iter().filter_map(tool_of).collect(),
        },
    };
    by_part(signs, failures).into_iter().map(cause).collect()
}

fn refusal(
    guard: &NotAfter,
    signs: &[Sign<'_>],
    failures: &[Failure],
    call: &Candidate<'_>,
) -> ToolError {
    // The ban ends with the first of its parts to end.
    let parts = by_part(signs, failures);
    let wait_ms = parts.iter().filter_map(|part| wait_ms(part, call)).min();
    let is_in_the_role = |tool: &str| call.others.signature(tool).is_some();
    let refusal = Refusal::TooLate {
        tool: call.tool,
        causes: causes(signs, failures, call, is_in_the_role),
        wait_ms,
    };
    let wording = &guard.restriction.wording;
    let error = wording.refusal("precondition_failed", refusal, call.language());
    error.retryable_if(wait_ms.is_some())
}
