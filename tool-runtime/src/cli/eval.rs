//! The `eval` command runs cases against a model, and `compare` sets two runs side by side.

use std::fs;
use std::path::{Path, PathBuf, absolute};

use clap::Args;
use tokio::runtime::Runtime;

use super::model::Model;
use super::progress::ProgressDisplay;
use super::status::{CommandError, Status};
use super::terminal::print_line;
use super::{input, page};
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
    /// Show the model errors as plain text that ends with the call to make, and not as JSON
    #[arg(long)]
    plain_errors: bool,
    #[command(flatten)]
    page: PageFlag,
    #[command(flatten)]
    model: Model,
}

#[derive(Args)]
struct PageFlag {
    /// Also write the rates, the mistaken tools and the failed cases to this HTML file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

impl PageFlag {
    /// A slip of the hand must not cost the results of a long run.
    fn check_is_none_of(&self, inputs: [&Path; 2]) -> Result<(), CommandError> {
        let Some(path) = &self.report else {
            return Ok(());
        };
        let is_the_page = |input: &&Path| is_one_file(input, path);
        if inputs.iter().any(is_the_page) {
            let reason = "the report would replace an input; give it a name of its own";
            return Err(input::in_file(path, reason));
        }
        Ok(())
    }

    fn write(&self, page: impl FnOnce() -> String) -> Result<(), CommandError> {
        match &self.report {
            Some(path) => fs::write(path, page()).map_err(|error| input::in_file(path, error)),
            None => Ok(()),
        }
    }
}

/// A file that does not exist yet can be told only by its path.
fn is_one_file(a: &Path, b: &Path) -> bool {
    same_file::is_same_file(a, b).unwrap_or_else(|_| absolute(a).ok() == absolute(b).ok())
}

impl Options {
    /// With `bodies`, the calls that the model makes really run on that dispatcher.
    pub(super) fn run<S>(
        self,
        catalog: &Catalog<S>,
        bodies: Option<Dispatcher>,
        system: String,
        runtime: &Runtime,
    ) -> Result<Status, CommandError> {
        self.page.check_is_none_of([&self.cases, &self.results])?;
        let reader = input::open(&self.cases)?;
        let cases = Case::read(reader).map_err(|error| input::in_file(&self.cases, error))?;
        let endpoint = self.model.endpoint()?;
        let eval = match bodies {
            Some(dispatcher) => Eval::with_bodies(endpoint, dispatcher),
            None => Eval::new(endpoint, catalog),
        };
        let mut eval = eval.with_system(self.model.system(system)?);
        if self.plain_errors {
            eval = eval.with_plain_errors(true);
        }

        let begin = |resumed: usize| {
            let mut progress = ProgressDisplay::start(cases.len(), resumed);
            move |trial: &Trial, _: usize| progress.add(trial)
        };
        let report = runtime.block_on(eval.run_after(&cases, &self.results, begin))?;
        print_line(report.to_string().trim_end())?;
        self.page
            .write(|| page::of_run(&report, &self.results.to_string_lossy()))?;
        Ok(Status::Success)
    }
}

#[derive(Args)]
pub(super) struct EvalRuns {
    /// The results of the earlier run
    before: PathBuf,
    /// The results of the later run
    after: PathBuf,
    #[command(flatten)]
    page: PageFlag,
}

impl EvalRuns {
    pub(super) fn compare(self) -> Result<Status, CommandError> {
        self.page.check_is_none_of([&self.before, &self.after])?;
        let before = read_report(&self.before)?;
        let after = read_report(&self.after)?;
        let comparison = before.compare(&after);
        if comparison.before.trials.is_empty() {
            return Err("the two runs have no case in common".into());
        }
        print_line(comparison.to_string().trim_end())?;
        let (before, after) = (self.before.to_string_lossy(), self.after.to_string_lossy());
        self.page
            .write(|| page::of_comparison(&comparison, [&before, &after]))?;
        Ok(Status::Success)
    }
}

fn read_report(path: &Path) -> Result<Report, CommandError> {
    let reader = input::open(path)?;
    Report::read(reader).map_err(|error| input::in_file(path, error))
}
