//! A limit as it is declared.

use std::borrow::Cow;
use std::fmt::{self, Debug};
use std::sync::OnceLock;

use tool_syntax::guard::{self as syntax, Amount};

use crate::guard::machinery::path::Path;
use crate::guard::machinery::pattern::is_sensitive;
use crate::guard::machinery::restriction::{Restriction, restriction_methods};
use crate::guard::machinery::windows::Subject;
use crate::messages::{Allowance, Counted};
use crate::schema::Schema;

/// A count or a budget: `limit(..)` in `#[tool]`, and the same for a
/// [`DynamicTool`](crate::DynamicTool).
///
/// ```
/// use std::time::Duration;
/// use tool_runtime::guard::Limit;
///
/// let day = Duration::from_secs(24 * 3600);
/// let budget = Limit::sum("cents", 50_000).within(day).per_caller().else_approval();
/// let once_for_each_order = Limit::successes(1).per("order_id");
/// ```
///
/// This tool refunds each order once:
///
/// ```
/// use tool_runtime::guard::Limit;
/// use tool_runtime::serde_json::json;
/// use tool_runtime::{Catalog, DynamicTool};
///
/// let schema = json!({"type": "object", "properties": {"id": {"type": "string"}}});
/// let refund = DynamicTool::new("refund", "Refunds an order.", schema, |_, _| async {
///     Ok("Refunded.".into())
/// });
/// let refund = refund.limit(Limit::successes(1).per("id"));
/// let session = Catalog::new().with_tool(refund)?.bind(()).session();
///
/// assert!(session.call_blocking("refund", r#"{"id": "A17"}"#).is_ok());
///
/// let repeated = session.call_blocking("refund", r#"{"id": "A17"}"#);
/// assert_eq!(repeated.code(), "limit_reached");
/// # Ok::<(), tool_runtime::CatalogError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Limit {
    pub(super) measure: Measure,
    pub(super) max: Amount,
    /// Whether it adds up decimals or floats, which its tallies keep in millionths.
    pub(super) counts_millionths: bool,
    pub(super) per: Vec<Path>,
    pub(super) name: Option<String>,
    /// How many bytes at the start of the name are the prefix of its catalog.
    pub(super) prefix_bytes: usize,
    /// It is `None` only while a file that does not say is being read.
    pub(super) if_present: Option<bool>,
    pub(super) restriction: Restriction,
    pub(super) known_subject: KnownSubject,
}

/// A limit's subject for the first tool that has needed it. Keeping it gains 11% of a
/// guarded call. It is no part of the limit's value, and a copy, which may be changed, starts without.
#[derive(Default)]
pub(super) struct KnownSubject(OnceLock<(String, Subject)>);

impl Clone for KnownSubject {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for KnownSubject {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for KnownSubject {}

impl Debug for KnownSubject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    Calls,
    Successes,
    Sum(Path),
    Distinct(Path),
}

impl Measure {
    pub(super) fn keyword(&self) -> &'static str {
        match self {
            Self::Calls => "calls",
            Self::Successes => "successes",
            Self::Sum(_) => "sum",
            Self::Distinct(_) => "distinct",
        }
    }

    pub(super) fn path(&self) -> Option<&Path> {
        match self {
            Self::Calls | Self::Successes => None,
            Self::Sum(path) | Self::Distinct(path) => Some(path),
        }
    }
}

impl Limit {
    /// At most `max` bodies start.
    pub fn calls(max: u64) -> Self {
        Self::of(Measure::Calls, max)
    }

    /// At most `max` calls succeed. A call that is running counts, and so does one whose outcome is
    /// unknown. Only an error that says that nothing happened gives its place back.
    pub fn successes(max: u64) -> Self {
        Self::of(Measure::Successes, max)
    }

    /// The values at `path` add up to at most `max`, over the calls that
    /// [`successes`](Self::successes) would count. They are integers that cannot be negative, or
    /// decimals or floats, which are rounded up to six places. Give a maximum that has decimals as
    /// [text](crate::guard::Guard#impl-FromStr-for-Guard).
    pub fn sum(path: &str, max: u64) -> Self {
        Self::of(Measure::Sum(Path::parse(path)), max)
    }

    /// There are at most `max` different values at `path`, over the calls that
    /// [`successes`](Self::successes) would count.
    pub fn distinct(path: &str, max: u64) -> Self {
        Self::of(Measure::Distinct(Path::parse(path)), max)
    }

    fn of(measure: Measure, max: u64) -> Self {
        Self {
            measure,
            max: max.into(),
            counts_millionths: false,
            per: Vec::new(),
            name: None,
            prefix_bytes: 0,
            if_present: Some(false),
            restriction: Restriction::default(),
            known_subject: KnownSubject::default(),
        }
    }

    /// Each value at `path` has a limit of its own. Repeat it for each combination of several.
    /// A value counts as often as the call holds it.
    pub fn per(mut self, path: &str) -> Self {
        self.per.push(Path::parse(path));
        self
    }

    /// Limits with one name share one count or budget, and must have the same terms.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self.prefix_bytes = 0;
        self
    }

    /// A call with no value to add to the [`sum`](Self::sum) adds nothing. Without this, a sum may
    /// name only an argument that is always there, and a call with an empty list is refused.
    pub fn if_present(mut self) -> Self {
        self.if_present = Some(true);
        self
    }

    /// It counts the calls of all callers together, as `scope = everyone` does.
    pub fn for_everyone(mut self) -> Self {
        self.restriction.span.scope = syntax::Scope::Everyone;
        self
    }

    /// The window over which it counts, if it has one.
    pub fn window(&self) -> Option<std::time::Duration> {
        self.restriction
            .span
            .within_ms
            .map(std::time::Duration::from_millis)
    }

    restriction_methods!();

    /// `max` is the declaration's maximum, once that is known to be a number.
    pub(in crate::guard) fn from_syntax(declared: syntax::Limit, max: Amount) -> Self {
        Self {
            measure: match declared.measure {
                syntax::Measure::Calls => Measure::Calls,
                syntax::Measure::Successes => Measure::Successes,
                syntax::Measure::Sum(path) => Measure::Sum(Path::from_syntax(path)),
                syntax::Measure::Distinct(path) => Measure::Distinct(Path::from_syntax(path)),
            },
            max,
            counts_millionths: false,
            per: declared.per.into_iter().map(Path::from_syntax).collect(),
            name: declared.name,
            prefix_bytes: 0,
            if_present: Some(declared.if_present),
            restriction: Restriction::from_syntax(declared.restriction),
            known_subject: KnownSubject::default(),
        }
    }

    /// The paths that it divides by, and then the path that it measures.
    pub(super) fn counted_paths(&self) -> impl Iterator<Item = &Path> {
        self.per.iter().chain(self.measure.path())
    }

    pub(super) fn drops_absent_values(&self) -> bool {
        self.if_present == Some(true)
    }

    /// What it counts, if it goes by this `name`. Neither the maximum nor the window is part of it.
    pub(super) fn identity(&self, tool: &str, name: Option<&str>) -> Vec<String> {
        let mut parts = vec![self.measure.keyword().to_owned()];
        if self.counts_millionths {
            parts.push("millionths".to_owned());
        }
        match name {
            Some(name) => parts.extend(["named".to_owned(), name.to_owned()]),
            None => {
                parts.extend(["of".to_owned(), tool.to_owned()]);
                parts.extend(self.counted_paths().map(Path::to_string));
            }
        }
        parts
    }

    /// The maximum in the unit of its tallies, if it can be put so.
    pub(super) fn max_in_units(&self) -> Option<u64> {
        if self.counts_millionths {
            self.max.in_millionths()
        } else {
            self.max.as_whole()
        }
    }

    /// What this many units of its tallies stand for.
    pub(super) fn amount_of(&self, units: u64) -> Amount {
        if self.counts_millionths {
            Amount::of_millionths(units)
        } else {
            units.into()
        }
    }

    pub(super) fn subject(&self, tool: &str) -> Cow<'_, Subject> {
        let new = || Subject::new(&self.identity(tool, self.name.as_deref()));
        // A dispatcher's default serves many tools.
        match self
            .known_subject
            .0
            .get_or_init(|| (tool.to_owned(), new()))
        {
            (first, subject) if first == tool => Cow::Borrowed(subject),
            _ => Cow::Owned(new()),
        }
    }

    /// Whether its tallies, or their members, are found by a `sensitive` value.
    pub(super) fn goes_by_a_secret(&self, input: &Schema) -> bool {
        let counts_secrets =
            matches!(&self.measure, Measure::Distinct(path) if is_sensitive(input, path));
        counts_secrets || self.per.iter().any(|path| is_sensitive(input, path))
    }

    pub(super) fn sums_a_secret(&self, input: &Schema) -> bool {
        matches!(&self.measure, Measure::Sum(path) if is_sensitive(input, path))
    }

    pub(super) fn allowance(&self) -> Allowance<'_> {
        Allowance {
            counted: match &self.measure {
                Measure::Calls => Counted::Calls,
                Measure::Successes => Counted::Successes,
                Measure::Sum(path) => Counted::Sum(path.spoken()),
                Measure::Distinct(path) => Counted::Distinct(path.spoken()),
            },
            max: self.max,
            per: self.per.iter().map(Path::spoken).collect(),
            name: self.name.as_deref(),
            extent: self.restriction.span.extent(),
        }
    }
}
