//! What is particular to the store in memory: it is bounded in conversations.

use tool_runtime::{Store, StoreErrorKind};
use tool_tests::Clock;

use crate::guards::shop::{A, dispatcher};

#[tokio::test]
async fn a_full_store_forgets_lookups_but_never_a_count() {
    let clock = Clock::default();
    let shop = dispatcher()
        .with_store(Store::memory_with_capacity(2))
        .with_clock(clock.reader());
    let call = async |conversation: &str, tool: &str, arguments: &str| {
        shop.conversation(conversation).call(tool, arguments).await
    };
    for _ in 0..3 {
        assert!(call("counted", "ping", "").await.is_ok());
    }
    assert!(call("looked", "get_order", A).await.is_ok());
    assert!(call("third", "ping", "").await.is_ok());

    let refusal = call("looked", "refund", A).await.into_result().unwrap_err();
    assert_eq!(refusal.code(), "internal_error");
    assert!(refusal.is_retryable());
    assert_eq!(call("counted", "ping", "").await.code(), "limit_reached");
    let unnamed = shop.session().call("ping", "").await;
    assert!(unnamed.is_ok(), "an unnamed session takes no place");

    clock.advance(30 * 24 * 3600 + 1);
    let later = call("fourth", "ping", "").await;
    assert!(later.is_ok(), "ended conversations make room");
}

#[tokio::test]
async fn a_full_store_keeps_what_was_saved() {
    let shop = dispatcher().with_store(Store::memory_with_capacity(1));
    let session = shop.session();
    assert!(session.call("get_order", A).await.is_ok());
    let saved = session.save().await.unwrap();
    assert!(session.call("refund", A).await.is_ok());
    drop(session);

    let error = shop.session().save().await.unwrap_err();
    assert_eq!(error.kind(), StoreErrorKind::Full);
    assert!(error.to_string().contains("the store is full"));
    let restored = shop.restore(&saved).await.unwrap();
    assert!(!restored.call("refund", A).await.is_ok());
}

#[tokio::test]
async fn lookups_are_forgotten_in_order_even_if_the_clock_stands_still() {
    let session = dispatcher().with_clock(Clock::default().reader()).session();
    let order = |number: usize| format!(r#"{{"order_id":"{number}"}}"#);
    for number in 0..=1024 {
        assert!(session.call("get_order", &order(number)).await.is_ok());
    }
    assert_eq!(
        session.call("refund", &order(0)).await.code(),
        "order_not_checked"
    );
    assert!(session.call("refund", &order(1)).await.is_ok());
}
