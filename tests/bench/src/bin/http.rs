//! MCP over loopback HTTP: our server, enforcing its schema, beside the same async tool with rmcp's
//! macro. Further rows show our tool with a sync body, on the pool and inline.

mod loopback;

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::serve::ListenerExt;
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;
use tokio::task::JoinSet;
use tool_runtime::mcp::{HttpOptions, Server};
use tool_runtime::{Catalog, catalog};

use crate::loopback::{Call, p99, runtime, serve};

const CONNECTIONS: usize = 8;
const CALLS: usize = 100;
const ROUNDS: usize = 101;

fn confirmation(order_id: &str, reason: &str, amount: u32) -> String {
    format!("Refunded {amount} of {order_id}: {reason}")
}

/// A catalog of the one tool, so that each kind of body has the same name and constraints.
macro_rules! refunds {
    (#[$tool:meta] $($keywords:ident)+) => {{
        /// Refunds.
        #[$tool]
        $($keywords)+(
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
            confirmation(order_id, reason, amount)
        }
        catalog![refund].unwrap()
    }};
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
    async fn refund(&self, Parameters(call): Parameters<Refund>) -> String {
        confirmation(&call.order_id, &call.reason, call.amount)
    }
}

#[rmcp::tool_handler(router = self.0)]
impl rmcp::ServerHandler for Peer {}

/// A running server, and what has been measured of it.
struct Contender {
    name: &'static str,
    call: Call,
    /// Calls a second, in each round.
    rates: Vec<f64>,
    waits: Vec<Duration>,
}

impl Contender {
    fn start(name: &'static str, router: Router) -> Self {
        let address = serve(async |listener| {
            let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
            axum::serve(listener, router).await.unwrap();
        });
        let arguments = json!({
            "order_id": "ORD-000017",
            "reason": "arrived broken",
            "amount": 4990
        });
        Self {
            name,
            call: Call::new(address, "refund", &arguments, "Refunded 4990"),
            rates: Vec::new(),
            waits: Vec::new(),
        }
    }

    async fn run_round(&mut self) {
        let start = Instant::now();
        let mut connections = JoinSet::new();
        for _ in 0..CONNECTIONS {
            connections.spawn(self.call.clone().repeat(CALLS));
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
}

fn our_router(catalog: &Catalog) -> Router {
    let handler = Server::new(catalog.bind(()))
        .with_rate_limit(1_000_000, Duration::from_secs(1))
        .build()
        .unwrap();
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
    let with_async_body = refunds!(#[tool_runtime::tool] async fn refund);
    let on_the_pool = refunds!(#[tool_runtime::tool] fn refund);
    let inline = refunds!(#[tool_runtime::tool(inline)] fn refund);
    let mut contenders = [
        Contender::start("rmcp, async", peers_router()),
        Contender::start("ours, async", our_router(&with_async_body)),
        Contender::start("ours, sync on the pool", our_router(&on_the_pool)),
        Contender::start("ours, sync and inline", our_router(&inline)),
    ];
    let runtime = runtime();
    // They take turns, so that a busy spell of the machine slows them all.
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
        let p99 = p99(&contender.waits);
        println!("{name:<24}{ratio:>6.2}x{rate:>9.0} calls/s   p99 {p99:.2?}");
    }
}
