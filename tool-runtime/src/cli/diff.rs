//! The `diff` command prints the changes between two catalogs, and objects to breaking ones.

use std::io;

use serde_json::json;

use super::status::{CommandError, Status};
use super::terminal::{BOLD, DIM, GREEN, RED, inline, paint, print_json, print_line, tell};
use crate::catalog::Catalog;
use crate::messages::english::count;
use crate::tooling::{self, Change, Severity};

pub(super) fn run<S>(
    old: &Catalog,
    new: &Catalog<S>,
    as_json: bool,
) -> Result<Status, CommandError> {
    let changes = tooling::diff(old, new);
    let breaking = changes
        .iter()
        .filter(|change| change.severity == Severity::Breaking)
        .count();

    if as_json {
        print_json(format_args!("{:#}", json!({"changes": changes})))?;
    } else {
        for change in &changes {
            print_change(change)?;
        }
        let total = count(changes.len(), "change");
        tell(BOLD, "diff", format_args!("{total}, {breaking} breaking"));
    }

    if breaking == 0 {
        Ok(Status::Success)
    } else {
        Ok(Status::Objection)
    }
}

fn print_change(change: &Change) -> io::Result<()> {
    let style = match change.severity {
        Severity::Breaking => RED,
        Severity::Compatible => GREEN,
        Severity::Wording => DIM,
    };
    let severity = paint(style, format_args!("{:<10}", change.severity));
    let place = inline(format!("{} {}", change.tool, change.path).trim());
    let place = paint(BOLD, place);
    let message = inline(&change.message);
    print_line(format_args!("{severity} {place}: {message}"))
}
