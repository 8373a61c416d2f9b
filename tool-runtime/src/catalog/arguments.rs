//! From a call's text to decoded arguments: size, the fast path, then repair and the full check.

use super::envelope::{self, too_large};
use super::tool::{Ready, Tool};
use crate::error::{Problem, Repair, ToolError};
use crate::json::Json;
use crate::schema::path::Path;
use crate::schema::stream::Sent;
use crate::schema::{Problems, Repairs, Walk};
use crate::text::{count, sentence};

/// How a dispatcher reads arguments.
#[derive(Clone)]
pub(crate) struct Reading {
    pub max_bytes: usize,
    pub max_depth: usize,
    pub repair: bool,
    pub ignored_keys: Vec<String>,
}

impl Default for Reading {
    fn default() -> Self {
        Self {
            max_bytes: 4 << 20,
            max_depth: 64,
            repair: true,
            ignored_keys: Vec::new(),
        }
    }
}

pub(crate) struct Decoded<'a> {
    pub ready: Box<dyn Ready>,
    /// The repaired arguments, unless the fast path took them.
    pub json: Option<Json<'a>>,
}

impl Tool {
    /// `text` for the fast path, unless it is too large for either.
    pub(crate) fn sent<'a>(&'a self, text: &'a str, reading: &Reading) -> Option<Sent<'a>> {
        (text.len() <= reading.max_bytes).then_some(Sent {
            text,
            schema: &self.input,
            max_depth: reading.max_depth,
        })
    }

    /// The full path: repairs, checks and decodes. It also gives the repaired arguments.
    pub(crate) fn read<'a>(
        &self,
        text: &'a str,
        reading: &Reading,
        made: &mut Vec<Repair>,
    ) -> Result<(Box<dyn Ready>, Json<'a>), ToolError> {
        if text.len() > reading.max_bytes {
            let (size, limit) = (text.len(), reading.max_bytes);
            return Err(too_large(format!(
                "The arguments are {size} bytes, and the limit is {limit}. Send less in each call."
            )));
        }
        let mut repairs = Repairs::new(reading.repair, reading.max_depth);
        let mut json = envelope::open(text, reading, &mut repairs)?;
        let mut walk = Walk::new(&self.input, text.len());
        self.drop_ignored(&mut json, reading, &mut repairs);
        if let Some(inner) = self
            .unwrapped(&json)
            .filter(|_| reading.repair && !walk.accepts(self.input.root(), &json))
        {
            repairs.add(&Path::ROOT, "took the arguments out of a wrapper");
            json = envelope::open(&inner.to_string(), reading, &mut repairs)?.into_owned();
            self.drop_ignored(&mut json, reading, &mut repairs);
        }
        walk.check_keys(&json, &Path::ROOT);
        walk.settle(self.input.root(), &mut json, &Path::ROOT, &mut repairs);
        let is_valid = walk.check_root(&json);

        let mut problems = walk.finish().ok_or_else(|| {
            too_large(
                "The arguments take too long to check. Send a smaller, flatter value.".to_owned(),
            )
        })?;
        for path in repairs.inexact() {
            problems.add(|| {
                Problem::new(
                    "type",
                    path,
                    "is too large to be exact with a point or an exponent; send plain digits",
                )
            });
        }
        if !is_valid || !problems.listed.is_empty() {
            return Err(invalid_arguments(&self.name, problems));
        }
        let ready = self
            .handler
            .decode(&self.input, &json)
            .map_err(|problems| invalid_arguments(&self.name, problems))?;
        made.extend(repairs.into_list());
        Ok((ready, json))
    }

    fn drop_ignored(&self, json: &mut Json<'_>, reading: &Reading, repairs: &mut Repairs) {
        let Json::Object(entries) = json else { return };
        entries.retain(|(key, _)| {
            let ignored = reading.ignored_keys.iter().any(|ignored| ignored == key)
                && self.input.root().property(key).is_none();
            if ignored {
                repairs.add(&Path::ROOT.key(key), "ignored a key that the client adds");
            }
            !ignored
        });
    }

    /// The inside of `{"arguments": ..}`, unless the key could be meant for a parameter.
    fn unwrapped<'j, 'a>(&self, json: &'j Json<'a>) -> Option<&'j Json<'a>> {
        let Json::Object(entries) = json else {
            return None;
        };
        let mut others = entries.iter().filter(|(key, value)| {
            !(key == "name"
                && value.as_str() == Some(&self.name)
                && self.input.root().property(key).is_none())
        });
        let (key, inner) = others.next().filter(|_| others.next().is_none())?;
        let is_wrapper = matches!(
            &**key,
            "arguments" | "args" | "parameters" | "params" | "input"
        );
        let is_parameter = self
            .input
            .root()
            .properties
            .iter()
            .any(|property| property.name.eq_ignore_ascii_case(key));
        let holds_an_object = matches!(inner, Json::Object(_))
            || inner
                .as_str()
                .is_some_and(|text| text.trim_start().starts_with('{'));
        (is_wrapper && !is_parameter && holds_an_object).then_some(inner)
    }
}

pub(crate) fn invalid_arguments(tool: &str, problems: Problems) -> ToolError {
    let listed = problems.listed.len();
    let message = match (listed, problems.unlisted) {
        (1, 0) => sentence(format_args!(
            "The call did not run. Fix this problem and call {tool} again."
        )),
        (_, 0) => sentence(format_args!(
            "The call did not run. Fix these {listed} problems and call {tool} again."
        )),
        (_, more) => format!(
            "The call did not run. Fix these {listed} problems and {} like them, and call {tool} again.",
            count(more, "other")
        ),
    };
    ToolError::new("invalid_arguments", message)
        .retryable()
        .with_problems(problems.listed)
}
