//! Each wrapper against a real server on loopback.

use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use backends::{graphql, grpc, rest, stock};
use redis::AsyncCommands;
use serde_json::{Value, json};
use tool_runtime::provider::to_mcp;
use tool_runtime::{Session, catalog};

const TOKEN: &str = "t0p-s3cret";

async fn call(session: &Session, name: &str, arguments: Value) -> Value {
    let outcome = session.call(name, &arguments.to_string()).await;
    outcome
        .into_result()
        .map_or_else(|error| json!(error), |output| output.to_json())
}

async fn crm(token: &str) -> tool_runtime::Dispatcher {
    let crm = rest::Crm::new(rest::server::start(TOKEN).await.unwrap(), token).unwrap();
    catalog![state: rest::Crm; rest::get_account, rest::add_note]
        .unwrap()
        .bind(crm)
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
        call(
            &session,
            "add_note",
            json!({"id": id, "text": "Called back."}),
        )
        .await
    };
    assert_eq!(note("42").await, "Done.");
    let (read, write) = tokio::join!(get("slow"), note("slow"));
    assert_eq!(
        [
            &read["error"],
            &read["retryable"],
            &write["error"],
            &write["retryable"]
        ],
        [
            &json!("timeout"),
            &json!(true),
            &json!("timeout"),
            &json!(false)
        ]
    );
}

#[tokio::test]
async fn the_token_reaches_neither_the_model_nor_a_log() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let append = || std::fs::File::options().append(true).open(&log).unwrap();
    tracing_subscriber::fmt()
        .with_max_level(tracing::Level::TRACE)
        .with_writer(Mutex::new(append()))
        .init();
    let session = crm("wrong-t0p-s3cret").await.with_audit(append()).session();
    let refusal = call(&session, "get_account", json!({"id": "42"})).await;
    let logged = std::fs::read_to_string(&log).unwrap();
    assert!(
        refusal["error"] == "internal_error" && logged.contains("401"),
        "{logged}"
    );
    assert!(!format!("{refusal} {logged}").contains(TOKEN));
}

#[tokio::test]
async fn graphql_takes_only_variables() {
    let shop = graphql::Shop::new(graphql::server::start().await.unwrap());
    let session = catalog![state: graphql::Shop; graphql::find_products]
        .unwrap()
        .bind(shop)
        .session();
    assert_eq!(
        call(
            &session,
            "find_products",
            json!({"text": "Router", "limit": 1})
        )
        .await,
        json!([{"name": "Wi-Fi 6 router", "cents": 34990}])
    );
    assert_eq!(
        call(
            &session,
            "find_products",
            json!({"text": "r\", first: 9) { supplierCents } } #"})
        )
        .await,
        json!([])
    );
    assert_eq!(
        call(
            &session,
            "find_products",
            json!({"text": "router", "query": "{ __typename }"})
        )
        .await["error"],
        "invalid_arguments"
    );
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

    let session = catalog
        .bind(
            grpc::Shipping::connect(grpc::server::start().await.unwrap())
                .await
                .unwrap(),
        )
        .session();
    let quote =
        async |parcel: Value| call(&session, "quote_shipping", json!({"parcel": parcel})).await;
    assert_eq!(
        quote(json!({"cep": "01310100", "grams": 1000})).await,
        json!({"cents": 2000, "days": 5})
    );
    assert_eq!(
        quote(json!({"cep": "90010000", "grams": 1000, "express": true})).await["error"],
        "no_express"
    );
    assert_eq!(
        quote(json!({"cep": "01310100", "grams": 0})).await["problems"][0]["path"],
        "parcel.grams"
    );
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn the_redis_account_reads_stock_and_nothing_else() {
    let port = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
        .to_string();
    let _server = Server(
        Command::new("redis-server")
            .args(["--bind", "127.0.0.1", "--port", &port, "--save", ""])
            .stdout(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let connect = async |user: &str| {
        redis::Client::open(format!("redis://{user}127.0.0.1:{port}"))
            .unwrap()
            .get_multiplexed_async_connection()
            .await
    };
    for _ in 0..500 {
        if connect("").await.is_ok() {
            break;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    let mut admin = connect("").await.unwrap();
    redis::cmd("ACL")
        .arg(&["SETUSER", "tools", ">password"])
        .arg(&stock::READ_ONLY)
        .exec_async(&mut admin)
        .await
        .unwrap();
    let () = admin
        .mset(&[("stock:SKU-00001", 12), ("salary:ana", 9000)])
        .await
        .unwrap();

    let mut account = connect("tools:password@").await.unwrap();
    let session = catalog![state: stock::Stock; stock::get_stock]
        .unwrap()
        .bind(stock::Stock(account.clone()))
        .session();
    assert!(
        account
            .set::<_, _, ()>("stock:SKU-00001", 0)
            .await
            .unwrap_err()
            .to_string()
            .contains("permissions")
    );
    assert!(
        account
            .get::<_, u32>("salary:ana")
            .await
            .unwrap_err()
            .to_string()
            .contains("permissions")
    );
    assert_eq!(
        call(&session, "get_stock", json!({"sku": "SKU-00001"})).await,
        12
    );
    assert_eq!(
        call(&session, "get_stock", json!({"sku": "SKU-00002"})).await["error"],
        "unknown_sku"
    );
}
