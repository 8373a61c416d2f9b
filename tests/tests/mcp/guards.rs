//! Receipts, roles, approvals and the checks at the door, over HTTP in revision 2026-07-28.

use serde_json::{Value, json};
use tool_runtime::mcp::{Caller, HttpOptions, Server};
use tool_runtime::{Context, Dispatcher, catalog, tool};
use tool_tests::Clock;

use crate::mcp::harness::folder::Folder;
use crate::mcp::harness::http::{Running, with_names};
use crate::mcp::harness::messages::{refusal, text};

/// Looks up.
#[tool(read_only)]
fn get_order(#[doc = "The order."] id: &str) -> Vec<String> {
    vec![id.to_owned()]
}

/// Refunds.
#[tool(requires(get_order(id), once, within = "10m"))]
fn refund(#[doc = "The order."] id: &str) -> &str {
    id
}

/// Erases.
#[tool(approval)]
fn erase(
    #[doc = "What."] what: &str,
    #[doc = "A secret."]
    #[arg(sensitive)]
    pin: Option<&str>,
) -> String {
    format!("{what} {}", pin.is_some())
}

/// Says who calls.
#[tool]
fn whoami(#[context] cx: &Context) -> String {
    cx.get::<String>().cloned().unwrap_or_default()
}

fn dispatcher() -> Dispatcher {
    catalog![clerk: [get_order, refund, erase], guest: [whoami]]
        .unwrap()
        .bind(())
}

/// The token is `caller role conversation`.
fn with_tokens(dispatcher: Dispatcher) -> Server {
    Server::new(dispatcher).with_callers(|request| {
        let mut words = request.bearer_token()?.split(' ');
        let id = words.next()?;
        let role = words.next()?;
        let mut caller = Caller::new(id).with_role(role).with_value(id.to_owned());
        if let Some(conversation) = words.next() {
            caller = caller.with_conversation(conversation);
        }
        Some(caller)
    })
}

/// Asserts that a refund was refused for want of a valid receipt.
#[track_caller]
fn assert_asks_for_a_receipt(result: &Value) {
    assert_eq!(result["isError"], true, "{result}");
    assert!(text(result).contains("Call get_order with id"), "{result}");
    assert!(text(result).contains("Send the receipt"), "{result}");
}

#[tokio::test]
async fn a_receipt_is_bound_to_its_values_its_caller_its_time_and_one_use() {
    let clock = Clock::default();
    let server = Running::start(with_tokens(dispatcher().with_clock(clock.reader())));
    let client = &server.client;
    let listed = client.send("ana clerk", "tools/list", json!({})).await;
    assert_eq!(
        listed["result"]["tools"][1]["inputSchema"]["required"],
        json!(["id", "get_order_receipt"])
    );

    let look_up = async || {
        let arguments = json!({"id": "A"});
        let result = client.call("ana clerk", "get_order", arguments).await;
        result["structuredContent"].clone()
    };
    let first = look_up().await;
    let second = look_up().await;
    let output_schema = &listed["result"]["tools"][0]["outputSchema"];
    assert_eq!(first["result"], json!(["A"]));
    assert!(jsonschema::is_valid(output_schema, &first));

    let first_receipt = &first["get_order_receipt"];
    let second_receipt = &second["get_order_receipt"];
    let refund = async |token: &str, id: &str, receipt: &Value| {
        let arguments = json!({"id": id, "get_order_receipt": receipt});
        client.call(token, "refund", arguments).await
    };
    assert_asks_for_a_receipt(&refund("ana clerk", "A", &json!("r0123456789abcdef")).await);
    assert_asks_for_a_receipt(&refund("ana clerk", "A", &Value::Null).await);
    assert_asks_for_a_receipt(&refund("ana clerk", "B", first_receipt).await);
    assert_asks_for_a_receipt(&refund("bia clerk", "A", first_receipt).await);
    assert_eq!(text(&refund("ana clerk", "A", first_receipt).await), "A");
    assert_asks_for_a_receipt(&refund("ana clerk", "A", first_receipt).await);
    clock.advance(601);
    assert_asks_for_a_receipt(&refund("ana clerk", "A", second_receipt).await);
}

#[tokio::test]
async fn a_conversation_key_takes_the_place_of_receipts() {
    let server = with_tokens(dispatcher().with_max_calls(1)).with_conversations();
    let server = Running::start(server);
    let client = &server.client;
    let listed = client.send("ana clerk 1", "tools/list", json!({})).await;
    assert!(!listed.to_string().contains("receipt"));

    let order = json!({"id": "A"});
    client.call("ana clerk 1", "get_order", order.clone()).await;
    for (token, is_refused) in [
        ("ana clerk 2", true),
        ("bia clerk 1", true),
        ("ana clerk 1", false),
    ] {
        let result = client.call(token, "refund", order.clone()).await;
        assert_eq!(result["isError"], is_refused);
    }
    let result = client.call("ana clerk 1", "get_order", order).await;
    assert!(text(&result).contains("limit_reached"));

    let params = json!({"name": "refund"});
    let response = client.send("ana clerk", "tools/call", params).await;
    let message = response["error"]["message"].as_str().unwrap();
    assert!(message.contains("no conversation"));
}

#[test]
fn a_guard_that_cannot_be_enforced_stops_the_server_at_start() {
    /// Clashes.
    #[tool(requires(get_order))]
    fn clash(#[doc = "Taken."] get_order_receipt: &str) -> &str {
        get_order_receipt
    }
    let reason = |server: Server| server.build().unwrap_err().to_string();
    let counting = Server::new(dispatcher().with_max_calls(1));
    assert!(reason(counting).contains("`max_calls` counts within a conversation"));
    let anonymous = Server::new(dispatcher()).with_conversations();
    assert!(reason(anonymous).contains("needs `with_callers`"));
    let clashing = Server::new(catalog![get_order, clash].unwrap().bind(()));
    assert!(reason(clashing).contains("rename the parameter"));
}

#[tokio::test]
async fn a_caller_lists_and_calls_only_its_role() {
    let server = Running::start(with_tokens(dispatcher()));
    let client = &server.client;
    let listed = client.send("ana guest", "tools/list", json!({})).await;
    assert_eq!(listed["result"]["tools"].as_array().unwrap().len(), 1);
    let result = client.call("ana guest", "whoami", json!({})).await;
    assert_eq!(text(&result), "ana");

    let params = json!({"name": "refund"});
    let error = &client.send("ana guest", "tools/call", params).await["error"];
    assert_eq!(error["code"], json!(-32602));
    assert_eq!(
        error["message"],
        json!(r#"There is no tool called "refund". Use one of: whoami."#)
    );
    assert!(client.send("ana boss", "tools/list", json!({})).await["error"].is_object());
}

#[tokio::test]
async fn an_approval_is_bound_to_the_call_and_the_caller_and_works_once() {
    let server = Running::start(with_tokens(dispatcher()));
    let client = &server.client;
    let arguments = json!({"what": "drafts", "pin": "hunter2"});
    let asked = client.call("ana clerk", "erase", arguments.clone()).await;
    assert_eq!(
        asked["inputRequests"]["approve"]["params"]["message"],
        r#"Allow erase with {"what":"drafts","pin":"[redacted]"}?"#
    );
    let retry = async |token: &str, arguments: &Value, state: &Value, action: &str| {
        let answer = json!({"approve": {"action": action, "content": {"approve": true}}});
        let params = json!({
            "name": "erase",
            "arguments": arguments,
            "requestState": state,
            "inputResponses": answer
        });
        let response = client.send(token, "tools/call", params).await;
        text(&response["result"]).to_owned()
    };
    let state = &asked["requestState"];
    let other_call = retry("ana clerk", &json!({"what": "all"}), state, "accept").await;
    assert!(other_call.contains("approval_denied"));
    let other_caller = retry("bia clerk", &arguments, state, "accept").await;
    assert!(other_caller.contains("approval_denied"));
    let other_state = retry("ana clerk", &arguments, &json!("made up"), "accept").await;
    assert!(other_state.contains("approval_denied"));
    let approved = retry("ana clerk", &arguments, state, "accept").await;
    assert_eq!(approved, "drafts true");
    let repeated = retry("ana clerk", &arguments, state, "accept").await;
    assert!(repeated.contains("approval_denied"));

    let asked = client.call("ana clerk", "erase", arguments.clone()).await;
    let declined = retry("ana clerk", &arguments, &asked["requestState"], "decline").await;
    assert!(declined.contains("A person denied"));
}

#[tokio::test]
async fn http_refuses_strangers_other_hosts_other_origins_and_large_bodies() {
    let options = HttpOptions::new().with_max_body_bytes(2000);
    let server = Running::start_with(with_tokens(dispatcher()), options);
    let client = &server.client;
    let list = |token: &str| client.request(token, "tools/list", json!({}));
    for (request, status) in [
        (
            list("ana guest").header("origin", "http://localhost:3000"),
            200,
        ),
        (list("nobody"), 401),
        (list("ana guest").header("host", "other.example"), 403),
        (
            list("ana guest").header("origin", "https://other.example"),
            403,
        ),
        (list("ana guest").body(" ".repeat(2001)), 413),
    ] {
        assert_eq!(request.send().await.unwrap().status(), status);
    }
}

#[tokio::test]
async fn the_same_call_sent_twice_and_approved_twice_runs_once() {
    let folder = Folder::new();
    let server = Running::start(with_names(folder.dispatcher()));
    let client = &server.client;
    let first = client.call("ana", "wire", json!({})).await;
    let second = client.call("ana", "wire", json!({})).await;
    client.approve("ana", "wire", &first).await;
    client.approve("ana", "wire", &second).await;
    assert_eq!(folder.ledger(), ["wired"]);
}

#[tokio::test]
async fn a_call_that_has_run_can_be_asked_for_again_but_not_with_the_old_answer() {
    let folder = Folder::new();
    let server = Running::start(with_names(folder.dispatcher()));
    let client = &server.client;
    let first = client.call("ana", "wire", json!({})).await;
    assert_eq!(text(&client.approve("ana", "wire", &first).await), "Wired.");

    let second = client.call("ana", "wire", json!({})).await;
    let replayed = client.approve("ana", "wire", &first).await;
    assert_eq!(refusal(&replayed)["error"], "approval_denied");
    assert_eq!(
        text(&client.approve("ana", "wire", &second).await),
        "Wired."
    );
}

#[tokio::test]
async fn two_callers_who_send_the_same_call_each_get_their_own_approval() {
    let folder = Folder::new();
    let server = Running::start(with_names(folder.dispatcher()));
    let client = &server.client;
    let anas = client.call("ana", "wire", json!({})).await;
    let bias = client.call("bia", "wire", json!({})).await;
    assert_eq!(text(&client.approve("ana", "wire", &anas).await), "Wired.");
    assert_eq!(text(&client.approve("bia", "wire", &bias).await), "Wired.");
}

#[tokio::test]
async fn a_refusal_is_plain_text_if_the_dispatcher_says_so() {
    let dispatcher = catalog![get_order].unwrap().bind(());
    let server = Running::start(with_names(dispatcher.with_plain_errors(true)));
    let refused = server.client.call("ana", "get_order", json!({})).await;
    assert_eq!(refused["isError"], true);
    let shown = refused["content"][0]["text"].as_str().unwrap();
    assert!(shown.starts_with("The call did not run."), "{shown}");
    assert!(shown.ends_with("and write nothing else."), "{shown}");

    let misspelt = json!({"name": "get_ordr"});
    let error = &server.client.send("ana", "tools/call", misspelt).await["error"];
    let shown = error["message"].as_str().unwrap();
    assert!(shown.contains("Now call the tool get_order,"), "{shown}");
    assert_eq!(error["data"]["error"], "unknown_tool");
}
