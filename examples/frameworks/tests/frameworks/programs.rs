//! Each program is run as a user would run it, and must pass the same tests.

use std::io::Write;
use std::process::{Command, Stdio};

use frameworks::shop;
use tool_runtime::Call;

use crate::model::{ANSWER, Model, call, code};

macro_rules! tests_of {
    ($module:ident, $program:literal) => {
        mod $module {
            const PROGRAM: &str = env!(concat!("CARGO_BIN_EXE_", $program));

            #[tokio::test]
            async fn the_model_gets_our_descriptions_and_schemas() {
                super::check_definitions(PROGRAM).await;
            }

            #[tokio::test]
            async fn a_refused_model_reads_our_error_and_corrects_itself() {
                super::check_correction(PROGRAM).await;
            }

            #[tokio::test]
            async fn a_lookup_counts_only_in_later_replies_and_for_its_own_order() {
                super::check_history(PROGRAM).await;
            }

            #[tokio::test]
            async fn the_user_decides_each_pending_call() {
                super::check_approvals(PROGRAM).await;
            }
        }
    };
}

tests_of!(rig, "rig");
tests_of!(genai, "genai");
tests_of!(async_openai, "async-openai");

/// Runs a program to its answer, with `typed` as the user's input.
async fn run(program: &str, replies: &[Vec<Call>], typed: &str) -> Model {
    let model = Model::start(replies.to_vec()).await;
    let mut child = Command::new(program)
        .args([&model.base_url, "mock", "Order 7 is late."])
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(typed.as_bytes()).unwrap();
    drop(stdin);

    let waiting = tokio::task::spawn_blocking(|| child.wait_with_output());
    let output = waiting.await.unwrap().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{stderr}");
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), ANSWER);
    model
}

/// What the same calls give with no framework in between.
async fn direct_results(replies: &[Vec<Call>]) -> Vec<String> {
    let session = shop().unwrap().bind(()).session();
    let mut results = Vec::new();
    for calls in replies {
        for outcome in session.batch(calls).await {
            results.push(outcome.to_text());
        }
    }
    results
}

async fn check_definitions(program: &str) {
    let request = run(program, &[], "").await.last_request();
    let sent = request["tools"].as_array().unwrap();
    let catalog = shop().unwrap();
    assert_eq!(sent.len(), catalog.tools().len());
    for (sent, tool) in sent.iter().zip(catalog.tools()) {
        let function = &sent["function"];
        assert_eq!(function["name"], tool.name());
        assert_eq!(function["description"], tool.description());
        assert_eq!(function["parameters"], tool.input_schema().to_json());
    }
}

async fn check_correction(program: &str) {
    let replies = [
        vec![call("give_voucher", r#"{"order_id": 7, "cents": 900}"#)],
        vec![call("give_voucher", r#"{"order_id": 7, "cents": 500}"#)],
        // The number is in quotes, which is repaired.
        vec![call("get_order", r#"{"order_id": "7"}"#)],
        vec![call("give_voucher", r#"{"order_id": 7, "cents": 500}"#)],
    ];
    let results = run(program, &replies, "").await.results();
    assert_eq!(results, direct_results(&replies).await);
    assert!(results[0].contains("must be at most 500; got 900"));
    assert_eq!(code(&results[1]), "precondition_failed");
    assert_eq!(results[3], "Gave a voucher of 500 cents for order 7.");
}

async fn check_history(program: &str) {
    let replies = [
        vec![
            call("get_order", r#"{"order_id": 7}"#),
            call("give_voucher", r#"{"order_id": 7, "cents": 100}"#),
        ],
        vec![
            call("give_voucher", r#"{"order_id": 8, "cents": 100}"#),
            call("give_voucher", r#"{"order_id": 7, "cents": 100}"#),
        ],
    ];
    let results = run(program, &replies, "").await.results();
    assert_eq!(results, direct_results(&replies).await);
    assert_eq!(code(&results[1]), "precondition_failed");
    assert_eq!(code(&results[2]), "precondition_failed");
    assert_eq!(results[3], "Gave a voucher of 100 cents for order 7.");
}

async fn check_approvals(program: &str) {
    let replies = [vec![
        call("cancel_order", r#"{"order_id": 7}"#),
        call("cancel_order", r#"{"order_id": 8}"#),
    ]];
    let results = run(program, &replies, "n\ny\n").await.results();
    assert_eq!(code(&results[0]), "approval_denied");
    assert!(results[0].contains("The user said no."));
    assert_eq!(results[1], "Cancelled order 8.");
}
