//! Each open door is one that the host has asked for by name.

use serde_json::{Value, json};
use tokio::net::TcpListener;
use tool_runtime::mcp::{Caller, HttpOptions, Server};
use tool_runtime::{Dispatcher, catalog, tool};
use tool_tests::Buffer;

use crate::mcp::harness::hosts::Notes;
use crate::mcp::harness::http::{Running, with_names};
use crate::mcp::harness::messages::{refusal, text};

/// Greets.
#[tool(read_only)]
fn greet() {}

/// Erases everything.
#[tool]
fn erase() {}

fn with_roles() -> Dispatcher {
    catalog![guest: [greet], erase].unwrap().bind(())
}

/// The token is `all`, `none` or a role.
fn server(dispatcher: Dispatcher) -> Server {
    Server::new(dispatcher).with_callers(|request| {
        let caller = Caller::new("ana");
        Some(match request.bearer_token()? {
            "all" => caller.with_all_tools(),
            "none" => caller,
            role => caller.with_role(role),
        })
    })
}

fn merged(server: Server, notes: Notes) -> Running {
    let handler = server.build().unwrap().merge(notes).unwrap();
    Running::serve(handler, HttpOptions::new())
}

fn outcomes(log: &Buffer) -> Vec<Value> {
    let summary = |line: &Value| json!([line["caller"], line["name"], line["outcome"]]);
    log.lines().iter().map(summary).collect()
}

#[tokio::test]
async fn a_caller_gets_only_what_it_is_given_of_our_tools_and_the_hosts() {
    let server = server(with_roles()).with_host_tools("counter", ["count"]);
    let running = merged(server, Notes::default());
    for (token, expected) in [
        ("none", &[][..]),
        ("guest", &["greet"]),
        ("counter", &["count"]),
        ("all", &["count", "wait", "greet", "erase"]),
    ] {
        assert_eq!(running.client.tool_names(token).await, expected, "{token}");
        for name in ["count", "greet", "erase"] {
            let call = json!({"name": name});
            let answer = running.client.send(token, "tools/call", call).await;
            let is_unknown = answer["error"]["code"] == -32602;
            assert_eq!(is_unknown, !expected.contains(&name), "{token}: {answer}");
        }
    }
}

#[tokio::test]
async fn without_roles_a_caller_gets_every_tool() {
    let running = merged(server(catalog![greet].unwrap().bind(())), Notes::default());
    assert_eq!(
        running.client.tool_names("none").await,
        ["count", "wait", "greet"]
    );
}

#[tokio::test]
async fn a_call_of_the_host_is_audited() {
    let log = Buffer::default();
    let running = merged(
        server(with_roles().with_audit(log.clone())),
        Notes::default(),
    );
    assert_eq!(
        text(&running.client.call("all", "count", json!({})).await),
        "1"
    );
    let expected = [
        json!(["ana", "count", "started"]),
        json!(["ana", "count", "ok"]),
    ];
    assert_eq!(outcomes(&log), expected);
    let line = &log.lines()[1];
    assert_eq!(
        (&line["arguments"], &line["redacted"]),
        (&Value::Null, &json!([""]))
    );
}

#[tokio::test]
async fn a_call_of_the_host_does_not_start_without_its_line() {
    let notes = Notes::default();
    let full = std::io::Cursor::new([0; 0]);
    let running = merged(server(with_roles().with_audit(full)), notes.clone());
    let refused = running.client.call("all", "count", json!({})).await;
    assert_eq!(refusal(&refused)["error"], "internal_error");
    assert_eq!(notes.calls.load(std::sync::atomic::Ordering::SeqCst), 0);
}

#[tokio::test]
async fn a_call_whose_arguments_are_no_object_is_refused_and_audited() {
    let log = Buffer::default();
    let running = Running::start(server(with_roles().with_audit(log.clone())));
    for arguments in [
        json!([1]),
        json!(7),
        json!("all"),
        json!([{"arguments": {}}]),
    ] {
        let call = json!({"name": "erase", "arguments": arguments});
        let answer = running.client.send("all", "tools/call", call).await;
        assert_eq!(answer["error"]["code"], -32602, "{answer}");
    }
    assert_eq!(
        outcomes(&log),
        vec![json!(["ana", "erase", "invalid_arguments"]); 4]
    );
}

/// Whether `server` would serve on every address. It is told to stop before it accepts anyone.
async fn serve_beyond_loopback(server: Server, options: HttpOptions) -> std::io::Result<()> {
    let listener = TcpListener::bind("0.0.0.0:0").await.unwrap();
    let handler = server.build().unwrap();
    handler.serve_http(listener, options, async {}).await
}

#[tokio::test]
async fn a_server_beyond_loopback_needs_callers_or_something_in_front() {
    let open = || Server::new(with_roles());
    let error = serve_beyond_loopback(open(), HttpOptions::new())
        .await
        .unwrap_err();
    assert!(
        error.to_string().contains("with_authenticating_proxy"),
        "{error}"
    );

    let behind_a_proxy = HttpOptions::new().with_authenticating_proxy(true);
    serve_beyond_loopback(open(), behind_a_proxy).await.unwrap();
    serve_beyond_loopback(with_names(with_roles()), HttpOptions::new())
        .await
        .unwrap();
}
