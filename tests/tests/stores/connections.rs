//! Connections to Redis that break, stall, or lead to a server that no longer takes writes.

use tool_runtime::{Outcome, Session, Store};
use tool_tests::proxy::{Fault, Proxy};
use tool_tests::redis::{Redis, wait_until};

use crate::guards::shop::{self, A, Ran};
use crate::stores::stage::shop_at;

#[derive(Clone, Copy)]
enum Permission {
    Count,
    Lookup,
    Approval,
}

/// A conversation that may make one more call of some kind.
struct LastChance {
    permission: Permission,
    session: Session,
    pending_id: String,
    ran: Ran,
    earlier_bodies: usize,
}

impl LastChance {
    async fn new(permission: Permission, url: &str) -> Self {
        let (shop, ran) = shop::shop();
        let session = shop.with_store(Store::redis(url).unwrap()).session();
        assert_eq!(session.call("ping", "").await.code(), "ok");
        assert_eq!(session.call("ping", "").await.code(), "ok");
        assert_eq!(session.call("get_order", A).await.code(), "ok");
        let waiting = session.call("credit", A).await;
        Self {
            permission,
            session,
            pending_id: waiting.pending().unwrap().id().to_owned(),
            earlier_bodies: ran.all().len(),
            ran,
        }
    }

    async fn call(&self) -> Outcome {
        match self.permission {
            Permission::Count => self.session.call("ping", "").await,
            Permission::Lookup => self.session.call("refund", A).await,
            Permission::Approval => self.session.approve(&self.pending_id).await,
        }
    }

    fn bodies(&self) -> usize {
        self.ran.all().len() - self.earlier_bodies
    }

    async fn assert_a_retry_runs(&self, first: &Outcome) {
        assert_eq!(first.code(), "internal_error");
        assert!(first.error().unwrap().is_retryable());
        assert_eq!(self.bodies(), 0);
        assert_eq!(self.call().await.code(), "ok");
    }

    async fn assert_spent_once(&self) {
        let refusal = match self.permission {
            Permission::Count => "limit_reached",
            Permission::Lookup => "order_not_checked",
            Permission::Approval => "approval_denied",
        };
        assert_eq!(self.call().await.code(), refusal);
        assert_eq!(self.bodies(), 1);
    }
}

async fn survives_a_pause(permission: Permission) {
    let redis = Redis::start();
    let chance = LastChance::new(permission, &redis.url()).await;

    redis.pause();
    let first = chance.call().await;
    redis.resume();

    chance.assert_a_retry_runs(&first).await;
    chance.assert_spent_once().await;
}

/// Strikes each of the call's requests in turn, since only one of them is its claim.
async fn survives(fault: Fault, permission: Permission) {
    let redis = Redis::start();
    let proxy = Proxy::start(&redis).await;
    for spared_requests in 0.. {
        let chance = LastChance::new(permission, &proxy.url()).await;

        proxy.plan(fault, spared_requests);
        let first = chance.call().await;
        if !proxy.has_struck() {
            assert_ne!(spared_requests, 0, "the call made no request");
            return;
        }
        proxy.recover().await;

        if fault == Fault::LostReply {
            assert_eq!(first.code(), "ok", "the request is sent again");
        }
        if !first.is_ok() {
            chance.assert_a_retry_runs(&first).await;
        }
        chance.assert_spent_once().await;
    }
}

macro_rules! for_each_permission {
    ($($module:ident: $permission:expr),*) => {$(
        mod $module {
            use super::*;

            #[tokio::test]
            #[ignore = "needs redis-server"]
            async fn is_given_back_after_a_pause() {
                survives_a_pause($permission).await;
            }

            #[tokio::test]
            #[ignore = "needs redis-server"]
            async fn is_spent_once_when_a_reply_is_lost() {
                survives(Fault::LostReply, $permission).await;
            }

            #[tokio::test]
            #[ignore = "needs redis-server"]
            async fn is_given_back_after_an_outage_that_lost_the_reply() {
                survives(Fault::Outage, $permission).await;
            }

            #[tokio::test]
            #[ignore = "needs redis-server"]
            async fn is_not_spent_by_a_request_that_arrives_late() {
                survives(Fault::Delay, $permission).await;
            }
        }
    )*};
}

for_each_permission!(
    a_count: Permission::Count,
    a_lookup: Permission::Lookup,
    an_approval: Permission::Approval
);

#[tokio::test]
#[ignore = "needs redis-server"]
async fn the_first_lookup_after_an_idle_connection_was_closed_counts() {
    let redis = Redis::start();
    let session = shop_at(&redis.url()).session();
    assert_eq!(session.call("ping", "").await.code(), "ok");
    redis.order(&["CONFIG", "SET", "timeout", "1"]);
    // The one that is left asks the question.
    wait_until("the connection is closed", || {
        redis.info("connected_clients") == "1"
    });
    redis.order(&["CONFIG", "SET", "timeout", "0"]);

    assert_eq!(session.call("get_order", A).await.warning(), None);
    assert_eq!(session.call("refund", A).await.code(), "ok");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_lookup_that_cannot_be_stored_says_so() {
    let mut redis = Redis::start();
    let session = shop_at(&redis.url()).session();
    assert_eq!(session.call("ping", "").await.code(), "ok");
    redis.crash();

    let lookup = session.call("get_order", A).await;
    assert_eq!(lookup.code(), "ok");
    assert!(lookup.to_text().contains(lookup.warning().unwrap()));
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_connection_to_a_demoted_primary_is_replaced() {
    let old = Redis::start();
    let new = Redis::start();
    new.follow(&old);
    let address = Proxy::start(&old).await;
    let session = shop_at(&address.url()).session();
    assert_eq!(session.call("ping", "").await.code(), "ok");

    new.catch_up_with(&old);
    new.promote();
    old.follow(&new);
    address.lead_to(&new);

    assert_eq!(session.call("ping", "").await.code(), "ok");
    assert_eq!(session.call("ping", "").await.code(), "ok");
    assert_eq!(session.call("ping", "").await.code(), "limit_reached");
}
