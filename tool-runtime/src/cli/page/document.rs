//! Puts the sections of a page together.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{mistakes, rates, trace};
use crate::messages::english::count;
use crate::tooling::eval::{Comparison, Report, Trial, Verdict};
use crate::util::text::on_one_line;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// `name` is that of the results file.
pub(in crate::cli) fn of_run(report: &Report, name: &str) -> String {
    let trials = &report.trials;
    let failed: Vec<&Trial> = trials.iter().filter(|trial| is_failed(trial)).collect();
    let body = html! {
        p { (count(trials.len(), "case")) ", from " code { (on_one_line(name)) } "." }
        h2 { "Rates" }
        (rates::of_run(report))
        h2 { "Which tool was mistaken for which" }
        (mistakes::table(report))
        h2 { "Failed cases" }
        @if failed.is_empty() { p { "No case failed." } }
        @for trial in failed {
            details {
                summary { (id(trial)) " " (verdict(trial)) }
                (trace::of(trial))
            }
        }
    };
    document("Eval report", &body)
}

/// `names` are those of the two results files.
pub(in crate::cli) fn of_comparison(comparison: &Comparison, names: [&str; 2]) -> String {
    let Comparison { before, after } = comparison;
    let pairs = before.trials.iter().zip(&after.trials);
    let failed: Vec<_> = pairs
        .filter(|(before, after)| is_failed(before) || is_failed(after))
        .collect();
    let body = html! {
        p {
            (count(before.trials.len(), "case")) " in both runs. Before is "
            code { (on_one_line(names[0])) } ", and after is "
            code { (on_one_line(names[1])) } "."
        }
        h2 { "Rates" }
        (rates::of_comparison(comparison))
        h2 { "Which tool was mistaken for which" }
        h3 { "Before" }
        (mistakes::table(before))
        h3 { "After" }
        (mistakes::table(after))
        h2 { "Cases that failed in either run" }
        @if failed.is_empty() { p { "No case failed." } }
        @for (before, after) in failed {
            details {
                summary { (id(before)) " " (verdict(before)) " → " (verdict(after)) }
                @if is_failed(before) { h3 { "Before" } (trace::of(before)) }
                @if is_failed(after) { h3 { "After" } (trace::of(after)) }
            }
        }
    };
    document("Eval comparison", &body)
}

fn is_failed(trial: &Trial) -> bool {
    trial.verdict != Verdict::Correct
}

fn id(trial: &Trial) -> Markup {
    html! { code { (on_one_line(&trial.id)) } }
}

fn verdict(trial: &Trial) -> Markup {
    let class = if is_failed(trial) { "wrong" } else { "right" };
    html! {
        span class=(class) { (trial.verdict) }
        @match trial.recovered {
            Some(true) => ", then recovered",
            Some(false) => ", and did not recover",
            None => {}
        }
    }
}

fn document(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { h1 { (title) } (body) }
        }
    };
    page.into_string()
}
