//! Checking logged calls against a catalog, without running them.

use tool_runtime::provider::to_mcp;
use tool_runtime::tooling::Checker;
use tool_tests::{Buffer, echo};

use crate::tooling::catalog_of;

#[test]
fn an_audit_log_gets_its_own_verdicts_and_the_faults_are_summed_up() {
    let catalog = echo!(
        #[arg(range(max = 5))] n: u8,
        #[arg(sensitive, pattern("^[0-9]+$"))] pin: &str,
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
    assert_eq!(checked, live);
    let expected = [
        ("echo", "maximum", 2),
        ("echo", "missing", 1),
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
