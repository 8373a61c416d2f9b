//! What is particular to the store on Redis.

use crate::guards::shop::A;
use crate::stores::stage::Stage;

#[tokio::test]
#[ignore = "needs redis-server"]
async fn entries_in_format_1_are_read() {
    let stage = Stage::on_redis();
    let redis = stage.redis();
    let scope = "GW6LQ0ugg9rxG6LgHqPy770ts-ot4LZU9tvE1o8qVS0";
    let key = |part: &str| format!("tool-runtime:v1:{{{scope}}}:{part}");
    let info = redis.command(&["INFO", "server"]);
    let server = info
        .lines()
        .find_map(|line| line.strip_prefix("run_id:"))
        .unwrap();
    let call =
        r#"{"id":"p1","tool":"credit","arguments":"{\"order_id\":\"A\"}","at":1900000000000}"#;
    let lookup = "8knMvivRlnd8i9SBxXupJOcyXX-2q8fRF-q-jseUD3Y";
    redis.command(&["HSET", &key("state"), "revision", "3", "server", server]);
    redis.command(&["HSET", &key("state"), "count:ping", "3", "pending:p1", call]);
    redis.command(&["ZADD", &key("lookups"), "1900000000000", lookup]);
    redis.command(&["ZADD", &key("pending"), "1900000000000", "p1"]);

    let session = stage.replica().conversation("c");
    assert!(session.approve("p1").await.is_ok());
    assert!(session.call("refund", A).await.is_ok());
    assert_eq!(session.call("ping", "").await.code(), "limit_reached");
}
