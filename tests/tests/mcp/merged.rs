//! Our tools in one server with an application's own rmcp server.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use rmcp::model::{ListToolsResult, PaginatedRequestParams};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;
use tool_runtime::mcp::{Caller, HttpOptions, Server};
use tool_runtime::{CatalogErrorKind, catalog, tool};

use crate::mcp::harness::folder::Folder;
use crate::mcp::harness::hosts::{ByHand, Notes};
use crate::mcp::harness::http::{Events, Running, serve_router, with_names};
use crate::mcp::harness::legacy::Legacy;
use crate::mcp::harness::messages::{call, call_with_progress, cancel, refusal, text, yes_to};
use crate::mcp::harness::until;

/// Greets.
#[tool]
fn greet() -> &'static str {
    "Hello."
}

/// Erases everything.
#[tool]
fn erase() -> &'static str {
    "Erased."
}

/// Has the name of one of the host's tools.
#[tool]
fn count() {}

/// The token is the role.
fn with_roles() -> Server {
    let catalog = catalog![guest: [greet], admin: [greet, erase]].unwrap();
    let of_the_hosts = [
        "count",
        "wait",
        "first",
        "second",
        "third",
        "functions.greet",
        "erase",
    ];
    Server::new(catalog.bind(()))
        .with_host_tools("guest", of_the_hosts)
        .with_host_tools("admin", of_the_hosts)
        .with_callers(|request| {
            let role = request.bearer_token()?;
            Some(Caller::new(role).with_role(role))
        })
}

fn start(server: Server, host: impl ServerHandler) -> Running {
    let handler = server.build().unwrap().merge(host).unwrap();
    Running::serve(handler, HttpOptions::new())
}

#[tokio::test]
async fn the_host_keeps_its_tools_resources_and_prompts() {
    let server = start(with_roles(), Notes::default());
    let client = &server.client;
    assert_eq!(text(&client.call("guest", "count", json!({})).await), "1");
    assert_eq!(
        text(&client.call("guest", "greet", json!({})).await),
        "Hello."
    );
    let note = client
        .send("guest", "resources/read", json!({"uri": "note://1"}))
        .await;
    assert_eq!(note["result"]["contents"][0]["text"], "Buy milk.");
    let prompts = client.send("guest", "prompts/list", json!({})).await;
    assert_eq!(prompts["result"]["prompts"][0]["name"], "summarise");
}

#[tokio::test]
async fn the_host_keeps_its_name_and_its_instructions_come_first() {
    let server = start(
        with_roles().with_instructions("Greet first."),
        Notes::default(),
    );
    let older = Legacy::introduction(&server.client).await;
    assert_eq!(older["serverInfo"]["name"], "notes");
    let newer = server
        .client
        .send("guest", "server/discover", json!({}))
        .await;
    for introduction in [&older, &newer["result"]] {
        assert_eq!(
            introduction["instructions"],
            "Notes are private.\n\nGreet first."
        );
        assert_eq!(
            introduction["capabilities"],
            json!({"prompts": {}, "resources": {"listChanged": true}, "tools": {}})
        );
    }
}

#[tokio::test]
async fn a_host_without_tools_gains_them() {
    struct Bare;
    impl ServerHandler for Bare {}

    let server = start(with_roles(), Bare);
    let introduction = Legacy::introduction(&server.client).await;
    assert_eq!(introduction["capabilities"], json!({"tools": {}}));
    assert_eq!(server.client.tool_names("guest").await, ["greet"]);
    assert_eq!(
        text(&server.client.call("guest", "greet", json!({})).await),
        "Hello."
    );
}

#[tokio::test]
async fn a_caller_neither_sees_nor_calls_a_tool_outside_its_role() {
    let server = start(with_roles(), Notes::default());
    let client = &server.client;
    assert_eq!(
        client.tool_names("admin").await,
        ["count", "wait", "greet", "erase"]
    );
    assert_eq!(client.tool_names("guest").await, ["count", "wait", "greet"]);
    let refused = client
        .send("guest", "tools/call", json!({"name": "erase"}))
        .await;
    assert_eq!(
        refused["error"]["message"],
        r#"There is no tool called "erase". Use one of: count, wait, greet."#
    );
}

#[tokio::test]
async fn a_list_that_depends_on_the_caller_is_not_for_shared_caches() {
    let server = start(with_roles(), Notes::default());
    let listed = server.client.send("admin", "tools/list", json!({})).await;
    assert_eq!(listed["result"]["cacheScope"], "private");
}

#[tokio::test]
async fn a_host_written_by_hand_keeps_its_pages_and_our_tools_are_on_the_first() {
    let server = start(with_roles(), ByHand(&["first", "second"]));
    let client = &server.client;
    assert_eq!(client.tool_names("guest").await, ["first", "greet"]);
    let first = client.send("guest", "tools/list", json!({})).await;
    let next = json!({"cursor": first["result"]["nextCursor"]});
    let second = client.send("guest", "tools/list", next).await;
    assert_eq!(second["result"]["tools"].as_array().unwrap().len(), 1);
    assert_eq!(
        text(&client.call("guest", "second", json!({})).await),
        "second"
    );
    assert_eq!(
        text(&client.call("guest", "greet", json!({})).await),
        "Hello."
    );
}

#[test]
fn a_name_that_the_router_has_too_is_refused_at_once() {
    let handler = Server::new(catalog![count].unwrap().bind(()))
        .build()
        .unwrap();
    let error = handler.merge(Notes::default()).unwrap_err();
    assert_eq!(error.kind(), CatalogErrorKind::DuplicateName);
    assert!(error.to_string().starts_with("tool `count`"), "{error}");
}

#[tokio::test]
async fn a_name_that_a_list_by_hand_has_too_is_neither_listed_nor_called() {
    let server = start(with_roles(), ByHand(&["first", "erase"]));
    for role in ["admin", "guest"] {
        let listed = server
            .client
            .send(role, "tools/list", json!({"cursor": "1"}))
            .await;
        assert_eq!(listed["error"]["code"], -32603);
        let called = server
            .client
            .send(role, "tools/call", json!({"name": "erase"}))
            .await;
        assert_eq!(
            called["error"]["message"],
            "tool `erase`: the rmcp server has a tool of the same name; rename one of them"
        );
    }
}

#[test]
fn a_second_host_does_not_take_the_place_of_the_first() {
    let handler = with_roles()
        .build()
        .unwrap()
        .merge(Notes::default())
        .unwrap();
    let error = handler.merge(ByHand(&["first"])).unwrap_err();
    assert_eq!(error.kind(), CatalogErrorKind::Unsupported);
}

#[tokio::test]
async fn a_name_of_the_host_is_not_repaired_into_one_of_ours() {
    let server = start(with_roles(), ByHand(&["functions.greet"]));
    let result = server
        .client
        .call("guest", "functions.greet", json!({}))
        .await;
    assert_eq!(text(&result), "functions.greet");
}

#[tokio::test]
async fn receipts_and_approvals_work_on_the_hosts_own_transport() {
    let folder = Folder::new();
    let handler = with_names(folder.dispatcher()).build().unwrap();
    let service = StreamableHttpService::new(
        move || {
            handler
                .clone()
                .merge(Notes::default())
                .map_err(std::io::Error::other)
        },
        Arc::new(LocalSessionManager::default()),
        StreamableHttpServerConfig::default(),
    );
    let client = serve_router(axum::Router::new().route_service("/mcp", service)).await;

    let order = client.call("ana", "get_order", json!({"id": "A"})).await;
    let receipt = &order["structuredContent"]["get_order_receipt"];
    let refund = json!({"id": "A", "get_order_receipt": receipt});
    let foreign = client.call("bia", "refund", refund.clone()).await;
    assert_eq!(refusal(&foreign)["error"], "precondition_failed");
    assert_eq!(
        text(&client.call("ana", "refund", refund).await),
        "Refunded A."
    );

    let asked = client.call("ana", "wire", json!({})).await;
    assert_eq!(text(&client.approve("ana", "wire", &asked).await), "Wired.");

    for _ in 0..2 {
        let session = Legacy::open(&client, "ana").await;
        assert_eq!(text(&session.call(1, "count").await), "1");
    }
}

#[tokio::test]
async fn a_stranger_reads_nothing_of_the_host_on_the_hosts_own_transport() {
    let handler = with_roles()
        .build()
        .unwrap()
        .merge(Notes::default())
        .unwrap();
    let service = StreamableHttpService::new(
        move || Ok(handler.clone()),
        Arc::new(LocalSessionManager::default()),
        StreamableHttpServerConfig::default(),
    );
    let without_the_token = async |mut request: axum::extract::Request| {
        request.headers_mut().remove("authorization");
        request
    };
    let router = axum::Router::new()
        .route_service("/mcp", service)
        .layer(axum::middleware::map_request(without_the_token));
    let client = serve_router(router).await;

    for (method, params) in [
        ("resources/read", json!({"uri": "note://1"})),
        ("prompts/list", json!({})),
    ] {
        let refused = client.send("guest", method, params).await;
        assert_eq!(
            refused["error"]["message"],
            "The request has no valid credentials."
        );
    }
}

#[tokio::test]
async fn our_tools_run_while_the_host_cannot_list_its_own() {
    struct Down;
    impl ServerHandler for Down {
        async fn list_tools(
            &self,
            _: Option<PaginatedRequestParams>,
            _: RequestContext<RoleServer>,
        ) -> Result<ListToolsResult, ErrorData> {
            Err(ErrorData::internal_error("The registry is down.", None))
        }
    }

    let server = start(with_roles(), Down);
    let client = &server.client;
    assert_eq!(
        text(&client.call("guest", "greet", json!({})).await),
        "Hello."
    );
    let other = client
        .send("guest", "tools/call", json!({"name": "theirs"}))
        .await;
    assert_eq!(other["error"]["message"], "The registry is down.");
}

#[tokio::test]
async fn an_older_client_is_asked_for_its_approval() {
    let folder = Folder::new();
    let server = start(with_names(folder.dispatcher()), Notes::default());
    let session = Legacy::open(&server.client, "ana").await;
    let mut events = Events::new(session.post(&call(1, "wire")).await);
    session.post(&yes_to(&events.next().await)).await;
    assert_eq!(text(&events.next().await["result"]), "Wired.");
}

#[tokio::test]
async fn a_call_reports_progress_and_can_be_cancelled() {
    let folder = Folder::new();
    let server = start(with_names(folder.dispatcher()), Notes::default());
    let session = Legacy::open(&server.client, "ana").await;
    let mut events = Events::new(session.post(&call_with_progress(1, "transfer_sync")).await);
    assert_eq!(events.next().await["params"]["message"], "halfway");

    let _watching = session.post(&call(2, "watch")).await;
    folder.wait_for(1, "watching").await;
    session.post(&cancel(2)).await;
    assert_eq!(folder.awaited_outcomes("watch").await, ["cancelled"]);
}

#[tokio::test]
async fn the_hosts_tools_count_against_the_rate_limit() {
    let limited = with_roles().with_rate_limit(1, Duration::from_secs(3600));
    let server = start(limited, Notes::default());
    server.client.call("guest", "greet", json!({})).await;
    let refused = server.client.call("guest", "count", json!({})).await;
    assert_eq!(refusal(&refused)["error"], "rate_limited");
}

#[tokio::test]
async fn a_stop_waits_for_a_call_of_the_host_and_lets_no_other_start() {
    let notes = Notes::default();
    let handler = with_roles().build().unwrap().merge(notes.clone()).unwrap();
    let service = handler.clone().into_service(HttpOptions::new());
    let client = serve_router(axum::Router::new().route_service("/mcp", service)).await;
    let waiting = client.start_call("guest", "wait");
    until("the call", || notes.calls.load(Ordering::SeqCst) == 1).await;

    let stopping = tokio::spawn(async move { handler.stop().await });
    let refused = client.call("guest", "count", json!({})).await;
    assert_eq!(refusal(&refused)["error"], "overloaded");
    assert!(!stopping.is_finished());
    notes.go_on.notify_one();
    assert_eq!(text(&waiting.await.unwrap()), "Waited.");
    stopping.await.unwrap();
}
