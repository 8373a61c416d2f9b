//! A body that blocks, or a request that cannot be read, holds up nobody.

use serde_json::json;
use tool_runtime::mcp::Server;

use crate::mcp::harness::folder::Folder;
use crate::mcp::harness::http::{Events, Running, body, last_message};
use crate::mcp::harness::messages::{refusal, text, unreadable_values};

#[tokio::test]
async fn nothing_waits_for_sync_bodies_that_block() {
    let folder = Folder::new();
    let server = Running::start(Server::new(folder.dispatcher()));
    let client = &server.client;
    let mut blocked = Vec::new();
    for _ in 0..32 {
        blocked.push(client.start_call("", "transfer_sync"));
    }
    folder.wait_for(32, "debit").await;

    let listed = client.send("", "tools/list", json!({})).await;
    assert!(listed["result"]["tools"].is_array(), "{listed}");
    assert_eq!(text(&client.call("", "ping", json!({})).await), "pong");
    assert_eq!(text(&client.call("", "ping_sync", json!({})).await), "pong");
    let timed_out = client.call("", "hang", json!({})).await;
    assert_eq!(refusal(&timed_out)["error"], "timeout");
    assert_eq!(folder.count("credit"), 0);

    folder.open_gate();
    for call in blocked {
        assert_eq!(text(&call.await.unwrap()), "Transferred.");
    }
}

#[tokio::test]
async fn the_progress_of_a_sync_body_arrives_while_it_runs() {
    let folder = Folder::new();
    let server = Running::start(Server::new(folder.dispatcher()));
    let params = json!({"name": "transfer_sync", "_meta": {"progressToken": 1}});
    let request = server.client.request("", "tools/call", params);
    let mut events = Events::new(request.send().await.unwrap());
    assert_eq!(events.next().await["params"]["message"], "halfway");
    folder.open_gate();
    assert_eq!(text(&events.next().await["result"]), "Transferred.");
}

#[tokio::test]
async fn a_body_goes_on_when_its_client_stops_reading_progress() {
    let folder = Folder::new();
    let server = Running::start(Server::new(folder.dispatcher()));
    let params = json!({"name": "chatter", "_meta": {"progressToken": 1}});
    let request = server.client.request("", "tools/call", params);
    let _unread = request.send().await.unwrap();
    assert_eq!(folder.awaited_outcomes("chatter").await, ["ok"]);
}

#[tokio::test]
async fn a_call_that_cannot_be_read_gets_an_error_and_an_audit_line() {
    for value in unreadable_values() {
        let folder = Folder::new();
        let server = Running::start(Server::new(folder.dispatcher()));
        let params = json!({"name": "pay", "arguments": {"memo": "VALUE"}});
        let unreadable = body("tools/call", params.clone()).replace(r#""VALUE""#, &value);
        let request = server.client.request("", "tools/call", params);
        let response = last_message(request.body(unreadable).send().await.unwrap()).await;
        assert_eq!(response["id"], 1, "{response}");
        assert!(response["error"].is_object(), "{response}");
        assert_eq!(folder.awaited_outcomes("pay").await.len(), 1);
        assert_eq!(folder.count("paid"), 0);
    }
}
