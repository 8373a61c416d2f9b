use tool_runtime::Store;
use tool_tests::{Clock, code};

use crate::shop::{A, shop};

on_both! {
    async fn a_session_forgets_its_oldest_entries_and_then_refuses() {
        let session = shop().0.session();
        let order = |number: usize| format!(r#"{{"order_id":"{number}"}}"#);
        for number in 0..=1024 {
            assert!(session.call("get_order", &order(number)).await.is_ok());
        }
        assert_eq!(code(&session.call("refund", &order(0)).await), "order_not_checked");
        assert!(session.call("refund", &order(1)).await.is_ok());

        let first = session.call("credit", &order(2)).await;
        for _ in 0..32 {
            assert!(session.call("credit", &order(2)).await.pending().is_some());
        }
        assert_eq!(session.pending().await.unwrap().len(), 32);
        assert_eq!(code(&session.approve(first.pending().unwrap().id()).await), "approval_denied");
    }

    async fn a_full_store_forgets_lookups_but_never_a_count() {
        let clock = Clock::default();
        let dispatcher = shop().0.with_store(Store::memory_with_capacity(2)).with_clock(clock.reader());
        for _ in 0..3 {
            assert!(dispatcher.conversation("counted").call("ping", "").await.is_ok());
        }
        assert!(dispatcher.conversation("looked").call("get_order", A).await.is_ok());
        assert!(dispatcher.conversation("third").call("ping", "").await.is_ok());

        let refusal = dispatcher.conversation("looked").call("refund", A).await.into_result().unwrap_err();
        assert!(refusal.code() == "internal_error" && refusal.is_retryable());
        assert_eq!(code(&dispatcher.conversation("counted").call("ping", "").await), "limit_reached");
        assert!(dispatcher.session().call("ping", "").await.is_ok(), "an unnamed session takes no place");

        clock.advance(24 * 3600 + 1);
        assert!(dispatcher.conversation("fourth").call("ping", "").await.is_ok(), "ended conversations make room");
    }

    async fn a_full_store_keeps_what_was_saved() {
        let dispatcher = shop().0.with_store(Store::memory_with_capacity(1));
        let session = dispatcher.session();
        assert!(session.call("get_order", A).await.is_ok());
        let saved = session.save().await.unwrap();
        assert!(session.call("refund", A).await.is_ok());
        drop(session);
        assert!(dispatcher.session().save().await.unwrap_err().to_string().contains("the store is full"));
        assert!(!dispatcher.restore(&saved).await.unwrap().call("refund", A).await.is_ok());
    }
}
