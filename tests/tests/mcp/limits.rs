//! The bounds that let a server face a network: each refuses quickly, and spares other callers.

use std::time::Duration;

use reqwest::Method;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tool_runtime::Store;
use tool_runtime::mcp::{HttpOptions, Server};

use crate::mcp::harness::folder::Folder;
use crate::mcp::harness::http::{Client, Running, with_names};
use crate::mcp::harness::legacy::Legacy;
use crate::mcp::harness::messages::{call, refusal, text};
use crate::mcp::harness::soon;

const DAY: Duration = Duration::from_secs(24 * 3600);

#[tokio::test]
async fn a_caller_over_the_rate_limit_is_refused_and_others_are_not() {
    let folder = Folder::new();
    let server = Running::start(with_names(folder.dispatcher()).with_rate_limit(2, DAY));
    let client = &server.client;
    client.call("ana", "pay", json!({})).await;
    client.call("ana", "pay", json!({})).await;
    let refused = refusal(&client.call("ana", "pay", json!({})).await);
    assert_eq!(refused["error"], "rate_limited");
    assert_eq!(refused["retryable"], true);
    assert_eq!(folder.count("paid"), 2);
    assert_eq!(text(&client.call("bia", "ping", json!({})).await), "pong");

    folder.awaited_outcomes("ping").await;
    assert_eq!(folder.outcomes("pay"), ["ok", "ok", "rate_limited"]);
}

#[tokio::test]
async fn strangers_share_one_rate_limit() {
    let folder = Folder::new();
    let server = Running::start(Server::new(folder.dispatcher()).with_rate_limit(1, DAY));
    let client = &server.client;
    assert_eq!(text(&client.call("", "ping", json!({})).await), "pong");
    let session = Legacy::open(client, "").await;
    let refused = refusal(&session.call(1, "ping").await);
    assert_eq!(refused["error"], "rate_limited");
}

#[tokio::test]
async fn a_rate_limited_caller_is_served_again_later() {
    let folder = Folder::new();
    let period = Duration::from_millis(200);
    let server = Running::start(with_names(folder.dispatcher()).with_rate_limit(1, period));
    let is_refused = async || server.client.call("ana", "ping", json!({})).await["isError"] == true;
    soon("a refusal", async { while !is_refused().await {} }).await;
    soon("an answer", async { while is_refused().await {} }).await;
}

#[tokio::test]
async fn calls_in_flight_are_bounded_and_one_caller_cannot_take_every_place() {
    let folder = Folder::new();
    let server = Running::start(with_names(folder.dispatcher()).with_max_calls_in_flight(4));
    let client = &server.client;
    let mut running = Vec::new();
    for _ in 0..3 {
        running.push(client.start_call("ana", "transfer"));
    }
    folder.wait_for(3, "debit").await;
    let over_her_share = refusal(&client.call("ana", "pay", json!({})).await);
    assert_eq!(over_her_share["error"], "overloaded");
    assert_eq!(over_her_share["retryable"], true);
    assert_eq!(folder.awaited_outcomes("pay").await, ["overloaded"]);

    running.push(client.start_call("bia", "transfer"));
    folder.wait_for(4, "debit").await;
    let over_the_bound = refusal(&client.call("cai", "pay", json!({})).await);
    assert_eq!(over_the_bound["error"], "overloaded");
    assert_eq!(folder.count("paid"), 0);

    folder.open_gate();
    for call in running {
        assert_eq!(text(&call.await.unwrap()), "Transferred.");
    }
    assert_eq!(text(&client.call("ana", "ping", json!({})).await), "pong");
}

#[tokio::test]
async fn a_write_whose_client_has_gone_keeps_its_place_in_flight() {
    let folder = Folder::new();
    let server = Running::start(Server::new(folder.dispatcher()).with_max_calls_in_flight(1));
    let abandoned = server.client.start_call("", "transfer");
    folder.wait_for(1, "debit").await;
    abandoned.abort();
    folder.wait_for(1, "saw the cancellation").await;
    let refused = refusal(&server.client.call("", "ping", json!({})).await);
    assert_eq!(refused["error"], "overloaded");
}

#[tokio::test]
async fn one_caller_cannot_fill_the_store() {
    let folder = Folder::new();
    let store = Store::memory_with_capacity(20);
    let dispatcher = folder.dispatcher().with_store(store).with_max_calls(5);
    let server = Running::start(with_names(dispatcher).with_conversations());
    let client = &server.client;
    for conversation in 0..20 {
        let token = format!("ana {conversation}");
        client.call(&token, "ping", json!({})).await;
    }
    let refused = refusal(&client.call("ana 20", "ping", json!({})).await);
    assert_eq!(refused["retryable"], true);

    client.call("bia 0", "get_order", json!({"id": "A"})).await;
    let refund = client.call("bia 0", "refund", json!({"id": "A"})).await;
    assert_eq!(text(&refund), "Refunded A.");
}

fn with_two_sessions(folder: &Folder) -> Running {
    let options = HttpOptions::new().with_max_sessions(2);
    Running::start_with(Server::new(folder.dispatcher()), options)
}

#[tokio::test]
async fn the_oldest_abandoned_session_makes_room_and_one_in_use_stays() {
    let folder = Folder::new();
    let server = with_two_sessions(&folder);
    let in_use = Legacy::open(&server.client, "").await;
    in_use.call(1, "ping").await;
    let oldest = Legacy::abandoned(&server.client, "").await;
    for _ in 0..10 {
        Legacy::abandoned(&server.client, "").await;
    }
    assert_eq!(oldest.post(&call(1, "ping")).await.status(), 404);
    assert_eq!(text(&in_use.call(2, "ping").await), "pong");
}

#[tokio::test]
async fn a_new_session_is_refused_while_every_session_is_in_use() {
    let folder = Folder::new();
    let server = with_two_sessions(&folder);
    let client = &server.client;
    let first = Legacy::open(client, "").await;
    first.call(1, "ping").await;
    let second = Legacy::open(client, "").await;
    second.call(1, "ping").await;
    assert_eq!(Legacy::send_initialize(client, "").await.status(), 503);
    assert_eq!(text(&client.call("", "ping", json!({})).await), "pong");

    first.request(Method::DELETE).send().await.unwrap();
    assert_eq!(Legacy::send_initialize(client, "").await.status(), 200);
}

const HALF_THE_HEADERS: &str = "POST /mcp HTTP/1.1\r\nhost: localhost\r\n";
const HALF_A_BODY: &str = "POST /mcp HTTP/1.1\r\n\
    host: localhost\r\n\
    content-type: application/json\r\n\
    accept: application/json, text/event-stream\r\n\
    content-length: 100\r\n\r\n{";

async fn send_only(client: &Client, start: &str) -> TcpStream {
    let mut stream = TcpStream::connect(&client.address).await.unwrap();
    stream.write_all(start.as_bytes()).await.unwrap();
    stream
}

async fn read_until_closed(mut stream: TcpStream) -> String {
    let mut reply = String::new();
    // A reset closes the connection too.
    _ = soon("the server to hang up", stream.read_to_string(&mut reply)).await;
    reply
}

fn with_a_short_read_timeout(folder: &Folder) -> Running {
    let options = HttpOptions::new().with_read_timeout(Duration::from_secs(1));
    Running::start_with(Server::new(folder.dispatcher()), options)
}

#[tokio::test]
async fn a_half_sent_body_gets_a_timeout_and_its_connection_is_closed() {
    let folder = Folder::new();
    let server = with_a_short_read_timeout(&folder);
    let reply = read_until_closed(send_only(&server.client, HALF_A_BODY).await).await;
    assert!(reply.starts_with("HTTP/1.1 408"), "{reply}");
}

#[tokio::test]
async fn a_connection_that_never_finishes_its_headers_is_closed() {
    let folder = Folder::new();
    let server = with_a_short_read_timeout(&folder);
    let silent = send_only(&server.client, "").await;
    let halfway = send_only(&server.client, HALF_THE_HEADERS).await;
    read_until_closed(silent).await;
    read_until_closed(halfway).await;
}

#[tokio::test]
async fn a_call_may_run_for_longer_than_the_read_timeout() {
    let folder = Folder::new();
    let server = with_a_short_read_timeout(&folder);
    let running = server.client.start_call("", "transfer");
    folder.wait_for(1, "debit").await;
    // When a later connection has timed out, the call's own timeout would have passed.
    read_until_closed(send_only(&server.client, HALF_A_BODY).await).await;
    folder.open_gate();
    assert_eq!(text(&running.await.unwrap()), "Transferred.");
    assert_eq!(folder.ledger(), ["debit", "credit"]);
}

#[tokio::test]
async fn a_connection_beyond_the_bound_is_refused() {
    let folder = Folder::new();
    let options = HttpOptions::new().with_max_connections(1);
    let server = Running::start_with(Server::new(folder.dispatcher()), options);
    let _running = server.client.start_call("", "transfer");
    folder.wait_for(1, "debit").await;
    let reply = read_until_closed(send_only(&server.client, "").await).await;
    assert!(reply.starts_with("HTTP/1.1 503"), "{reply}");
}

#[tokio::test]
async fn one_caller_cannot_take_every_thread_for_sync_bodies() {
    let folder = Folder::new();
    let server = Running::start(with_names(folder.dispatcher()));
    let client = &server.client;
    for _ in 0..300 {
        client.start_call("ana", "transfer_sync");
    }
    folder.wait_for(150, "debit").await;
    // Her remaining calls get the time to take whatever they can.
    tokio::time::sleep(Duration::from_secs(1)).await;
    let result = client.call("bia", "ping_sync", json!({})).await;
    assert_eq!(text(&result), "pong");
}

#[tokio::test]
async fn a_connection_that_ends_gives_its_place_back() {
    let folder = Folder::new();
    let options = HttpOptions::new().with_max_connections(2);
    let server = Running::start_with(Server::new(folder.dispatcher()), options);
    for _ in 0..10 {
        let result = server.client.call("", "ping", json!({})).await;
        assert_eq!(text(&result), "pong");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_server_that_ran_out_of_descriptors_to_half_sent_bodies_recovers() {
    use crate::mcp::harness::process::{BANK, Process, command};

    let folder = Folder::new();
    let script = r#"ulimit -n 48 && exec "$0" serve --http 0 --read-timeout 1"#;
    let server = Process::spawn(&folder, command(&folder, "sh").args(["-c", script, BANK]));
    let client = server.client().await;
    let mut held = Vec::new();
    for _ in 0..52 {
        held.push(send_only(&client, HALF_A_BODY).await);
    }
    assert_eq!(text(&client.call("", "ping", json!({})).await), "pong");
}
