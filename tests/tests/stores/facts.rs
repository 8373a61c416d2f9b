//! Facts stay with their conversation, across replicas and through a save and a restore.

use serde::{Deserialize, Serialize};
use serde_json::json;
use tool_runtime::{Context, Dispatcher, Fact, Session, ToolError, catalog, rule, tool};

use crate::stores::stage::Stage;

#[derive(Serialize, Deserialize)]
struct Quote {
    cents: u64,
}

impl Fact for Quote {
    const NAME: &str = "quote";
}

/// Quotes.
#[tool(read_only)]
fn quote(
    #[context] cx: &Context,
    #[doc = "What."] item: &str,
    #[doc = "The price."] cents: u64,
) -> Result<(), ToolError> {
    cx.record(item, &Quote { cents })
}

/// The price is the one that was last quoted for the item.
#[rule]
async fn as_quoted(#[context] cx: &Context, item: &str, cents: u64) -> Result<(), ToolError> {
    match cx.fact::<Quote>(item).await? {
        Some(quote) if quote.cents == cents => Ok(()),
        Some(_) => Err(ToolError::new("other_price", "Charge what was quoted.")),
        None => Err(ToolError::new("not_quoted", "Quote first.")),
    }
}

/// Sells.
#[tool(rule(as_quoted(item, cents)))]
fn sell(#[doc = "What."] item: &str, #[doc = "The price."] cents: u64) -> String {
    format!("Sold {item} for {cents}.")
}

fn market(stage: &Stage) -> Dispatcher {
    let market = catalog![quote, sell].unwrap().bind(());
    market
        .with_store(stage.store())
        .with_clock(stage.clock.reader())
}

async fn call(session: &Session, name: &str, item: &str, cents: u64) -> String {
    let arguments = json!({"item": item, "cents": cents}).to_string();
    session.call(name, &arguments).await.code().to_owned()
}

/// A conversation in which tea was quoted at 50.
async fn with_a_quote(market: Dispatcher) -> Session {
    let session = market.conversation("c");
    assert_eq!(call(&session, "quote", "tea", 50).await, "ok");
    session
}

on_each_store!(
    async fn each_replica_reads_the_last_fact_that_either_recorded(stage: &Stage) {
        let here = with_a_quote(market(stage)).await;
        let there = market(stage).conversation("c");
        assert_eq!(call(&there, "sell", "tea", 50).await, "ok");

        assert_eq!(call(&there, "quote", "tea", 70).await, "ok");
        assert_eq!(call(&here, "sell", "tea", 50).await, "other_price");
        assert_eq!(call(&here, "sell", "tea", 70).await, "ok");
    }

    async fn a_fact_reaches_no_other_key_conversation_or_caller(stage: &Stage) {
        let session = with_a_quote(market(stage).for_caller("ana")).await;
        assert_eq!(call(&session, "sell", "rice", 50).await, "not_quoted");
        for (caller, conversation) in [("ana", "other"), ("bia", "c")] {
            let other = market(stage).for_caller(caller).conversation(conversation);
            assert_eq!(call(&other, "sell", "tea", 50).await, "not_quoted");
        }
    }

    async fn a_session_restored_on_a_replica_has_its_facts(stage: &Stage) {
        let saved = with_a_quote(market(stage)).await.save().await.unwrap();
        let restored = market(stage).restore(&saved).await.unwrap();
        assert_eq!(call(&restored, "sell", "tea", 50).await, "ok");
    }

    async fn the_saved_text_carries_facts_out_of_the_store(stage: &Stage) {
        let saved = with_a_quote(market(stage)).await.save().await.unwrap();
        let elsewhere = market(&Stage::in_memory());
        let restored = elsewhere.restore(&saved).await.unwrap();
        assert_eq!(call(&restored, "sell", "tea", 50).await, "ok");
    }

    async fn facts_restored_from_another_store_reach_every_replica(stage: &Stage) {
        let elsewhere = with_a_quote(market(&Stage::in_memory())).await;
        let saved = elsewhere.save().await.unwrap();
        market(stage).restore(&saved).await.unwrap();
        let there = market(stage).conversation("c");
        assert_eq!(call(&there, "sell", "tea", 50).await, "ok");
    }

    async fn restoring_old_text_does_not_bring_back_a_replaced_fact(stage: &Stage) {
        let session = with_a_quote(market(stage)).await;
        let saved = session.save().await.unwrap();
        assert_eq!(call(&session, "quote", "tea", 70).await, "ok");

        let restored = market(stage).restore(&saved).await.unwrap();
        assert_eq!(call(&restored, "sell", "tea", 50).await, "other_price");
        assert_eq!(call(&restored, "sell", "tea", 70).await, "ok");
    }

    async fn a_fact_keeps_its_key_and_its_number_exactly(stage: &Stage) {
        let item = "chá: \"verde\" {1}\n";
        let session = market(stage).conversation("c");
        assert_eq!(call(&session, "quote", item, u64::MAX).await, "ok");
        let saved = session.save().await.unwrap();
        let elsewhere = market(&Stage::in_memory());
        let restored = elsewhere.restore(&saved).await.unwrap();
        for session in [market(stage).conversation("c"), restored] {
            assert_eq!(call(&session, "sell", item, u64::MAX).await, "ok");
        }
    }
);
