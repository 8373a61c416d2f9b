//! `chat` keeps its conversation through a failed request, and its calls through Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;
use tokio::io::AsyncReadExt;
use tokio::net::{TcpListener, TcpStream};
use tool_tests::model::{Model, calls, says};

use crate::mcp::harness::folder::Folder;
use crate::mcp::harness::process::{BANK, Process, command};
use crate::mcp::harness::{soon, until};

fn chat<'a>(folder: &'a Folder, url: &str, flags: &str) -> Process<'a> {
    let arguments = format!("chat --api anthropic --model scripted --base-url {url} {flags}");
    Process::start(folder, arguments.trim_end())
}

async fn wait_for_answer(folder: &Folder, answer: &str) {
    until(answer, || {
        folder.lines("stdout").iter().any(|line| line == answer)
    })
    .await;
}

/// The way to a model, which drops each new connection while it is broken.
struct Link {
    url: String,
    is_broken: Arc<AtomicBool>,
}

impl Link {
    async fn to(model: &Model) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let link = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            is_broken: Arc::default(),
        };
        let address = model.url.trim_start_matches("http://").to_owned();
        tokio::spawn(relay(listener, address, link.is_broken.clone()));
        link
    }
}

async fn relay(listener: TcpListener, address: String, is_broken: Arc<AtomicBool>) {
    while let Ok((mut near, _)) = listener.accept().await {
        if is_broken.load(Ordering::SeqCst) {
            _ = near.read_u8().await;
            continue;
        }
        let mut far = TcpStream::connect(&address).await.unwrap();
        tokio::spawn(async move { tokio::io::copy_bidirectional(&mut near, &mut far).await });
    }
}

/// Makes the next request open a connection of its own.
fn closing(mut response: Response) -> Response {
    let close = HeaderValue::from_static("close");
    response.headers_mut().insert(header::CONNECTION, close);
    response
}

#[tokio::test]
async fn after_a_dropped_connection_an_empty_line_tries_again_with_the_whole_conversation() {
    let model = Model::start([closing(says("Hello, Ana.")), says("You are Ana.")]).await;
    let link = Link::to(&model).await;
    let folder = Folder::new();
    let mut bank = chat(&folder, &link.url, "");
    bank.send("I am Ana.");
    wait_for_answer(&folder, "Hello, Ana.").await;

    link.is_broken.store(true, Ordering::SeqCst);
    bank.send("Who am I?");
    until("the error", || bank.stderr().contains("error")).await;
    link.is_broken.store(false, Ordering::SeqCst);
    bank.send("");
    bank.close_input();
    assert_eq!(bank.exit_code().await, Some(0));
    assert_eq!(folder.lines("stdout"), ["Hello, Ana.", "You are Ana."]);

    let history = model.seen()[1].body["messages"].to_string();
    for words in ["I am Ana.", "Hello, Ana.", "Who am I?"] {
        assert_eq!(history.matches(words).count(), 1, "{history}");
    }
}

fn failure() -> Response {
    StatusCode::BAD_REQUEST.into_response()
}

#[tokio::test]
async fn trying_again_does_not_repeat_a_call_that_ran() {
    let model = Model::start([calls(&[("pay", json!({}))]), failure(), says("Paid.")]).await;
    let folder = Folder::new();
    let mut bank = chat(&folder, &model.url, "");
    bank.send("Pay.\n");
    bank.close_input();
    assert_eq!(bank.exit_code().await, Some(0));
    assert_eq!(folder.ledger(), ["paid"]);
    let seen = model.seen();
    assert_eq!(seen[2].body["messages"], seen[1].body["messages"]);
}

#[tokio::test]
async fn the_exit_code_tells_a_failed_last_message_from_an_earlier_one() {
    for (answers, code) in [
        ([says("Yes."), failure()], 2),
        ([failure(), says("Yes.")], 1),
    ] {
        let model = Model::start(answers).await;
        let folder = Folder::new();
        let mut bank = chat(&folder, &model.url, "");
        bank.send("One.\nTwo.");
        bank.close_input();
        assert_eq!(bank.exit_code().await, Some(code));
        assert_eq!(folder.lines("stdout"), ["Yes."]);
    }
}

#[tokio::test]
async fn ctrl_c_lets_a_running_call_end_and_starts_no_other() {
    let batch = calls(&[("transfer", json!({})), ("pay", json!({}))]);
    let model = Model::start([batch, calls(&[("pay", json!({}))])]).await;
    let folder = Folder::new();
    let mut bank = chat(&folder, &model.url, "--audit audit --grace 600");
    bank.send("Transfer, then pay.");
    folder.wait_for(1, "debit").await;
    bank.interrupt("INT").await;
    folder.open_gate();
    assert_eq!(bank.exit_code().await, Some(130));
    assert_eq!(folder.outcomes("transfer"), ["ok"]);
    assert_eq!(folder.count("paid"), 0);
    assert_eq!(model.seen().len(), 1);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_streamed_answer_that_cannot_be_printed_is_a_failure() {
    let chunk =
        json!({"choices": [{"index": 0, "delta": {"content": "Hi."}, "finish_reason": "stop"}]});
    let events = format!("data: {chunk}\n\ndata: [DONE]\n\n");
    let stream = ([(header::CONTENT_TYPE, "text/event-stream")], events);
    let model = Model::start([stream.into_response()]).await;
    let folder = Folder::new();
    let mut command = command(&folder, BANK);
    command.args([
        "chat",
        "--stream",
        "--api",
        "openai-chat",
        "--model",
        "scripted",
    ]);
    command.args(["--base-url", &model.url]);
    command.stdout(std::fs::File::create("/dev/full").unwrap());
    let mut bank = Process::spawn(&folder, &mut command);
    bank.send("Hello.");
    bank.close_input();
    assert_eq!(bank.exit_code().await, Some(2));
    bank.assert_told("No space left on device");
}

#[tokio::test]
async fn ctrl_c_writes_the_line_of_a_call_that_outlasts_the_grace() {
    for tool in ["transfer", "transfer_sync"] {
        let model = Model::start([calls(&[(tool, json!({}))])]).await;
        let folder = Folder::new();
        let mut bank = chat(&folder, &model.url, "--audit audit --grace 1");
        bank.send("Transfer.");
        folder.wait_for(1, "debit").await;
        bank.signal("INT");
        assert_eq!(bank.exit_code().await, Some(130));
        assert_eq!(folder.outcomes(tool), ["cancelled"]);
    }
}

#[tokio::test]
async fn ctrl_c_at_a_question_ends_the_chat_and_approves_nothing() {
    let model = Model::start([calls(&[("wire", json!({}))])]).await;
    let folder = Folder::new();
    let mut bank = chat(&folder, &model.url, "--grace 600");
    bank.send("Wire.");
    until("the question", || bank.stderr().contains("[y/N]")).await;
    bank.signal("INT");
    assert_eq!(bank.exit_code().await, Some(130));
    assert_eq!(folder.count("wired"), 0);
}

#[tokio::test]
async fn ctrl_c_does_not_wait_for_a_model_that_is_silent() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let folder = Folder::new();
    let mut bank = chat(&folder, &url, "--grace 600");
    bank.send("Hello?");
    let _unanswered = soon("the request", listener.accept()).await;
    bank.signal("INT");
    assert_eq!(bank.exit_code().await, Some(130));
}
