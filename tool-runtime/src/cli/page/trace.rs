//! The conversation of one case.
//!
//! Its messages are in the shape of whichever API was used, so they are shown as nested lists of
//! keys and values.

use maud::{Markup, html};
use serde_json::Value;

use crate::tooling::eval::Trial;
use crate::util::text::printable;

pub(super) fn of(trial: &Trial) -> Markup {
    html! {
        @if let Some(pick) = &trial.pick {
            p {
                @match &pick.expected {
                    Some(tool) => { "It expects a call of " code { (printable(tool)) } "." }
                    None => "It expects no call.",
                }
            }
        }
        ol.trace { @for message in &trial.trace { li { (nested(message)) } } }
    }
}

fn nested(value: &Value) -> Markup {
    match value {
        // The style sheet puts quotes round it, so that "5" does not look like 5.
        Value::String(text) => html! { pre { code.string { (printable(text)) } } },
        Value::Array(items) if !items.is_empty() => html! {
            @for item in items { div.item { (nested(item)) } }
        },
        Value::Object(fields) if !fields.is_empty() => html! {
            dl { @for (key, value) in fields { dt { (printable(key)) } dd { (nested(value)) } } }
        },
        other => html! { pre { (other) } },
    }
}
