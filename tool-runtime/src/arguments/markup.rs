//! Finds a parameter that was swallowed by another's text.
//!
//! Many models write a call as markup, which their server turns into JSON. If a model closes a value
//! with the wrong tag, the next parameter ends up inside that value, and the call is still valid.

use std::collections::HashSet;

use crate::error::Problem;
use crate::json::{Json, KeyAndValue};
use crate::messages::Fault;
use crate::schema::node::Node;
use crate::schema::path::ValuePath;
use crate::schema::{Problems, Schema};

/// What stands before a parameter's name, in the markup of several families of models.
const OPENINGS: &[&str] = &["parameter name=", "parameter=", "arg_key>"];
/// C#'s doc comments have this too, so it counts only after a stray closing tag.
const COMMON_OPENING: &[&str] = &["param name="];
const MAX_NAME_BYTES: usize = 128;

/// Whether a call's text is worth searching. Every call pays for this, so it is one quick pass.
#[inline]
pub(crate) fn may_be_in(text: &str) -> bool {
    let has_a_sign = memchr::memchr2(b'<', b'\\', text.as_bytes()).is_some();
    // Go writes `<` as an escape.
    has_a_sign && (text.contains('<') || text.contains("\\u003"))
}

/// Adds a problem for each parameter or field that is absent, and whose markup is in a string.
pub(super) fn find(schema: &Schema, arguments: &Json<'_>, problems: &mut Problems) {
    let Json::Object(entries) = arguments else {
        return;
    };
    let mut parameters = DeclaredNames::of(schema.root(), entries);
    let mut search = Search {
        schema,
        parameter: "",
        problems,
    };
    for (key, value) in entries {
        search.parameter = key;
        let node = schema.root().property(key).map(|property| &property.node);
        let path = ValuePath::ROOT.property(key, schema.may_be_secret(key));
        search.value(node, value, &path, &mut parameters);
    }
}

/// The names that an object may have, without those that it has or that were found.
struct DeclaredNames<'a> {
    node: &'a Node,
    taken: HashSet<&'a str>,
}

impl<'a> DeclaredNames<'a> {
    fn of(node: &'a Node, entries: &'a [KeyAndValue<'_>]) -> Self {
        Self {
            node,
            taken: entries.iter().map(|(key, _)| key.as_ref()).collect(),
        }
    }

    fn take_if_absent(&mut self, name: &str) -> Option<&'a str> {
        let name = &self.node.property(name)?.name;
        self.taken.insert(name).then_some(name)
    }
}

struct Search<'a> {
    schema: &'a Schema,
    /// The one whose value is being searched.
    parameter: &'a str,
    problems: &'a mut Problems,
}

impl<'a> Search<'a> {
    fn value(
        &mut self,
        node: Option<&'a Node>,
        value: &'a Json<'_>,
        path: &ValuePath<'_>,
        parameters: &mut DeclaredNames<'a>,
    ) {
        let node = node.map(|node| self.schema.resolve(node));
        match value {
            Json::String(text) => self.text(text, self.parameter, path, parameters),
            Json::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    let inner = node.and_then(|node| node.for_item(index));
                    self.value(inner, item, &path.index(index), parameters);
                }
            }
            Json::Object(entries) => {
                let mut fields = node.map(|node| DeclaredNames::of(node, entries));
                for (key, member) in entries {
                    let path = path.key(key);
                    if let (Some(fields), Json::String(text)) = (&mut fields, member) {
                        self.text(text, key, &path, fields);
                    }
                    let property = node.and_then(|node| node.property(key));
                    self.value(property.map(|one| &one.node), member, &path, parameters);
                }
            }
            _ => {}
        }
    }

    /// `owner` is the name of the value that `text` is in, and one of `declared`.
    fn text(
        &mut self,
        text: &str,
        owner: &str,
        path: &ValuePath<'_>,
        declared: &mut DeclaredNames<'_>,
    ) {
        let mut was_opened = false;
        let mut was_closed = false;
        for tag in text.split('<').skip(1) {
            let name = match named_by(OPENINGS, tag) {
                Some(name) => name,
                None if was_closed => named_by(COMMON_OPENING, tag).unwrap_or(first_name(tag)),
                None => "",
            };
            if let Some(parameter) = declared.take_if_absent(name) {
                let fault = Fault::SwallowedParameter { parameter };
                self.problems
                    .add(|language| Problem::of_kind("markup", path.render(), fault, language));
            }
            // In `</text><label>`, the second tag counts only if the first closes nothing.
            let is_the_owners = |name: &str| name == owner || matches!(name, "parameter" | "param");
            was_opened |= is_the_owners(first_name(tag));
            was_closed |= !was_opened
                && tag
                    .strip_prefix('/')
                    .map(first_name)
                    .is_some_and(is_the_owners);
        }
    }
}

/// `tag` is what follows a `<`. It may start with a namespace, as in `ns:parameter name="x"`.
fn named_by<'t>(openings: &[&str], tag: &'t str) -> Option<&'t str> {
    let start = &tag[..tag.floor_char_boundary(MAX_NAME_BYTES)];
    let after = openings.iter().find_map(|opening| {
        let (before, _) = start.split_once(opening)?;
        (!before.contains(['>', ' ', '/'])).then(|| &tag[before.len() + opening.len()..])
    })?;
    Some(first_name(after.trim_start_matches(['"', '\'', '\\', ' '])))
}

fn first_name(text: &str) -> &str {
    let end = text.find(|c: char| c.is_whitespace() || matches!(c, '>' | '"' | '\'' | '\\'));
    &text[..end.unwrap_or(text.len())]
}
