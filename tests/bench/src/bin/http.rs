//! MCP over loopback HTTP: our server, enforcing its schema, beside the same tool with rmcp's macro.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::serve::ListenerExt;
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tool_runtime::mcp::{HttpOptions, Server};

const CONNECTIONS: usize = 8;
const CALLS: usize = 250;
const ROUNDS: usize = 15;

/// Refunds.
#[tool_runtime::tool]
fn refund(
    #[doc = "The order."]
    #[arg(pattern("^ORD-[0-9]{6}$"))]
    order_id: &str,
    #[doc = "Why."]
    #[arg(length(min = 10, max = 500))]
    reason: &str,
    #[doc = "Cents."]
    #[arg(range(min = 1, max = 50_000))]
    amount: u32,
) -> String {
    format!("Refunded {amount} of {order_id}: {reason}")
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Refund {
    #[schemars(pattern("^ORD-[0-9]{6}$"))]
    order_id: String,
    #[schemars(length(min = 10, max = 500))]
    reason: String,
    #[schemars(range(min = 1, max = 50_000))]
    amount: u32,
}

/// The router is shared, so that rmcp does not build it again for each request.
#[derive(Clone)]
struct Peer(Arc<ToolRouter<Peer>>);

#[rmcp::tool_router]
impl Peer {
    /// Refunds.
    #[rmcp::tool]
    fn refund(&self, Parameters(call): Parameters<Refund>) -> String {
        refund(&call.order_id, &call.reason, call.amount)
    }
}

#[rmcp::tool_handler(router = self.0)]
impl rmcp::ServerHandler for Peer {}

fn runtime() -> tokio::runtime::Runtime {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap()
}

/// Serves on a thread of its own.
fn start(router: Router) -> SocketAddr {
    let runtime = runtime();
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        runtime.block_on(async {
            axum::serve(
                listener.tap_io(|stream| _ = stream.set_nodelay(true)),
                router,
            )
            .await
        })
    });
    address
}

async fn connection(address: SocketAddr) -> Vec<Duration> {
    let body = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"refund","arguments":{"order_id":"ORD-000017","reason":"arrived broken","amount":4990},"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}"#;
    let request = format!(
        "POST /mcp HTTP/1.1\r\nhost: {address}\r\ncontent-type: application/json\r\naccept: application/json, text/event-stream\r\n\
         mcp-protocol-version: 2026-07-28\r\nmcp-method: tools/call\r\nmcp-name: refund\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    );
    let (mut stream, mut waits) = (TcpStream::connect(address).await.unwrap(), Vec::new());
    for _ in 0..CALLS {
        let (start, mut response) = (Instant::now(), Vec::new());
        stream.write_all(request.as_bytes()).await.unwrap();
        while !response.ends_with(b"}") {
            assert_ne!(stream.read_buf(&mut response).await.unwrap(), 0);
        }
        waits.push(start.elapsed());
        assert!(str::from_utf8(&response).unwrap().contains("Refunded 4990"));
    }
    waits
}

/// Calls a second, and each call's wait.
async fn round(address: SocketAddr) -> (f64, Vec<Duration>) {
    let start = Instant::now();
    let waits = (0..CONNECTIONS)
        .map(|_| connection(address))
        .collect::<tokio::task::JoinSet<_>>()
        .join_all()
        .await
        .concat();
    (waits.len() as f64 / start.elapsed().as_secs_f64(), waits)
}

fn main() {
    let ours = Server::new(tool_runtime::catalog![refund].unwrap().bind(()))
        .build()
        .unwrap()
        .into_service(HttpOptions::new());
    let peer = Peer(Arc::new(Peer::tool_router()));
    let config = StreamableHttpServerConfig::default()
        .with_json_response(true)
        .enforce_origin_validation();
    let theirs = StreamableHttpService::new(
        move || Ok(peer.clone()),
        Arc::new(LocalSessionManager::default()),
        config,
    );
    let servers = [
        (
            "rmcp's macro",
            start(Router::new().route_service("/mcp", theirs)),
        ),
        ("ours", start(Router::new().route_service("/mcp", ours))),
    ];

    let (runtime, mut results) = (
        runtime(),
        [(Vec::new(), Vec::new()), (Vec::new(), Vec::new())],
    );
    for _ in 0..ROUNDS {
        for ((_, address), (rates, waits)) in servers.iter().zip(&mut results) {
            let (rate, more) = runtime.block_on(round(*address));
            rates.push(rate);
            waits.extend(more);
        }
    }
    let mut baseline = None;
    for ((name, _), (mut rates, mut waits)) in servers.into_iter().zip(results) {
        rates.sort_by(f64::total_cmp);
        waits.sort();
        let (rate, p99) = (rates[ROUNDS / 2], waits[waits.len() * 99 / 100]);
        println!(
            "{name:<14}{:>6.2}x{rate:>9.0} calls/s   p99 {p99:.2?}",
            rate / *baseline.get_or_insert(rate)
        );
    }
}
