//! `chat`, as a process that a person types into.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::json;
use tool_runtime::provider::Api;
use tool_tests::model::{Ending, Model, calls, says, streamed};
use tool_tests::streams::framed;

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

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_streamed_answer_is_shown_once_as_text_and_its_tokens_are_told() {
    let line = |content: &str| json!({"message": {"content": content}});
    let last = json!({"done": true, "prompt_eval_count": 7, "eval_count": 2});
    let answers = [
        streamed(&framed(Api::Ollama, &[line("Hal")]), Ending::Dropped),
        streamed(
            &framed(Api::Ollama, &[line("Hel\u{1b}"), line("[2Jlo."), last]),
            Ending::Clean,
        ),
    ];
    let model = Model::start(answers).await;
    let mut chat = Command::new(env!("CARGO_BIN_EXE_conformance-server"))
        .args(
            "chat --stream --api ollama --model any --header x-team=blue --unset tools".split(' '),
        )
        .args(["--base-url", &model.url])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    writeln!(chat.stdin.take().unwrap(), "Hi.").unwrap();
    let output = chat.wait_with_output().unwrap();
    assert_eq!(
        String::from_utf8(output.stdout).unwrap(),
        "Hal\nHel\\u001b[2Jlo.\n"
    );
    let told = String::from_utf8(output.stderr).unwrap();
    assert!(told.contains("disregard it"), "{told}");
    assert!(told.contains("7 in (0 cached), 2 out"), "{told}");
    assert_eq!(model.seen()[0].headers["x-team"], "blue");
    assert_eq!(model.seen()[0].body.get("tools"), None);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn errors_can_be_plain_and_steer_the_next_request() {
    let model = Model::start([calls(&[("list_ordrs", json!({}))]), says("Over.")]).await;
    let mut chat = Command::new(env!("CARGO_BIN_EXE_kiosk"))
        .args("chat --plain-errors --steering --api anthropic --model any".split(' '))
        .args(["--base-url", &model.url])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    writeln!(chat.stdin.take().unwrap(), "Hi.").unwrap();
    assert_eq!(chat.wait_with_output().unwrap().stdout, b"Over.\n");
    let second = &model.seen()[1].body;
    assert_eq!(second["tool_choice"]["name"], "list_orders");
    let sent = second["messages"][2].to_string();
    assert!(sent.contains("Now call the tool list_orders"), "{sent}");
}
