//! A limit as snapshots hold it, and as `diff` compares it.

use serde::{Deserialize, Serialize};
use tool_syntax::guard::Amount;

use super::declared::{KnownSubject, Limit, Measure};
use crate::guard::machinery::kind::{Difference, Kind, Stored};
use crate::guard::machinery::path::Path;
use crate::guard::machinery::restriction::Restriction;

#[derive(Serialize, Deserialize)]
pub(in crate::guard) struct Form {
    of: MeasureForm,
    max: u64,
    /// Whether `max` is in millionths, as it is where it has decimals.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    in_millionths: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    per: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// Release 0.1.0 did not write it, and let a call leave out what a `sum` adds up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    if_present: Option<bool>,
    #[serde(flatten)]
    restriction: Restriction,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum MeasureForm {
    Calls,
    Successes,
    Sum(String),
    Distinct(String),
}

impl Stored for Limit {
    const KEY: &str = "limits";
    const REPEATS: bool = true;

    type Form = Form;

    fn to_form(&self) -> Form {
        let must_be_said = self.drops_absent_values() || matches!(self.measure, Measure::Sum(_));
        let whole = self.max.as_whole();
        Form {
            of: match &self.measure {
                Measure::Calls => MeasureForm::Calls,
                Measure::Successes => MeasureForm::Successes,
                Measure::Sum(path) => MeasureForm::Sum(path.to_string()),
                Measure::Distinct(path) => MeasureForm::Distinct(path.to_string()),
            },
            max: whole.or(self.max.in_millionths()).unwrap_or(u64::MAX),
            in_millionths: whole.is_none(),
            per: self.per.iter().map(Path::to_string).collect(),
            name: self.name.clone(),
            if_present: self.if_present.filter(|_| must_be_said),
            restriction: self.restriction.clone(),
        }
    }

    fn from_form(form: Form) -> Self {
        Self {
            measure: match form.of {
                MeasureForm::Calls => Measure::Calls,
                MeasureForm::Successes => Measure::Successes,
                MeasureForm::Sum(path) => Measure::Sum(Path::parse(&path)),
                MeasureForm::Distinct(path) => Measure::Distinct(Path::parse(&path)),
            },
            max: if form.in_millionths {
                Amount::of_millionths(form.max)
            } else {
                form.max.into()
            },
            counts_millionths: false,
            per: form.per.iter().map(|path| Path::parse(path)).collect(),
            name: form.name,
            prefix_bytes: 0,
            if_present: form.if_present,
            restriction: form.restriction,
            known_subject: KnownSubject::default(),
        }
    }

    fn compare(old: &[&Self], new: &[&Self]) -> Vec<Difference> {
        let implies = |a: &Self, b: &Self| {
            (&a.measure, &a.per, &a.name) == (&b.measure, &b.per, &b.name)
                && a.max <= b.max
                && (!a.drops_absent_values() || b.drops_absent_values())
                && a.restriction.is_as_strict_as(&b.restriction)
        };
        let mut differences = Difference::of_lists(old, new, implies, |guard| {
            format!("`{}`", guard.declaration())
        });
        let shares_a_count = |a: &Self, b: &Self| {
            a.subject("") == b.subject("") && a.per.len() == b.per.len() && a.scope() == b.scope()
        };
        differences.extend(Difference::of_restarts(old, new, shares_a_count, |_, _| {
            true
        }));
        differences
    }
}
