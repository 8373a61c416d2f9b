//! Catalogs, state and tools added at run time.

use serde_json::{Value, json};
use tool_runtime::{Catalog, Dispatcher, DynamicTool, Prerequisite, Session, State, catalog, tool};
use tool_tests::problems;

struct Rate(u32);

#[derive(State)]
struct App {
    rate: Rate,
    name: String,
}

/// Converts.
#[tool]
fn convert(#[state] rate: &Rate, #[state] app: &App, #[doc = "Amount."] amount: u32) -> String {
    format!("{} {}", rate.0 / amount, app.name)
}

fn dynamic(name: &str, schema: Value) -> DynamicTool {
    DynamicTool::new(name, "Repeats.", schema, |arguments, _| async move {
        Ok(arguments.to_string().into())
    })
}

#[test]
fn state_is_lent_whole_or_by_field_and_a_panic_spoils_nothing() {
    let app = App {
        rate: Rate(10),
        name: "BRL".into(),
    };
    let session = catalog![state: App; convert].unwrap().bind(app).session();
    // The body divides by the amount, so zero makes it panic.
    let outcome = session.call_blocking("convert", r#"{"amount":0}"#);
    assert_eq!(outcome.code(), "internal_error");
    let outcome = session.call_blocking("convert", r#"{"amount":2}"#);
    assert_eq!(outcome.to_text(), "5 BRL");
}

#[test]
fn the_main_types_can_be_shared_between_threads() {
    fn assert_shareable<T: Clone + Send + Sync>() {}
    assert_shareable::<Catalog<App>>();
    assert_shareable::<Dispatcher>();
    assert_shareable::<Session>();
    let session = Catalog::new()
        .with_tool(dynamic("a", json!({"type": "object"})))
        .unwrap()
        .bind(())
        .session();
    let thread = std::thread::spawn(move || session.call_blocking("a", ""));
    assert!(thread.join().unwrap().is_ok());
}

#[test]
fn a_tool_added_at_run_time_is_repaired_checked_and_guarded() {
    let schema = json!({
        "type": "object",
        "properties": {"n": {"type": "integer", "maximum": 5}},
        "required": ["n"]
    });
    let guarded =
        dynamic("second", schema.clone()).requires(Prerequisite::new("first").with_key("n", "n"));
    let session = Catalog::new()
        .with_tool(dynamic("first", schema))
        .unwrap()
        .with_tool(guarded)
        .unwrap()
        .bind(())
        .session();
    let outcome = session.call_blocking("first", r#"{"n":9}"#);
    assert_eq!(problems(&outcome), ["n must be at most 5; got 9"]);
    let outcome = session.call_blocking("second", r#"{"n":4}"#);
    assert_eq!(outcome.code(), "precondition_failed");
    let outcome = session.call_blocking("first", r#"{"N":"4","extra":1}"#);
    assert_eq!(outcome.to_text(), r#"{"n":4,"extra":1}"#);
    assert!(session.call_blocking("second", r#"{"n":4.0}"#).is_ok());
}

#[test]
fn a_wrong_tool_is_refused_at_run_time_too() {
    let object = || json!({"type": "object"});
    for (tool, reason) in [
        (dynamic("a b", object()), "a name must match"),
        (
            dynamic("convert", object()),
            "another tool has the same name",
        ),
        (
            dynamic("a", json!({"anyOf": [object()]})),
            "the schema's root must have",
        ),
        (
            dynamic(
                "a",
                json!({"type": "object", "properties": {"p": {"$ref": "other.json"}}}),
            ),
            "is not a pointer into this schema",
        ),
        (
            dynamic(
                "a",
                json!({"type": "object", "properties": {"p": {"maximum": "many"}}}),
            ),
            "at `p`: `maximum`",
        ),
        (
            dynamic("a", object()).read_only().destructive(),
            "both read-only and destructive",
        ),
        (
            dynamic("a", object()).requires(Prerequisite::new("b")),
            "it requires `b`, which is not in the catalog",
        ),
        (
            dynamic("a", object()).requires(Prerequisite::new("a")),
            "cannot require itself",
        ),
        (
            dynamic("a", object()).requires(Prerequisite::new("convert").with_key("x", "x")),
            "`convert` has no parameter `x`",
        ),
        (
            dynamic("a", object())
                .role("r")
                .requires(Prerequisite::new("convert")),
            "not in the role `r`",
        ),
    ] {
        let error = catalog![state: App; convert]
            .unwrap()
            .with_tool(tool)
            .unwrap_err()
            .to_string();
        assert!(error.contains(reason), "{error}");
    }
}
