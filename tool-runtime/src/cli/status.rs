//! Turns the way in which a command ended into the process's exit code.

use std::error::Error;
use std::io;
use std::process::ExitCode;

use super::terminal::{RED, tell};

/// How a command ended that could do its work.
#[derive(Clone, Copy)]
pub(super) enum Status {
    Success,
    /// A call was refused, a finding is denied, a change breaks, or a message got no answer.
    Objection,
    /// A signal kept it from doing all of its work.
    Interrupted,
}

/// A usage or I/O error, which keeps a command from doing its work.
pub(super) type CommandError = Box<dyn Error>;

/// Gives the exit code, after telling the user of a failure.
pub(super) fn finish(result: Result<Status, CommandError>) -> ExitCode {
    exit_code(result).into()
}

pub(super) fn exit_code(result: Result<Status, CommandError>) -> u8 {
    match result {
        Ok(Status::Success) => 0,
        Ok(Status::Objection) => 1,
        Ok(Status::Interrupted) => 130,
        Err(failure) => {
            // A reader such as `head` closes the pipe on purpose, so that needs no message.
            if !is_broken_pipe(&failure) {
                tell(RED, "error", failure);
            }
            2
        }
    }
}

fn is_broken_pipe(failure: &CommandError) -> bool {
    failure
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
