//! What the benchmarks over HTTP share. The client is a bare socket, so that little of the time
//! is its own.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;

pub fn runtime() -> Runtime {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap()
}

/// Runs a server on a thread of its own.
pub fn serve(server: impl AsyncFnOnce(TcpListener) + Send + 'static) -> SocketAddr {
    let runtime = runtime();
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || runtime.block_on(server(listener)));
    address
}

/// One call, ready to be made again and again.
#[derive(Clone)]
pub struct Call {
    address: SocketAddr,
    request: String,
    /// Words that a successful response holds.
    expected: &'static str,
}

impl Call {
    pub fn new(address: SocketAddr, tool: &str, arguments: &Value, expected: &'static str) -> Self {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {}
        });
        let params = json!({"name": tool, "arguments": arguments, "_meta": meta});
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
        let body = body.to_string();
        let request = format!(
            "POST /mcp HTTP/1.1\r\n\
             host: {address}\r\n\
             content-type: application/json\r\n\
             accept: application/json, text/event-stream\r\n\
             mcp-protocol-version: 2026-07-28\r\n\
             mcp-method: tools/call\r\n\
             mcp-name: {tool}\r\n\
             content-length: {}\r\n\r\n{body}",
            body.len()
        );
        Self {
            address,
            request,
            expected,
        }
    }

    /// The same call with one more header.
    #[allow(dead_code, reason = "not every benchmark has callers")]
    pub fn with_header(self, name: &str, value: &str) -> Self {
        let header = format!("\r\n{name}: {value}\r\n");
        Self {
            request: self.request.replacen("\r\n", &header, 1),
            ..self
        }
    }

    /// Sends the call on a new connection, and reads nothing.
    #[allow(dead_code, reason = "most benchmarks read")]
    pub async fn send(&self) -> TcpStream {
        let mut stream = TcpStream::connect(self.address).await.unwrap();
        stream.write_all(self.request.as_bytes()).await.unwrap();
        stream
    }

    /// Makes the call this many times on a new connection, and gives each wait.
    pub async fn repeat(self, times: usize) -> Vec<Duration> {
        let mut stream = TcpStream::connect(self.address).await.unwrap();
        let mut waits = Vec::new();
        for _ in 0..times {
            let start = Instant::now();
            let mut response = Vec::new();
            stream.write_all(self.request.as_bytes()).await.unwrap();
            while !response.ends_with(b"}") {
                assert_ne!(stream.read_buf(&mut response).await.unwrap(), 0);
            }
            waits.push(start.elapsed());
            let response = str::from_utf8(&response).unwrap();
            assert!(response.contains(self.expected), "{response}");
        }
        waits
    }
}

pub fn p99(waits: &[Duration]) -> Duration {
    let mut waits = waits.to_vec();
    waits.sort();
    waits[waits.len() * 99 / 100]
}
