//! Guards on history in snapshots, in `diff` and in `check`.

use serde_json::{Value, json};
use tool_runtime::guard::{CallPattern, Limit, NotAfter};
use tool_runtime::tooling::{Checker, Severity, diff, load, snapshot};
use tool_runtime::{Catalog, DynamicTool, catalog, rule, tool};

use crate::guards::desk;

fn from_a_snapshot() -> Catalog {
    load(&snapshot(&desk::catalog())).unwrap().catalog
}

#[test]
fn a_snapshot_keeps_the_guards_in_a_format_that_the_first_release_refuses() {
    let text = snapshot(&desk::catalog());
    let document: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(document["_meta"]["tool-runtime/snapshot"]["version"], 2);
    assert_eq!(snapshot(&from_a_snapshot()), text);
    assert!(diff(&from_a_snapshot(), &desk::catalog()).is_empty());
}

#[test]
fn a_stricter_guard_is_a_breaking_change_and_a_looser_one_is_not() {
    let with = |guard: fn(DynamicTool) -> DynamicTool| {
        let schema = json!({"type": "object"});
        let tool = DynamicTool::new("act", "Acts.", schema, |_, _| async { Ok("".into()) });
        Catalog::<()>::new().with_tool(guard(tool)).unwrap()
    };
    let loose_to_strict = [
        with(|tool| tool),
        with(|tool| tool.limit(Limit::calls(5).else_approval())),
        with(|tool| tool.limit(Limit::calls(5))),
        with(|tool| tool.limit(Limit::calls(2))),
        with(|tool| tool.limit(Limit::calls(2).per_caller())),
        with(|tool| {
            tool.limit(Limit::calls(2).per_caller())
                .not_after(NotAfter::new(CallPattern::new("act")))
        }),
    ];
    let breaks = |old, new| {
        diff(old, new)
            .iter()
            .any(|change| change.severity == Severity::Breaking)
    };
    for pair in loose_to_strict.windows(2) {
        assert!(breaks(&pair[0], &pair[1]));
        assert!(!breaks(&pair[1], &pair[0]));
    }
}

#[test]
fn recorded_calls_are_judged_by_the_results_that_they_had() {
    let day: u64 = 86_400_000;
    let customer = json!({"orders": ["X"], "cards": {}});
    let lines = [
        // The lookup is refused, so its result permits nothing.
        (
            json!({"name": "get_customer", "arguments": {"user_id": "u"}, "result": customer}),
            "precondition_failed",
        ),
        (
            json!({"name": "get_order", "arguments": {"order_id": "X"}, "result": {}}),
            "precondition_failed",
        ),
        (
            json!({"name": "by_name", "arguments": {"name": "N"}, "error": "Not found."}),
            "ok",
        ),
        (
            json!({"name": "by_name", "arguments": {"name": "N"}, "result": "u"}),
            "ok",
        ),
        (
            json!({"name": "get_customer", "arguments": {"user_id": "u"}, "result": customer}),
            "ok",
        ),
        (
            json!({"name": "get_order", "arguments": {"order_id": "X"}, "result": {}}),
            "ok",
        ),
        (
            json!({"name": "get_order", "arguments": {"order_id": "X"}, "result": {}, "session": "t"}),
            "precondition_failed",
        ),
        (
            json!({"name": "get_order", "arguments": {"order_id": "no result"}}),
            "ok",
        ),
        (
            json!({"name": "credit", "arguments": {"amount": 80}, "error": "No.", "time_ms": day}),
            "ok",
        ),
        (
            json!({"name": "credit", "arguments": {"amount": 80}, "result": null}),
            "ok",
        ),
        (
            json!({"name": "credit", "arguments": {"amount": 80}, "result": 80}),
            "limit_reached",
        ),
        (
            json!({"name": "credit", "arguments": {"amount": 80}, "result": 80, "caller": "b"}),
            "ok",
        ),
        (
            json!({"name": "credit", "arguments": {"amount": 80}, "result": 80, "time_ms": 2 * day}),
            "ok",
        ),
    ];
    for catalog in [desk::catalog(), from_a_snapshot()] {
        let mut checker = Checker::new(&catalog);
        for (mut line, expected) in lines.clone() {
            line.as_object_mut()
                .unwrap()
                .entry("session")
                .or_insert("s".into());
            assert_eq!(
                checker.check(&line.to_string()).unwrap().code(),
                expected,
                "{line}"
            );
        }
        assert_eq!(
            checker.faults().collect::<Vec<_>>(),
            [
                (
                    "credit",
                    r#"limit(sum(amount) = 100, name = "money", within = "1d", scope = caller)"#,
                    1
                ),
                (
                    "get_customer",
                    "requires(by_email(return = user_id) | by_name(return = user_id))",
                    1
                ),
                (
                    "get_order",
                    "requires(get_customer(return.orders = order_id))",
                    2
                ),
            ]
        );
    }
}

#[test]
fn rules_are_reported_as_not_judged() {
    /// It never holds.
    #[rule]
    fn never() -> Result<(), String> {
        Err("No.".into())
    }
    /// Acts.
    #[tool(rule(never))]
    fn act() {}
    let mut checker = Checker::new(&catalog![act].unwrap());
    assert!(
        checker
            .check(r#"{"name":"act","result":"Done."}"#)
            .unwrap()
            .is_ok()
    );
    assert_eq!(
        checker.not_judged().collect::<Vec<_>>(),
        [("act", "rule(never())", 1)]
    );
}

/// The code that `check` gives each line, and why it left any unjudged.
fn checked(catalog: &Catalog, lines: &[Value]) -> (Vec<String>, Vec<String>) {
    let mut checker = Checker::new(catalog);
    let mut codes = Vec::new();
    for line in lines {
        codes.push(checker.check(&line.to_string()).unwrap().code().to_owned());
    }
    let reasons = checker.not_judged().map(|(_, why, _)| why.to_owned());
    (codes, reasons.collect())
}

#[test]
fn a_json_result_that_was_recorded_as_text_is_read_as_json() {
    let customer = json!({"orders": ["X"], "cards": {}}).to_string();
    let lines = [
        json!({"session": 1, "name": "by_name", "arguments": {"name": "U"}, "result": "u"}),
        json!({"session": 1, "name": "get_customer", "arguments": {"user_id": "u"}, "result": customer}),
        json!({"session": 1, "name": "get_order", "arguments": {"order_id": "X"}, "error": "gone"}),
    ];
    assert_eq!(checked(&desk::catalog(), &lines).0, ["ok", "ok", "ok"]);
}

#[test]
fn a_call_after_a_redacted_lookup_is_not_judged_instead_of_refused() {
    /// Signs in.
    #[tool]
    fn sign_in(
        #[doc = "The password."]
        #[arg(sensitive)]
        password: &str,
    ) {
        _ = password;
    }
    /// Pays.
    #[tool(requires(sign_in))]
    fn pay() {}
    let lines = [
        json!({
            "session": 1, "name": "sign_in", "arguments": {"password": "x"},
            "redacted": ["password"], "result": "Done.",
        }),
        json!({"session": 1, "name": "pay", "result": "Done."}),
        json!({"session": 2, "name": "pay", "result": "Done."}),
    ];
    let (codes, reasons) = checked(&catalog![sign_in, pay].unwrap(), &lines);
    assert_eq!(codes, ["ok", "ok", "precondition_failed"]);
    assert_eq!(
        reasons[0],
        "all guards, since a lookup before it was not judged"
    );
}

#[test]
fn a_callers_window_is_not_judged_by_calls_that_came_later() {
    /// Pays.
    #[tool(limit(calls = 1, within = "1h", scope = caller))]
    fn pay() {}
    let lines = [
        json!({"name": "pay", "time_ms": 90_000_000, "result": "Done."}),
        json!({"name": "pay", "time_ms": 1000, "result": "Done."}),
    ];
    let (codes, reasons) = checked(&catalog![pay].unwrap(), &lines);
    assert_eq!(codes, ["ok", "ok"]);
    assert!(
        reasons[0].contains("not in the order of time"),
        "{reasons:?}"
    );
}
