//! Takes a document's text apart: its title, its fields, its words and its sentences.

/// The first line that is not blank, without a heading's marks.
pub(crate) fn title(text: &str) -> &str {
    match text.lines().find(|line| !line.trim().is_empty()) {
        Some(line) => line.trim_matches(['#', ' ']),
        None => "",
    }
}

/// The rest of the first line that starts with `label`, such as `Author:`.
pub(crate) fn field(text: &str, label: &str) -> Option<String> {
    let value = text.lines().find_map(|line| line.strip_prefix(label))?;
    Some(value.trim().to_owned())
}

/// The words in lower case, so that they compare equal wherever they stand in a sentence.
pub(crate) fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// The sentences of the body, which leaves out headings and `Key: value` lines.
pub(crate) fn sentences(text: &str) -> Vec<String> {
    let body: Vec<&str> = text
        .lines()
        .filter(|line| !line.starts_with('#') && !is_field(line))
        .flat_map(str::split_whitespace)
        .collect();
    body.split_inclusive(|word| word.ends_with(['.', '!', '?']))
        .map(|sentence| sentence.join(" "))
        .collect()
}

fn is_field(line: &str) -> bool {
    match line.split_once(": ") {
        Some((key, _)) => !key.contains(' '),
        None => false,
    }
}
