//! Writes to stdout and stderr, so that no text from a model or a file can control the terminal.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use crate::dispatch::Outcome;
use crate::error::{Repair, ToolError};
use crate::util::text::{on_one_line, printable};

pub(super) const RED: Style = AnsiColor::Red.on_default().bold();
pub(super) const GREEN: Style = AnsiColor::Green.on_default().bold();
pub(super) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();

/// Text from a model or a file, in a style. It can hold no escape sequence of its own.
pub(super) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", printable(&text.to_string()))
}

/// Text from a model or a file that must stay on its line.
pub(super) fn inline(text: impl Display) -> String {
    on_one_line(&text.to_string())
}

/// A line on stdout, coloured if that is a terminal.
pub(super) fn print_line(line: impl Display) -> io::Result<()> {
    writeln!(anstream::stdout(), "{line}")
}

/// JSON on stdout. Characters that a terminal obeys are written as JSON's own escapes.
pub(super) fn print_json(json: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", printable(&json.to_string()))
}

/// A line on stderr.
pub(super) fn tell(style: Style, label: &str, message: impl Display) {
    let label = paint(style, label);
    let message = printable(&message.to_string());
    // If stderr cannot be written, there is nowhere left to say so.
    _ = writeln!(anstream::stderr(), "{label}: {message}");
}

/// An outcome as indented lines.
pub(super) fn describe(outcome: &Outcome) -> String {
    let mut lines: Vec<String> = outcome.repairs().iter().map(describe_repair).collect();
    match outcome.error() {
        Some(error) => lines.extend(describe_error(error)),
        None => {
            let output = indented(&outcome.to_text());
            lines.push(format!("  {} {output}", paint(GREEN, "ok")));
        }
    }
    lines.join("\n")
}

fn describe_repair(repair: &Repair) -> String {
    let text = match repair.path() {
        // The repair is of the call as a whole.
        "" => inline(repair.message()),
        path => inline(format_args!("{path}: {}", repair.message())),
    };
    format!("  {} {text}", paint(YELLOW, "repaired"))
}

fn describe_error(error: &ToolError) -> Vec<String> {
    let code = paint(RED, error.code());
    let mut lines = vec![format!("  {code} {}", indented(error.message()))];
    for problem in error.problems() {
        // A problem that only repeats the error's message is no news.
        if problem.message() != error.message() {
            let place = paint(BOLD, problem.path());
            lines.push(format!("    {place} {}", inline(problem.message())));
        }
    }
    lines
}

fn indented(text: &str) -> String {
    printable(text).replace('\n', "\n    ")
}
