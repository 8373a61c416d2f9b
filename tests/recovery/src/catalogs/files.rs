//! A folder of files.
#![expect(dead_code, reason = "the bodies give fixed results")]

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Replace,
    Append,
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// The text to look for.
    text: String,
    /// The most matches to give.
    #[schemars(range(min = 1, max = 50))]
    max_matches: Option<u32>,
    /// Whether upper and lower case differ.
    match_case: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
struct Read {
    /// The file.
    path: String,
    /// The line to start at. The first line is 1.
    #[schemars(range(min = 1))]
    first_line: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
struct Write {
    /// The file.
    path: String,
    /// The text to write.
    text: String,
    /// What becomes of the old text.
    mode: Mode,
}

#[derive(Deserialize, JsonSchema)]
struct Delete {
    /// The file.
    path: String,
}

in_both_libraries! {
    /// Finds the lines that hold a text, in all files.
    #[tool(read_only)]
    fn search_files(_call: Search) -> Value {
        json!(["notes.txt:3"])
    }

    /// Reads a file.
    #[tool(read_only)]
    fn read_file(call: Read) -> Value {
        json!({"path": call.path, "text": "buy bread"})
    }

    /// Writes text to a file.
    #[tool(requires(read_file(path)), not_after(delete_file(path)))]
    fn write_file(call: Write) -> Value {
        json!({"written": call.path})
    }

    /// Deletes a file.
    #[tool(requires(read_file(path)), limit(successes = 1))]
    fn delete_file(call: Delete) -> Value {
        json!({"deleted": call.path})
    }
}
