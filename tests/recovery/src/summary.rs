//! Sums up one model's results, as the manual's tables.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tool_runtime::tooling::eval::{Report, Verdict};

use crate::case::{Case, Half};
use crate::way::Way;

/// `folder` holds a results file for each way.
///
/// # Errors
/// If a file is missing, or does not hold exactly this half's cases.
pub async fn summary(half: Half, folder: &Path) -> Result<String> {
    let cases = half.cases()?;
    let runs = Runs {
        bare: read(half, Way::Bare, folder).await?,
        rmcp: read(half, Way::Rmcp, folder).await?,
        json: read(half, Way::Json, folder).await?,
        plain: read(half, Way::Plain, folder).await?,
        steered: read(half, Way::Steered, folder).await?,
    };
    let changes = runs.changes(&cases)?;
    let by_fault = runs.by_fault(&cases)?;
    Ok(format!("{changes}\n{by_fault}"))
}

struct Runs {
    bare: Report,
    rmcp: Report,
    json: Report,
    plain: Report,
    steered: Report,
}

impl Runs {
    /// Each row compares two ways on the cases that both have.
    fn changes(&self, cases: &[Case]) -> Result<String> {
        // A real client would find malformed JSON itself, and rmcp would never see it.
        let mut well_formed = self.rmcp.clone();
        let malformed = of_kind(cases, "json");
        well_formed
            .trials
            .retain(|trial| !malformed.iter().any(|case| case.id == trial.id));

        let mut table = "| From, to | Cases | Right before | Right after | Paired change |\n\
                         |---|---|---|---|---|\n"
            .to_owned();
        for (name, from, to) in [
            ("bare 500, JSON", &self.bare, &self.json),
            ("bare 500, plain", &self.bare, &self.plain),
            ("rmcp, JSON", &self.rmcp, &self.json),
            ("rmcp, plain", &self.rmcp, &self.plain),
            ("rmcp, JSON (well-formed calls)", &well_formed, &self.json),
            ("rmcp, plain (well-formed calls)", &well_formed, &self.plain),
            ("JSON, plain", &self.json, &self.plain),
            ("JSON, steered", &self.json, &self.steered),
        ] {
            let pair = from.compare(to);
            let total = pair.before.trials.len();
            let (before, after) = (rate(&pair.before), rate(&pair.after));
            let change = pair.change(Verdict::Correct);
            writeln!(
                table,
                "| {name} | {total} | {before} | {after} | {change} |"
            )?;
        }
        Ok(table)
    }

    fn by_fault(&self, cases: &[Case]) -> Result<String> {
        let mut table = "| Fault | Bare 500 | rmcp | rmcp ran the call | JSON | Plain |\n\
                         |---|---|---|---|---|---|\n"
            .to_owned();
        for kind in kinds(cases) {
            let cases = of_kind(cases, kind);
            let bare = Tally::of(&self.bare, &cases);
            let rmcp = Tally::of(&self.rmcp, &cases);
            let ran = cases.len() - rmcp.tried;
            let json = Tally::of(&self.json, &cases);
            let plain = Tally::of(&self.plain, &cases);
            writeln!(
                table,
                "| {kind} | {bare} | {rmcp} | {ran} | {json} | {plain} |"
            )?;
        }
        Ok(table)
    }
}

async fn read(half: Half, way: Way, folder: &Path) -> Result<Report> {
    let path = way.results_in(folder);
    let file = File::open(&path).with_context(|| path.display().to_string())?;
    let report = Report::read(file)?;
    let questions = way.questions(half).await?;
    let expected: BTreeSet<&String> = questions.iter().map(|question| &question.id).collect();
    let found: BTreeSet<&String> = report.trials.iter().map(|trial| &trial.id).collect();
    ensure!(
        found == expected,
        "{} is not a finished run of this half",
        path.display()
    );
    Ok(report)
}

fn of_kind<'a>(cases: &'a [Case], kind: &str) -> Vec<&'a Case> {
    cases.iter().filter(|case| case.kind == kind).collect()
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
