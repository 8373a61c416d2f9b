//! `not_after(..)`: another tool must not have started.
//!
//! The other tool adds to a tally when it starts, and this one needs that tally to be zero.

use serde::{Deserialize, Serialize};
use tool_syntax::guard as syntax;

use super::machinery::candidate::{Candidate, Others};
use super::machinery::kind::{Demand, Difference, Kind, MAX_ITEMS, Phase, Stored, too_many_items};
use super::machinery::pattern::{self, CallPattern, bound_start_key};
use super::machinery::reach::Signature;
use super::machinery::renaming::Renaming;
use super::machinery::restriction::{Restriction, restriction_methods, wait_ms};
use super::machinery::rows::{Cell, TooMany, rows};
use super::machinery::watch::{Purpose, Watch};
use crate::error::ToolError;
use crate::messages::{Description, Refusal};
use crate::store::{Check, Failure, Fits};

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

    fn restricts(&self) -> bool {
        self.restriction.span.within_ms.is_none()
    }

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
        let mut columns = Vec::new();
        self.earlier.add_my_columns(&mut columns);
        let mut checks = Vec::new();
        let mut items = Vec::new();
        for row in rows(&columns, call.values, MAX_ITEMS).map_err(|TooMany| too_many_items())? {
            if row.iter().any(|cell| matches!(cell, Cell::Empty)) {
                continue;
            }
            let bound = self.earlier.bind(&columns, &row);
            checks.push(Check::Fits(Fits {
                place,
                key: span.bar_key(&bound_start_key(&self.earlier.tool, &bound)),
                is_timed: span.within_ms.is_some(),
                amount: 0,
                members: Vec::new(),
                max: 0,
            }));
            items.push(bound);
        }
        let refusal = move |failures: &[Failure]| {
            let wait_ms = wait_ms(failures, call);
            let refusal = Refusal::TooLate {
                tool: call.tool,
                earlier: self.earlier.advised(&items[failures[0].check], call),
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
        (!self.is_per_caller()).then_some(Self::KEY)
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
        Difference::of_lists(old, new, implies, |guard| {
            format!("`{}`", guard.declaration())
        })
    }
}
