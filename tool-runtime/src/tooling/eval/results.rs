//! Reads and writes the results file, from which an interrupted run goes on.

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::verdict::Verdict;
use crate::provider::Usage;
use crate::tooling::error::{FileError, FileErrorKind};
use crate::tooling::lines::{end_last_line, lines};

/// The format of a line of the results file.
pub(super) const VERSION: u32 = 1;

/// The result of one case. It is also one line of a results file.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trial {
    #[serde(deserialize_with = "crate::util::version::deserialize")]
    pub(super) version: u32,
    /// A digest of the request and the expected answer, so that a resumed run is the same run.
    pub(super) fingerprint: String,
    /// The case's id.
    pub id: String,
    /// What the first reply was.
    pub verdict: Verdict,
    /// The oldest results do not have this field.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pick: Option<Pick>,
    /// If a wrong first call got an error: whether the reply to that error was correct.
    pub recovered: Option<bool>,
    /// The conversation, if the verdict is not `Correct` or the case follows an error.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<Value>,
    /// The tokens of its replies.
    #[serde(default, skip_serializing_if = "Usage::is_zero")]
    pub usage: Usage,
}

/// The tool that a case expects, and the one that the reply called first. `None` is no call.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Pick {
    pub expected: Option<String>,
    pub called: Option<String>,
}

/// An open results file. Its errors name its path.
pub(super) struct ResultsFile<'p> {
    path: &'p Path,
    file: File,
}

impl<'p> ResultsFile<'p> {
    /// Creates the file if there is none.
    pub(super) fn open(path: &'p Path) -> Result<Self, FileError> {
        let file = File::options()
            .create(true)
            .read(true)
            .append(true)
            .open(path)
            .map_err(|error| FileError::io(error).about(path.display()))?;
        Ok(Self { path, file })
    }

    pub(super) fn read(&mut self) -> Result<Vec<Trial>, FileError> {
        read_trials(&mut self.file).map_err(|error| self.error(error))
    }

    /// Ends a line that an interruption cut short, so that the next trial is not joined to it.
    pub(super) fn end_last_line(&mut self) -> Result<(), FileError> {
        end_last_line(&self.file, &self.file).map_err(|error| self.error(FileError::io(error)))
    }

    pub(super) fn append(&mut self, trial: &Trial) -> Result<(), FileError> {
        let line = format!("{}\n", json!(trial));
        self.file
            .write_all(line.as_bytes())
            .map_err(|error| self.error(FileError::io(error)))
    }

    pub(super) fn error(&self, error: FileError) -> FileError {
        error.about(self.path.display())
    }
}

/// A line that an interruption cut short is passed over, so that its case runs again.
pub(super) fn read_trials(reader: impl Read) -> Result<Vec<Trial>, FileError> {
    let mut trials = Vec::new();
    for line in lines(BufReader::new(reader)) {
        let line = line.map_err(FileError::io)?;
        let number = line.number;
        let text = match line.text {
            Ok(text) => text,
            Err(_) if line.ends_in_mid_character => continue,
            Err(why) => return Err(FileError::malformed(format_args!("line {number}: {why}"))),
        };
        let trial: Trial = match serde_json::from_str(&text) {
            Ok(trial) => trial,
            Err(error) if error.is_eof() => continue,
            Err(error) => {
                return Err(FileError::malformed(format_args!(
                    "line {number} is not an eval's result: {error}"
                ))
                .caused_by(error));
            }
        };
        if trial.version != VERSION {
            return Err(FileError::new(
                FileErrorKind::UnknownVersion,
                format_args!(
                    "line {number} is in format {}, and this release reads format {VERSION}",
                    trial.version
                ),
            ));
        }
        trials.push(trial);
    }
    Ok(trials)
}
