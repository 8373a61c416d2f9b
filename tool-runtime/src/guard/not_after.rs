//! `not_after(..)`: another tool must not have started.
//!
//! The other tool adds to a tally when it starts, and this one needs that tally to be zero.

use serde::{Deserialize, Serialize};
use tool_syntax::guard as syntax;

use super::machinery::binder::{Binder, Reading};
use super::machinery::candidate::{Candidate, Others};
use super::machinery::cell::{self, Cell};
use super::machinery::keys::{parts, start_key};
use super::machinery::kind::{
    Demand, Difference, Kind, MAX_ITEMS, Phase, Stored, is_zero, too_many_items,
};
use super::machinery::path::Path;
use super::machinery::pattern::{self, BoundKey, CallPattern};
use super::machinery::reach::Signature;
use super::machinery::renaming::Renaming;
use super::machinery::restriction::{Restriction, restriction_methods, wait_ms};
use super::machinery::rows::{TooMany, rows};
use super::machinery::watch::{Purpose, Watch};
use super::machinery::windows::{Subject, Windows};
use crate::error::ToolError;
use crate::messages::{Description, Refusal};
use crate::store::{Failure, old_formats};

/// A call after which this tool is refused: `not_after(..)` in `#[tool]`, and the same for a
/// [`DynamicTool`](crate::DynamicTool).
///
/// ```
/// use tool_runtime::guard::{CallPattern, NotAfter};
/// use tool_runtime::serde_json::json;
/// use tool_runtime::{Catalog, DynamicTool};
///
/// let schema = json!({"type": "object", "properties": {"id": {"type": "string"}}});
/// let ship = DynamicTool::new("ship", "Ships an order.", schema.clone(), |_, _| async {
///     Ok("Shipped.".into())
/// });
/// let edit = DynamicTool::new("edit", "Edits an order.", schema.clone(), |_, _| async {
///     Ok("Edited.".into())
/// });
/// let edit = edit.not_after(NotAfter::new(CallPattern::new("ship").with_key("id", "id")));
/// let session = Catalog::new().with_tools([ship, edit])?.bind(()).session();
///
/// assert!(session.call_blocking("ship", r#"{"id": "A17"}"#).is_ok());
/// assert!(session.call_blocking("edit", r#"{"id": "B52"}"#).is_ok());
///
/// let refused = session.call_blocking("edit", r#"{"id": "A17"}"#);
/// assert_eq!(refused.code(), "precondition_failed");
/// # Ok::<(), tool_runtime::CatalogError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct NotAfter {
    earlier: CallPattern,
    restriction: Restriction,
}

impl NotAfter {
    /// It holds from the moment that the body of such a call starts, even if the call fails.
    /// Two lists match if they share any item.
    pub fn new(earlier: CallPattern) -> Self {
        Self {
            earlier,
            restriction: Restriction::default(),
        }
    }

    restriction_methods!();

    pub(super) fn from_syntax(declared: syntax::NotAfter) -> Self {
        Self {
            earlier: CallPattern::from_syntax(declared.earlier),
            restriction: Restriction::from_syntax(declared.restriction),
        }
    }

    fn subject(&self) -> Subject {
        Subject::of_starts(&self.earlier.tool, self.earlier.keys.iter())
    }

    /// The keys, with the values of each item of the call.
    fn items(
        &self,
        call: &Candidate<'_>,
        reading: Reading,
    ) -> Result<Vec<Vec<BoundKey<'_>>>, ToolError> {
        let values = match reading {
            Reading::Old => call.values.before_cleaning(),
            _ => call.values,
        };
        let mut columns = Vec::new();
        let binder = Binder::new(&self.earlier, reading, call.borrowed, &mut columns);
        let mut items = Vec::new();
        for row in rows(&columns, values, MAX_ITEMS).map_err(|TooMany| too_many_items())? {
            if !row.iter().any(Cell::is_empty) {
                items.push(binder.bind(&row));
            }
        }
        Ok(items)
    }
}

impl Kind for NotAfter {
    fn phase(&self) -> Phase {
        Phase::History
    }

    fn declaration(&self) -> String {
        format!("not_after({}{})", self.earlier, self.restriction.spelt())
    }

    fn sentence(&self) -> Description<'_> {
        Description::NotAfter {
            earlier: self.earlier.described(),
            extent: self.restriction.span.extent(),
            asks: self.restriction.asks,
        }
    }

    fn to_syntax(&self) -> syntax::Declaration {
        syntax::Declaration::NotAfter(syntax::NotAfter {
            earlier: self.earlier.to_syntax(),
            restriction: self.restriction.to_syntax(),
        })
    }

    fn check_against_schemas(&self, own: Signature<'_>, others: &dyn Others) -> Result<(), String> {
        self.earlier.check(own, others.find(&self.earlier.tool)?)
    }

    fn rename(&mut self, renaming: &Renaming<'_>) {
        self.earlier.tool = renaming.name(&self.earlier.tool);
        self.restriction.wording.rename(renaming);
    }

    fn watches(&self) -> Vec<Watch<'_>> {
        vec![Watch {
            pattern: &self.earlier,
            purpose: Purpose::Bar(self.restriction.span),
        }]
    }

    fn reads_values(&self) -> bool {
        true
    }

    fn may_ask(&self) -> bool {
        self.restriction.asks
    }

    // The other tool may have been left out of this catalog, and still be counted by another.
    fn add_windows(&self, _: &str, windows: &mut Windows) {
        windows.add(self.subject(), self.restriction.span);
    }

    fn paths(&self) -> Vec<&Path> {
        self.earlier.my_paths().collect()
    }

    #[cfg(feature = "tooling")]
    fn is_per_caller(&self) -> bool {
        self.restriction.span.per_caller
    }

    fn demand<'a>(
        &'a self,
        call: &'a Candidate<'a>,
        _: Option<&'a str>,
    ) -> Result<Demand<'a>, ToolError> {
        let span = self.restriction.span;
        let place = span.place(call)?;
        let tool = &self.earlier.tool;
        let subject = self.subject();
        let mut checks = Vec::new();
        let mut items = Vec::new();
        for bound in self.items(call, Reading::Restriction)? {
            let values = start_key(tool, &parts(&bound, cell::Form::Merged));
            let key = call.windows.tally(&subject, &values, span);
            checks.push(is_zero(place, key, span.within_ms.is_some()));
            items.push(bound);
        }
        for bound in self.items(call, Reading::Old)? {
            let values = start_key(tool, &parts(&bound, cell::Form::Old));
            let key = old_formats::start_tally(span.within_ms, &values);
            if call.may_ask_for_old(&key) {
                checks.push(is_zero(place, key, span.within_ms.is_some()));
                items.push(bound);
            }
        }
        let refusal = move |failures: &[Failure]| {
            let wait_ms = wait_ms(failures, call);
            let refusal = Refusal::TooLate {
                tool: call.tool,
                earlier: call.advised(&self.earlier, &items[failures[0].check]),
                wait_ms,
            };
            let error =
                self.restriction
                    .wording
                    .refusal("precondition_failed", refusal, call.language());
            error.retryable_if(wait_ms.is_some())
        };
        Ok(Demand {
            checks,
            refusal: Some(Box::new(refusal)),
            ..Demand::default()
        })
    }

    #[cfg(feature = "mcp")]
    fn needs_a_conversation(&self) -> Option<&'static str> {
        (!self.restriction.span.per_caller).then_some(Self::KEY)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Form {
    call: pattern::Form,
    #[serde(flatten)]
    restriction: Restriction,
}

impl Stored for NotAfter {
    const KEY: &str = "not_after";
    const REPEATS: bool = true;

    type Form = Form;

    fn to_form(&self) -> Form {
        Form {
            call: (&self.earlier).into(),
            restriction: self.restriction.clone(),
        }
    }

    fn from_form(form: Form) -> Self {
        Self {
            earlier: form.call.into(),
            restriction: form.restriction,
        }
    }

    fn compare(old: &[&Self], new: &[&Self]) -> Vec<Difference> {
        let implies = |a: &Self, b: &Self| {
            a.earlier == b.earlier && a.restriction.is_as_strict_as(&b.restriction)
        };
        let mut differences = Difference::of_lists(old, new, implies, |guard| {
            format!("`{}`", guard.declaration())
        });
        let shares_a_count = |a: &Self, b: &Self| {
            a.subject() == b.subject()
                && a.restriction.span.per_caller == b.restriction.span.per_caller
        };
        let is_alike = |a: &Self, b: &Self| a.earlier.tool == b.earlier.tool;
        differences.extend(Difference::of_restarts(old, new, shares_a_count, is_alike));
        differences
    }
}
