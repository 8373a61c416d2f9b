//! When a conversation or a caller is forgotten, which every store must decide alike.

use std::process::Command;
use std::time::Duration;

use tool_runtime::{Session, catalog, tool};
use tool_tests::logged;
use tool_tests::redis::Redis;

use crate::stores::stage::Stage;

const DAY: u64 = 24 * 3600;

async fn use_up_the_pings(session: &Session) {
    for _ in 0..3 {
        assert_eq!(session.call("ping", "").await.code(), "ok");
    }
    assert_eq!(session.call("ping", "").await.code(), "limit_reached");
}

/// Gives a voucher.
#[tool(limit(successes = 1, scope = caller))]
fn give_voucher() {}

on_each_store!(
    async fn a_conversation_keeps_its_counts_for_thirty_idle_days(stage: &Stage) {
        let conversation = || stage.replica().conversation("c");
        use_up_the_pings(&conversation()).await;
        stage.clock.advance(30 * DAY);
        assert_eq!(
            conversation().call("ping", "").await.code(),
            "limit_reached"
        );
        stage.clock.advance(30 * DAY + 1);
        use_up_the_pings(&conversation()).await;
    }

    async fn a_retention_that_the_host_sets_ends_an_idle_conversation(stage: &Stage) {
        let hour = Duration::from_secs(3600);
        let conversation = || stage.replica().with_retention(hour).conversation("c");
        use_up_the_pings(&conversation()).await;
        stage.clock.advance(3601);
        use_up_the_pings(&conversation()).await;
    }

    async fn calls_that_a_guard_refuses_keep_a_conversation_going(stage: &Stage) {
        use_up_the_pings(&stage.replica().conversation("c")).await;
        for _ in 0..4 {
            stage.clock.advance(15 * DAY + 1);
            let session = stage.replica().conversation("c");
            assert_eq!(session.call("ping", "").await.code(), "limit_reached");
        }
    }

    async fn a_callers_count_outlasts_any_idleness_and_any_retention(stage: &Stage) {
        let give = async |caller: &str| {
            let dispatcher = catalog![give_voucher]
                .unwrap()
                .bind(())
                .with_store(stage.store())
                .with_clock(stage.clock.reader())
                .with_retention(Duration::from_secs(3600));
            let session = dispatcher.for_caller(caller).session();
            session.call("give_voucher", "").await.code().to_owned()
        };
        assert_eq!(give("ana").await, "ok");
        stage.clock.advance(3650 * DAY);
        assert_eq!(give("bia").await, "ok");
        assert_eq!(give("ana").await, "limit_reached");
    }
);

#[tokio::test]
async fn in_memory_a_conversation_lasts_while_one_of_its_sessions_is_alive() {
    let stage = Stage::in_memory();
    let alive = stage.replica().conversation("c");
    use_up_the_pings(&alive).await;
    stage.clock.advance(365 * DAY);
    let other = stage.replica().conversation("c");
    assert_eq!(other.call("ping", "").await.code(), "limit_reached");
    assert_eq!(alive.call("ping", "").await.code(), "limit_reached");
}

#[test]
fn a_callers_count_needs_a_store_that_the_host_has_chosen() {
    let dispatcher = catalog![give_voucher].unwrap().bind(()).for_caller("ana");
    let log = logged(|| {
        let outcome = dispatcher.session().call_blocking("give_voucher", "");
        assert_eq!(outcome.code(), "internal_error");
    });
    assert!(log.contains("with_store"), "{log}");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn redis_sets_no_expiry_on_a_callers_count() {
    let stage = Stage::on_redis();
    let dispatcher = catalog![give_voucher]
        .unwrap()
        .bind(())
        .with_store(stage.store());
    let session = dispatcher.for_caller("ana").session();
    assert!(session.call("give_voucher", "").await.is_ok());

    let redis = stage.redis();
    let keys = redis.command(&["KEYS", "*:state"]);
    let holds_the_count = |key: &&str| redis.command(&["HKEYS", key]).contains("count:");
    let key = keys.lines().find(holds_the_count).unwrap();
    assert_eq!(redis.command(&["TTL", key]).trim(), "-1");
}

#[test]
#[ignore = "needs redis-server and faketime"]
fn a_replica_whose_clock_is_ahead_ends_no_window_in_redis() {
    let redis = Redis::start();
    let tickets = |clock: &str, calls: usize| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "{\"name\": \"ticket\"}\n".repeat(calls)).unwrap();
        let output = Command::new("faketime")
            .args(["-f", clock, env!("CARGO_BIN_EXE_kiosk"), "replay"])
            .arg(file.path())
            .args(["--caller", "ana", "--redis", &redis.url()])
            .output()
            .unwrap();
        let answers = String::from_utf8(output.stdout).unwrap();
        assert_eq!(answers.lines().count(), calls, "{answers}");
        answers.matches(r#""ok":true"#).count()
    };
    // The kiosk hands out 40 tickets in half an hour.
    assert_eq!(tickets("-1h", 20), 20);
    assert_eq!(tickets("+0", 30), 20);
    assert_eq!(tickets("+1h", 1), 0);
    assert_eq!(tickets("+0", 1), 0);
}
