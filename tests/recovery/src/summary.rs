//! Sums up one model's results, as the manual's tables.

use std::fmt::Write;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tool_runtime::tooling::eval::{Report, Verdict};

use crate::case::{Case, Half};
use crate::catalogs::Subject;
use crate::rmcp_server::RmcpServer;
use crate::run::Way;

/// `folder` holds a results file for each way.
///
/// # Errors
/// If a file is missing, or does not hold exactly this half's cases.
pub async fn summary(half: Half, folder: &Path) -> Result<String> {
    let cases = half.cases()?;
    let all: Vec<&Case> = cases.iter().collect();
    let bare = read(folder, Way::Bare, &all)?;
    let ours = read(folder, Way::Ours, &all)?;
    let rmcp = read(folder, Way::Rmcp, &refused_by_rmcp(&cases).await?)?;
    // A real client would find malformed JSON itself, and rmcp would never see it.
    let mut well_formed = rmcp.clone();
    let is_malformed = |id: &str| {
        cases
            .iter()
            .any(|case| case.id == id && case.kind == "json")
    };
    well_formed.trials.retain(|trial| !is_malformed(&trial.id));

    let mut text = "| Beside | Cases | Right with that | Right with ours | Paired change |\n\
                    |---|---|---|---|---|\n"
        .to_owned();
    for (name, other) in [
        ("a bare 500", &bare),
        ("rmcp", &rmcp),
        ("rmcp, without malformed JSON", &well_formed),
    ] {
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

async fn refused_by_rmcp(cases: &[Case]) -> Result<Vec<&Case>> {
    let mut refused = Vec::new();
    for subject in Subject::ALL {
        let server = RmcpServer::start(subject).await?;
        for case in cases.iter().filter(|case| case.catalog == subject) {
            if server.answers(case).await?.is_some() {
                refused.push(case);
            }
        }
    }
    Ok(refused)
}

fn read(folder: &Path, way: Way, cases: &[&Case]) -> Result<Report> {
    let path = way.results_in(folder);
    let file = File::open(&path).with_context(|| path.display().to_string())?;
    let report = Report::read(file)?;
    let has = |case: &&Case| report.trials.iter().any(|trial| trial.id == case.id);
    ensure!(
        report.trials.len() == cases.len() && cases.iter().all(has),
        "{} is not a finished run of this half",
        path.display()
    );
    Ok(report)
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
