//! A guard cannot be passed by leaving a value out, or by a lookup that found nothing.

use serde_json::{Value, json};
use tool_runtime::tooling::{Severity, diff, load, snapshot};
use tool_runtime::{Catalog, CatalogError, DynamicTool, Output, Session, catalog, tool};
use tool_tests::{code, problems};

/// `find` returns its argument `result`, and `act` has the guard and these parameters.
fn guarded(guard: &str, properties: Value, required: &[&str]) -> Result<Catalog, CatalogError> {
    let anything = json!({"type": "object", "properties": {"shop": {"type": "string"}}});
    let find = DynamicTool::new("find", "Finds.", anything, |arguments, _| async move {
        Output::json(&arguments["result"])
    });
    let schema = json!({"type": "object", "properties": properties, "required": required});
    let act = DynamicTool::new("act", "Acts.", schema, |_, _| async { Ok("Done.".into()) });
    Catalog::new().with_tools([find.read_only(), act.guard(guard)])
}

fn session(guard: &str, properties: Value, required: &[&str]) -> Session {
    guarded(guard, properties, required)
        .unwrap()
        .bind(())
        .session()
}

fn numbers() -> Value {
    json!({"type": "array", "items": {"type": "integer", "minimum": 0}})
}

#[test]
fn a_catalog_is_refused_if_a_key_or_a_sum_names_what_a_call_may_leave_out() {
    let number = json!({"type": "integer", "minimum": 0});
    let object = |required: &[&str]| json!({"type": "object", "properties": {"n": number}, "required": required});
    let with_default = |mut schema: Value, default: Value| {
        schema["default"] = default;
        schema
    };
    let variant = json!({"type": "object", "properties": {"m": number}, "required": ["m"]});
    let nullable = json!({"type": ["integer", "null"], "minimum": 0});
    for (path, schema, is_required, builds) in [
        ("p", number.clone(), true, true),
        ("p", number.clone(), false, false),
        ("p", nullable, true, false),
        ("p", with_default(number.clone(), json!(0)), false, true),
        ("p", numbers(), true, true),
        ("p", with_default(numbers(), json!([1])), false, true),
        ("p", with_default(numbers(), json!([])), false, false),
        ("p.n", object(&["n"]), true, true),
        ("p.n", object(&["n"]), false, false),
        ("p.n", object(&[]), true, false),
        (
            "p.n",
            json!({"type": "array", "items": object(&[])}),
            true,
            false,
        ),
        (
            "p.n",
            json!({"oneOf": [object(&["n"]), variant]}),
            true,
            false,
        ),
    ] {
        let required = if is_required { &["p"][..] } else { &[] };
        for guard in [
            format!("requires(find(return = {path})"),
            format!("limit(sum({path}) = 9"),
        ] {
            let build = |options| {
                guarded(
                    &format!("{guard}{options})"),
                    json!({"p": schema}),
                    required,
                )
            };
            match build("") {
                Ok(_) => assert!(builds, "{guard} {schema}"),
                Err(error) => assert!(
                    !builds && error.to_string().contains("if_present"),
                    "{error}"
                ),
            }
            assert!(build(", if_present").is_ok(), "{guard} {schema}");
        }
    }
}

#[test]
fn an_empty_list_is_refused_at_the_call() {
    for guard in [
        "requires(find(return = ids))",
        "limit(sum(ids) = 9, else = approval)",
    ] {
        let session = session(guard, json!({"ids": numbers()}), &["ids"]);
        assert_eq!(code(&session, "find", json!({"result": [1]})), "ok");
        let refused = session.call_blocking("act", r#"{"ids": []}"#);
        assert_eq!(
            problems(&refused),
            ["ids must not be empty; send at least one value"]
        );
        assert_eq!(code(&session, "act", json!({"ids": [1]})), "ok");
    }
}

#[test]
fn if_present_drops_only_the_key_that_has_no_value() {
    let properties = json!({"shop": {"type": "string"}, "ids": numbers()});
    let session = session(
        "requires(find(shop, return = ids), if_present)",
        properties,
        &["shop"],
    );
    assert_eq!(
        code(&session, "act", json!({"shop": "a"})),
        "precondition_failed"
    );
    assert_eq!(
        code(&session, "find", json!({"shop": "a", "result": [1]})),
        "ok"
    );
    for (arguments, expected) in [
        (json!({"shop": "a"}), "ok"),
        (json!({"shop": "a", "ids": []}), "ok"),
        (json!({"shop": "a", "ids": [2]}), "precondition_failed"),
        (json!({"shop": "b"}), "precondition_failed"),
    ] {
        assert_eq!(
            code(&session, "act", arguments.clone()),
            expected,
            "{arguments}"
        );
    }
}

#[test]
fn a_lookup_that_finds_nothing_counts_only_where_the_guard_says_so() {
    for (result, is_empty) in [
        (json!(null), true),
        (json!(false), true),
        (json!([]), true),
        (json!(0), false),
        (json!("[]"), false),
        (json!({}), false),
        (json!({"result": []}), false),
    ] {
        for (guard, runs) in [
            ("requires(find)", !is_empty),
            ("requires(find, even_if_empty)", true),
        ] {
            let session = session(guard, json!({}), &[]);
            assert_eq!(code(&session, "find", json!({"result": result})), "ok");
            let expected = if runs { "ok" } else { "precondition_failed" };
            assert_eq!(
                code(&session, "act", json!({})),
                expected,
                "{guard} {result}"
            );
        }
    }
}

/// Says whether the account is blocked.
#[tool(read_only)]
fn is_blocked() -> bool {
    false
}

/// Signs in.
#[tool]
fn sign_in() {}

/// Pays.
#[tool(requires(sign_in), requires(is_blocked(return = false)))]
fn pay() {}

/// Unblocks the account.
#[tool(requires(is_blocked))]
fn unblock() {}

#[test]
fn a_literal_may_ask_for_an_empty_result_and_the_unit_is_not_empty() {
    let session = catalog![is_blocked, sign_in, pay, unblock]
        .unwrap()
        .bind(())
        .session();
    for name in ["sign_in", "is_blocked", "pay"] {
        assert_eq!(code(&session, name, json!({})), "ok");
    }
    let refusal = session
        .call_blocking("unblock", "{}")
        .into_result()
        .unwrap_err();
    assert_eq!(refusal.code(), "precondition_failed");
    assert!(
        refusal
            .message()
            .ends_with("A lookup that finds nothing does not count.")
    );
}

#[test]
fn a_snapshot_that_does_not_say_reads_as_if_present() {
    let properties = json!({"ids": numbers()});
    for guard in ["requires(find(return = ids)", "limit(sum(ids) = 9"] {
        let build =
            |options| guarded(&format!("{guard}{options})"), properties.clone(), &["ids"]).unwrap();
        let breaks = |snapshot: &str, options| {
            let changes = diff(&load(snapshot).unwrap().catalog, &build(options));
            changes
                .iter()
                .any(|change| change.severity == Severity::Breaking)
        };
        let strict = snapshot(&build(""));
        assert!(!breaks(&strict, ""));

        let earlier = strict.replace("\"if_present\"", "\"x-unsaid\"");
        assert!(breaks(&earlier, ""));
        assert!(!breaks(&earlier, ", if_present"));
    }
}
