//! `once_per(..)`: nobody may have made the call for these values. `dispatch/once` keeps the records.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tool_syntax::guard as syntax;

use super::machinery::candidate::{Candidate, Others};
use super::machinery::cell::Form;
use super::machinery::kind::{Difference, Kind, Phase, Stored};
use super::machinery::path::Path;
use super::machinery::pattern::is_sensitive;
use super::machinery::presence::{is_always_given, no_value};
use super::machinery::reach::Signature;
use super::machinery::renaming::Renaming;
use super::machinery::restriction::{NO_CHOSEN_STORE, Wording, spelt_window};
use super::machinery::rows::{Column, Crossing, TooMany, rows};
use crate::error::ToolError;
use crate::json::Json;
use crate::messages::{Description, Refusal, Setback};
use crate::schema::Schema;
use crate::secret::digests::digest_of;
use crate::util::time::millis;
use crate::util::token::digest;

/// Each item of a call has a record of its own, and the records are taken one after another.
const MAX_ITEMS: usize = 100;

/// A call that runs once for its values, whoever makes it: `once_per(..)` in `#[tool]`, and the same
/// for any tool.
///
/// ```
/// use tool_runtime::guard::OncePer;
/// use tool_runtime::{Store, catalog, tool};
///
/// /// Pays for an order.
/// #[tool]
/// fn pay(
///     /// The order.
///     order_id: u32,
/// ) -> &'static str {
///     "Charge 81."
/// }
///
/// let catalog = catalog![pay]?.with_guard("pay", OncePer::new("order_id"))?;
/// let session = catalog.bind(()).with_store(Store::memory()).session();
/// assert!(!session.call_blocking("pay", r#"{"order_id": 7}"#).is_repeat());
/// assert!(session.call_blocking("pay", r#"{"order_id": 7}"#).is_repeat());
/// # Ok::<(), tool_runtime::CatalogError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct OncePer {
    paths: Vec<Path>,
    pub(crate) within_ms: Option<u64>,
    wording: Wording,
}

impl OncePer {
    /// The call runs once for each value at `path`.
    pub fn new(path: &str) -> Self {
        Self {
            paths: vec![Path::parse(path)],
            within_ms: None,
            wording: Wording::default(),
        }
    }

    /// The call runs once for each combination of this path's value with the others.
    pub fn and(mut self, path: &str) -> Self {
        self.paths.push(Path::parse(path));
        self
    }

    /// Only a call that started this recently counts.
    pub fn within(mut self, window: Duration) -> Self {
        self.within_ms = Some(millis(window));
        self
    }

    /// The refusal's code, in place of `already_done`.
    pub fn with_error(mut self, code: impl Into<Cow<'static, str>>) -> Self {
        self.wording.error = Some(code.into());
        self
    }

    /// The message of that refusal, in place of the library's.
    pub fn with_message(mut self, message: impl Into<String>) -> Self {
        self.wording.message = Some(message.into());
        self
    }

    pub(super) fn from_syntax(declared: syntax::OncePer) -> Self {
        Self {
            paths: declared.paths.into_iter().map(Path::from_syntax).collect(),
            within_ms: declared.within.map(|within| within.value),
            wording: Wording::from_syntax(declared.wording),
        }
    }

    pub(crate) fn spoken_paths(&self) -> Vec<String> {
        self.paths.iter().map(Path::spoken).collect()
    }

    /// The paths in an order that does not depend on how they were declared.
    fn sorted_paths(&self) -> Vec<&Path> {
        let mut paths: Vec<&Path> = self.paths.iter().collect();
        paths.sort_by_cached_key(|path| path.to_string());
        paths
    }

    /// A digest for each thing that the call is for. Stores hold these, so the recipe is part of
    /// their format.
    pub(crate) fn items(&self, call: &Candidate<'_>) -> Result<BTreeSet<String>, ToolError> {
        if !call.has_a_chosen_store {
            return Err(ToolError::internal(NO_CHOSEN_STORE));
        }
        let paths = self.sorted_paths();
        let column = |path| Column::new(path, Crossing::Collections);
        let columns: Vec<Column<'_>> = paths.iter().copied().map(column).collect();
        let is_secret = paths
            .iter()
            .any(|path| is_sensitive(call.values.schema, path));

        let mut items = BTreeSet::new();
        for row in rows(&columns, call.values, MAX_ITEMS).map_err(|TooMany| too_many_items())? {
            let mut parts = vec!["once_per".to_owned(), call.tool.to_owned()];
            for (path, cell) in paths.iter().zip(&row) {
                if !cell.is_a_value() {
                    return Err(no_value(call.tool, path, call.language()));
                }
                parts.extend([path.to_string(), cell.short(Form::Merged).to_owned()]);
            }
            if !items.insert(digest_of(parts, is_secret)) {
                let refusal = Refusal::RepeatedItem {
                    per: self.spoken_paths(),
                };
                let error = ToolError::refusal("invalid_arguments", refusal, call.language());
                return Err(error.retryable());
            }
        }
        Ok(items)
    }

    /// A digest of all of the call's arguments, which is the same however they are spelt.
    pub(crate) fn arguments_digest(call: &Candidate<'_>) -> String {
        let Json::Object(arguments) = call.values.arguments else {
            return String::new();
        };
        let mut parts = BTreeSet::new();
        for (name, _) in arguments {
            let path = Path::bare(&**name);
            let whole = Column::new(&path, Crossing::Never);
            let rows = rows(&[whole], call.values, 1).unwrap_or_default();
            for cell in rows.iter().flatten().filter(|cell| cell.is_a_value()) {
                parts.insert(digest([&**name, cell.text(Form::Exact)]));
            }
        }
        digest(parts)
    }

    /// `wait_ms` is how long the window of the earlier call goes on.
    pub(crate) fn already_done(&self, call: &Candidate<'_>, wait_ms: Option<u64>) -> ToolError {
        let refusal = Refusal::AlreadyDone {
            tool: call.tool,
            per: self.spoken_paths(),
            wait_ms,
        };
        self.wording
            .refusal("already_done", refusal, call.language())
    }
}

fn too_many_items() -> ToolError {
    let setback = Setback::TooManyItems { max: MAX_ITEMS };
    ToolError::setback("arguments_too_large", setback).retryable()
}

impl Kind for OncePer {
    fn phase(&self) -> Phase {
        Phase::Repeat
    }

    fn declaration(&self) -> String {
        let paths: Vec<String> = self.paths.iter().map(Path::to_string).collect();
        format!(
            "once_per({}{})",
            paths.join(", "),
            spelt_window(self.within_ms)
        )
    }

    fn to_syntax(&self) -> syntax::Declaration {
        syntax::Declaration::OncePer(syntax::OncePer {
            paths: self.paths.iter().map(Path::to_syntax).collect(),
            within: self.within_ms.map(Into::into),
            wording: self.wording.to_syntax(),
        })
    }

    fn sentence(&self) -> Description<'_> {
        Description::OncePer {
            per: self.spoken_paths(),
            within_ms: self.within_ms,
        }
    }

    fn check_against_schemas(&self, own: Signature<'_>, _: &dyn Others) -> Result<(), String> {
        for path in &self.paths {
            own.reach(path)?;
            if !is_always_given(own, path) {
                return Err(format!(
                    "a call may leave out `{path}`, and `once_per` could then not tell a repeat; \
                     make it required, or give it a default that is not empty"
                ));
            }
        }
        Ok(())
    }

    fn rename(&mut self, renaming: &Renaming<'_>) {
        self.wording.rename(renaming);
    }

    /// A record has a digest of all the arguments, and a result that may repeat any of them.
    fn counts_by_a_secret(&self, own: Signature<'_>) -> bool {
        own.input.has_secrets() || own.result.schema().is_some_and(Schema::has_secrets)
    }

    fn paths(&self) -> Vec<&Path> {
        self.paths.iter().collect()
    }

    fn scope(&self) -> syntax::Scope {
        syntax::Scope::Everyone
    }

    fn reads_values(&self) -> bool {
        true
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredOncePer {
    per: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    within_ms: Option<u64>,
    #[serde(flatten)]
    wording: Wording,
}

impl Stored for OncePer {
    const KEY: &str = "once_per";

    type Form = StoredOncePer;

    fn to_form(&self) -> StoredOncePer {
        StoredOncePer {
            per: self.paths.iter().map(Path::to_string).collect(),
            within_ms: self.within_ms,
            wording: self.wording.clone(),
        }
    }

    fn from_form(form: StoredOncePer) -> Self {
        Self {
            paths: form.per.iter().map(|path| Path::parse(path)).collect(),
            within_ms: form.within_ms,
            wording: form.wording,
        }
    }

    fn is_whole(&self) -> bool {
        !self.paths.is_empty()
    }

    fn compare(old: &[&Self], new: &[&Self]) -> Vec<Difference> {
        let shares_records = |a: &Self, b: &Self| a.sorted_paths() == b.sorted_paths();
        let window = |guard: &Self| guard.within_ms.unwrap_or(u64::MAX);
        let implies = |a: &Self, b: &Self| shares_records(a, b) && window(a) >= window(b);
        let name = |guard: &Self| format!("`{}`", guard.declaration());
        let mut differences = Difference::of_lists(old, new, implies, name);
        differences.extend(Difference::of_restarts(old, new, shares_records, |_, _| {
            true
        }));
        differences
    }
}
