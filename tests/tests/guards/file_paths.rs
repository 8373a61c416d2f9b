//! A path that a guard reads is cleaned, and the body gets the cleaned path.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tool_runtime::{Catalog, DynamicTool, Session, ToolError, catalog, rule, tool};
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

/// The file is in /srv/notes.
#[rule]
fn is_a_note(file: &Path) -> Result<(), ToolError> {
    if file.starts_with("/srv/notes") {
        return Ok(());
    }
    Err(ToolError::new("not_a_note", "Name a file in /srv/notes."))
}

#[test]
fn a_rule_judges_the_cleaned_path() {
    /// Shows a note.
    #[tool(rule(is_a_note(file)))]
    fn show(#[doc = "The file."] file: PathBuf) -> String {
        file.display().to_string()
    }
    /// Prints a note.
    #[tool]
    fn print(
        #[doc = "The file."]
        #[arg(rule(is_a_note))]
        file: PathBuf,
    ) -> String {
        file.display().to_string()
    }
    /// Erases a file.
    #[tool(approval(unless = is_a_note(file)))]
    fn erase(#[doc = "The file."] file: PathBuf) -> String {
        file.display().to_string()
    }
    let session = catalog![show, print, erase].unwrap().bind(()).session();
    for (name, refusal) in [
        ("show", "not_a_note"),
        ("print", "not_a_note"),
        ("erase", "approval_required"),
    ] {
        let inside = json!({"file": "/srv/notes/a/../b"});
        assert_eq!(text(&session, name, inside), "/srv/notes/b");
        let outside = json!({"file": "/srv/notes/../../etc/hosts"});
        assert_eq!(code(&session, name, outside), refusal);
    }
}

#[test]
fn a_guarded_path_cannot_have_a_relative_default() {
    let build = |folder: Value| {
        let schema = json!({"type": "object", "properties": {"folder": folder}});
        let list = DynamicTool::new("list", "Lists.", schema, |_, _| async { Ok("".into()) });
        Catalog::<()>::new().with_tool(list.guard("limit(calls = 1, per(folder))"))
    };
    let error = build(json!({"type": "string", "format": "path", "default": "."})).unwrap_err();
    assert!(error.to_string().contains("is relative"), "{error}");

    build(json!({"type": "string", "format": "path", "default": "/srv"})).unwrap();
    build(json!({"type": "string", "format": "path", "default": "a", "pattern": "^a"})).unwrap();
}

#[test]
fn a_parameter_of_a_schema_from_elsewhere_can_be_marked_as_a_path() {
    let build = |file: Value| {
        let schema = json!({"type": "object", "properties": {"file": file}});
        let write = DynamicTool::new("write", "Writes.", schema, |arguments, _| async move {
            Ok(arguments["file"].to_string().into())
        });
        let write = write.file_path("file").guard("limit(calls = 1, per(file))");
        Catalog::new().with_tool(write)
    };
    let string = json!({"type": "string"});
    let list = json!({"type": "array", "items": string});
    for (schema, sent, cleaned) in [
        (string, json!("/srv/./a"), json!("/srv/a")),
        (list, json!(["/srv/./a"]), json!(["/srv/a"])),
    ] {
        let session = build(schema).unwrap().bind(()).session();
        let received = text(&session, "write", json!({"file": sent}));
        assert_eq!(received, cleaned.to_string());
        assert_eq!(
            code(&session, "write", json!({"file": cleaned})),
            "limit_reached"
        );
    }
    let error = build(json!({"type": "integer"})).unwrap_err();
    assert!(
        error.to_string().contains("can hold a file path"),
        "{error}"
    );
}
