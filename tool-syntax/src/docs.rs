//! Splits a doc comment into the parts that describe a tool.

use crate::fence::{Fence, LineKind};
use crate::links::defined_label;
use crate::margin::unindent;
use crate::prose::{list_item, plain};

pub use crate::links::link_items;

/// The titles of the sections that are for programmers, and that a model does not read.
const HIDDEN_TITLES: &[&str] = &[
    "example", "examples", "panics", "safety", "exemplo", "exemplos", "pânico", "pânicos",
];
const ARGUMENTS_TITLES: &[&str] = &["arguments", "parameters"];
const PORTUGUESE_ARGUMENTS_TITLES: &[&str] = &["argumentos", "parâmetros"];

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
        let outline = Outline::of(&text);
        let defined: Vec<&str> = text.lines().filter_map(defined_label).collect();
        let mut docs = Self {
            summary: plain(&outline.summary, &defined),
            ..Self::default()
        };
        for section in outline.sections {
            let body = plain(&section.body, &defined);
            if is_any(section.title, ARGUMENTS_TITLES) {
                docs.add_arguments(&body);
            } else if !body.is_empty() {
                docs.sections.push((section.title.to_owned(), body));
            }
        }
        docs
    }

    /// Reads `# Argumentos` as `# Arguments`.
    ///
    /// It is only for a tool with an argument that has no other doc. Any other tool may have such a
    /// section as prose, with entries that `# Arguments` would refuse, and must go on compiling.
    pub fn take_portuguese_arguments(&mut self) {
        for (title, body) in std::mem::take(&mut self.sections) {
            if is_any(&title, PORTUGUESE_ARGUMENTS_TITLES) {
                self.add_arguments(&body);
            } else {
                self.sections.push((title, body));
            }
        }
    }

    /// The summary and the sections as one text.
    pub fn render(&self) -> String {
        let mut text = self.summary.clone();
        for (title, body) in &self.sections {
            let gap = if starts_with_a_block(body) { '\n' } else { ' ' };
            text += &format!("\n\n{title}:{gap}{body}");
        }
        text.trim_start().to_owned()
    }

    fn add_arguments(&mut self, body: &str) {
        for line in body.lines() {
            if let Some(item) = list_item(line) {
                self.add_argument(item);
            } else if line.starts_with(' ')
                && let Some((_, text)) = self.arguments.last_mut()
            {
                // An indented line, such as a nested item, belongs to the entry above it.
                text.push('\n');
                text.push_str(line);
            }
        }
    }

    /// Reads an item such as `name: text`, `**name** text` or `` `name` - text ``.
    fn add_argument(&mut self, item: &str) {
        let item = item.trim_start_matches(['`', '*']);
        let (name, text) = item.split_once(['`', '*', ':', ' ']).unwrap_or((item, ""));
        let name = name.trim_start_matches("r#");
        let text = text.trim_start_matches(['`', '*']).trim_start();
        let text = text.strip_prefix([':', '-', '–', '—']).unwrap_or(text);
        let text = text.trim();
        self.arguments.push((name.to_owned(), text.to_owned()));
    }
}

/// A doc comment cut at its headings, without the hidden sections. The text is still Markdown.
#[derive(Default)]
struct Outline<'a> {
    summary: String,
    sections: Vec<Section<'a>>,
}

struct Section<'a> {
    title: &'a str,
    body: String,
}

impl<'a> Outline<'a> {
    fn of(text: &'a str) -> Self {
        let mut outline = Self::default();
        let mut fence = Fence::default();
        // The level of the hidden section that the line is in, if it is in one.
        let mut hidden_level = None;
        for line in text.lines() {
            // In a code block, `# ` starts a comment or a hidden line of an example.
            if fence.classify(line) == LineKind::Prose
                && let Some(Heading { level, title }) = Heading::parse(line)
            {
                if hidden_level.is_some_and(|hidden| level > hidden) {
                    // A subsection of a hidden section is hidden too.
                    continue;
                }
                if is_any(title, HIDDEN_TITLES) {
                    hidden_level = Some(level);
                } else {
                    hidden_level = None;
                    let body = String::new();
                    outline.sections.push(Section { title, body });
                }
            } else if hidden_level.is_none() {
                outline.add_line(line);
            }
        }
        outline
    }

    fn add_line(&mut self, line: &str) {
        let text = match self.sections.last_mut() {
            Some(section) => &mut section.body,
            None => &mut self.summary,
        };
        text.push_str(line);
        text.push('\n');
    }
}

struct Heading<'a> {
    /// The number of `#` signs.
    level: usize,
    title: &'a str,
}

impl<'a> Heading<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let rest = line.trim_start_matches('#');
        let level = line.len() - rest.len();
        if level == 0 {
            return None;
        }
        // `render` adds a colon of its own.
        let title = rest.strip_prefix(' ')?.trim().trim_end_matches(':');
        Some(Self { level, title })
    }
}

/// Whether `body` starts with a list, a code block or a table, which needs a line of its own.
fn starts_with_a_block(body: &str) -> bool {
    list_item(body).is_some() || (body.starts_with(['`', '|']) && body.contains('\n'))
}

fn is_any(title: &str, titles: &[&str]) -> bool {
    titles.contains(&title.to_lowercase().as_str())
}
