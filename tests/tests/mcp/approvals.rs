//! Clients that do not answer a question, or cannot ask one.

use reqwest::Method;
use serde_json::{Value, json};
use tool_runtime::mcp::HttpOptions;

use crate::mcp::harness::folder::Folder;
use crate::mcp::harness::http::{Running, last_message, with_names};
use crate::mcp::harness::messages::{LEGACY, call, refusal, text, yes};

fn with_capabilities(name: &str, capabilities: Value) -> Value {
    json!({"name": name, "_meta": {"io.modelcontextprotocol/clientCapabilities": capabilities}})
}

#[tokio::test]
async fn a_retry_without_the_answer_is_asked_again() {
    let folder = Folder::new();
    let server = Running::start(with_names(folder.dispatcher()));
    let client = &server.client;
    let asked = client.call("ana", "wire", json!({})).await;
    assert_eq!(asked["resultType"], "input_required");

    let mut retry = json!({"name": "wire", "requestState": asked["requestState"]});
    let without_answers = client.send("ana", "tools/call", retry.clone()).await;
    assert_eq!(without_answers["result"], asked);
    retry["inputResponses"] = json!({"something_else": yes()});
    let with_another_answer = client.send("ana", "tools/call", retry).await;
    assert_eq!(with_another_answer["result"], asked);
    assert_eq!(folder.count("wired"), 0);

    assert_eq!(text(&client.approve("ana", "wire", &asked).await), "Wired.");
}

#[tokio::test]
async fn a_question_is_not_asked_again_of_another_caller_or_once_it_is_decided() {
    let folder = Folder::new();
    let server = Running::start(with_names(folder.dispatcher()));
    let client = &server.client;
    let asked = client.call("ana", "wire", json!({})).await;
    let retry = json!({"name": "wire", "requestState": asked["requestState"]});

    let foreign = client.send("bia", "tools/call", retry.clone()).await;
    assert_eq!(refusal(&foreign["result"])["error"], "approval_denied");
    client.approve("ana", "wire", &asked).await;
    let late = client.send("ana", "tools/call", retry).await;
    assert_eq!(refusal(&late["result"])["error"], "approval_denied");
    assert_eq!(folder.count("wired"), 1);
}

#[tokio::test]
async fn a_client_that_cannot_show_a_form_is_told_which_capability_it_lacks() {
    let folder = Folder::new();
    let server = Running::start(with_names(folder.dispatcher()));
    for capabilities in [json!({}), json!({"elicitation": {"url": {}}})] {
        let params = with_capabilities("wire", capabilities);
        let request = server.client.request("ana", "tools/call", params);
        let response = request.send().await.unwrap();
        assert_eq!(response.status(), 400);
        let error = &last_message(response).await["error"];
        assert_eq!(error["code"], -32021);
        assert_eq!(
            error["data"]["requiredCapabilities"],
            json!({"elicitation": {"form": {}}})
        );
    }
    assert_eq!(folder.count("wired"), 0);
    assert_eq!(
        folder.awaited_outcomes("wire").await[0],
        "approval_required"
    );
}

#[tokio::test]
async fn a_client_without_elicitation_can_call_a_tool_that_needs_nobody() {
    let folder = Folder::new();
    let server = Running::start(with_names(folder.dispatcher()));
    let params = with_capabilities("ping", json!({}));
    let response = server.client.send("ana", "tools/call", params).await;
    assert_eq!(text(&response["result"]), "pong");
}

#[tokio::test]
async fn a_client_that_can_no_longer_ask_is_not_sent_the_question_again() {
    let folder = Folder::new();
    let server = Running::start(with_names(folder.dispatcher()));
    let asked = server.client.call("ana", "wire", json!({})).await;
    let mut retry = with_capabilities("wire", json!({}));
    retry["requestState"] = asked["requestState"].clone();
    let response = server.client.send("ana", "tools/call", retry).await;
    assert_eq!(response["error"]["code"], -32021);
}

#[tokio::test]
async fn an_older_client_that_cannot_ask_gets_a_tool_error() {
    let folder = Folder::new();
    let options = HttpOptions::new().with_legacy_sessions(false);
    let server = Running::start_with(with_names(folder.dispatcher()), options);
    let request = server
        .client
        .bare(Method::POST, "ana")
        .header("mcp-protocol-version", LEGACY)
        .body(call(1, "wire").to_string());
    let response = last_message(request.send().await.unwrap()).await;
    assert_eq!(refusal(&response["result"])["error"], "approval_required");
}
