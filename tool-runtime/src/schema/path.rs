//! Where in a value something is, written like `items[1].qty`.

use crate::util::text::{quote, shorten};

/// A path that lives on the stack and costs nothing until it is shown.
#[derive(Clone, Copy)]
pub(crate) struct ValuePath<'a> {
    last: Option<PathLink<'a>>,
    /// Inside a `sensitive` parameter.
    pub secret: bool,
    /// In the arguments of a tool that has a secret, which a faulty call may have put anywhere.
    pub is_near_a_secret: bool,
}

#[derive(Clone, Copy)]
struct PathLink<'a> {
    parent: &'a ValuePath<'a>,
    step: PathStep<'a>,
}

#[derive(Clone, Copy)]
enum PathStep<'a> {
    Key(&'a str),
    Index(usize),
}

impl<'a> ValuePath<'a> {
    pub(crate) const ROOT: Self = Self {
        last: None,
        secret: false,
        is_near_a_secret: false,
    };

    /// A key that the schema declares.
    pub(crate) fn property(&'a self, name: &'a str, sensitive: bool) -> Self {
        Self {
            last: Some(PathLink {
                parent: self,
                step: PathStep::Key(name),
            }),
            secret: self.secret || sensitive,
            ..*self
        }
    }

    /// A key that the sender chose, which is data and may be secret.
    pub(crate) fn key(&'a self, key: &'a str) -> Self {
        let is_withheld = self.secret || (self.is_near_a_secret && !looks_like_a_name(key));
        self.property(if is_withheld { "*" } else { key }, false)
    }

    pub(crate) fn index(&'a self, index: usize) -> Self {
        Self {
            last: Some(PathLink {
                parent: self,
                step: PathStep::Index(index),
            }),
            ..*self
        }
    }

    /// Whether a problem must not repeat the value that is here.
    pub(crate) fn withholds_its_value(&self) -> bool {
        self.secret || self.is_near_a_secret
    }

    pub(crate) fn is_item(&self) -> bool {
        matches!(
            self.last,
            Some(PathLink {
                step: PathStep::Index(_),
                ..
            })
        )
    }

    pub(crate) fn depth(&self) -> usize {
        self.last.map_or(0, |link| link.parent.depth() + 1)
    }

    pub(crate) fn render(&self) -> String {
        abridge(self.in_full())
    }

    fn in_full(&self) -> String {
        let Some(PathLink { parent, step }) = self.last else {
            return String::new();
        };
        match step {
            PathStep::Key(key) => join(&parent.in_full(), key),
            PathStep::Index(index) => format!("{}[{index}]", parent.in_full()),
        }
    }
}

/// Whether a key is a word or a few, as a misspelt parameter is. Any other may hold a value.
pub(crate) fn looks_like_a_name(key: &str) -> bool {
    let is_of_a_name = |one: char| one.is_alphanumeric() || matches!(one, '_' | '-');
    key.len() <= 40
        && key.chars().all(is_of_a_name)
        && key.chars().filter(|one| one.is_numeric()).count() <= 2
}

/// A long path without its middle.
pub(super) fn abridge(path: String) -> String {
    const END: usize = 120;
    if path.len() <= 2 * END {
        return path;
    }
    let start = &path[..path.floor_char_boundary(END)];
    let end = &path[path.ceil_char_boundary(path.len() - END)..];
    format!("{start}…{end}")
}

/// The path of `key` in `parent`. A key that could be mistaken for more steps is quoted.
pub(crate) fn join(parent: &str, key: &str) -> String {
    let key = shorten(key, 64);
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '*' | '…');
    if key.is_empty() || !key.chars().all(is_plain) {
        format!("{parent}[{}]", quote(&key))
    } else if parent.is_empty() {
        key.into_owned()
    } else {
        format!("{parent}.{key}")
    }
}

/// The place in a schema of what `keyword` holds, where the keyword itself is at `place`.
pub(super) fn below(place: &str, keyword: &str) -> String {
    match keyword {
        "items" | "prefixItems" | "additionalItems" | "unevaluatedItems" | "contains" => {
            format!("{place}[]")
        }
        "additionalProperties"
        | "patternProperties"
        | "unevaluatedProperties"
        | "propertyNames" => join(place, "*"),
        _ => place.to_owned(),
    }
}
