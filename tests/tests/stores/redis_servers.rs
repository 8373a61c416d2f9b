//! Redis as it is sold: with a cap on memory, eviction, accounts, TLS and other applications.

use std::collections::BTreeSet;
use std::process::{Command, Output};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tool_runtime::mcp::Server;
use tool_runtime::{
    Catalog, Context, Dispatcher, Fact, Store, StoreErrorKind, ToolError, catalog, tool,
};
use tool_tests::Clock;
use tool_tests::redis::{Cluster, Redis, free_port};

use crate::guards::shop::{self, A};
use crate::stores::stage::shop_at;

/// Sends letters.
#[tool(limit(successes = 1, per(ids), within = "1h", scope = caller))]
fn send(#[doc = "The letters."] ids: Vec<u32>) {
    drop(ids);
}

/// Takes the server's last free memory, and then declines.
#[tool(limit(successes = 1))]
fn decline(#[state] redis: &Arc<Redis>) -> Result<(), ToolError> {
    redis.order(&["CONFIG", "SET", "maxmemory", "1"]);
    Err(ToolError::new("declined", "Declined."))
}

fn post_at(redis: &Redis) -> Dispatcher {
    let store = Store::redis(&redis.url()).unwrap();
    let dispatcher = catalog![send].unwrap().bind(()).with_store(store);
    dispatcher.for_caller("ana")
}

fn letters(ids: std::ops::Range<u32>) -> String {
    json!({"ids": ids.collect::<Vec<_>>()}).to_string()
}

/// Both the start and each call are refused, with `setting` and without "try again".
async fn assert_refused(url: &str, setting: &str) {
    let shop = shop_at(url);
    let error = shop.check_store().await.unwrap_err();
    assert_eq!(error.kind(), StoreErrorKind::Configuration, "{error}");
    assert!(error.to_string().contains(setting), "{error}");

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let without_tools = Catalog::new()
        .bind(())
        .with_store(Store::redis(url).unwrap());
    let server = Server::new(without_tools).build().unwrap();
    let served = server.serve_http(listener, Default::default(), async {});
    assert!(served.await.unwrap_err().to_string().contains(setting));

    // With a clock of its own, the dispatcher does not ask Redis for the time first.
    let session = shop.with_clock(Clock::default().reader()).session();
    let error = session.call("ping", "").await.into_result().unwrap_err();
    assert_eq!(error.code(), "internal_error");
    assert!(!error.is_retryable());
    assert!(!error.message().contains("again"), "{error}");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_server_that_may_evict_is_refused() {
    let redis = Redis::start();
    redis.order(&["CONFIG", "SET", "maxmemory", "100mb"]);
    for policy in ["volatile-lru", "volatile-ttl", "allkeys-lfu"] {
        redis.order(&["CONFIG", "SET", "maxmemory-policy", policy]);
        assert_refused(&redis.url(), "`maxmemory-policy` to `noeviction`").await;
    }
    redis.order(&["CONFIG", "SET", "maxmemory-policy", "noeviction"]);
    shop_at(&redis.url()).check_store().await.unwrap();
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn an_account_that_lacks_a_right_is_refused_with_the_right_to_give() {
    let redis = Redis::start();
    let url = |password| format!("redis://app:{password}@127.0.0.1:{}", redis.port());
    let grant = |rights: &str| {
        let mut command = vec!["ACL", "SETUSER", "app", "reset", "on", ">pw"];
        command.extend(rights.split(' '));
        redis.order(&command);
    };
    grant("~* +@all -info");
    assert_refused(&url("pw"), "+info").await;
    grant("~* +@all -info +info|cluster");
    assert_refused(&url("pw"), "+info").await;
    grant("~* +@all -@scripting");
    assert_refused(&url("pw"), "+@scripting").await;
    assert_refused(&url("wrong"), "password").await;

    grant("~* +@all -select");
    assert_refused(&(url("pw") + "/1"), "+select").await;
    grant(RIGHTS);
    assert_refused(&(url("pw") + "/99"), "correct the URL").await;
    assert_works(&(url("pw") + "/1")).await;
}

/// Those that a refusal names.
const RIGHTS: &str = "~tool-runtime:* +@read +@write +@scripting +info +time +select +ping \
                      +asking +cluster|slots";

async fn assert_works(url: &str) {
    for conversation in 0..8 {
        let session = shop_at(url).conversation(conversation.to_string());
        assert_eq!(session.call("get_order", A).await.code(), "ok");
        assert_eq!(session.call("refund", A).await.code(), "ok");
        session.save().await.unwrap();
    }
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn the_rights_that_a_refusal_names_are_enough_on_a_cluster() {
    let cluster = Cluster::start(2);
    for node in &cluster.nodes {
        let mut command = vec!["ACL", "SETUSER", "app", "on", ">pw"];
        command.extend(RIGHTS.split(' '));
        node.order(&command);
    }
    assert_works(&cluster.nodes[0].url().replace("//", "//app:pw@")).await;
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_server_that_is_down_may_come_back() {
    let mut redis = Redis::start();
    redis.crash();
    let error = shop_at(&redis.url()).check_store().await.unwrap_err();
    assert_eq!(error.kind(), StoreErrorKind::Unavailable);
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn calls_do_not_take_a_server_beyond_its_maxmemory() {
    let redis = Redis::start();
    redis.order(&["CONFIG", "SET", "maxmemory", "3mb"]);
    let post = post_at(&redis);
    let mut codes = BTreeSet::new();
    for round in 0..400 {
        let session = post.conversation(round.to_string());
        let outcome = session
            .call("send", &letters(round * 50..(round + 1) * 50))
            .await;
        codes.insert(outcome.code().to_owned());
    }
    assert_eq!(Vec::from_iter(codes), ["internal_error", "ok"]);
    let used: u64 = redis.info("used_memory").parse().unwrap();
    assert!(used < 4 << 20, "{used}");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_server_that_is_out_of_memory_takes_a_reservation_back() {
    let redis = Arc::new(Redis::start());
    let catalog = catalog![state: Arc<Redis>; decline].unwrap();
    let store = Store::redis(&redis.url()).unwrap();
    let session = catalog.bind(redis.clone()).with_store(store).session();
    assert_eq!(session.call("decline", "").await.code(), "declined");
    assert_eq!(session.call("decline", "").await.code(), "internal_error");

    redis.order(&["CONFIG", "SET", "maxmemory", "0"]);
    assert_eq!(session.call("decline", "").await.code(), "declined");
}

#[derive(Serialize, Deserialize)]
struct HasRead;

impl Fact for HasRead {
    const NAME: &str = "has_read";
}

/// Reads the private notes.
#[tool(read_only)]
fn read_notes(#[context] cx: &Context) -> Result<(), ToolError> {
    cx.record("notes", &HasRead)
}

/// Says whether the private notes were read.
#[tool(read_only)]
async fn has_read(#[context] cx: &Context) -> Result<bool, ToolError> {
    Ok(cx.fact::<HasRead>("notes").await?.is_some())
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_fact_outlasts_a_server_that_is_out_of_memory_and_its_own_session() {
    let redis = Redis::start();
    let store = Store::redis(&redis.url()).unwrap();
    let desk = catalog![read_notes, has_read]
        .unwrap()
        .bind(())
        .with_store(store);
    redis.order(&["CONFIG", "SET", "maxmemory", "1"]);
    let read = desk.conversation("c").call("read_notes", "").await;
    assert!(read.warning().is_some());

    redis.order(&["CONFIG", "SET", "maxmemory", "0"]);
    assert_eq!(
        desk.conversation("c").call("has_read", "").await.to_text(),
        "true"
    );
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn entries_that_end_at_once_are_ended_in_steps() {
    let redis = Redis::start();
    let clock = Clock::default();
    let session = post_at(&redis).with_clock(clock.reader()).session();
    assert!(session.call("send", &letters(0..5500)).await.is_ok());
    clock.advance(1800);
    assert!(session.call("send", &letters(9000..9001)).await.is_ok());
    clock.advance(1800);

    redis.order(&["CONFIG", "RESETSTAT"]);
    assert_eq!(
        session.call("send", &letters(5499..5500)).await.code(),
        "ok"
    );
    let statistics = redis.command(&["INFO", "commandstats"]);
    assert!(statistics.contains("evalsha:calls=6,"), "{statistics}");
    let within_its_window = session.call("send", &letters(9000..9001)).await;
    assert_eq!(within_its_window.code(), "limit_reached");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_large_session_is_restored_in_steps() {
    let redis = Redis::start();
    let post = post_at(&redis);
    let session = post.conversation("c");
    assert!(session.call("send", &letters(0..4500)).await.is_ok());
    let saved = session.save().await.unwrap();
    redis.order(&["FLUSHALL"]);

    let restored = post.restore(&saved).await.unwrap();
    assert!(
        redis
            .command(&["INFO", "commandstats"])
            .contains("cmdstat_rename")
    );
    assert_eq!(redis.command(&["KEYS", "*:draft:*"]), "");
    for key in redis.command(&["KEYS", "*"]).lines() {
        let seconds: u64 = redis.command(&["TTL", key]).parse().unwrap();
        assert!((80_000..100_000).contains(&seconds), "{key}: {seconds}");
    }
    for id in (0..4500).step_by(99) {
        let again = restored.call("send", &letters(id..id + 1)).await;
        assert_eq!(again.code(), "limit_reached");
    }
    assert!(restored.call("send", &letters(4500..4501)).await.is_ok());
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_callers_conversation_and_its_counts_have_one_hash_tag() {
    let redis = Redis::start();
    let session = post_at(&redis).conversation("c");
    assert!(session.call("send", &letters(0..1)).await.is_ok());

    let keys = redis.command(&["KEYS", "*"]);
    let tags: BTreeSet<_> = keys.lines().map(|key| key.split('}').next()).collect();
    assert_eq!(keys.matches(":state").count(), 2, "{keys}");
    assert_eq!(tags.len(), 1, "{keys}");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn applications_with_their_own_namespaces_share_nothing() {
    let redis = Redis::start();
    let session_in = |namespace| {
        let store = Store::redis_with_namespace(&redis.url(), namespace).unwrap();
        shop::dispatcher().with_store(store).conversation("c")
    };
    assert!(session_in("shop").call("get_order", A).await.is_ok());
    for other in [session_in("desk"), shop_at(&redis.url()).conversation("c")] {
        assert_eq!(other.call("refund", A).await.code(), "order_not_checked");
    }
    assert_eq!(session_in("shop").call("refund", A).await.code(), "ok");

    for wrong in ["", "a b", "{a}", "a:b"] {
        let error = Store::redis_with_namespace(&redis.url(), wrong).unwrap_err();
        assert_eq!(error.kind(), StoreErrorKind::Configuration);
    }
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_shorter_retention_cuts_nothing_that_a_longer_one_keeps() {
    let redis = Redis::start();
    let clock = Clock::default();
    let shop = || shop_at(&redis.url()).with_clock(clock.reader());
    let patient = shop().conversation("c");
    let hasty = shop()
        .with_retention(Duration::from_secs(60))
        .conversation("c");
    assert!(patient.call("get_order", A).await.is_ok());
    assert!(patient.call("ping", "").await.is_ok());
    clock.advance(120);
    assert!(hasty.call("ping", "").await.is_ok());

    for key in redis.command(&["KEYS", "*"]).lines() {
        let seconds: u64 = redis.command(&["TTL", key]).parse().unwrap();
        assert!(
            seconds > 80_000 || key.contains(":journal:"),
            "{key}: {seconds}"
        );
    }
    assert_eq!(patient.call("refund", A).await.code(), "ok");
    assert_eq!(patient.call("ping", "").await.code(), "ok");
    assert_eq!(patient.call("ping", "").await.code(), "limit_reached");
}

/// A process of its own, since the authorities that it trusts are read once.
fn give_a_voucher(url: &str, authority: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_kiosk"))
        .args(["call", "give_voucher", "--caller", "ana", "--redis", url])
        .env("SSL_CERT_FILE", authority)
        .env_remove("SSL_CERT_DIR")
        .output()
        .unwrap()
}

#[test]
#[ignore = "needs redis-server and openssl"]
fn tls_works_with_a_certificate_that_is_trusted() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    for name in ["own", "other"] {
        let made = Command::new("openssl")
            .args("req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256".split(' '))
            .args(["-subj", &format!("/CN={name}")])
            .args(["-addext", "subjectAltName=IP:127.0.0.1"])
            .args(["-addext", "basicConstraints=critical,CA:FALSE"])
            .args([
                "-keyout",
                &path(&format!("{name}.key")),
                "-out",
                &path(name),
            ])
            .output();
        assert!(made.unwrap().status.success());
    }
    let redis = Redis::start_with(|| {
        let options = [
            ["--tls-port", &free_port().to_string()].map(String::from),
            ["--tls-cert-file", &path("own")].map(String::from),
            ["--tls-key-file", &path("own.key")].map(String::from),
            ["--tls-auth-clients", "no"].map(String::from),
        ];
        options.concat()
    });
    let port = redis.command(&["CONFIG", "GET", "tls-port"]);
    let url = format!("rediss://127.0.0.1:{}", port.lines().last().unwrap());

    let distrusting = give_a_voucher(&url, &path("other"));
    assert_eq!(distrusting.status.code(), Some(2));
    let told = String::from_utf8_lossy(&distrusting.stderr);
    assert!(told.contains("SSL_CERT_FILE"), "{told}");

    for expected in ["Given.", "limit_reached"] {
        let output = give_a_voucher(&url, &path("own"));
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(printed.contains(expected), "{output:?}");
    }
}
