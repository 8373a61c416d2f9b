//! A server outlives an audit writer that stalls, panics or writes short.

use std::io::{self, Write};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};
use tool_runtime::mcp::{HttpOptions, Server};
use tool_tests::Buffer;

use crate::mcp::harness::folder::Folder;
use crate::mcp::harness::http::Running;
use crate::mcp::harness::messages::text;
use crate::mcp::harness::until;

/// Blocks each write until the sender is dropped.
struct Stalled {
    release: mpsc::Receiver<()>,
    written: Buffer,
}

impl Write for Stalled {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        _ = self.release.recv();
        self.written.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[tokio::test]
async fn a_stalled_writer_holds_up_no_request_and_gets_every_line_later() {
    let folder = Folder::new();
    let (hold, release) = mpsc::channel();
    let written = Buffer::default();
    let writer = Stalled {
        release,
        written: written.clone(),
    };
    let server = Running::start(Server::new(folder.dispatcher().with_audit(writer)));
    let client = &server.client;
    for _ in 0..3 {
        assert_eq!(text(&client.call("", "ping", json!({})).await), "pong");
    }
    let listed = client.send("", "tools/list", json!({})).await;
    assert!(listed["result"]["tools"].is_array(), "{listed}");

    drop(hold);
    until("every line", || written.text().matches('\n').count() == 3).await;
}

#[tokio::test]
async fn a_stalled_writer_does_not_keep_the_server_from_stopping() {
    let folder = Folder::new();
    let (_hold, release) = mpsc::channel();
    let writer = Stalled {
        release,
        written: Buffer::default(),
    };
    let server = Server::new(folder.dispatcher().with_audit(writer));
    let server = server.with_grace(Duration::from_millis(100));
    let mut server = Running::start_with(server, HttpOptions::new());
    server.client.call("", "ping", json!({})).await;
    server.begin_to_stop().await;
    server.wait_until_stopped().await;
}

/// Panics in its first write.
struct Panicking {
    has_panicked: bool,
    written: Buffer,
}

impl Write for Panicking {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.has_panicked {
            self.has_panicked = true;
            panic!("the writer broke");
        }
        self.written.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[tokio::test]
async fn a_panic_in_the_writer_fails_no_call_and_costs_one_line() {
    let folder = Folder::new();
    let written = Buffer::default();
    let writer = Panicking {
        has_panicked: false,
        written: written.clone(),
    };
    let server = Running::start(Server::new(folder.dispatcher().with_audit(writer)));
    for tool in ["ping", "ping_sync"] {
        assert_eq!(text(&server.client.call("", tool, json!({})).await), "pong");
    }
    until("the next line", || written.text().contains("ping_sync")).await;
}

/// Takes ten bytes, fails once, and works from then on.
#[derive(Default)]
struct BrieflyFull {
    writes: usize,
    written: Buffer,
}

impl Write for BrieflyFull {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writes += 1;
        match self.writes {
            1 => self.written.write(&bytes[..10]),
            2 => Err(io::ErrorKind::StorageFull.into()),
            _ => self.written.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[tokio::test]
async fn a_short_write_loses_only_its_own_line() {
    let folder = Folder::new();
    let writer = BrieflyFull::default();
    let written = writer.written.clone();
    let server = Running::start(Server::new(folder.dispatcher().with_audit(writer)));
    server.client.call("", "ping", json!({})).await;
    server.client.call("", "pay", json!({})).await;
    until("the next line", || written.text().ends_with("}\n")).await;

    let log = written.text();
    let last: Value = serde_json::from_str(log.lines().last().unwrap()).unwrap();
    assert_eq!(last["name"], "pay");
}
