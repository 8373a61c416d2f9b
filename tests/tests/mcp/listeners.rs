//! How clients learn that the tools have changed.

use std::time::Duration;

use reqwest::Method;
use rmcp::ServiceExt;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tool_runtime::mcp::{Handler, HttpOptions, Server};
use tool_runtime::{Dispatcher, catalog, tool};

use crate::mcp::harness::hosts::Notes;
use crate::mcp::harness::http::{Client, Events, Running, body, with_names};
use crate::mcp::harness::legacy::Legacy;
use crate::mcp::harness::messages::{initialized, text};
use crate::mcp::harness::soon;

const CHANGED: &str = "notifications/tools/list_changed";
const ACKNOWLEDGED: &str = "notifications/subscriptions/acknowledged";
const LISTEN: &str = "subscriptions/listen";

/// Bows.
#[tool]
fn bow() -> &'static str {
    "Bowed."
}

fn tools() -> Dispatcher {
    catalog![bow].unwrap().bind(())
}

fn changing() -> Server {
    with_names(tools()).with_changing_tools()
}

fn serve(handler: &Handler) -> Running {
    Running::serve(handler.clone(), HttpOptions::new())
}

fn for_tools() -> Value {
    json!({"notifications": {"toolsListChanged": true}})
}

async fn listen(client: &Client, token: &str, params: Value) -> Events {
    let mut events = Events::new(client.request(token, LISTEN, params).send().await.unwrap());
    assert_eq!(events.next().await["method"], ACKNOWLEDGED);
    events
}

/// A refusal follows the acknowledgement, so only a notification shows that there was a place.
async fn listen_if_there_is_room(
    handler: &Handler,
    client: &Client,
    token: &str,
) -> Option<Events> {
    let mut events = listen(client, token, for_tools()).await;
    handler.replace(tools()).unwrap();
    let message = events.next().await;
    if message["method"] == CHANGED {
        return Some(events);
    }
    assert_eq!(
        message["error"]["message"],
        "The server has too many listeners. Try again later."
    );
    None
}

#[tokio::test]
async fn only_a_server_whose_tools_may_change_offers_notifications() {
    let server = Running::start(changing());
    let older = Legacy::introduction(&server.client).await;
    assert_eq!(older["capabilities"]["tools"]["listChanged"], true);
    let newer = server
        .client
        .send("ana", "server/discover", json!({}))
        .await;
    assert_eq!(
        newer["result"]["capabilities"]["tools"]["listChanged"],
        true
    );

    let fixed = Running::start(with_names(tools()));
    let refused = fixed.client.send("ana", LISTEN, for_tools()).await;
    assert_eq!(refused["error"]["code"], -32601);
}

#[tokio::test]
async fn a_subscriber_is_told_of_each_change_until_the_server_stops() {
    let handler = changing().build().unwrap();
    let mut server = serve(&handler);
    handler.replace(tools()).unwrap();
    let mut events = listen(&server.client, "ana", for_tools()).await;
    for _ in 0..2 {
        handler.replace(tools()).unwrap();
        let told = events.next().await;
        assert_eq!(told["method"], CHANGED);
        assert_eq!(
            told["params"]["_meta"]["io.modelcontextprotocol/subscriptionId"],
            1
        );
    }
    server.begin_to_stop().await;
    assert_eq!(events.next().await["result"]["resultType"], "complete");
    server.wait_until_stopped().await;
}

#[tokio::test]
async fn a_subscriber_that_did_not_ask_for_tools_is_not_told() {
    let handler = changing().build().unwrap();
    let mut server = serve(&handler);
    let mut events = listen(&server.client, "ana", json!({"notifications": {}})).await;
    handler.replace(tools()).unwrap();
    server.client.tool_names("ana").await;
    server.begin_to_stop().await;
    assert_eq!(events.next().await["result"]["resultType"], "complete");
}

#[tokio::test]
async fn each_session_is_told_once_however_often_it_says_that_it_is_ready() {
    let handler = changing().build().unwrap();
    let server = serve(&handler);
    let mut streams = Vec::new();
    for token in ["ana", "bia"] {
        let session = Legacy::open(&server.client, token).await;
        session.post(&initialized()).await;
        let stream = session.request(Method::GET).send().await.unwrap();
        streams.push(Events::new(stream));
    }
    handler.replace(tools()).unwrap();
    for events in &mut streams {
        assert_eq!(events.next().await["method"], CHANGED);
        let another = tokio::time::timeout(Duration::from_millis(200), events.next()).await;
        assert!(another.is_err(), "{another:?}");
    }
}

#[tokio::test]
async fn listeners_are_bounded_and_one_caller_cannot_take_every_place() {
    let handler = changing().with_max_listeners(2).build().unwrap();
    let server = serve(&handler);
    let enter = async |token| listen_if_there_is_room(&handler, &server.client, token).await;
    let ana = enter("ana").await;
    assert!(ana.is_some());
    assert!(enter("ana").await.is_none());
    let bia = enter("bia").await;
    assert!(bia.is_some());
    assert!(enter("caio").await.is_none());
    drop(ana);
    soon("a place", async { while enter("caio").await.is_none() {} }).await;
}

/// A subscriber on a pipe that has room for only a few bytes.
async fn listen_on_a_pipe(handler: &Handler) -> BufReader<DuplexStream> {
    let (near, far) = tokio::io::duplex(8);
    let handler = handler.clone();
    tokio::spawn(async move { handler.serve(far).await.unwrap().waiting().await });
    let mut pipe = BufReader::with_capacity(8, near);
    let request = body(LISTEN, for_tools()) + "\n";
    pipe.write_all(request.as_bytes()).await.unwrap();
    assert_eq!(read(&mut pipe).await["method"], ACKNOWLEDGED);
    pipe
}

async fn read(pipe: &mut BufReader<DuplexStream>) -> Value {
    let mut line = String::new();
    soon("a line", pipe.read_line(&mut line)).await.unwrap();
    serde_json::from_str(&line).unwrap()
}

#[tokio::test]
async fn a_listener_that_does_not_read_holds_up_nobody_and_gathers_no_backlog() {
    let handler = Server::new(tools()).with_changing_tools().build().unwrap();
    let server = serve(&handler);
    let mut slow = listen_on_a_pipe(&handler).await;
    let mut quick = listen_on_a_pipe(&handler).await;
    for _ in 0..100 {
        handler.replace(tools()).unwrap();
        assert_eq!(read(&mut quick).await["method"], CHANGED);
    }
    assert_eq!(
        text(&server.client.call("", "bow", json!({})).await),
        "Bowed."
    );

    // One was on its way, and one stands for all the rest.
    assert_eq!(read(&mut slow).await["method"], CHANGED);
    assert_eq!(read(&mut slow).await["method"], CHANGED);
    soon("the stop", handler.stop()).await;
    assert_eq!(read(&mut slow).await["result"]["resultType"], "complete");
}

#[tokio::test]
async fn one_subscription_carries_the_hosts_notifications_and_ours() {
    let handler = changing().build().unwrap().merge(Notes::default()).unwrap();
    let mut server = serve(&handler);
    let both = json!({"notifications": {"toolsListChanged": true, "resourcesListChanged": true}});
    let mut events = listen(&server.client, "ana", both).await;
    assert_eq!(
        events.next().await["method"],
        "notifications/resources/list_changed"
    );
    handler.replace(tools()).unwrap();
    assert_eq!(events.next().await["method"], CHANGED);
    server.begin_to_stop().await;
    assert_eq!(events.next().await["result"]["resultType"], "complete");
}

#[cfg(unix)]
mod on_stdio {
    use serde_json::{Value, json};

    use super::{ACKNOWLEDGED, CHANGED, LISTEN, for_tools};
    use crate::mcp::harness::folder::Folder;
    use crate::mcp::harness::http::body;
    use crate::mcp::harness::messages::{call, initialize, initialized, text};
    use crate::mcp::harness::process::{Process, command};

    fn start(folder: &Folder) -> Process<'_> {
        Process::spawn(folder, &mut command(folder, env!("CARGO_BIN_EXE_seasons")))
    }

    #[tokio::test]
    async fn a_session_is_told() {
        let folder = Folder::new();
        let mut server = start(&folder);
        server.send(initialize());
        server.response(0).await;
        server.send(initialized());
        server.send(call(1, "end_summer"));
        server.messages(1, |sent| sent["method"] == CHANGED).await;
        server.send(call(2, "ski"));
        assert_eq!(text(&server.response(2).await["result"]), "Skied.");
        server.close_input();
        assert_eq!(server.exit_code().await, Some(0));
    }

    #[tokio::test]
    async fn a_subscriber_is_told_and_its_subscription_ends_with_the_input() {
        let folder = Folder::new();
        let mut server = start(&folder);
        server.send(body(LISTEN, for_tools()));
        server
            .messages(1, |sent| sent["method"] == ACKNOWLEDGED)
            .await;
        let change = body("tools/call", json!({"name": "end_summer"}));
        let mut change: Value = serde_json::from_str(&change).unwrap();
        change["id"] = json!(2);
        server.send(change);
        server.messages(1, |sent| sent["method"] == CHANGED).await;
        server.close_input();
        assert_eq!(server.exit_code().await, Some(0));
        assert_eq!(server.response(1).await["result"]["resultType"], "complete");
    }
}
