//! Strangers never share an identity, and a legacy session belongs to the caller who opened it.

use reqwest::Method;
use serde_json::json;
use tool_runtime::mcp::Server;

use crate::mcp::harness::folder::Folder;
use crate::mcp::harness::http::{Events, Running, last_message, with_names};
use crate::mcp::harness::legacy::Legacy;
use crate::mcp::harness::messages::{call, refusal, text, yes_to};

#[tokio::test]
async fn only_the_caller_who_was_asked_can_answer_a_legacy_elicitation() {
    let folder = Folder::new();
    let server = Running::start(with_names(folder.dispatcher()));
    let session = Legacy::open(&server.client, "ana").await;
    let mut events = Events::new(session.post(&call(1, "wire")).await);
    let answer = yes_to(&events.next().await);

    assert_eq!(session.used_by("bia").post(&answer).await.status(), 404);
    assert_eq!(folder.count("wired"), 0);

    assert_eq!(session.post(&answer).await.status(), 202);
    assert_eq!(text(&events.next().await["result"]), "Wired.");
}

#[tokio::test]
async fn another_caller_cannot_use_listen_to_or_end_a_legacy_session() {
    let folder = Folder::new();
    let server = Running::start(with_names(folder.dispatcher()));
    let session = Legacy::open(&server.client, "ana").await;
    let borrowed = session.used_by("bia");
    assert_eq!(borrowed.post(&call(1, "pay")).await.status(), 404);
    for method in [Method::GET, Method::DELETE] {
        let response = borrowed.request(method.clone()).send().await.unwrap();
        assert_eq!(response.status(), 404, "{method}");
    }
    assert_eq!(text(&session.call(2, "ping").await), "pong");
}

#[tokio::test]
async fn each_request_of_a_stranger_has_a_new_session_id() {
    let folder = Folder::new();
    let server = Running::start(Server::new(folder.dispatcher()));
    let first = server.client.call("", "session_id", json!({})).await;
    let second = server.client.call("", "session_id", json!({})).await;
    assert_ne!(text(&first), text(&second));
}

#[tokio::test]
async fn a_strangers_session_id_lasts_for_one_legacy_session() {
    let folder = Folder::new();
    let server = Running::start(Server::new(folder.dispatcher()));
    let one = Legacy::open(&server.client, "").await;
    let other = Legacy::open(&server.client, "").await;
    let id = one.call(1, "session_id").await;
    assert_eq!(text(&one.call(2, "session_id").await), text(&id));
    assert_ne!(text(&other.call(1, "session_id").await), text(&id));
}

#[tokio::test]
async fn a_stranger_cannot_choose_a_session_id_with_a_header() {
    let folder = Folder::new();
    let server = Running::start(Server::new(folder.dispatcher()));
    let mut ids = Vec::new();
    for _ in 0..2 {
        let params = json!({"name": "session_id"});
        let request = server.client.request("", "tools/call", params);
        let response = request.header("mcp-session-id", "chosen").send().await;
        let message = last_message(response.unwrap()).await;
        ids.push(text(&message["result"]).to_owned());
    }
    assert_ne!(ids[0], ids[1]);
}

#[tokio::test]
async fn a_strangers_receipt_works_once() {
    let folder = Folder::new();
    let server = Running::start(Server::new(folder.dispatcher()));
    let client = &server.client;
    let order = client.call("", "get_order", json!({"id": "A"})).await;
    let receipt = &order["structuredContent"]["get_order_receipt"];
    let arguments = json!({"id": "A", "get_order_receipt": receipt});
    let first = client.call("", "refund", arguments.clone()).await;
    assert_eq!(text(&first), "Refunded A.");
    let second = client.call("", "refund", arguments).await;
    assert_eq!(refusal(&second)["error"], "precondition_failed");
}

#[tokio::test]
async fn a_strangers_approval_works_once() {
    let folder = Folder::new();
    let server = Running::start(Server::new(folder.dispatcher()));
    let client = &server.client;
    let asked = client.call("", "wire", json!({})).await;
    assert_eq!(text(&client.approve("", "wire", &asked).await), "Wired.");
    let again = client.approve("", "wire", &asked).await;
    assert_eq!(refusal(&again)["error"], "approval_denied");
}
