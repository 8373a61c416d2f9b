//! The files that the tooling reads: an audit log, a snapshot, and an eval's cases and results.

use std::fs;

use tool_runtime::provider::{Api, Provider};
use tool_runtime::tooling::eval::{Case, Report, Verdict};
use tool_runtime::tooling::{Checker, diff, load};
use tool_tests::model::Model;

use crate::release::shop;

const SNAPSHOT: &str = include_str!("v1/snapshot.json");
const EVAL_CASES: &str = include_str!("v1/eval-cases.jsonl");
const EVAL_RESULTS: &str = include_str!("v1/eval-results.jsonl");

#[test]
fn each_audit_line_is_judged_by_the_arguments_that_it_shows() {
    let mut checker = Checker::new(&shop::catalog());
    let mut codes = Vec::new();
    for line in include_str!("v1/audit.jsonl").lines() {
        let outcome = checker.check(line).unwrap();
        codes.push(outcome.code().to_owned());
    }
    let expected = [
        "ok",
        "invalid_arguments",
        "ok", // A guard refused it, and the checker runs no guards.
        "ok", // It is repaired.
        "ok", // The redacted PIN is not held to its pattern.
        "invalid_arguments",
        "ok", // The whole of its arguments is withheld.
        "truncated_arguments",
        "unknown_tool",
    ];
    assert_eq!(codes, expected);

    let faults: Vec<_> = checker.faults().collect();
    assert!(faults.contains(&("credit", "maximum", 1)), "{faults:?}");
    assert!(faults.contains(&("credit", "repaired", 1)), "{faults:?}");
    assert!(faults.contains(&("sign_in", "missing", 1)), "{faults:?}");
}

#[test]
fn a_snapshot_has_no_difference_from_the_tools_that_it_was_taken_of() {
    let loaded = load(SNAPSHOT).unwrap();
    assert!(loaded.skipped.is_empty(), "{:?}", loaded.skipped);
    assert_eq!(loaded.catalog.tools().len(), 10);
    let roles: Vec<&str> = loaded.catalog.roles().collect();
    assert_eq!(roles, ["orders", "account"]);

    let changes = diff(&loaded.catalog, &shop::catalog());
    assert!(changes.is_empty(), "{changes:?}");
}

#[test]
fn a_snapshots_guards_are_compared() {
    let edited = SNAPSHOT.replace(r#""max_calls": 3"#, r#""max_calls": 4"#);
    let changes = diff(&load(&edited).unwrap().catalog, &shop::catalog());
    assert_eq!(changes.len(), 1, "{changes:?}");
    assert_eq!(changes[0].tool, "send_code");
}

#[test]
fn an_evals_results_keep_their_verdicts_recoveries_and_traces() {
    let report = Report::read(EVAL_RESULTS.as_bytes()).unwrap();
    let verdicts: Vec<Verdict> = report.trials.iter().map(|trial| trial.verdict).collect();
    assert_eq!(verdicts[..5], [Verdict::Correct; 5]);
    let mistakes = [
        Verdict::WrongTool,
        Verdict::InvalidArguments,
        Verdict::WrongValues,
        Verdict::NeedlessCall,
        Verdict::MissingCall,
        Verdict::Incomplete,
    ];
    assert_eq!(verdicts[5..], mistakes);

    let trial = |id: &str| report.trials.iter().find(|trial| trial.id == id).unwrap();
    assert_eq!(trial("lookup").recovered, None);
    assert_eq!(trial("wrong-tool").recovered, Some(false));
    assert_eq!(trial("invalid").recovered, Some(true));
    // The request, the wrong call, its error, and the right call.
    assert_eq!(trial("invalid").trace.len(), 4);
}

/// Each result holds a digest of its request. If that changes, a paid run cannot be resumed.
#[tokio::test]
async fn a_finished_eval_is_resumed_without_a_request() {
    let folder = tempfile::tempdir().unwrap();
    let results = folder.path().join("results.jsonl");
    fs::write(&results, EVAL_RESULTS).unwrap();
    let cases = Case::read(EVAL_CASES.as_bytes()).unwrap();
    let model = Model::start([]).await;
    let eval = shop::eval(model.endpoint(Provider::new(Api::Anthropic).with_model("mock")));

    let report = eval.run(&cases, &results, |_, _| {}).await.unwrap();
    assert_eq!(report.trials.len(), 11);
    assert_eq!(model.seen().len(), 0);
    assert_eq!(fs::read_to_string(&results).unwrap(), EVAL_RESULTS);
}
