//! Sums up one model's results, as the manual's tables.

use std::fmt::Write;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tool_runtime::tooling::eval::{Report, Verdict};

use crate::case::{Case, Half};
use crate::run::Way;

/// `folder` holds a results file for each way.
///
/// # Errors
/// If a file is missing, or its run is not finished.
pub fn summary(half: Half, folder: &Path) -> Result<String> {
    let cases = half.cases()?;
    let [bare, rmcp, ours] = [Way::Bare, Way::Rmcp, Way::Ours].map(|way| read(folder, way));
    let (bare, rmcp, ours) = (bare?, rmcp?, ours?);
    for report in [&bare, &ours] {
        ensure!(report.trials.len() == cases.len(), "a run is not finished");
    }

    let mut text = "| Beside | Cases | Right with that | Right with ours | Paired change |\n\
                    |---|---|---|---|---|\n"
        .to_owned();
    for (name, other) in [("a bare 500", &bare), ("rmcp", &rmcp)] {
        let pair = other.compare(&ours);
        let total = pair.before.trials.len();
        let (before, after) = (rate(&pair.before), rate(&pair.after));
        let change = pair.change(Verdict::Correct);
        writeln!(text, "| {name} | {total} | {before} | {after} | {change} |")?;
    }

    text += "\n| Fault | Bare 500 | rmcp | rmcp ran the call | Ours |\n|---|---|---|---|---|\n";
    for kind in kinds(&cases) {
        let of_kind: Vec<&Case> = cases.iter().filter(|case| case.kind == kind).collect();
        let [bare, rmcp, ours] = [&bare, &rmcp, &ours].map(|report| Tally::of(report, &of_kind));
        let ran = of_kind.len() - rmcp.tried;
        writeln!(text, "| {kind} | {bare} | {rmcp} | {ran} | {ours} |")?;
    }
    Ok(text)
}

fn read(folder: &Path, way: Way) -> Result<Report> {
    let path = way.results_in(folder);
    let file = File::open(&path).with_context(|| path.display().to_string())?;
    Ok(Report::read(file)?)
}

fn rate(report: &Report) -> String {
    let right = report.count(Verdict::Correct);
    format!("{right}, or {}", report.share(Verdict::Correct))
}

/// In the order of the cases.
fn kinds(cases: &[Case]) -> Vec<&str> {
    let mut kinds = Vec::new();
    for case in cases {
        if !kinds.contains(&case.kind.as_str()) {
            kinds.push(&case.kind);
        }
    }
    kinds
}

#[derive(Default)]
struct Tally {
    right: usize,
    tried: usize,
}

impl Tally {
    fn of(report: &Report, cases: &[&Case]) -> Self {
        let mut tally = Self::default();
        for trial in &report.trials {
            if cases.iter().any(|case| case.id == trial.id) {
                tally.tried += 1;
                tally.right += usize::from(trial.verdict == Verdict::Correct);
            }
        }
        tally
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {}", self.right, self.tried)
    }
}
