//! Facts that one tool records and a later rule reads.

use serde::{Deserialize, Serialize};
use tool_runtime::{Context, Dispatcher, Fact, Store, ToolError, catalog, rule, tool};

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
    /** The price. */
    cents: u64,
) -> Result<(), ToolError> {
    cx.record(&(cents % 10).to_string(), &Quote { cents })
}

/// The price is at least the last quote with the same last digit.
#[rule]
async fn as_quoted(#[context] cx: &Context, cents: u64) -> Result<(), ToolError> {
    match cx.fact::<Quote>(&(cents % 10).to_string()).await? {
        Some(quote) if cents >= quote.cents => Ok(()),
        _ => Err(ToolError::new("below_quote", "Charge at least the quote.")),
    }
}

/// Sells.
#[tool(rule(as_quoted(cents)))]
fn sell(
    /** The price. */
    cents: u64,
) -> u64 {
    cents
}

fn market() -> Dispatcher {
    catalog![quote, sell].unwrap().bind(())
}

fn cents(cents: u64) -> String {
    format!(r#"{{"cents":{cents}}}"#)
}

on_both!(
    async fn the_last_fact_reaches_a_replica_and_a_restored_session_and_no_other_conversation() {
        let store = Store::memory();
        let here = market().with_store(store.clone()).conversation("c");
        assert!(here.call("quote", &cents(50)).await.is_ok());
        assert!(here.call("quote", &cents(70)).await.is_ok());

        let replica = market().with_store(store);
        let restored = market().restore(&here.save().await.unwrap()).await.unwrap();
        for session in [replica.conversation("c"), restored] {
            assert_eq!(session.call("sell", &cents(60)).await.code(), "below_quote");
            assert!(session.call("sell", &cents(70)).await.is_ok());
        }
        assert!(
            !replica
                .conversation("d")
                .call("sell", &cents(70))
                .await
                .is_ok()
        );
    }

    async fn a_fact_for_which_there_is_no_room_gives_a_warning() {
        let session = market().with_max_restrictions(1).session();
        assert_eq!(session.call("quote", &cents(1)).await.warning(), None);
        assert!(session.call("quote", &cents(2)).await.warning().is_some());
        assert_eq!(session.call("quote", &cents(11)).await.warning(), None);
    }
);
