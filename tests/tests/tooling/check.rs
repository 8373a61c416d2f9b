//! Checking logged calls against a catalog, without running them.

use tool_runtime::provider::to_mcp;
use tool_runtime::tooling::Checker;
use tool_tests::{Buffer, echo};

use crate::tooling::catalog_of;

#[test]
fn an_audit_log_gets_its_own_verdicts_and_the_faults_are_summed_up() {
    let catalog = echo!(
        #[arg(range(max = 5))] n: u8,
        #[arg(pattern("^[0-9]+$"))] pin: &str,
    );
    let log = Buffer::default();
    let session = catalog.bind(()).with_audit(log.clone()).session();
    let calls = [
        ("echo", r#"{"n":"1","pin":"1"}"#),
        ("echo", r#"{"n":9,"pin":"1"}"#),
        ("echo", r#"{"n":9,"pin":"1","x":1}"#),
        ("echo", r#"{"pin":"1"}"#),
        ("other", "{}"),
    ];
    let mut live = Vec::new();
    for (name, arguments) in calls {
        let outcome = session.call_blocking(name, arguments);
        live.push(outcome.code().to_owned());
    }

    let mut checker = Checker::new(&catalog_of(to_mcp(&catalog)));
    let mut checked = Vec::new();
    for line in log.text().lines() {
        let outcome = checker.check(line).unwrap();
        checked.push(outcome.code().to_owned());
    }
    // The first line is the one from before the first call's body.
    assert_eq!(checked.remove(0), "ok");
    assert_eq!(checked, live);
    let expected = [
        ("echo", "maximum", 2),
        ("echo", "missing", 1),
        ("echo", "repaired", 1),
        ("echo", "unknown_key", 1),
        ("other", "unknown_tool", 1),
    ];
    assert_eq!(checker.faults().collect::<Vec<_>>(), expected);
}

#[test]
fn a_repair_is_counted_or_refused() {
    let line = concat!(
        r#"{"version":1,"time_ms":1,"session":"s","name":"echo","#,
        r#""arguments":"{\"n\":\"1\"}","outcome":"ok","repairs":[],"duration_ms":0}"#
    );
    let mut checker = Checker::new(&echo!(n: u8));
    assert_eq!(checker.check(line).unwrap().to_text(), r#"{"n":1}"#);
    assert_eq!(
        checker.faults().collect::<Vec<_>>(),
        [("echo", "repaired", 1)]
    );
    assert_eq!(
        checker.with_repair(false).check(line).unwrap().code(),
        "invalid_arguments"
    );
}

#[test]
fn a_call_with_two_audit_lines_counts_once_and_its_secret_is_not_judged() {
    let catalog = echo!(#[arg(sensitive, pattern("^[0-9]+$"))] pin: &str);
    let catalog = catalog.with_guard("echo", "limit(calls = 2)").unwrap();
    let log = Buffer::default();
    let session = catalog.bind(()).with_audit(log.clone()).session();
    for _ in 0..2 {
        assert!(session.call_blocking("echo", r#"{"pin":"1"}"#).is_ok());
    }
    let mut checker = Checker::new(&catalog);
    for line in log.text().lines() {
        assert_eq!(checker.check(line).unwrap().code(), "ok", "{line}");
    }
    assert_eq!(checker.faults().count(), 0);
}
