//! The table of which tool was called where another was expected.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use maud::{Markup, html};

use crate::messages::english::count;
use crate::tooling::eval::{Pick, Report, Verdict};
use crate::util::text::on_one_line;

/// It has a row for each pair that occurs, so its size does not grow with the catalog's.
pub(super) fn table(report: &Report) -> Markup {
    let mut counts: BTreeMap<&Pick, usize> = BTreeMap::new();
    let mut unknown = 0;
    for trial in &report.trials {
        match (trial.verdict, &trial.pick) {
            (Verdict::WrongTool | Verdict::MissingCall | Verdict::NeedlessCall, None) => {
                unknown += 1
            }
            // There was a call, but nobody could read it.
            (Verdict::InvalidArguments, Some(Pick { called: None, .. })) => {}
            (Verdict::Incomplete, _) | (_, None) => {}
            (_, Some(pick)) if pick.expected == pick.called => {}
            (_, Some(pick)) => *counts.entry(pick).or_default() += 1,
        }
    }
    let mut rows: Vec<(&Pick, usize)> = counts.into_iter().collect();
    rows.sort_by_key(|(_, cases)| Reverse(*cases));
    html! {
        @if !rows.is_empty() {
            div.wide { table {
                tr { th { "Cases" } th { "Expected" } th { "Called" } }
                @for (pick, cases) in &rows {
                    tr {
                        td { (cases) }
                        td { (tool(pick.expected.as_deref())) }
                        td { (tool(pick.called.as_deref())) }
                    }
                }
            } }
        }
        @if unknown > 0 {
            p {
                "The results file does not name the tools of " (count(unknown, "case"))
                ", since an earlier release wrote it."
            }
        } @else if rows.is_empty() {
            p { "No tool was mistaken for another." }
        }
    }
}

fn tool(name: Option<&str>) -> Markup {
    match name {
        Some(name) => html! { code { (on_one_line(name)) } },
        None => html! { em { "no call" } },
    }
}
