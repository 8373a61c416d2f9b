//! A path that a guard reads is cleaned, and the body gets the cleaned path.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tool_runtime::{Catalog, Session, catalog, tool};
use tool_tests::{code, problems};

/// Reads a file.
#[tool(read_only)]
fn read(#[doc = "The file."] file: &Path) -> String {
    file.display().to_string()
}

/// Writes a file.
#[tool(requires(read(file)), limit(successes = 1, per(file)))]
fn write(#[doc = "The file."] file: &Path, #[doc = "A backup."] backup: Option<PathBuf>) -> String {
    format!("{} {backup:?}", file.display())
}

/// Deletes a note.
#[tool(limit(successes = 1, per(note)))]
fn delete(
    /// The note.
    #[arg(format = "path", pattern("^notes/"))]
    note: &str,
) -> &str {
    note
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind")]
enum Step {
    Copy { from: PathBuf, to: PathBuf },
}

/// Runs the steps.
#[tool(limit(calls = 1, per(steps.to)))]
fn run(#[doc = "The steps."] steps: Vec<Step>) -> String {
    let Step::Copy { from, to } = &steps[0];
    format!("{} {}", from.display(), to.display())
}

fn files() -> Catalog {
    catalog![read, write, delete, run].unwrap()
}

fn text(session: &Session, name: &str, arguments: Value) -> String {
    session
        .call_blocking(name, &arguments.to_string())
        .to_text()
}

#[test]
fn each_spelling_of_a_path_is_the_path_that_the_body_gets() {
    let session = files().bind(()).session();
    assert_eq!(
        text(&session, "read", json!({"file": "/srv//a/./b/"})),
        "/srv/a/b"
    );

    let arguments = json!({"file": "/../srv/x/../a/b", "backup": "./old"});
    assert_eq!(
        text(&session, "write", arguments),
        "/srv/a/b Some(\"./old\")"
    );
    assert_eq!(
        code(&session, "write", json!({"file": "/srv/a/b"})),
        "limit_reached"
    );
}

#[test]
fn a_relative_path_is_refused_unless_a_pattern_says_what_it_may_be() {
    let session = files().bind(()).session();
    let relative = session.call_blocking("read", r#"{"file": "a/b"}"#);
    assert_eq!(problems(&relative), ["file must be an absolute path"]);

    assert_eq!(
        text(&session, "delete", json!({"note": "notes/./a"})),
        "notes/a"
    );
    assert_eq!(
        code(&session, "delete", json!({"note": "notes/b/../a"})),
        "limit_reached"
    );
    let outside = json!({"note": "notes/../secrets"});
    assert_eq!(code(&session, "delete", outside), "invalid_arguments");
}

#[test]
fn a_path_is_found_inside_a_type() {
    let session = files().bind(()).session();
    let copy = |to| json!({"steps": [{"kind": "Copy", "from": "./a", "to": to}]});
    assert_eq!(text(&session, "run", copy("/srv//b")), "./a /srv/b");
    assert_eq!(code(&session, "run", copy("/srv/b")), "limit_reached");
    let relative = session.call_blocking("run", &copy("b").to_string());
    assert_eq!(
        problems(&relative),
        ["steps[0].to must be an absolute path"]
    );
}

#[test]
fn a_path_that_no_guard_reads_is_left_alone() {
    let session = catalog![read].unwrap().bind(()).session();
    assert_eq!(text(&session, "read", json!({"file": "a/../b"})), "a/../b");
}

#[test]
fn the_format_is_not_published() {
    for tool in files().tools() {
        let schema = tool.input_schema().to_json().to_string();
        assert!(!schema.contains("path"), "{schema}");
    }
}
