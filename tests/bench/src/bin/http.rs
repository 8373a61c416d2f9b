//! MCP over loopback HTTP: our server, enforcing its schema, beside the same tool with rmcp's
//! macro.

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
use tokio::task::JoinSet;
use tool_runtime::mcp::{HttpOptions, Server};

const CONNECTIONS: usize = 8;
const CALLS: usize = 250;
const ROUNDS: usize = 15;

const BODY: &str = concat!(
    r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"refund","#,
    r#""arguments":{"order_id":"ORD-000017","reason":"arrived broken","amount":4990},"#,
    r#""_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","#,
    r#""io.modelcontextprotocol/clientCapabilities":{}}}}"#,
);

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
fn serve(router: Router) -> SocketAddr {
    let runtime = runtime();
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    std::thread::spawn(move || runtime.block_on(async { axum::serve(listener, router).await }));
    address
}

/// Makes one connection's calls, and gives each call's wait. The client is a bare socket, so that
/// little of the time is its own.
async fn connection(address: SocketAddr) -> Vec<Duration> {
    let request = format!(
        "POST /mcp HTTP/1.1\r\n\
         host: {address}\r\n\
         content-type: application/json\r\n\
         accept: application/json, text/event-stream\r\n\
         mcp-protocol-version: 2026-07-28\r\n\
         mcp-method: tools/call\r\n\
         mcp-name: refund\r\n\
         content-length: {}\r\n\r\n{BODY}",
        BODY.len()
    );
    let mut stream = TcpStream::connect(address).await.unwrap();
    let mut waits = Vec::new();
    for _ in 0..CALLS {
        let start = Instant::now();
        let mut response = Vec::new();
        stream.write_all(request.as_bytes()).await.unwrap();
        while !response.ends_with(b"}") {
            assert_ne!(stream.read_buf(&mut response).await.unwrap(), 0);
        }
        waits.push(start.elapsed());
        assert!(str::from_utf8(&response).unwrap().contains("Refunded 4990"));
    }
    waits
}

/// A running server, and what has been measured of it.
struct Contender {
    name: &'static str,
    address: SocketAddr,
    /// Calls a second, in each round.
    rates: Vec<f64>,
    waits: Vec<Duration>,
}

impl Contender {
    fn start(name: &'static str, router: Router) -> Self {
        Self {
            name,
            address: serve(router),
            rates: Vec::new(),
            waits: Vec::new(),
        }
    }

    async fn run_round(&mut self) {
        let start = Instant::now();
        let mut connections = JoinSet::new();
        for _ in 0..CONNECTIONS {
            connections.spawn(connection(self.address));
        }
        let waits = connections.join_all().await.concat();
        self.rates
            .push(waits.len() as f64 / start.elapsed().as_secs_f64());
        self.waits.extend(waits);
    }

    fn median_rate(&self) -> f64 {
        let mut rates = self.rates.clone();
        rates.sort_by(f64::total_cmp);
        rates[rates.len() / 2]
    }

    fn p99_wait(&self) -> Duration {
        let mut waits = self.waits.clone();
        waits.sort();
        waits[waits.len() * 99 / 100]
    }
}

fn our_router() -> Router {
    let dispatcher = tool_runtime::catalog![refund].unwrap().bind(());
    let handler = Server::new(dispatcher).build().unwrap();
    Router::new().route_service("/mcp", handler.into_service(HttpOptions::new()))
}

fn peers_router() -> Router {
    let peer = Peer(Arc::new(Peer::tool_router()));
    let config = StreamableHttpServerConfig::default()
        .with_json_response(true)
        .enforce_origin_validation();
    let sessions = Arc::new(LocalSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(peer.clone()), sessions, config);
    Router::new().route_service("/mcp", service)
}

fn main() {
    let mut contenders = [
        Contender::start("rmcp's macro", peers_router()),
        Contender::start("ours", our_router()),
    ];
    let runtime = runtime();
    // They take turns, so that a busy spell of the machine slows both.
    for _ in 0..ROUNDS {
        for contender in &mut contenders {
            runtime.block_on(contender.run_round());
        }
    }

    let baseline = contenders[0].median_rate();
    for contender in &contenders {
        let name = contender.name;
        let rate = contender.median_rate();
        let ratio = rate / baseline;
        let p99 = contender.p99_wait();
        println!("{name:<14}{ratio:>6.2}x{rate:>9.0} calls/s   p99 {p99:.2?}");
    }
}
