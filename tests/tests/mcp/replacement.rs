//! What changes, and what stays, when a running server's tools are replaced.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tool_runtime::mcp::{Caller, Handler, HttpOptions, Server};
use tool_runtime::{CatalogErrorKind, Dispatcher, Store, catalog, tool};

use crate::mcp::harness::folder::Folder;
use crate::mcp::harness::hosts::Notes;
use crate::mcp::harness::http::{Running, with_names};
use crate::mcp::harness::messages::{refusal, text};

struct Season {
    name: Arc<str>,
}

/// Finds a seat.
#[tool(read_only)]
fn find(#[doc = "The seat."] seat: &str) -> Vec<String> {
    vec![seat.to_owned()]
}

/// Books a seat.
#[tool(requires(find(seat)))]
fn book(#[state] season: &Season, #[doc = "The seat."] seat: &str) -> String {
    format!("Booked {seat} for {}.", season.name)
}

/// Gives a gift.
#[tool(limit(calls = 1, scope = caller))]
fn give() -> &'static str {
    "Given."
}

/// Closes the theatre.
#[tool(approval)]
fn close(#[state] season: &Season) -> String {
    format!("Closed for {}.", season.name)
}

/// Bows.
#[tool]
fn bow() -> &'static str {
    "Bowed."
}

/// Needs a conversation.
#[tool(max_calls = 1)]
fn encore() {}

/// Has the name of one of the host's tools.
#[tool]
fn count() {}

fn theatre(name: impl Into<Arc<str>>) -> Dispatcher {
    let catalog = catalog![state: Season; find, book, give, close].unwrap();
    catalog.bind(Season { name: name.into() })
}

fn only_bow() -> Dispatcher {
    catalog![bow].unwrap().bind(())
}

fn start(server: Server) -> (Handler, Running) {
    let handler = server.with_changing_tools().build().unwrap();
    (handler.clone(), Running::serve(handler, HttpOptions::new()))
}

#[tokio::test]
async fn the_new_tools_are_served_and_audited_and_the_old_ones_are_gone() {
    let folder = Folder::new();
    let (handler, server) = start(Server::new(folder.dispatcher()));
    handler.replace(only_bow()).unwrap();
    let client = &server.client;
    assert_eq!(client.tool_names("").await, ["bow"]);
    assert_eq!(text(&client.call("", "bow", json!({})).await), "Bowed.");
    assert_eq!(folder.awaited_outcomes("bow").await, ["ok"]);
    let gone = client.send("", "tools/call", json!({"name": "ping"})).await;
    assert_eq!(gone["error"]["code"], -32602);
}

#[tokio::test]
async fn a_running_call_finishes_on_the_old_tools() {
    let folder = Folder::new();
    let (handler, server) = start(Server::new(folder.dispatcher()));
    let running = server.client.start_call("", "transfer");
    folder.wait_for(1, "debit").await;
    handler.replace(only_bow()).unwrap();
    assert_eq!(server.client.tool_names("").await, ["bow"]);
    folder.open_gate();
    assert_eq!(running.await.unwrap()["isError"], false);
    assert_eq!(folder.awaited_outcomes("transfer").await, ["ok"]);
}

#[tokio::test]
async fn receipts_counts_and_pending_approvals_survive() {
    let (handler, server) = start(with_names(theatre("summer").with_store(Store::memory())));
    let client = &server.client;
    let found = client.call("ana", "find", json!({"seat": "A1"})).await;
    assert_eq!(text(&client.call("ana", "give", json!({})).await), "Given.");
    let asked = client.call("ana", "close", json!({})).await;

    handler.replace(only_bow()).unwrap();
    let reordered = catalog![state: Season; bow, close, give, book, find].unwrap();
    let name = "winter".into();
    handler.replace(reordered.bind(Season { name })).unwrap();

    let booking = json!({"seat": "A1", "find_receipt": found["structuredContent"]["find_receipt"]});
    assert_eq!(
        text(&client.call("ana", "book", booking).await),
        "Booked A1 for winter."
    );
    let second_gift = client.call("ana", "give", json!({})).await;
    assert_eq!(refusal(&second_gift)["error"], "limit_reached");
    assert_eq!(
        text(&client.approve("ana", "close", &asked).await),
        "Closed for winter."
    );
}

#[tokio::test]
async fn a_replacement_does_not_refill_the_rate_limit() {
    let limited = Server::new(only_bow()).with_rate_limit(1, Duration::from_secs(3600));
    let (handler, server) = start(limited);
    server.client.call("", "bow", json!({})).await;
    handler.replace(only_bow()).unwrap();
    let refused = server.client.call("", "bow", json!({})).await;
    assert_eq!(refusal(&refused)["error"], "rate_limited");
}

#[tokio::test]
async fn callers_get_the_new_roles_and_nothing_if_theirs_is_gone() {
    let dispatcher = catalog![guest: [bow], actor: [bow]].unwrap().bind(());
    let (handler, server) = start(Server::new(dispatcher).with_callers(|request| {
        let role = request.bearer_token()?;
        Some(Caller::new(role).with_role(role))
    }));
    let catalog = catalog![guest: [find], usher: [find, bow]].unwrap();
    handler.replace(catalog.bind(())).unwrap();
    assert_eq!(server.client.tool_names("guest").await, ["find"]);
    let listed = server.client.send("actor", "tools/list", json!({})).await;
    assert_eq!(listed["error"]["code"], -32603);
}

#[tokio::test]
async fn tools_that_build_would_refuse_leave_the_old_ones_in_place() {
    let (handler, server) = start(Server::new(only_bow()));
    for (dispatcher, words) in [
        (
            catalog![encore].unwrap().bind(()),
            "counts within a conversation",
        ),
        (theatre("winter"), "cannot tell who calls"),
        (
            catalog![find].unwrap().bind(()).with_store(Store::memory()),
            "its own store",
        ),
    ] {
        let error = handler.replace(dispatcher).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    assert_eq!(server.client.tool_names("").await, ["bow"]);
}

#[test]
fn a_new_tool_cannot_take_the_name_of_one_of_the_hosts() {
    let handler = Server::new(only_bow())
        .with_changing_tools()
        .build()
        .unwrap();
    let merged = handler.merge(Notes::default()).unwrap();
    let error = merged
        .replace(catalog![count].unwrap().bind(()))
        .unwrap_err();
    assert_eq!(error.kind(), CatalogErrorKind::DuplicateName);
}

#[test]
fn a_server_that_has_not_declared_changes_refuses_one() {
    let handler = Server::new(only_bow()).build().unwrap();
    let error = handler.replace(only_bow()).unwrap_err();
    assert!(error.to_string().contains("with_changing_tools"), "{error}");
}

#[test]
fn the_old_state_is_dropped() {
    let name: Arc<str> = "summer".into();
    let server =
        with_names(theatre(name.clone()).with_store(Store::memory())).with_changing_tools();
    let handler = server.build().unwrap();
    assert_eq!(Arc::strong_count(&name), 2);
    handler.replace(only_bow()).unwrap();
    assert_eq!(Arc::strong_count(&name), 1);
}
