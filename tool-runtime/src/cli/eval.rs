//! The `eval` command runs cases against a model, and `compare` sets two runs side by side.

use std::path::{Path, PathBuf};

use clap::Args;
use tokio::runtime::Runtime;

use super::input;
use super::model::Model;
use super::status::{Failure, Status};
use super::terminal::{DIM, inline, print_line, tell};
use crate::catalog::Catalog;
use crate::dispatch::Dispatcher;
use crate::tooling::eval::{Case, Eval, Report, Trial};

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
    /// With `bodies`, the calls that the model makes really run on that dispatcher.
    pub(super) fn run<S>(
        self,
        catalog: &Catalog<S>,
        bodies: Option<Dispatcher>,
        system: String,
        runtime: &Runtime,
    ) -> Result<Status, Failure> {
        let reader = input::open(&self.cases)?;
        let cases = Case::read(reader).map_err(|error| input::in_file(&self.cases, error))?;
        let endpoint = self.model.endpoint()?;
        let eval = match bodies {
            Some(dispatcher) => Eval::with_bodies(endpoint, dispatcher),
            None => Eval::new(endpoint, catalog),
        };
        let eval = eval.with_system(self.model.system(system)?);

        let tell_progress = |trial: &Trial, done: usize| {
            let progress = format!("{done}/{}", cases.len());
            let id = inline(&trial.id);
            tell(DIM, &progress, format_args!("{id} {}", trial.verdict));
        };
        let report = runtime.block_on(eval.run(&cases, &self.results, tell_progress))?;
        print_line(report.to_string().trim_end())?;
        Ok(Status::Success)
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
    pub(super) fn compare(self) -> Result<Status, Failure> {
        let before = read_report(&self.before)?;
        let after = read_report(&self.after)?;
        let comparison = before.compare(&after);
        if comparison.before.trials.is_empty() {
            return Err("the two runs have no case in common".into());
        }
        print_line(comparison.to_string().trim_end())?;
        Ok(Status::Success)
    }
}

fn read_report(path: &Path) -> Result<Report, Failure> {
    let reader = input::open(path)?;
    Report::read(reader).map_err(|error| input::in_file(path, error))
}
