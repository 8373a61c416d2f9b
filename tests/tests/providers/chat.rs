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
        let needs_approval = calls(&[("test_streaming_elicitation", json!({}))]);
        let model = Model::start([needs_approval, says("Over.")]).await;
        let mut chat = Command::new(env!("CARGO_BIN_EXE_conformance-server"))
            .arg("chat")
            .args(["--api", "anthropic"])
            .args(["--model", "any"])
            .args(["--base-url", &model.url])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        write!(chat.stdin.take().unwrap(), "Do it.\n{typed}").unwrap();
        let output = chat.wait_with_output().unwrap();
        assert_eq!(output.stdout, b"Over.\n");
        let prompt = String::from_utf8(output.stderr).unwrap();
        assert!(prompt.contains("test_streaming_elicitation {}? [y/N]"));
        let sent = model.seen()[1].body["messages"][2].to_string();
        assert!(sent.contains(result), "{typed:?}");
    }
}
