//! Each wrapper against a real server on loopback.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use backends::{graphql, grpc, rest, stock};
use redis::aio::MultiplexedConnection;
use redis::{AsyncCommands, RedisResult};
use serde_json::{Value, json};
use tool_runtime::provider::to_mcp;
use tool_runtime::{Dispatcher, Session, catalog};

const TOKEN: &str = "t0p-s3cret";

/// The output, or the error.
async fn call(session: &Session, name: &str, arguments: Value) -> Value {
    let outcome = session.call(name, &arguments.to_string()).await;
    match outcome.into_result() {
        Ok(output) => output.to_json(),
        Err(error) => json!(error),
    }
}

/// The CRM's tools, which send `token` to a server that expects [`TOKEN`].
async fn crm(token: &str) -> Dispatcher {
    let address = rest::server::start(TOKEN).await.unwrap();
    let crm = rest::Crm::new(address, token).unwrap();
    let catalog = catalog![state: rest::Crm; rest::get_account, rest::add_note].unwrap();
    catalog.bind(crm)
}

#[tokio::test]
async fn rest_replies_are_reduced_and_failures_teach() {
    let address = rest::server::start(TOKEN).await.unwrap();
    let whole = reqwest::Client::new()
        .get(format!("http://{address}/accounts/42"))
        .bearer_auth(TOKEN)
        .send()
        .await
        .unwrap();
    assert!(whole.text().await.unwrap().lines().count() > 300);

    let session = crm(TOKEN).await.session();
    let get = async |id: &str| call(&session, "get_account", json!({"id": id})).await;
    assert_eq!(
        get("42").await,
        json!({"name": "Padaria Sol", "plan": "fibre 500", "overdue": false})
    );
    assert_eq!(
        get("busy").await["message"],
        "The CRM is busy. Wait 7 seconds, then call again."
    );
    for id in [
        "7",
        "../admin",
        "..",
        ".\t.",
        "",
        "42?x",
        "42#",
        "..\\admin",
        "%2e%2e/admin",
    ] {
        assert_eq!(get(id).await["error"], "account_not_found", "{id}");
    }
    let note = async |id: &str| {
        let arguments = json!({"id": id, "text": "Called back."});
        call(&session, "add_note", arguments).await
    };
    assert_eq!(note("42").await, "Done.");

    // A write that timed out may have happened, so only the read is safe to repeat.
    let (read, write) = tokio::join!(get("slow"), note("slow"));
    assert_eq!(read["error"], "timeout");
    assert_eq!(read["retryable"], true);
    assert_eq!(write["error"], "timeout");
    assert_eq!(write["retryable"], false);
}

#[tokio::test]
async fn the_token_reaches_neither_the_model_nor_a_log() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let append = || std::fs::File::options().append(true).open(&log).unwrap();
    tracing_subscriber::fmt()
        .with_max_level(tracing::Level::TRACE)
        .with_writer(Mutex::new(append()))
        .init();
    // The wrong token holds the right one, so one search finds a leak of either.
    let session = crm("wrong-t0p-s3cret").await.with_audit(append()).session();
    let refusal = call(&session, "get_account", json!({"id": "42"})).await;
    let logged = std::fs::read_to_string(&log).unwrap();
    assert_eq!(refusal["error"], "internal_error", "{logged}");
    assert!(logged.contains("401"), "{logged}");
    assert!(!refusal.to_string().contains(TOKEN));
    assert!(!logged.contains(TOKEN));
}

#[tokio::test]
async fn graphql_takes_only_variables() {
    let shop = graphql::Shop::new(graphql::server::start().await.unwrap());
    let catalog = catalog![state: graphql::Shop; graphql::find_products].unwrap();
    let session = catalog.bind(shop).session();
    let find = async |arguments: Value| call(&session, "find_products", arguments).await;

    let found = find(json!({"text": "Router", "limit": 1})).await;
    assert_eq!(found, json!([{"name": "Wi-Fi 6 router", "cents": 34990}]));

    let injected = find(json!({"text": "r\", first: 9) { supplierCents } } #"})).await;
    assert_eq!(injected, json!([]));

    let own_query = find(json!({"text": "router", "query": "{ __typename }"})).await;
    assert_eq!(own_query["error"], "invalid_arguments");
}

#[tokio::test]
async fn grpc_types_are_described_by_the_proto_and_enforced() {
    let catalog = catalog![state: grpc::Shipping; grpc::quote_shipping].unwrap();
    let tool = &to_mcp(&catalog)["tools"][0];
    assert_eq!(
        tool["inputSchema"]["properties"]["parcel"]["properties"]["grams"]["description"],
        "The packed weight, in grams."
    );
    assert_eq!(
        tool["outputSchema"]["properties"]["days"]["description"],
        "Business days until delivery."
    );

    let address = grpc::server::start().await.unwrap();
    let shipping = grpc::Shipping::connect(address).await.unwrap();
    let session = catalog.bind(shipping).session();
    let quote =
        async |parcel: Value| call(&session, "quote_shipping", json!({"parcel": parcel})).await;

    let price = quote(json!({"cep": "01310100", "grams": 1000})).await;
    assert_eq!(price, json!({"cents": 2000, "days": 5}));

    let too_far = quote(json!({"cep": "90010000", "grams": 1000, "express": true})).await;
    assert_eq!(too_far["error"], "no_express");

    let weightless = quote(json!({"cep": "01310100", "grams": 0})).await;
    assert_eq!(weightless["problems"][0]["path"], "parcel.grams");
}

/// A Redis server on loopback, which ends when dropped.
struct Redis {
    process: Child,
    port: u16,
}

impl Redis {
    async fn start() -> Self {
        let port = free_port();
        let process = Command::new("redis-server")
            .args(["--bind", "127.0.0.1"])
            .args(["--port", &port.to_string()])
            .args(["--save", ""])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let server = Self { process, port };
        for _ in 0..500 {
            if server.connect("").await.is_ok() {
                return server;
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        panic!("Redis did not start");
    }

    /// `login` is `user:password@`, or empty for the administrator.
    async fn connect(&self, login: &str) -> RedisResult<MultiplexedConnection> {
        let client = redis::Client::open(format!("redis://{login}127.0.0.1:{}", self.port))?;
        client.get_multiplexed_async_connection().await
    }
}

impl Drop for Redis {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn free_port() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap().port()
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn the_redis_account_reads_stock_and_nothing_else() {
    let server = Redis::start().await;
    let mut admin = server.connect("").await.unwrap();
    redis::cmd("ACL")
        .arg(&["SETUSER", "tools", ">password"])
        .arg(&stock::READ_ONLY)
        .exec_async(&mut admin)
        .await
        .unwrap();
    let entries = [("stock:SKU-00001", 12), ("salary:ana", 9000)];
    let () = admin.mset(&entries).await.unwrap();

    let mut account = server.connect("tools:password@").await.unwrap();
    let write: RedisResult<()> = account.set("stock:SKU-00001", 0).await;
    assert!(write.unwrap_err().to_string().contains("permissions"));
    let other_key: RedisResult<u32> = account.get("salary:ana").await;
    assert!(other_key.unwrap_err().to_string().contains("permissions"));

    let catalog = catalog![state: stock::Stock; stock::get_stock].unwrap();
    let session = catalog.bind(stock::Stock(account)).session();
    let units = call(&session, "get_stock", json!({"sku": "SKU-00001"})).await;
    assert_eq!(units, 12);
    let unknown = call(&session, "get_stock", json!({"sku": "SKU-00002"})).await;
    assert_eq!(unknown["error"], "unknown_sku");
}
