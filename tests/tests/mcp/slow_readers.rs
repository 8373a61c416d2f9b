//! A client that asks and does not read holds only its share of the server, and not for long.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tool_runtime::mcp::{HttpOptions, Server};
use tool_runtime::{Dispatcher, catalog, tool};

use crate::mcp::harness::http::{Client, Running, body, with_names};
use crate::mcp::harness::messages::text;
use crate::mcp::harness::soon;

/// More than the buffers of a socket hold.
const REPLY_BYTES: usize = 6 << 20;

/// Gives a long text.
#[tool(read_only)]
async fn dump() -> String {
    "x".repeat(REPLY_BYTES)
}

/// Answers at once.
#[tool(read_only)]
async fn ping() -> &'static str {
    "pong"
}

fn dispatcher() -> Dispatcher {
    catalog![dump, ping].unwrap().bind(())
}

/// A connection whose client has read the status of its reply, and no more.
struct Unread {
    stream: TcpStream,
    status: String,
}

impl Unread {
    async fn ask(client: &Client, token: &str, tool: &str) -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.set_recv_buffer_size(64 << 10).unwrap();
        let mut stream = socket
            .connect(client.address.parse().unwrap())
            .await
            .unwrap();
        let body = body("tools/call", json!({"name": tool}));
        let request = format!(
            "POST /mcp HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {token}\r\n\
             content-type: application/json\r\naccept: application/json, text/event-stream\r\n\
             mcp-protocol-version: 2026-07-28\r\nmcp-method: tools/call\r\nmcp-name: {tool}\r\n\
             content-length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(request.as_bytes()).await.unwrap();
        let mut start = [0; 12];
        soon("the status", stream.read_exact(&mut start))
            .await
            .unwrap();
        let status = String::from_utf8_lossy(&start[9..]).into_owned();
        Self { stream, status }
    }

    /// Whether the whole of a long reply arrives before the connection ends.
    async fn arrives_whole(mut self) -> bool {
        let mut reply = vec![0; REPLY_BYTES];
        soon("the reply", self.stream.read_exact(&mut reply))
            .await
            .is_ok()
    }
}

#[tokio::test]
async fn one_caller_gets_only_its_share_of_the_connections() {
    let options = HttpOptions::new()
        .with_max_connections(8)
        .with_read_timeout(Duration::from_secs(600));
    let server = Running::start_with(with_names(dispatcher()), options);
    let mut held = Vec::new();
    for _ in 0..7 {
        held.push(Unread::ask(&server.client, "ana", "ping").await);
    }
    let statuses: Vec<&str> = held.iter().map(|one| &*one.status).collect();
    assert_eq!(statuses, ["200", "200", "200", "200", "200", "200", "503"]);
    assert_eq!(
        text(&server.client.call("bia", "ping", json!({})).await),
        "pong"
    );
}

#[tokio::test]
async fn a_caller_with_too_much_unread_is_refused_until_it_reads() {
    let options = HttpOptions::new().with_max_unsent_bytes(REPLY_BYTES * 5 / 2);
    let server = Running::start_with(with_names(dispatcher()), options);
    let client = &server.client;
    let first = Unread::ask(client, "ana", "dump").await;
    let second = Unread::ask(client, "ana", "dump").await;
    assert_eq!(Unread::ask(client, "ana", "ping").await.status, "503");
    assert_eq!(Unread::ask(client, "bia", "ping").await.status, "200");

    assert!(first.arrives_whole().await && second.arrives_whole().await);
    soon("her next call", async {
        while Unread::ask(client, "ana", "ping").await.status != "200" {}
    })
    .await;
}

#[tokio::test]
async fn beyond_the_bound_the_oldest_unread_reply_makes_room() {
    let options = HttpOptions::new().with_max_unsent_bytes(REPLY_BYTES * 5 / 2);
    let server = Running::start_with(Server::new(dispatcher()), options);
    let oldest = Unread::ask(&server.client, "", "dump").await;
    let second = Unread::ask(&server.client, "", "dump").await;
    let third = Unread::ask(&server.client, "", "dump").await;
    assert!(third.arrives_whole().await && second.arrives_whole().await);
    assert!(!oldest.arrives_whole().await);
}

#[tokio::test]
async fn a_connection_that_is_not_read_is_closed() {
    let options = HttpOptions::new()
        .with_max_connections(1)
        .with_write_timeout(Duration::from_millis(200));
    let server = Running::start_with(Server::new(dispatcher()), options);
    let unread = Unread::ask(&server.client, "", "dump").await;
    let list = || server.client.request("", "tools/list", json!({})).send();
    soon("its place", async {
        while !list().await.is_ok_and(|reply| reply.status() == 200) {}
    })
    .await;
    assert!(!unread.arrives_whole().await);
}

#[cfg(unix)]
#[tokio::test]
async fn on_stdio_no_request_is_read_while_too_many_replies_are_not() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    use crate::mcp::harness::folder::Folder;
    use crate::mcp::harness::messages::{initialize, initialized};
    use crate::mcp::harness::process::{BANK, command};

    const CALLS: usize = 14_000;
    let folder = Folder::new();
    let mut command = command(&folder, BANK);
    let mut server = command.arg("serve").stdout(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let sent = Arc::new(AtomicUsize::new(0));
    let counter = sent.clone();
    let writer = std::thread::spawn(move || {
        writeln!(input, "{}\n{}", initialize(), initialized()).unwrap();
        for id in 1..=CALLS {
            let params = json!({"name": "ping"});
            let call =
                json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params});
            input.write_all(format!("{call}\n").as_bytes()).unwrap();
            counter.store(id, Ordering::SeqCst);
        }
        input
    });
    let mut taken = 0;
    while taken == 0 || taken != sent.load(Ordering::SeqCst) {
        taken = sent.load(Ordering::SeqCst);
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
    assert!(taken < CALLS, "{taken}");

    let replies = BufReader::new(server.stdout.take().unwrap()).lines();
    assert_eq!(replies.take(CALLS + 1).count(), CALLS + 1);
    drop(writer.join().unwrap());
    assert!(server.wait().unwrap().success());
}
