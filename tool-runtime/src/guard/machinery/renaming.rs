//! Puts a prefix on the names of a catalog's tools, wherever they stand.

use std::collections::HashSet;

pub(crate) struct Renaming<'a> {
    pub prefix: &'a str,
    /// The names before the change.
    pub names: HashSet<&'a str>,
}

impl Renaming<'_> {
    pub(crate) fn name(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    /// `text` with each mention of a tool renamed.
    ///
    /// A name such as `refund` is also an ordinary word, so it counts only as code or as a link.
    pub(crate) fn text(&self, text: &str) -> String {
        let is_in_a_word = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        let mut renamed = String::new();
        let mut rest = text;
        while let Some(start) = rest.find(is_in_a_word) {
            renamed.push_str(&rest[..start]);
            rest = &rest[start..];
            let (word, after) =
                rest.split_at(rest.find(|c| !is_in_a_word(c)).unwrap_or(rest.len()));
            let is_marked =
                renamed.ends_with(['`', '[', ':']) && after.starts_with(['`', ']', '(']);
            let is_in_a_url = renamed.ends_with(['/', '#']);
            if self.names.contains(word) && (is_marked || word.contains(['_', '-'])) && !is_in_a_url
            {
                renamed.push_str(self.prefix);
            }
            renamed.push_str(word);
            rest = after;
        }
        renamed + rest
    }
}
