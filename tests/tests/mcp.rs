//! MCP over HTTP on loopback, revision 2026-07-28. `interop/` has the official clients and the
//! older revisions.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::{Notify, oneshot};
use tool_runtime::mcp::{Caller, HttpOptions, Server};
use tool_runtime::{Context, Dispatcher, catalog, tool};
use tool_tests::{Buffer, Clock};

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

/// A client of a server that it has started itself.
struct Client {
    url: String,
    stop: oneshot::Sender<()>,
}

impl Client {
    async fn start(server: Server) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/mcp", listener.local_addr().unwrap());
        let (stop, stopped) = oneshot::channel();
        let options = HttpOptions::new().with_max_body_bytes(2000);
        let shutdown = async { _ = stopped.await };
        let server = server.build().unwrap();
        tokio::spawn(server.serve_http(listener, options, shutdown));
        Self { url, stop }
    }

    fn request(&self, token: &str, method: &str, mut params: Value) -> reqwest::RequestBuilder {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}}
        });
        let mut request = reqwest::Client::new()
            .post(&self.url)
            .bearer_auth(token)
            .header("content-type", "application/json")
            .header("accept", "application/json, text/event-stream")
            .header("mcp-protocol-version", "2026-07-28")
            .header("mcp-method", method);
        if let Some(name) = params["name"].as_str() {
            request = request.header("mcp-name", name);
        }
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        request.body(body.to_string())
    }

    async fn send(&self, token: &str, method: &str, params: Value) -> Value {
        let response = self.request(token, method, params).send().await.unwrap();
        let body = response.text().await.unwrap();
        // The body is JSON, or a stream of events whose last message is the response.
        let message = body.lines().rfind(|line| line.contains("jsonrpc")).unwrap();
        serde_json::from_str(message.trim_start_matches("data:")).unwrap()
    }

    async fn call(&self, token: &str, name: &str, arguments: Value) -> Value {
        let params = json!({"name": name, "arguments": arguments});
        let response = self.send(token, "tools/call", params).await;
        response["result"].clone()
    }
}

fn text(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap()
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
    let client = Client::start(with_tokens(dispatcher().with_clock(clock.reader()))).await;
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
    let client = Client::start(server).await;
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
    let client = Client::start(with_tokens(dispatcher())).await;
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
    let client = Client::start(with_tokens(dispatcher())).await;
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
    let client = Client::start(with_tokens(dispatcher())).await;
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

/// Holds a call in its body until the test lets it go.
#[derive(Default)]
struct Gate {
    entered: Notify,
    open: Notify,
}

/// Waits.
#[tool]
async fn wait(#[state] gate: &Arc<Gate>) {
    gate.entered.notify_one();
    gate.open.notified().await;
}

#[tokio::test]
async fn a_running_call_is_cancelled_with_its_request_and_outlives_a_shutdown() {
    let gate = Arc::<Gate>::default();
    let audit = Buffer::default();
    let catalog = catalog![state: Arc<Gate>; wait].unwrap();
    let dispatcher = catalog.bind(gate.clone()).with_audit(audit.clone());
    let client = Client::start(Server::new(dispatcher)).await;
    let start = || {
        let request = client.request("", "tools/call", json!({"name": "wait"}));
        tokio::spawn(request.send())
    };

    let abandoned = start();
    tokio::time::timeout(Duration::from_secs(60), gate.entered.notified())
        .await
        .unwrap();
    abandoned.abort();
    let audited = async {
        while audit.text().is_empty() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), audited)
        .await
        .unwrap();
    assert_eq!(audit.lines()[0]["outcome"], "cancelled");

    let running = start();
    gate.entered.notified().await;
    client.stop.send(()).unwrap();
    // The shutdown must have begun before the call is let go.
    tokio::time::sleep(Duration::from_millis(50)).await;
    gate.open.notify_one();
    let response = running.await.unwrap().unwrap();
    assert!(response.text().await.unwrap().contains("Done."));
}
