//! `chat`, as a process that a person types into.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::json;
use tool_tests::model::{Model, calls, says};

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn only_a_yes_approves_a_call() {
    for (typed, result) in [
        (" Yes\r\n", "Done."),
        ("y\n", "Done."),
        ("\n", "denied"),
        ("yes, no\n", "denied"),
        ("", "denied"),
    ] {
        let model = Model::start([
            calls(&[("test_streaming_elicitation", json!({}))]),
            says("Over."),
        ])
        .await;
        let mut chat = Command::new(env!("CARGO_BIN_EXE_conformance-server"))
            .args([
                "chat",
                "--api",
                "anthropic",
                "--model",
                "any",
                "--base-url",
                &model.url,
            ])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        write!(chat.stdin.take().unwrap(), "Do it.\n{typed}").unwrap();
        let output = chat.wait_with_output().unwrap();
        assert_eq!(output.stdout, b"Over.\n");
        assert!(
            String::from_utf8(output.stderr)
                .unwrap()
                .contains("test_streaming_elicitation {}? [y/N]")
        );
        assert!(
            model.seen()[1].body["messages"][2]
                .to_string()
                .contains(result),
            "{typed:?}"
        );
    }
}
