//! A permission is spent once, and only by a body that starts.

use std::task::{Context, Waker};

use serde::Deserialize;
use serde_json::json;
use tool_runtime::schemars::JsonSchema;
use tool_runtime::{Call, Cancellation, Catalog, DynamicTool, Outcome, Store, catalog, rule, tool};
use tool_tests::Clock;

use crate::guards::shop::{self, A, B, Ran, shop, yield_now};

fn batch(calls: &[(&str, &str)]) -> Vec<Call> {
    calls
        .iter()
        .map(|&(name, arguments)| Call::new("", name, arguments))
        .collect()
}

fn codes(outcomes: &[Outcome]) -> Vec<&str> {
    outcomes.iter().map(Outcome::code).collect()
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Leg {
    #[serde(default = "standard")]
    speed: String,
}

fn standard() -> String {
    "standard".to_owned()
}

/// Wires.
#[tool(approval)]
fn wire(
    #[state] ran: &Ran,
    /// The account.
    id: &str,
    /// How much.
    #[arg(default = 10)]
    amount: u32,
    /// The route.
    legs: Option<Vec<Leg>>,
) {
    let speeds: Vec<String> = legs.into_iter().flatten().map(|leg| leg.speed).collect();
    ran.note(format!("wire {id} {amount} {speeds:?}"));
}

/// Pays.
#[tool]
fn pay(#[state] ran: &Ran) {
    ran.note("pay");
}

/// Reads.
#[tool(read_only)]
fn balance() {}

fn bank(ran: &Ran) -> tool_runtime::Dispatcher {
    let catalog = catalog![state: Ran; teller: [wire, pay], visitor: [balance]];
    catalog.unwrap().bind(ran.clone())
}

/// A release of a `wire` whose amount has this default, and which gives back what it got.
fn release_with_default(default: Option<u32>) -> tool_runtime::Dispatcher {
    let mut schema = json!({"type": "object", "properties": {"amount": {"type": "integer"}}});
    if let Some(default) = default {
        schema["properties"]["amount"]["default"] = default.into();
    }
    let wire = DynamicTool::new("wire", "Wires.", schema, |arguments, _| async move {
        Ok(arguments.to_string().into())
    });
    let catalog = Catalog::new().with_tool(wire.approval()).unwrap();
    catalog.bind(()).with_clock(Clock::default().reader())
}

on_both!(
    async fn a_lookup_from_before_a_use_does_not_count_after_it() {
        let (dispatcher, ran) = shop();
        let session = dispatcher.session();
        assert!(session.call("get_order", A).await.is_ok());
        let calls = batch(&[("get_order", A), ("get_order", B), ("refund", A)]);
        assert_eq!(codes(&session.batch(&calls).await), ["ok"; 3]);
        assert_eq!(session.call("refund", A).await.code(), "order_not_checked");
        assert!(session.call("refund", B).await.is_ok());
        assert_eq!(ran.all(), ["refund A", "refund B"]);
    }

    async fn a_lookup_from_after_a_use_counts() {
        let session = shop::dispatcher().session();
        assert!(session.call("get_order", A).await.is_ok());
        session
            .batch(&batch(&[("refund", A), ("get_order", A)]))
            .await;
        assert!(session.call("refund", A).await.is_ok());
    }

    async fn a_lookup_that_overlaps_a_use_does_not_count() {
        /// Looks slowly.
        #[tool(read_only)]
        async fn look() {
            yield_now().await;
        }
        /// Acts.
        #[tool(requires(look, once))]
        fn act() {}

        let session = catalog![look, act].unwrap().bind(()).session();
        assert!(session.call("look", "").await.is_ok());
        let mut slow = Box::pin(session.call("look", ""));
        assert!(
            slow.as_mut()
                .poll(&mut Context::from_waker(Waker::noop()))
                .is_pending()
        );
        assert!(session.call("act", "").await.is_ok());
        assert!(slow.await.is_ok());
        assert_eq!(session.call("act", "").await.code(), "precondition_failed");
    }

    async fn the_same_call_waits_once_however_it_is_spelt() {
        let ran = Ran::default();
        let session = bank(&ran).session();
        let first = session.call("wire", r#"{"id":"A"}"#).await;
        let second = session.call("wire", r#"{"Amount":"10","id":"A"}"#).await;
        assert_eq!(first.pending(), second.pending());
        assert_eq!(session.pending().await.unwrap().len(), 1);

        let id = first.pending().unwrap().id();
        assert!(session.approve(id).await.is_ok());
        let third = session.call("wire", r#"{"id":"A"}"#).await;
        assert_ne!(third.pending().unwrap().id(), id);
        assert_eq!(session.approve(id).await.code(), "approval_denied");
        assert_eq!(ran.all().len(), 1);
    }

    async fn a_pending_call_shows_every_default() {
        let session = bank(&Ran::default()).session();
        let waiting = session.call("wire", r#"{"id":"A","legs":[{}]}"#).await;
        assert_eq!(
            waiting.pending().unwrap().arguments(),
            r#"{"id":"A","legs":[{"speed":"standard"}],"amount":10}"#
        );
    }

    async fn a_changed_default_does_not_change_a_pending_call() {
        let session = release_with_default(Some(10)).session();
        let waiting = session.call("wire", "{}").await;
        let saved = session.save().await.unwrap();
        let later = release_with_default(Some(5000))
            .restore(&saved)
            .await
            .unwrap();
        let outcome = later.approve(waiting.pending().unwrap().id()).await;
        assert_eq!(outcome.to_text(), r#"{"amount":10}"#);
    }

    async fn a_default_that_nobody_was_shown_does_not_run() {
        let session = release_with_default(None).session();
        let waiting = session.call("wire", "{}").await;
        let saved = session.save().await.unwrap();
        let later = release_with_default(Some(5000))
            .restore(&saved)
            .await
            .unwrap();
        let outcome = later.approve(waiting.pending().unwrap().id()).await;
        assert!(outcome.to_text().contains("has changed"), "{outcome:?}");
    }

    async fn a_pending_call_in_format_1_is_fixed_when_it_is_first_shown() {
        let held =
            json!({"id": "p", "tool": "wire", "arguments": "{}", "at": 1_900_000_000_000_u64});
        let remembered = json!({"revision": 1, "lookups": [], "counts": {}, "pending": [held]});
        let saved = json!({"version": 1, "session": "c", "remembered": remembered}).to_string();
        let store = Store::memory();
        let today = release_with_default(Some(10)).with_store(store.clone());
        let pending = today
            .restore(&saved)
            .await
            .unwrap()
            .pending()
            .await
            .unwrap();
        assert_eq!(pending[0].arguments(), r#"{"amount":10}"#);

        let later = release_with_default(Some(5000))
            .with_store(store)
            .conversation("c");
        assert_eq!(later.approve("p").await.to_text(), r#"{"amount":10}"#);
    }

    async fn writes_keep_their_order_behind_an_approval() {
        let ran = Ran::default();
        let session = bank(&ran).session();
        let calls = batch(&[
            ("wire", r#"{"id":"A"}"#),
            ("pay", ""),
            ("balance", ""),
            ("wire", r#"{"id":"B"}"#),
        ]);
        let outcomes = session.batch(&calls).await;
        assert_eq!(
            codes(&outcomes),
            [
                "approval_required",
                "precondition_failed",
                "ok",
                "approval_required"
            ]
        );
        assert!(
            outcomes[1]
                .to_text()
                .contains("the call of wire before it waits")
        );

        let first = outcomes[0].pending().unwrap().id();
        let second = outcomes[3].pending().unwrap().id();
        assert_eq!(session.approve(second).await.code(), "precondition_failed");
        assert!(session.approve(first).await.is_ok());
        assert!(session.approve(second).await.is_ok());
        assert_eq!(ran.all(), ["wire A 10 []", "wire B 10 []"]);
    }

    async fn a_role_without_the_tool_decides_nothing() {
        let bank = bank(&Ran::default());
        let waiting = bank.conversation("c").call("wire", r#"{"id":"A"}"#).await;
        let id = waiting.pending().unwrap().id();
        let visitor = bank.role("visitor").unwrap().conversation("c");
        assert_eq!(visitor.approve(id).await.code(), "unknown_tool");
        assert_eq!(visitor.deny(id, "").await.code(), "unknown_tool");
        assert!(bank.conversation("c").approve(id).await.is_ok());
    }

    async fn a_call_that_is_cancelled_during_a_rule_uses_nothing_up() {
        /// The client is still there.
        #[rule]
        fn hangs_up(#[context] cx: &tool_runtime::Context) -> Result<(), String> {
            if let Some(cancellation) = cx.get::<Cancellation>() {
                cancellation.cancel();
            }
            Ok(())
        }
        /// Erases.
        #[tool(requires(balance, once), rule(hangs_up), max_calls = 1)]
        fn erase() {}

        let session = catalog![balance, erase].unwrap().bind(()).session();
        assert!(session.call("balance", "").await.is_ok());
        let cancellation = Cancellation::new();
        let cancelled = session
            .clone()
            .with_value(cancellation.clone())
            .with_cancellation(cancellation);
        assert!(
            cancelled
                .call("erase", "")
                .await
                .to_text()
                .contains("before it ran")
        );
        assert!(session.call("erase", "").await.is_ok());
    }

    async fn a_copy_that_missed_a_use_does_not_bring_the_permission_back() {
        let here = shop::dispatcher();
        let session = here.session();
        assert!(session.call("get_order", A).await.is_ok());
        let away = shop::dispatcher()
            .restore(&session.save().await.unwrap())
            .await
            .unwrap();
        assert!(session.call("refund", A).await.is_ok());
        // The copy gets to a later revision than the original.
        for _ in 0..3 {
            assert!(away.call("get_order", B).await.is_ok());
        }
        let back = here.restore(&away.save().await.unwrap()).await.unwrap();
        assert_eq!(back.call("refund", A).await.code(), "order_not_checked");
        assert!(back.call("refund", B).await.is_ok());
    }

    async fn a_lookup_that_cannot_be_stored_says_so() {
        let full = shop::dispatcher().with_store(Store::memory_with_capacity(0));
        let session = full.conversation("c");
        let single = session.call("get_order", A).await;
        let batched = session.batch(&batch(&[("get_order", A)])).await;
        for outcome in [&single, &batched[0]] {
            assert!(outcome.is_ok());
            assert!(outcome.warning().unwrap().contains("could not be recorded"));
            assert!(outcome.to_text().ends_with(outcome.warning().unwrap()));
        }
    }
);

#[test]
fn one_lookup_allows_one_call_whichever_of_its_keys_each_tool_names() {
    /// Gets an order.
    #[tool(read_only)]
    fn get(#[doc = "The order."] id: u32, #[doc = "The shop."] shop: u32) {
        _ = (id, shop);
    }

    /// Refunds it.
    #[tool(requires(get(id), once))]
    fn refund(#[doc = "The order."] id: u32) {
        _ = id;
    }

    /// Exchanges it.
    #[tool(requires(get(id, shop), once))]
    fn exchange(#[doc = "The order."] id: u32, #[doc = "The shop."] shop: u32) {
        _ = (id, shop);
    }

    let session = catalog![get, refund, exchange].unwrap().bind(()).session();
    let both = r#"{"id": 1, "shop": 2}"#;
    assert_eq!(session.call_blocking("get", both).code(), "ok");
    assert_eq!(session.call_blocking("refund", r#"{"id": 1}"#).code(), "ok");
    let second = session.call_blocking("exchange", both);
    assert_eq!(second.code(), "precondition_failed");
}
