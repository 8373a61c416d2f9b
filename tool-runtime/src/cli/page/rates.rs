//! The table of each verdict's share, with its interval.

use maud::{Markup, html};

use crate::tooling::eval::{Comparison, Interval, Report, Verdict};

pub(super) fn of_run(report: &Report) -> Markup {
    html! {
        div.wide { table {
            tr { th { "Verdict" } th { "Cases" } th colspan="2" { "Share, with its 95% interval" } }
            @for verdict in Verdict::ALL {
                tr {
                    th scope="row" { (verdict) }
                    td { (report.count(verdict)) }
                    td { (report.share(verdict)) }
                    td { (bar(report.share(verdict))) }
                }
            }
        } }
        @if had_second_tries(report) {
            p { "Right on a second try, after an error: " (report.recoveries()) "." }
        }
        @if !report.usage().is_zero() { p { "Tokens: " (report.usage()) "." } }
    }
}

pub(super) fn of_comparison(comparison: &Comparison) -> Markup {
    let Comparison { before, after } = comparison;
    html! {
        div.wide { table {
            tr {
                th { "Verdict" }
                th colspan="2" { "Before" }
                th colspan="2" { "After" }
                th { "Paired change" }
            }
            @for verdict in Verdict::ALL {
                tr {
                    th scope="row" { (verdict) }
                    @for report in [before, after] {
                        td { (report.count(verdict)) }
                        td { (report.share(verdict)) }
                    }
                    td { (comparison.change(verdict)) }
                }
            }
        } }
        p { "The intervals are for 95%. A change whose interval holds 0 may be chance." }
        @if had_second_tries(before) || had_second_tries(after) {
            p {
                "Right on a second try, after an error: " (before.recoveries()) " before, and "
                (after.recoveries()) " after."
            }
        }
    }
}

fn had_second_tries(report: &Report) -> bool {
    report.trials.iter().any(|trial| trial.recovered.is_some())
}

/// The interval on a scale from 0% to 100%, with a mark at the estimate.
fn bar(share: Interval) -> Markup {
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    html! {
        svg.interval aria-hidden="true" {
            rect x=(percent(share.low)) width=(percent(share.high - share.low)) height="100%" {}
            line x1=(percent(share.estimate)) x2=(percent(share.estimate)) y2="100%" {}
        }
    }
}
