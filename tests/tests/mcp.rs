//! MCP over HTTP on loopback, revision 2026-07-28. `interop/` has the official clients and the older revisions.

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
        let (id, role) = words.next().zip(words.next())?;
        Some(words.fold(
            Caller::new(id).with_role(role).with_value(id.to_owned()),
            Caller::with_conversation,
        ))
    })
}

struct Client {
    url: String,
    stop: oneshot::Sender<()>,
}

impl Client {
    async fn start(server: Server) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (url, (stop, stopped)) = (
            format!("http://{}/mcp", listener.local_addr().unwrap()),
            oneshot::channel(),
        );
        tokio::spawn(server.build().unwrap().serve_http(
            listener,
            HttpOptions::new().with_max_body_bytes(2000),
            async { _ = stopped.await },
        ));
        Self { url, stop }
    }

    fn request(&self, token: &str, method: &str, mut params: Value) -> reqwest::RequestBuilder {
        params["_meta"] = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}}});
        let headers = [
            ("content-type", "application/json"),
            ("accept", "application/json, text/event-stream"),
            ("mcp-protocol-version", "2026-07-28"),
            ("mcp-method", method),
        ];
        let headers = headers
            .into_iter()
            .chain(params["name"].as_str().map(|name| ("mcp-name", name)));
        let request = headers.fold(
            reqwest::Client::new().post(&self.url).bearer_auth(token),
            |request, (name, value)| request.header(name, value),
        );
        request.body(
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string(),
        )
    }

    async fn send(&self, token: &str, method: &str, params: Value) -> Value {
        let text = self
            .request(token, method, params)
            .send()
            .await
            .unwrap()
            .text()
            .await
            .unwrap();
        serde_json::from_str(
            text.lines()
                .rfind(|line| line.contains("jsonrpc"))
                .unwrap()
                .trim_start_matches("data:"),
        )
        .unwrap()
    }

    async fn call(&self, token: &str, name: &str, arguments: Value) -> Value {
        self.send(
            token,
            "tools/call",
            json!({"name": name, "arguments": arguments}),
        )
        .await["result"]
            .clone()
    }
}

fn text(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap()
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
        client
            .call("ana clerk", "get_order", json!({"id": "A"}))
            .await["structuredContent"]
            .clone()
    };
    let (first, second) = (look_up().await, look_up().await);
    assert!(
        first["result"] == json!(["A"])
            && jsonschema::is_valid(&listed["result"]["tools"][0]["outputSchema"], &first)
    );
    let (first, second) = (&first["get_order_receipt"], &second["get_order_receipt"]);
    let refused = async |token: &str, id: &str, receipt: &Value| {
        let result = client
            .call(
                token,
                "refund",
                json!({"id": id, "get_order_receipt": receipt}),
            )
            .await;
        result["isError"] == true
            && text(&result).contains("Call get_order with id")
            && text(&result).contains("Send the receipt")
    };
    assert!(
        refused("ana clerk", "A", &json!("r0123456789abcdef")).await
            && refused("ana clerk", "A", &Value::Null).await
    );
    assert!(refused("ana clerk", "B", first).await && refused("bia clerk", "A", first).await);
    assert_eq!(
        text(
            &client
                .call(
                    "ana clerk",
                    "refund",
                    json!({"id": "A", "get_order_receipt": first})
                )
                .await
        ),
        "A"
    );
    assert!(refused("ana clerk", "A", first).await);
    clock.advance(601);
    assert!(refused("ana clerk", "A", second).await);
}

#[tokio::test]
async fn a_conversation_key_takes_the_place_of_receipts() {
    let client =
        Client::start(with_tokens(dispatcher().with_max_calls(1)).with_conversations()).await;
    assert!(
        !client
            .send("ana clerk 1", "tools/list", json!({}))
            .await
            .to_string()
            .contains("receipt")
    );
    client
        .call("ana clerk 1", "get_order", json!({"id": "A"}))
        .await;
    for (token, expected) in [
        ("ana clerk 2", true),
        ("bia clerk 1", true),
        ("ana clerk 1", false),
    ] {
        assert_eq!(
            client.call(token, "refund", json!({"id": "A"})).await["isError"],
            expected
        );
    }
    assert!(
        text(
            &client
                .call("ana clerk 1", "get_order", json!({"id": "A"}))
                .await
        )
        .contains("limit_reached")
    );
    assert!(
        client
            .send("ana clerk", "tools/call", json!({"name": "refund"}))
            .await["error"]["message"]
            .as_str()
            .unwrap()
            .contains("no conversation")
    );
}

#[test]
fn a_guard_that_cannot_be_enforced_stops_the_server_at_start() {
    /// Clashes.
    #[tool(requires(get_order))]
    fn clash(#[doc = "Taken."] get_order_receipt: &str) -> &str {
        get_order_receipt
    }
    let reason = |server: Server| server.build().unwrap_err().to_string();
    assert!(
        reason(Server::new(dispatcher().with_max_calls(1)))
            .contains("`max_calls` counts within a conversation")
    );
    assert!(
        reason(Server::new(dispatcher()).with_conversations()).contains("needs `with_callers`")
    );
    assert!(
        reason(Server::new(catalog![get_order, clash].unwrap().bind(())))
            .contains("rename the parameter")
    );
}

#[tokio::test]
async fn a_caller_lists_and_calls_only_its_role() {
    let client = Client::start(with_tokens(dispatcher())).await;
    assert_eq!(
        client.send("ana guest", "tools/list", json!({})).await["result"]["tools"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert_eq!(
        text(&client.call("ana guest", "whoami", json!({})).await),
        "ana"
    );
    let error = &client
        .send("ana guest", "tools/call", json!({"name": "refund"}))
        .await["error"];
    assert_eq!(
        (&error["code"], &error["message"]),
        (
            &json!(-32602),
            &json!(r#"There is no tool called "refund". Use one of: whoami."#)
        )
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
        text(
            &client
                .send(
                    token,
                    "tools/call",
                    json!({"name": "erase", "arguments": arguments, "requestState": state, "inputResponses": answer}),
                )
                .await["result"],
        )
        .to_owned()
    };
    let state = &asked["requestState"];
    assert!(
        retry("ana clerk", &json!({"what": "all"}), state, "accept")
            .await
            .contains("approval_denied")
    );
    assert!(
        retry("bia clerk", &arguments, state, "accept")
            .await
            .contains("approval_denied")
    );
    assert!(
        retry("ana clerk", &arguments, &json!("made up"), "accept")
            .await
            .contains("approval_denied")
    );
    assert_eq!(
        retry("ana clerk", &arguments, state, "accept").await,
        "drafts true"
    );
    assert!(
        retry("ana clerk", &arguments, state, "accept")
            .await
            .contains("approval_denied")
    );

    let asked = client.call("ana clerk", "erase", arguments.clone()).await;
    assert!(
        retry("ana clerk", &arguments, &asked["requestState"], "decline")
            .await
            .contains("A person denied")
    );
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
    let (gate, audit) = (Arc::<Gate>::default(), Buffer::default());
    let client = Client::start(Server::new(
        catalog![state: Arc<Gate>; wait]
            .unwrap()
            .bind(gate.clone())
            .with_audit(audit.clone()),
    ))
    .await;
    let start = || {
        tokio::spawn(
            client
                .request("", "tools/call", json!({"name": "wait"}))
                .send(),
        )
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
    tokio::time::sleep(Duration::from_millis(50)).await;
    gate.open.notify_one();
    assert!(
        running
            .await
            .unwrap()
            .unwrap()
            .text()
            .await
            .unwrap()
            .contains("Done.")
    );
}
