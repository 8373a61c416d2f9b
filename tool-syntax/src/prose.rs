//! Turns rustdoc's Markdown into the plain prose that a model reads.

use crate::fence::{Fence, LineKind};
use crate::links::{defined_label, unlink};

/// Joins wrapped lines, keeps lists, drops Rust code and turns intra-doc links into names.
///
/// `defined` has the labels of the links that the whole comment defines.
pub(crate) fn plain(markdown: &str, defined: &[&str]) -> String {
    let mut fence = Fence::default();
    let mut writer = Writer::default();
    for raw in markdown.lines() {
        match fence.classify(raw) {
            LineKind::Prose => writer.add_prose(raw),
            LineKind::Rust => writer.drop_line(),
            LineKind::OtherCode => writer.add_code(raw),
        }
    }
    writer.finish(defined)
}

/// The text of a list item, if `line` starts one.
pub fn list_item(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_marker = if after_number.len() < line.len() {
        after_number.strip_prefix(['.', ')'])?
    } else {
        line.strip_prefix(['-', '*', '+'])?
    };
    let text = after_marker.strip_prefix(' ')?;
    Some(text.trim())
}

/// Collects the lines of the plain text.
#[derive(Default)]
struct Writer {
    lines: Vec<Line>,
    previous: Previous,
    /// Whether a list is open, in which indented text belongs to an item and is not code.
    in_list: bool,
}

enum Line {
    Prose(String),
    Code(String),
    Blank,
}

/// What became of the previous line of Markdown.
#[derive(Default, PartialEq)]
enum Previous {
    #[default]
    Dropped,
    Prose,
    Code,
}

impl Writer {
    fn add_prose(&mut self, raw: &str) {
        let text = raw.trim();
        if text.is_empty() || self.is_indented_code(raw) || defined_label(text).is_some() {
            self.drop_line();
            return;
        }

        let is_table_row = text.starts_with('|');
        if list_item(text).is_some() {
            // An item gets no blank line before it, and keeps the indentation that nests it.
            self.lines.push(Line::Prose(raw.trim_end().to_owned()));
            self.in_list = true;
        } else if is_table_row {
            self.start_line(raw, Line::Prose(raw.trim_end().to_owned()));
        } else if self.previous == Previous::Prose
            && let Some(Line::Prose(wrapped)) = self.lines.last_mut()
        {
            wrapped.push(' ');
            wrapped.push_str(text);
        } else {
            self.start_line(raw, Line::Prose(text.to_owned()));
        }
        self.previous = Previous::Prose;
    }

    fn add_code(&mut self, raw: &str) {
        self.start_line(raw, Line::Code(raw.trim_end().to_owned()));
        self.previous = Previous::Code;
    }

    fn drop_line(&mut self) {
        self.previous = Previous::Dropped;
    }

    /// Whether `raw` is in an indented code block, which rustdoc takes for Rust.
    fn is_indented_code(&self, raw: &str) -> bool {
        raw.starts_with("    ") && self.previous != Previous::Prose && !self.in_list
    }

    /// Adds a `line` that is no list item, and that was `raw` in the Markdown.
    fn start_line(&mut self, raw: &str, line: Line) {
        // However many lines were dropped, one blank line stands for them.
        if self.previous == Previous::Dropped && !self.lines.is_empty() {
            self.lines.push(Line::Blank);
        }
        if !raw.starts_with(' ') {
            self.in_list = false;
        }
        self.lines.push(line);
    }

    fn finish(self, defined: &[&str]) -> String {
        let mut texts = Vec::new();
        for line in self.lines {
            texts.push(match line {
                // Links are read last, because one may be wrapped over two lines.
                Line::Prose(text) => unlink(&text, defined),
                Line::Code(text) => text,
                Line::Blank => String::new(),
            });
        }
        texts.join("\n")
    }
}
