//! The file that pins a server's tools as they were reviewed.

use serde_json::{Value, json};

use super::definition::{ServerTool, ServerTools};
use super::error::{ClientError, ClientErrorKind};
use crate::util::text::shorten;

const KEY: &str = "tool-runtime/server-snapshot";
const VERSION: u32 = 1;

/// It has the shape of a `tools/list` result, so that `lint` and `diff` can read it too.
pub(super) fn write(definitions: &ServerTools) -> String {
    let tools: Vec<Value> = definitions.sound.iter().map(ServerTool::to_json).collect();
    let document = json!({"_meta": {KEY: {"version": VERSION}}, "tools": tools});
    make_visible(&format!("{document:#}\n"))
}

fn is_visible(character: char) -> bool {
    match character {
        // The delete character, and Hangul's fillers, which count as letters and show as nothing.
        '\u{7f}' | '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}' => false,
        other => other.is_ascii() || other.is_alphanumeric(),
    }
}

/// A model reads characters that an editor does not show, so a reviewer gets them as escapes.
fn make_visible(json: &str) -> String {
    let mut visible = String::with_capacity(json.len());
    for character in json.chars() {
        if is_visible(character) {
            visible.push(character);
            continue;
        }
        for unit in character.encode_utf16(&mut [0; 2]) {
            visible += &format!("\\u{unit:04x}");
        }
    }
    visible
}

pub(super) fn read(text: &str) -> Result<ServerTools, ClientError> {
    // Some editors on Windows start a file with a byte order mark.
    let document: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| invalid(format!("is not JSON: {error}")).caused_by(error))?;
    let version = &document["_meta"][KEY]["version"];
    if version.is_null() {
        return Err(invalid("was not written by `Connection::snapshot`".into()));
    }
    if crate::util::version::of(version) != Some(VERSION) {
        return Err(invalid(format!(
            "is in format {}, and this release reads format {VERSION}",
            shorten(&version.to_string(), 40)
        )));
    }
    let Some(entries) = document["tools"].as_array() else {
        return Err(invalid("has no list of `tools`".into()));
    };
    let definitions = ServerTools::read(entries);
    match definitions.faulty.first() {
        Some(fault) => Err(invalid(format!("has a faulty entry: {fault}"))),
        None => Ok(definitions),
    }
}

fn invalid(predicate: String) -> ClientError {
    let message = format!("the snapshot {predicate}");
    ClientError::new(ClientErrorKind::InvalidSnapshot, message)
}
