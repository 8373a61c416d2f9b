//! Finds a parameter that was swallowed by another's text.
//!
//! Many models write a call as markup, which their server turns into JSON. If a model closes a value
//! with the wrong tag, the next parameter ends up inside that value, and the call is still valid.

use std::collections::HashSet;

use crate::error::Problem;
use crate::json::Json;
use crate::messages::Fault;
use crate::schema::path::ValuePath;
use crate::schema::{Problems, Schema};

/// What stands before a parameter's name, in the markup of several families of models.
const OPENINGS: &[&str] = &["parameter name=", "parameter=", "param name=", "arg_key>"];
const MAX_NAME_BYTES: usize = 128;

/// Whether a call's text is worth searching. Every call pays for this, so it is one quick pass.
#[inline]
pub(super) fn may_be_in(text: &str) -> bool {
    // Without an early exit, the loop is compiled to vector instructions.
    let has_a_sign = text.bytes().fold(false, |found, byte| {
        found | (byte == b'<') | (byte == b'\\')
    });
    // Go writes `<` as an escape.
    has_a_sign && (text.contains('<') || text.contains("\\u003"))
}

/// Adds a problem for each parameter that is absent, and whose markup is in a string.
pub(super) fn find(schema: &Schema, arguments: &Json<'_>, problems: &mut Problems) {
    let Json::Object(entries) = arguments else {
        return;
    };
    let properties = &schema.root().properties;
    let mut absent: HashSet<&str> = properties.iter().map(|one| one.name.as_str()).collect();
    for (key, _) in entries {
        absent.remove(key.as_ref());
    }
    for (key, value) in entries {
        let mut search = Search {
            parameter: key,
            absent: &mut absent,
            problems,
        };
        search.value(
            value,
            &ValuePath::ROOT.property(key, schema.may_be_secret(key)),
        );
    }
}

/// Goes through the value of one parameter.
struct Search<'a, 's> {
    parameter: &'a str,
    /// Each is taken out once it is found.
    absent: &'a mut HashSet<&'s str>,
    problems: &'a mut Problems,
}

impl Search<'_, '_> {
    fn value(&mut self, value: &Json<'_>, path: &ValuePath<'_>) {
        match value {
            _ if self.absent.is_empty() => {}
            Json::String(text) => self.text(text, path),
            Json::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.value(item, &path.index(index));
                }
            }
            Json::Object(entries) => {
                for (key, member) in entries {
                    self.value(member, &path.key(key));
                }
            }
            _ => {}
        }
    }

    fn text(&mut self, text: &str, path: &ValuePath<'_>) {
        let mut was_opened = false;
        let mut was_closed = false;
        for tag in text.split('<').skip(1) {
            let name = match named_by_an_opening(tag) {
                Some(name) => name,
                None if was_closed => first_name(tag),
                None => "",
            };
            if let Some(parameter) = self.absent.take(name) {
                self.problems.add(|| {
                    Problem::of_kind(
                        "markup",
                        path.render(),
                        Fault::SwallowedParameter { parameter },
                    )
                });
            }
            // In `</text><label>`, the second tag counts only if the first closes nothing.
            was_opened |= first_name(tag) == self.parameter;
            was_closed |=
                !was_opened && tag.strip_prefix('/').map(first_name) == Some(self.parameter);
        }
    }
}

/// `tag` is what follows a `<`. It may start with a namespace, as in `ns:parameter name="x"`.
fn named_by_an_opening(tag: &str) -> Option<&str> {
    let start = &tag[..tag.floor_char_boundary(MAX_NAME_BYTES)];
    let after = OPENINGS.iter().find_map(|opening| {
        let (before, _) = start.split_once(opening)?;
        (!before.contains(['>', ' ', '/'])).then(|| &tag[before.len() + opening.len()..])
    })?;
    Some(first_name(after.trim_start_matches(['"', '\'', '\\', ' '])))
}

fn first_name(text: &str) -> &str {
    let end = text.find(|c: char| c.is_whitespace() || matches!(c, '>' | '"' | '\'' | '\\'));
    &text[..end.unwrap_or(text.len())]
}
