//! `eval` and `compare`.

use std::path::{Path, PathBuf};

use clap::Args;
use tokio::runtime::Runtime;

use super::model::Model;
use super::terminal::{self, DIM, inline, show, tell};
use super::{Failure, Verdict};
use crate::catalog::Catalog;
use crate::dispatch::Dispatcher;
use crate::tooling::eval::{Case, Eval, Report};

#[derive(Args)]
#[group(id = "eval")]
pub(super) struct Options {
    /// JSON Lines of {"request", "tool", "arguments"}
    cases: PathBuf,
    /// Where results and failing traces go; a run goes on from what is already there
    #[arg(long, value_name = "FILE", default_value = "eval-results.jsonl")]
    results: PathBuf,
    #[command(flatten)]
    model: Model,
}

impl Options {
    pub(super) fn run<S>(
        self,
        catalog: &Catalog<S>,
        bodies: Option<Dispatcher>,
        system: String,
        runtime: &Runtime,
    ) -> Verdict {
        let cases = Case::read(terminal::open(&self.cases)?)
            .map_err(|error| terminal::about(&self.cases, error))?;
        let eval = match bodies {
            Some(dispatcher) => Eval::with_bodies(self.model.endpoint()?, dispatcher),
            None => Eval::new(self.model.endpoint()?, catalog),
        };
        let eval = eval.with_system(self.model.system(system)?);
        let report = runtime.block_on(eval.run(&cases, &self.results, |trial, done| {
            tell(
                DIM,
                &format!("{done}/{}", cases.len()),
                format_args!("{} {}", inline(&trial.id), trial.verdict),
            );
        }))?;
        show(report.to_string().trim_end())?;
        Ok(true)
    }
}

#[derive(Args)]
pub(super) struct Runs {
    /// The results of the earlier run
    before: PathBuf,
    /// The results of the later run
    after: PathBuf,
}

impl Runs {
    pub(super) fn compare(self) -> Verdict {
        let read = |path: &Path| -> Result<Report, Failure> {
            Report::read(terminal::open(path)?).map_err(|error| terminal::about(path, error))
        };
        let comparison = read(&self.before)?.compare(&read(&self.after)?);
        if comparison.before.trials.is_empty() {
            return Err("the two runs have no case in common".into());
        }
        show(comparison.to_string().trim_end())?;
        Ok(true)
    }
}
