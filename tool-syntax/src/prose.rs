//! Turns rustdoc's Markdown into the plain prose that a model reads.

/// Tracks whether a line is inside a fenced code block.
#[derive(Default)]
pub(crate) struct Fence {
    open: Option<(String, bool)>,
}

/// What a line is to a [`Fence`].
#[derive(PartialEq)]
pub(crate) enum Line {
    Prose,
    Rust,
    OtherCode,
}

impl Fence {
    pub(crate) fn classify(&mut self, line: &str) -> Line {
        let line = line.trim();
        let code = |rust: bool| if rust { Line::Rust } else { Line::OtherCode };
        if let Some((marker, rust)) = self.open.take() {
            if !line.starts_with(&marker) {
                self.open = Some((marker, rust));
            }
            return code(rust);
        }
        if !line.starts_with("```") && !line.starts_with("~~~") {
            return Line::Prose;
        }
        let info = line.trim_start_matches(['`', '~']);
        let rust = info.split([',', ' ']).all(|word| {
            matches!(
                word,
                "" | "rust"
                    | "rs"
                    | "no_run"
                    | "should_panic"
                    | "compile_fail"
                    | "standalone_crate"
            ) || word.starts_with("edition")
                || word.starts_with("ignore")
        });
        self.open = Some((line[..line.len() - info.len()].to_owned(), rust));
        code(rust)
    }
}

/// Joins wrapped lines, keeps lists, drops Rust code and turns intra-doc links into names.
pub fn plain(markdown: &str) -> String {
    let mut lines: Vec<(String, bool)> = Vec::new();
    let mut fence = Fence::default();
    let (mut joinable, mut gap, mut in_list) = (false, false, false);
    for raw in markdown.lines() {
        let line = raw.trim();
        let kind = fence.classify(line);
        let indented_code = !joinable && !in_list && raw.starts_with("    ");
        if kind == Line::Rust
            || (kind == Line::Prose && (line.is_empty() || indented_code || is_link_target(line)))
        {
            (joinable, gap) = (false, !lines.is_empty());
            continue;
        }
        let is_item = kind == Line::Prose && list_item(line).is_some();
        let own_line = kind == Line::OtherCode || is_item || line.starts_with('|');
        match lines.last_mut() {
            Some((last, _)) if joinable && !own_line => *last = format!("{last} {line}"),
            _ => {
                if gap && !is_item {
                    lines.push((String::new(), false));
                }
                in_list = is_item || (in_list && raw.starts_with(' '));
                lines.push((
                    if own_line { raw.trim_end() } else { line }.to_owned(),
                    kind == Line::Prose,
                ));
            }
        }
        (joinable, gap) = (kind == Line::Prose, false);
    }
    let lines: Vec<String> = lines
        .into_iter()
        .map(|(line, prose)| if prose { unlink(&line) } else { line })
        .collect();
    lines.join("\n")
}

/// The text of a list item, if `line` starts one.
pub fn list_item(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if after_number.len() < line.len() {
        after_number.strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(['-', '*', '+'])
    };
    rest?.strip_prefix(' ').map(str::trim)
}

fn is_link_target(line: &str) -> bool {
    line.starts_with('[')
        && line
            .split_once("]: ")
            .is_some_and(|(_, target)| item_name(target).is_some())
}

/// The last segment of a Rust path as rustdoc's links write it.
fn item_name(link: &str) -> Option<&str> {
    let path = link.trim_matches('`');
    let path = path
        .rsplit('@')
        .next()?
        .trim_end_matches("()")
        .trim_end_matches('!');
    let is_word = |word: &str| {
        word.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && word.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    path.split("::")
        .all(is_word)
        .then(|| path.rsplit("::").next())?
}

fn unlink(line: &str) -> String {
    let mut out = String::new();
    let mut rest = line;
    while let Some(start) = rest.find(['[', '`']) {
        out.push_str(&rest[..start]);
        rest = &rest[start..];
        let indexes = out.ends_with(|c: char| c.is_alphanumeric() || c == ']');
        match link(rest).filter(|_| !indexes) {
            Some((text, after)) => {
                out.push_str(text);
                rest = after;
            }
            None => {
                let code_span = rest.strip_prefix('`').and_then(|code| code.find('`'));
                let end = code_span.map_or(1, |end| end + 2);
                out.push_str(&rest[..end]);
                rest = &rest[end..];
            }
        }
    }
    out + rest
}

/// Splits an intra-doc link off the start of `text`, as its plain form and what follows.
fn link(text: &str) -> Option<(&str, &str)> {
    let (label, after) = text.strip_prefix('[')?.split_once(']')?;
    let target = after
        .strip_prefix('(')
        .and_then(|rest| rest.split_once(')'));
    match target.or_else(|| after.strip_prefix('[')?.split_once(']')) {
        Some((target, after)) => item_name(target).map(|_| (label.trim_matches('`'), after)),
        None => Some((item_name(label)?, after)),
    }
}
