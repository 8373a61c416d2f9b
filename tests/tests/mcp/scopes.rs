//! Which servers can hold a `limit` or a `not_after`, and how far each one reaches.

use rmcp::ServiceExt;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::net::TcpListener;
use tool_runtime::mcp::{HttpOptions, Server};
use tool_runtime::{Dispatcher, Store, catalog, tool};

use crate::mcp::harness::http::{Running, with_names};
use crate::mcp::harness::messages::{call, initialize, initialized, refusal, text};
use crate::mcp::harness::soon;

/// Ships.
#[tool]
fn ship() -> &'static str {
    "Shipped."
}

/// Tracks what was shipped.
#[tool(requires(ship))]
fn track() -> &'static str {
    "On its way."
}

/// Greets.
#[tool(limit(calls = 1))]
fn greet() -> &'static str {
    "Hello."
}

/// Edits.
#[tool(not_after(ship))]
fn edit() -> &'static str {
    "Edited."
}

/// Gives a voucher.
#[tool(limit(successes = 1, scope = caller))]
fn give_voucher() -> &'static str {
    "Given."
}

/// Cancels.
#[tool(not_after(ship, scope = caller))]
fn cancel() -> &'static str {
    "Cancelled."
}

fn per_conversation() -> Dispatcher {
    catalog![ship, track, greet, edit].unwrap().bind(())
}

fn per_caller() -> Dispatcher {
    catalog![ship, give_voucher, cancel]
        .unwrap()
        .bind(())
        .with_store(tool_runtime::Store::memory())
}

/// The code of the error in a result, or `ok`.
fn code(result: &Value) -> String {
    if result["isError"] == false {
        return "ok".to_owned();
    }
    refusal(result)["error"].as_str().unwrap().to_owned()
}

async fn code_of(server: &Running, token: &str, name: &str) -> String {
    code(&server.client.call(token, name, json!({})).await)
}

/// A client that talks to a server in this process as it would over stdio.
struct Piped(BufReader<DuplexStream>);

impl Piped {
    async fn to(server: Server) -> Self {
        let (near, far) = tokio::io::duplex(1 << 16);
        let handler = server.build().unwrap();
        tokio::spawn(async { handler.serve(far).await.unwrap().waiting().await });
        let mut client = Self(BufReader::new(near));
        client.ask(initialize()).await;
        client.send(initialized()).await;
        client
    }

    async fn send(&mut self, message: Value) {
        let line = format!("{message}\n");
        self.0.write_all(line.as_bytes()).await.unwrap();
    }

    async fn ask(&mut self, request: Value) -> Value {
        self.send(request).await;
        let mut line = String::new();
        let reading = self.0.read_line(&mut line);
        soon("a response", reading).await.unwrap();
        let response: Value = serde_json::from_str(&line).unwrap();
        response["result"].clone()
    }
}

#[test]
fn a_server_without_conversations_refuses_a_guard_on_the_conversation_and_names_the_ways_out() {
    for (catalog, guard) in [
        (catalog![greet], "limit"),
        (catalog![ship, edit], "not_after"),
    ] {
        let server = with_names(catalog.unwrap().bind(()));
        let reason = server.build().unwrap_err().to_string();
        for words in [guard, "`with_conversations`", "`with_one_conversation`"] {
            assert!(reason.contains(words), "no {words} in {reason}");
        }
    }
}

#[test]
fn a_server_that_cannot_tell_who_calls_refuses_a_guard_on_the_caller() {
    for catalog in [catalog![give_voucher], catalog![ship, cancel]] {
        let server = Server::new(catalog.unwrap().bind(()));
        for server in [server.clone(), server.with_one_conversation()] {
            let reason = server.build().unwrap_err().to_string();
            assert!(reason.contains("`with_callers`"), "{reason}");
        }
    }
}

#[tokio::test]
async fn a_guard_on_the_conversation_reaches_no_other_conversation() {
    let server = Running::start(with_names(per_conversation()).with_conversations());
    assert_eq!(code_of(&server, "ana 1", "greet").await, "ok");
    assert_eq!(code_of(&server, "ana 1", "ship").await, "ok");
    for (token, greeting, edit) in [
        ("ana 1", "limit_reached", "precondition_failed"),
        ("ana 2", "ok", "ok"),
        ("bia 1", "ok", "ok"),
    ] {
        assert_eq!(code_of(&server, token, "greet").await, greeting, "{token}");
        assert_eq!(code_of(&server, token, "edit").await, edit, "{token}");
    }
}

#[tokio::test]
async fn a_guard_on_the_caller_holds_across_conversations_and_not_across_callers() {
    let with_receipts = with_names(per_caller());
    let with_conversations = with_names(per_caller()).with_conversations();
    for server in [with_receipts, with_conversations] {
        let server = Running::start(server);
        assert_eq!(code_of(&server, "ana 1", "give_voucher").await, "ok");
        assert_eq!(code_of(&server, "ana 1", "ship").await, "ok");
        for (token, voucher, cancellation) in [
            ("ana 2", "limit_reached", "precondition_failed"),
            ("bia 1", "ok", "ok"),
        ] {
            assert_eq!(code_of(&server, token, "give_voucher").await, voucher);
            assert_eq!(code_of(&server, token, "cancel").await, cancellation);
        }
    }
}

#[tokio::test]
async fn a_server_for_one_named_caller_shares_that_callers_limits() {
    let dispatcher = per_caller().with_store(Store::memory());
    let ana = dispatcher.for_caller("ana");
    assert!(ana.session().call("give_voucher", "{}").await.is_ok());
    for (caller, expected) in [("ana", "limit_reached"), ("bia", "ok")] {
        let mut client = Piped::to(Server::new(dispatcher.for_caller(caller))).await;
        assert_eq!(code(&client.ask(call(1, "give_voucher")).await), expected);
    }
}

#[tokio::test]
async fn the_tools_of_one_conversation_neither_take_nor_give_receipts() {
    let mut client = Piped::to(Server::new(per_conversation()).with_one_conversation()).await;
    let list = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"});
    let listed = client.ask(list).await["tools"].to_string();
    assert!(listed.contains("track"), "{listed}");
    assert!(!listed.contains("receipt"), "{listed}");

    let early = client.ask(call(2, "track")).await;
    assert_eq!(code(&early), "precondition_failed");
    assert!(!text(&early).contains("receipt"), "{early}");
    let shipped = client.ask(call(3, "ship")).await;
    assert!(!shipped.to_string().contains("receipt"), "{shipped}");
    assert_eq!(text(&client.ask(call(4, "track")).await), "On its way.");
}

#[tokio::test]
async fn each_server_for_one_conversation_has_its_own_history_in_a_shared_store() {
    let dispatcher = per_conversation().with_store(Store::memory());
    for _ in 0..2 {
        let mut client = Piped::to(Server::new(dispatcher.clone()).with_one_conversation()).await;
        assert_eq!(code(&client.ask(call(1, "greet")).await), "ok");
        assert_eq!(code(&client.ask(call(2, "greet")).await), "limit_reached");
    }
}

#[tokio::test]
async fn a_server_for_one_conversation_refuses_to_serve_over_http() {
    let server = Server::new(per_conversation()).with_one_conversation();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let handler = server.build().unwrap();
    let serving = handler.serve_http(listener, HttpOptions::new(), std::future::pending());
    let reason = soon("the refusal", serving).await.unwrap_err().to_string();
    assert!(reason.contains("one conversation"), "{reason}");
}
