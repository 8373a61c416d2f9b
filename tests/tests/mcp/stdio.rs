//! The server on standard input and output, as a process.

use serde_json::{Value, json};
use tool_runtime::mcp::{HttpOptions, Server};

use crate::mcp::harness::folder::Folder;
use crate::mcp::harness::http::Running;
use crate::mcp::harness::messages::{
    call, call_with_progress, cancel, text, unreadable_values, yes_to,
};
use crate::mcp::harness::process::Process;

#[tokio::test]
async fn the_session_id_is_stable() {
    let folder = Folder::new();
    let mut server = Process::serve_stdio(&folder, "--audit audit").await;
    for id in [1, 2] {
        server.send(call(id, "session_id"));
        assert_eq!(text(&server.response(id).await["result"]), "anonymous");
    }
}

#[tokio::test]
async fn the_same_call_sent_twice_runs_once_though_every_question_gets_a_yes() {
    let folder = Folder::new();
    let mut server = Process::serve_stdio(&folder, "--audit audit").await;
    server.send(call(1, "wire"));
    server.send(call(2, "wire"));
    let is_question = |message: &Value| message["method"] == "elicitation/create";
    for question in server.messages(2, is_question).await {
        server.send(yes_to(&question));
    }
    server.response(1).await;
    server.response(2).await;
    assert_eq!(folder.ledger(), ["wired"]);
}

#[tokio::test]
async fn a_closed_output_stops_the_server_before_another_call_runs() {
    let folder = Folder::new();
    let mut server = Process::serve_stdio_unread(&folder).await;
    server.close_output();
    let payments: Vec<String> = (1..=20).map(|id| call(id, "pay").to_string()).collect();
    server.send(payments.join("\n"));
    server.exit_code().await;
    assert_eq!(folder.count("paid"), 0);
}

#[tokio::test]
async fn a_sync_body_reports_progress_and_sees_a_cancellation_as_they_happen() {
    let folder = Folder::new();
    let mut server = Process::serve_stdio(&folder, "--audit audit").await;
    server.send(call_with_progress(1, "transfer_sync"));
    let is_the_report = |message: &Value| message["params"]["message"] == "halfway";
    server.messages(1, is_the_report).await;
    server.send(cancel(1));
    folder.wait_for(1, "saw the cancellation").await;
    folder.open_gate();
    assert_eq!(folder.awaited_outcomes("transfer_sync").await, ["ok"]);
}

#[tokio::test]
async fn a_ping_is_answered_while_sync_bodies_block() {
    let folder = Folder::new();
    let mut server = Process::serve_stdio(&folder, "--audit audit").await;
    for id in 1..=32 {
        server.send(call(id, "transfer_sync"));
    }
    folder.wait_for(32, "debit").await;
    server.send(json!({"jsonrpc": "2.0", "id": 33, "method": "ping"}));
    assert!(server.response(33).await["result"].is_object());
}

#[tokio::test]
async fn a_body_goes_on_when_the_client_stops_reading_progress() {
    let folder = Folder::new();
    let mut server = Process::serve_stdio_unread(&folder).await;
    server.send(call_with_progress(1, "chatter"));
    folder.wait_for(1, "chattered").await;
}

#[tokio::test]
async fn a_timeout_fires_when_the_client_stops_reading_progress() {
    let folder = Folder::new();
    let mut server = Process::serve_stdio_unread(&folder).await;
    server.send(call_with_progress(1, "chatter_forever"));
    let outcomes = folder.awaited_outcomes("chatter_forever").await;
    assert_eq!(outcomes, ["timeout"]);
}

#[tokio::test]
async fn a_tools_child_process_gets_no_input() {
    let folder = Folder::new();
    let mut server = Process::serve_stdio(&folder, "--audit audit").await;
    // With the server's own input, `cat` would wait for as long as the test keeps that open.
    server.send(call(1, "run_cat"));
    assert_eq!(text(&server.response(1).await["result"]), "exit status: 0");
    server.send(call(2, "ping"));
    assert_eq!(text(&server.response(2).await["result"]), "pong");
}

#[tokio::test]
async fn a_call_that_cannot_be_read_gets_an_error_and_an_audit_line() {
    for value in unreadable_values() {
        let folder = Folder::new();
        let mut server = Process::serve_stdio(&folder, "--audit audit").await;
        let arguments = format!(r#"{{"memo":{value}}}"#);
        server.send(call(1, "pay").to_string().replace("{}", &arguments));
        let response = server.response(1).await;
        assert!(response["error"].is_object(), "{response}");
        assert_eq!(folder.awaited_outcomes("pay").await.len(), 1);
        assert_eq!(folder.count("paid"), 0);

        server.send(call(2, "ping"));
        assert_eq!(text(&server.response(2).await["result"]), "pong");
    }
}

#[tokio::test]
async fn the_audit_line_of_a_call_that_cannot_be_read_hides_its_secret() {
    let folder = Folder::new();
    let mut server = Process::serve_stdio(&folder, "--audit audit").await;
    let arguments = r#"{"pin":"hunter2\ud83d"}"#;
    server.send(call(1, "log_in").to_string().replace("{}", arguments));
    folder.awaited_outcomes("log_in").await;
    let log = folder.lines("audit").concat();
    assert!(!log.contains("hunter2"), "{log}");
}

#[tokio::test]
async fn arguments_that_are_null_empty_or_encoded_twice_are_taken_on_both_transports() {
    let folder = Folder::new();
    let mut on_stdio = Process::serve_stdio(&folder, "--audit audit").await;
    let handler = Server::new(folder.dispatcher()).build().unwrap();
    let over_http = Running::serve(handler, HttpOptions::new());
    for (id, arguments) in [(1, Value::Null), (2, json!("")), (3, json!("{}"))] {
        let mut request = call(id, "session_id");
        request["params"]["arguments"] = arguments.clone();
        on_stdio.send(request);
        assert_eq!(text(&on_stdio.response(id).await["result"]), "anonymous");
        assert!(!text(&over_http.client.call("", "session_id", arguments).await).is_empty());
    }
    let encoded = json!(r#"{"id": "A"}"#);
    let order = over_http.client.call("", "get_order", encoded).await;
    assert!(order["structuredContent"].is_object(), "{order}");
}
