//! Measures how often a model picks the right tool and the right arguments.

mod case;
mod report;
mod trial;

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::case::Case;
pub use self::report::{Comparison, Interval, Report};
use super::FileError;
use super::lines::lines;
use crate::agent::Endpoint;
use crate::catalog::Catalog;
use crate::dispatch::Dispatcher;

const VERSION: u32 = 1;

/// What the model's first reply to a case was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The expected call, after any repair, or no call where none was expected.
    Correct,
    /// A call of another tool.
    WrongTool,
    /// The right tool, with arguments that its schema refuses.
    InvalidArguments,
    /// The right tool and valid arguments, but not the expected ones.
    WrongValues,
    /// A call where none was expected, or one beyond the expected one.
    NeedlessCall,
    /// No call where one was expected.
    MissingCall,
    /// The reply was cut off or discarded.
    Incomplete,
}

/// The result of one case. It is also one line of a results file.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trial {
    version: u32,
    /// A digest of the request and the expected answer, so that a resumed run is the same run.
    fingerprint: String,
    /// The case's id.
    pub id: String,
    /// What the first reply was.
    pub verdict: Verdict,
    /// If a wrong first call got an error: whether the reply to that error was correct.
    pub recovered: Option<bool>,
    /// The conversation, unless the verdict is `Correct`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<Value>,
}

/// Runs cases against a model.
#[derive(Clone, Debug)]
#[must_use]
pub struct Eval {
    endpoint: Endpoint,
    dispatcher: Dispatcher,
    system: String,
}

impl Eval {
    /// An eval in which no body and no rule runs. Schemas and prerequisites are enforced.
    pub fn new<S>(endpoint: Endpoint, catalog: &Catalog<S>) -> Self {
        Self::with_bodies(endpoint, trial::without_bodies(&catalog.tools))
    }

    /// An eval in which calls really run, so that the model also meets rules and the tools' own errors.
    pub fn with_bodies(endpoint: Endpoint, dispatcher: Dispatcher) -> Self {
        Self {
            endpoint,
            dispatcher,
            system: String::new(),
        }
    }

    /// The system prompt.
    pub fn with_system(self, system: impl Into<String>) -> Self {
        Self {
            system: system.into(),
            ..self
        }
    }

    /// Runs the cases in order, and adds a line to the file `results` after each. Cases that the file
    /// already holds are not run again. `progress` hears each new trial and how many are done.
    ///
    /// # Errors
    /// If a case is faulty, a request fails for good, or the file belongs to another run.
    pub async fn run(
        &self,
        cases: &[Case],
        results: impl AsRef<Path>,
        mut progress: impl FnMut(&Trial, usize),
    ) -> Result<Report, FileError> {
        let path = results.as_ref();
        let in_file = |error: &dyn std::fmt::Display| {
            FileError::new(format_args!("{}: {error}", path.display()))
        };
        let mut file = File::options()
            .create(true)
            .read(true)
            .append(true)
            .open(path)
            .map_err(|error| in_file(&error))?;
        let mut done: HashMap<String, Trial> = read_trials(&mut file)
            .map_err(|error| in_file(&error))?
            .into_iter()
            .map(|trial| (trial.id.clone(), trial))
            .collect();

        let mut prepared = Vec::new();
        for case in cases {
            let ready = self
                .prepare(case)
                .map_err(|error| FileError::new(format_args!("case {}: {error}", case.id)))?;
            if done
                .get(&case.id)
                .is_some_and(|trial| trial.fingerprint != ready.fingerprint)
            {
                return Err(in_file(&format_args!(
                    "its result for case {} is from other tools, settings or cases; use another file",
                    case.id
                )));
            }
            prepared.push(ready);
        }
        end_last_line(&mut file).map_err(|error| in_file(&error))?;

        let mut trials = Vec::new();
        for (case, ready) in cases.iter().zip(prepared) {
            if let Some(trial) = done.remove(&case.id) {
                trials.push(trial);
                continue;
            }
            let trial = self
                .try_case(case, ready)
                .await
                .map_err(|error| FileError::new(format_args!("case {}: {error}", case.id)))?;
            file.write_all(format!("{}\n", serde_json::json!(trial)).as_bytes())
                .map_err(|error| in_file(&error))?;
            progress(&trial, trials.len() + 1);
            trials.push(trial);
        }
        Ok(Report { trials })
    }
}

/// A line that an interruption cut short is passed over, so that its case runs again.
fn read_trials(reader: impl Read) -> Result<Vec<Trial>, FileError> {
    let mut trials = Vec::new();
    for line in lines(BufReader::new(reader)) {
        let (number, text) = line.map_err(FileError::new)?;
        let Ok(text) = text else { continue };
        match serde_json::from_str::<Trial>(&text) {
            Ok(trial) if trial.version == VERSION => trials.push(trial),
            Ok(trial) => {
                return Err(FileError::new(format_args!(
                    "line {number} is in format {}, and this release reads format {VERSION}",
                    trial.version
                )));
            }
            Err(error) if error.is_eof() => {}
            Err(error) => {
                return Err(FileError::new(format_args!(
                    "line {number} is not an eval's result: {error}"
                )));
            }
        }
    }
    Ok(trials)
}

fn end_last_line(file: &mut File) -> std::io::Result<()> {
    let mut last = [b'\n'];
    if file.seek(SeekFrom::End(-1)).is_ok() {
        file.read_exact(&mut last)?;
    }
    if last == [b'\n'] {
        Ok(())
    } else {
        file.write_all(b"\n")
    }
}
