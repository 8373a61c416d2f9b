//! Splits a doc comment into the parts that describe a tool.

use crate::prose::{Fence, Line, list_item, plain};

/// A doc comment as plain prose, without the sections that are for programmers.
#[derive(Debug, Default)]
pub struct Docs {
    /// Everything before the first heading.
    pub summary: String,
    /// Headings and their text, in order.
    pub sections: Vec<(String, String)>,
    /// The entries of `# Arguments`: a parameter's name and its text.
    pub arguments: Vec<(String, String)>,
}

impl Docs {
    /// Parses the values of an item's `#[doc]` attributes.
    pub fn parse<T: AsRef<str>>(attributes: &[T]) -> Self {
        let text = unindent(attributes);
        let mut parts: Vec<(&str, String)> = vec![("", String::new())];
        let mut fence = Fence::default();
        let mut hidden_level: Option<usize> = None;
        for line in text.lines() {
            let is_prose = fence.classify(line) == Line::Prose;
            match heading(line).filter(|_| is_prose) {
                Some((level, _)) if hidden_level.is_some_and(|hidden| level > hidden) => {}
                Some((level, title)) => {
                    hidden_level = is_any(title, &["example", "examples", "panics", "safety"])
                        .then_some(level);
                    parts.push((title, String::new()));
                }
                None if hidden_level.is_some() => {}
                None => parts
                    .last_mut()
                    .into_iter()
                    .for_each(|(_, body)| body.extend([line, "\n"])),
            }
        }

        let mut docs = Self::default();
        for (index, (title, body)) in parts.into_iter().enumerate() {
            let body = plain(&body);
            if index == 0 {
                docs.summary = body;
            } else if is_any(title, &["arguments", "parameters"]) {
                docs.add_arguments(&body);
            } else if !body.is_empty() {
                docs.sections.push((title.to_owned(), body));
            }
        }
        docs
    }

    /// The summary and the sections as one text.
    pub fn render(&self) -> String {
        let mut text = self.summary.clone();
        for (title, body) in &self.sections {
            let gap = if list_item(body).is_some()
                || body.starts_with(['`', '|']) && body.contains('\n')
            {
                '\n'
            } else {
                ' '
            };
            text += &format!("\n\n{title}:{gap}{body}");
        }
        text.trim_start().to_owned()
    }

    fn add_arguments(&mut self, body: &str) {
        for line in body.lines() {
            match (list_item(line), self.arguments.last_mut()) {
                (Some(item), _) => {
                    let item = item.trim_start_matches(['`', '*']);
                    let (name, text) = item.split_once(['`', '*', ':', ' ']).unwrap_or((item, ""));
                    let text = text.trim_start_matches(['`', '*']).trim_start();
                    let text = text.strip_prefix([':', '-', '–', '—']).unwrap_or(text);
                    self.arguments.push((
                        name.trim_start_matches("r#").to_owned(),
                        text.trim().to_owned(),
                    ));
                }
                (None, Some((_, text))) if line.starts_with(' ') => text.extend(["\n", line]),
                (None, _) => {}
            }
        }
    }
}

fn is_any(title: &str, names: &[&str]) -> bool {
    names.iter().any(|name| title.eq_ignore_ascii_case(name))
}

fn heading(line: &str) -> Option<(usize, &str)> {
    let rest = line.trim_start_matches('#');
    let title = rest.strip_prefix(' ')?.trim().trim_end_matches(':');
    (rest.len() < line.len()).then_some((line.len() - rest.len(), title))
}

/// Joins the attributes, without the margin and the stars of a block comment.
fn unindent<T: AsRef<str>>(attributes: &[T]) -> String {
    let mut lines: Vec<&str> = Vec::new();
    for attribute in attributes {
        let mut own = attribute
            .as_ref()
            .trim_start_matches('\u{feff}')
            .split('\n');
        let first = own.next().unwrap_or_default();
        let rest: Vec<&str> = own.collect();
        let written = || rest.iter().filter(|line| !line.trim().is_empty());
        let starred = written()
            .all(|line| line.starts_with([' ', '\t']) && line.trim_start().starts_with('*'));
        let rest: Vec<&str> = rest
            .iter()
            .map(|line| {
                if starred {
                    line.trim_start().get(1..).unwrap_or("")
                } else {
                    line
                }
            })
            .collect();
        lines.push(first);
        lines.extend(without_margin(
            &rest,
            first.is_empty() || first.starts_with(' '),
        ));
    }
    // `///` leaves one space, which an included file or a `#[doc]` attribute lacks.
    let lines: Vec<&str> = lines
        .iter()
        .map(|line| line.strip_prefix(' ').unwrap_or(line))
        .collect();
    without_margin(&lines, true).join("\n")
}

fn without_margin<'a>(lines: &[&'a str], wanted: bool) -> Vec<&'a str> {
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = lines
        .iter()
        .filter(|line| wanted && !line.trim().is_empty())
        .map(indent)
        .min()
        .unwrap_or(0);
    lines
        .iter()
        .map(|line| line.get(margin..).unwrap_or(""))
        .collect()
}
