//! A permission that was used stays used when Redis loses data or goes back in time.

use tool_runtime::Session;
use tool_tests::redis::{Redis, wait_until};

use crate::guards::shop::{A, B};
use crate::stores::stage::shop_at;

/// A lookup that permits one refund of order A, and a credit that waits for approval.
struct Permissions {
    pending_id: String,
}

impl Permissions {
    async fn gain(session: &Session) -> Self {
        assert_eq!(session.call("get_order", A).await.code(), "ok");
        assert_eq!(session.call("get_order", B).await.code(), "ok");
        let waiting = session.call("credit", B).await;
        Self {
            pending_id: waiting.pending().unwrap().id().to_owned(),
        }
    }

    async fn spend(&self, session: &Session) {
        assert_eq!(session.call("refund", A).await.code(), "ok");
        assert_eq!(session.approve(&self.pending_id).await.code(), "ok");
    }

    /// Also that the conversation goes on, so that refusing everything does not pass.
    async fn assert_gone(&self, session: &Session) {
        assert_eq!(session.call("refund", A).await.code(), "order_not_checked");

        // A write must not make the old entries count as the present server's.
        assert_eq!(session.call("get_order", B).await.code(), "ok");
        assert_eq!(session.call("refund", A).await.code(), "order_not_checked");
        let approval = session.approve(&self.pending_id).await;
        assert_eq!(approval.code(), "approval_denied");

        Self::gain(session).await.spend(session).await;
    }
}

/// Saves a session and a snapshot, spends its permissions, has the accident, and restores.
async fn restore_after(accident: impl FnOnce(&mut Redis)) {
    let mut redis = Redis::start();
    let shop = shop_at(&redis.url());
    let session = shop.conversation("c");
    let permissions = Permissions::gain(&session).await;
    let saved = session.save().await.unwrap();
    redis.order(&["SAVE"]);
    permissions.spend(&session).await;

    accident(&mut redis);

    let restored = shop_at(&redis.url()).restore(&saved).await.unwrap();
    permissions.assert_gone(&restored).await;
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_restore_after_an_empty_restart_brings_no_permission_back() {
    restore_after(|redis| {
        redis.order(&["FLUSHALL"]);
        redis.order(&["SAVE"]);
        redis.restart();
    })
    .await;
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_restore_after_a_restart_from_a_snapshot_brings_no_permission_back() {
    restore_after(|redis| {
        redis.restart();
        assert_ne!(redis.command(&["DBSIZE"]), "0");
    })
    .await;
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_restore_after_an_eviction_brings_no_permission_back() {
    restore_after(|redis| {
        redis.order(&["CONFIG", "SET", "maxmemory-policy", "allkeys-lru"]);
        redis.order(&["CONFIG", "SET", "maxmemory", "1"]);
        wait_until("all is evicted", || redis.command(&["DBSIZE"]) == "0");
        redis.order(&["CONFIG", "SET", "maxmemory", "0"]);
    })
    .await;
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_text_that_is_newer_than_the_snapshot_brings_no_permission_back() {
    let mut redis = Redis::start();
    let shop = shop_at(&redis.url());
    let session = shop.conversation("c");
    assert_eq!(session.call("ping", "").await.code(), "ok");
    redis.order(&["SAVE"]);
    let permissions = Permissions::gain(&session).await;
    let saved = session.save().await.unwrap();
    permissions.spend(&session).await;

    redis.restart();

    let restored = shop.restore(&saved).await.unwrap();
    permissions.assert_gone(&restored).await;
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_restore_brings_back_the_counts_that_redis_lost() {
    let mut redis = Redis::start();
    let shop = shop_at(&redis.url());
    let session = shop.conversation("c");
    assert_eq!(session.call("ping", "").await.code(), "ok");
    assert_eq!(session.call("ping", "").await.code(), "ok");
    let saved = session.save().await.unwrap();

    redis.restart();

    let restored = shop.restore(&saved).await.unwrap();
    assert_eq!(restored.call("ping", "").await.code(), "ok");
    assert_eq!(restored.call("ping", "").await.code(), "limit_reached");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_restore_into_a_healthy_redis_keeps_what_is_unspent() {
    let redis = Redis::start();
    let session = shop_at(&redis.url()).session();
    let permissions = Permissions::gain(&session).await;
    let saved = session.save().await.unwrap();

    let restored = shop_at(&redis.url()).restore(&saved).await.unwrap();
    permissions.spend(&restored).await;
}

/// Two servers, of which the replica was cut off before the permissions were spent.
struct Split {
    primary: Redis,
    replica: Redis,
    session: Session,
    permissions: Permissions,
}

impl Split {
    async fn new() -> Self {
        let primary = Redis::start();
        let replica = Redis::start();
        replica.follow(&primary);
        let session = shop_at(&primary.url()).conversation("c");
        let permissions = Permissions::gain(&session).await;
        replica.catch_up_with(&primary);
        replica.promote();
        permissions.spend(&session).await;
        Self {
            primary,
            replica,
            session,
            permissions,
        }
    }
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_promoted_replica_that_lagged_brings_no_permission_back() {
    let mut split = Split::new().await;
    split.primary.crash();

    let session = shop_at(&split.replica.url()).conversation("c");
    split.permissions.assert_gone(&session).await;
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_primary_that_was_resynced_from_a_replica_brings_no_permission_back() {
    let split = Split::new().await;
    split.primary.follow(&split.replica);
    split.primary.promote();

    split.permissions.assert_gone(&split.session).await;
}
