//! Takes the margin off a doc comment, in whichever of Rust's forms it was written.

/// Joins the values of `#[doc]` attributes, without the margin and the stars of a block comment.
pub(crate) fn unindent<T: AsRef<str>>(attributes: &[T]) -> String {
    let mut lines = Vec::new();
    for attribute in attributes {
        for line in lines_of(attribute.as_ref()) {
            // `///` leaves one space, which an included file or a `#[doc]` attribute lacks.
            lines.push(line.strip_prefix(' ').unwrap_or(line));
        }
    }
    remove_margin(&mut lines);
    lines.join("\n")
}

/// The lines of one attribute. A block comment and an included file have several.
fn lines_of(attribute: &str) -> Vec<&str> {
    // An included file may start with a byte order mark.
    let text = attribute.trim_start_matches('\u{feff}');
    let mut lines: Vec<&str> = text.split('\n').collect();
    // The first line follows `/**` directly, so it has neither a star nor the others' margin.
    if let Some((first, rest)) = lines.split_first_mut() {
        remove_stars(rest);
        // Text in the very first column is a file's, whose indentation is all meant.
        if first.is_empty() || first.starts_with(' ') {
            remove_margin(rest);
        }
    }
    lines
}

/// Removes the ` *` that starts each line, if every line has it. Otherwise a star is a bullet.
fn remove_stars(lines: &mut [&str]) {
    if !lines.iter().all(|line| is_blank(line) || has_star(line)) {
        return;
    }
    for line in lines {
        *line = line.trim_start().strip_prefix('*').unwrap_or("");
    }
}

/// Removes the indentation that all the lines share.
fn remove_margin(lines: &mut [&str]) {
    let margin = lines
        .iter()
        .filter(|line| !is_blank(line))
        .map(|line| indentation(line))
        .min()
        .unwrap_or(0);
    for line in lines {
        // A blank line may be shorter than the margin.
        *line = line.get(margin..).unwrap_or("");
    }
}

fn has_star(line: &str) -> bool {
    indentation(line) > 0 && line.trim_start().starts_with('*')
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}
