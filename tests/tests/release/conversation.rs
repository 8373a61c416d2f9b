//! One conversation, as a saved session and as entries in Redis.
//!
//! It made these calls, one a second:
//!
//! | Second | Call | Left behind |
//! |---|---|---|
//! | 1 | `sign_in` | a lookup with no key |
//! | 2, 3, 4 | `get_order` for A, B and C | three lookups |
//! | 5 | `refund` for C | used up the lookup of C |
//! | 6 | `quote` for 2.50 kg to São Paulo | a lookup whose key has a fraction and a default |
//! | 7, 8 | `send_code` | a count of 2, out of 3 |
//! | 9 | `credit` of 500 for B | a pending call |
//! | 10 | `close_account` | a pending call with a sensitive value |

use std::time::Duration;

use tool_runtime::Session;

use crate::release::shop::{self, A_MINUTE};

pub const SAVED: &str = include_str!("v1/session.json");

/// When the lookup of order A is a second too old for `track`, and that of order B is not yet.
pub const WHEN_A_IS_STALE: Duration = Duration::from_secs(603);

async fn code_of(session: &Session, name: &str, arguments: &str) -> String {
    session.call(name, arguments).await.code().to_owned()
}

/// Checks all that the conversation left behind, and uses up what can be used up.
pub async fn assert_whole(session: &Session) {
    assert_eq!(session.id(), "chat-1");
    assert_lookups(session).await;
    assert_count(session).await;
    assert_pending_calls(session).await;
}

async fn assert_lookups(session: &Session) {
    assert_eq!(code_of(session, "get_balance", "{}").await, "ok");

    let ship = async |arguments: &str| code_of(session, "ship", arguments).await;
    assert_eq!(ship(r#"{"city":"São Paulo","kilos":2.5}"#).await, "ok");
    let heavier = r#"{"city":"São Paulo","kilos":3}"#;
    assert_eq!(ship(heavier).await, "precondition_failed");

    let refund = async |arguments: &str| code_of(session, "refund", arguments).await;
    assert_eq!(refund(r#"{"order_id":"C"}"#).await, "order_not_checked");
    assert_eq!(refund(r#"{"order_id":"A"}"#).await, "ok");
    assert_eq!(refund(r#"{"order_id":"A"}"#).await, "order_not_checked");
}

async fn assert_count(session: &Session) {
    assert_eq!(code_of(session, "send_code", "{}").await, "ok");
    assert_eq!(code_of(session, "send_code", "{}").await, "limit_reached");
}

async fn assert_pending_calls(session: &Session) {
    let pending = session.pending().await.unwrap();
    let [credit, close_account] = &pending[..] else {
        panic!("expected two pending calls, got {pending:?}");
    };
    assert_eq!(credit.tool(), "credit");
    assert_eq!(credit.arguments(), r#"{"order":"B","amount":500}"#);
    assert_eq!(close_account.tool(), "close_account");

    let approved = session.approve(credit.id()).await;
    assert_eq!(approved.to_text(), "Credited 500 for B.");
    assert_eq!(session.approve(credit.id()).await.code(), "approval_denied");
    let approved = session.approve(close_account.id()).await;
    assert_eq!(approved.to_text(), "Closed with 1234.");
}

/// Checks the lookups' times, in a session whose clock is at [`WHEN_A_IS_STALE`].
pub async fn assert_only_a_is_stale(session: &Session) {
    let track = async |arguments: &str| code_of(session, "track", arguments).await;
    assert_eq!(track(r#"{"order_id":"A"}"#).await, "precondition_failed");
    assert_eq!(track(r#"{"order_id":"B"}"#).await, "ok");
}

#[tokio::test]
async fn a_saved_session_has_its_lookups_counts_and_pending_calls() {
    let session = shop::dispatcher(A_MINUTE).restore(SAVED).await.unwrap();
    assert_whole(&session).await;
}

#[tokio::test]
async fn a_saved_sessions_lookups_keep_their_age() {
    let dispatcher = shop::dispatcher(WHEN_A_IS_STALE);
    assert_only_a_is_stale(&dispatcher.restore(SAVED).await.unwrap()).await;
}

#[tokio::test]
async fn a_saved_session_loses_nothing_when_it_is_saved_again() {
    let first = shop::dispatcher(A_MINUTE).restore(SAVED).await.unwrap();
    let saved = first.save().await.unwrap();
    let second = shop::dispatcher(A_MINUTE).restore(&saved).await.unwrap();
    assert_whole(&second).await;
}

#[tokio::test]
async fn restoring_a_saved_session_again_brings_back_nothing_that_was_used_up() {
    let dispatcher = shop::dispatcher(A_MINUTE);
    assert_whole(&dispatcher.restore(SAVED).await.unwrap()).await;
    assert_used_up(&dispatcher.restore(SAVED).await.unwrap()).await;
}

/// Checks that what [`assert_whole`] used up is still used up.
pub async fn assert_used_up(session: &Session) {
    let refund = code_of(session, "refund", r#"{"order_id":"A"}"#).await;
    assert_eq!(refund, "order_not_checked");
    assert_eq!(code_of(session, "send_code", "{}").await, "limit_reached");
    assert_eq!(session.pending().await.unwrap(), []);
}
