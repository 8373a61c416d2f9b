//! Reading the user's files, and writing for a person.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};

use super::Failure;
use crate::dispatch::Outcome;
use crate::text::printable;
use crate::tooling::MAX_FILE_BYTES;

pub(super) const RED: Style = AnsiColor::Red.on_default().bold();
pub(super) const GREEN: Style = AnsiColor::Green.on_default().bold();
pub(super) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();

/// Text from a model or a file, in a style. It can hold no escape sequence of its own.
pub(super) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", printable(&text.to_string()))
}

/// The same for text that must stay on its line.
pub(super) fn inline(text: impl Display) -> String {
    printable(&text.to_string()).replace('\n', " ")
}

/// A line on stdout, coloured if that is a terminal.
pub(super) fn show(line: impl Display) -> io::Result<()> {
    writeln!(anstream::stdout(), "{line}")
}

/// JSON on stdout. Characters that a terminal obeys are written as JSON's own escapes.
pub(super) fn show_json(json: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", printable(&json.to_string()))
}

/// A line on stderr.
pub(super) fn tell(style: Style, label: &str, message: impl Display) {
    _ = writeln!(
        anstream::stderr(),
        "{}: {}",
        paint(style, label),
        printable(&message.to_string())
    );
}

/// An outcome as indented lines.
pub(super) fn describe(outcome: &Outcome) -> String {
    let indented = |text: &str| printable(text).replace('\n', "\n    ");
    let repairs = outcome.repairs().iter().map(|repair| {
        format!(
            "  {} {}",
            paint(YELLOW, "repaired"),
            inline(
                [repair.path(), repair.message()]
                    .join(": ")
                    .trim_start_matches(": ")
            )
        )
    });
    let mut lines: Vec<String> = repairs.collect();
    match outcome.error() {
        None => lines.push(format!(
            "  {} {}",
            paint(GREEN, "ok"),
            indented(&outcome.to_text())
        )),
        Some(error) => {
            lines.push(format!(
                "  {} {}",
                paint(RED, error.code()),
                indented(error.message())
            ));
            let news = error
                .problems()
                .iter()
                .filter(|problem| problem.message() != error.message());
            lines.extend(news.map(|problem| {
                format!(
                    "    {} {}",
                    paint(BOLD, problem.path()),
                    inline(problem.message())
                )
            }));
        }
    }
    lines.join("\n")
}

pub(super) fn about(path: &Path, error: impl Display) -> Failure {
    format!("{}: {error}", path.display()).into()
}

/// A file, or stdin for `-`.
pub(super) fn open(path: &Path) -> Result<Box<dyn BufRead>, Failure> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin().lock()));
    }
    Ok(Box::new(BufReader::new(
        File::open(path).map_err(|error| about(path, error))?,
    )))
}

pub(super) fn read(path: &Path) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    open(path)?
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| about(path, error))?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(about(path, "it is larger than 16 MiB"));
    }
    String::from_utf8(bytes).map_err(|_| about(path, "it is not UTF-8; save it as UTF-8"))
}
