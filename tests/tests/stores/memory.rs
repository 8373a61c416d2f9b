//! What is particular to the store in memory: it is bounded in conversations and in bytes.

use serde_json::json;
use tool_runtime::{Dispatcher, Store, StoreErrorKind, catalog, tool};
use tool_tests::{Clock, code};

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

/// Finds a hundred orders.
#[tool(read_only)]
fn find() -> Vec<u32> {
    (0..100).collect()
}

/// Cancels an order that was found.
#[tool(requires(find(return = id)))]
fn cancel(#[doc = "The order."] id: u32) {
    _ = id;
}

/// Marks orders, each only once.
#[tool(limit(calls = 1, per(ids)))]
fn mark(#[doc = "The orders."] ids: Vec<u32>) {
    drop(ids);
}

fn desk_with_a_megabyte() -> Dispatcher {
    let store = Store::memory_with_bounds(1000, 1 << 20);
    catalog![find, cancel, mark]
        .unwrap()
        .bind(())
        .with_store(store)
}

#[test]
fn a_store_without_bytes_forgets_the_idlest_lookups_and_no_count() {
    let clock = Clock::default();
    let desk = desk_with_a_megabyte().with_clock(clock.reader());
    let call = |number: u32, tool, arguments| {
        code(&desk.conversation(number.to_string()), tool, arguments)
    };
    for number in 0..50 {
        clock.advance(2);
        assert_eq!(call(number, "mark", json!({"ids": [1]})), "ok");
        assert_eq!(call(number, "find", json!({})), "ok");
    }
    assert_eq!(call(49, "cancel", json!({"id": 1})), "ok");
    assert_eq!(call(0, "cancel", json!({"id": 1})), "precondition_failed");
    assert_eq!(call(0, "mark", json!({"ids": [1]})), "limit_reached");
}

#[test]
fn a_caller_who_has_used_up_its_bytes_leaves_some_to_others() {
    let clock = Clock::default();
    let desk = desk_with_a_megabyte().with_clock(clock.reader());
    let mark = |caller: &str, number: u32| {
        let session = desk.for_caller(caller).conversation(number.to_string());
        code(&session, "mark", json!({"ids": Vec::from_iter(0..200)}))
    };
    let accepted = (0..100).take_while(|&number| mark("ana", number) == "ok");
    assert!((10..40).contains(&accepted.count()));
    assert_eq!(mark("ana", 100), "internal_error");
    assert_eq!(mark("bia", 0), "ok");

    clock.advance(30 * 24 * 3600 + 1);
    assert_eq!(mark("ana", 100), "ok");
}
