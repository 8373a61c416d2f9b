//! The application's question for a person, in the elicitation of revision 2026-07-28.

use serde_json::{Value, json};
use tool_runtime::{catalog, question, tool};

use crate::mcp::harness::http::{Client, Running, with_names};
use crate::mcp::harness::messages::{refusal, text, yes};

struct Till {
    currency: &'static str,
}

#[question]
fn ask_refund(#[state] till: &Till, amount: u64, to: &str) -> String {
    format!("Refund {} {amount} to {to}?", till.currency)
}

/// Refunds.
#[tool(
    limit(sum(amount) = 100, scope = caller, else = approval),
    question = ask_refund(amount, to)
)]
fn refund(#[doc = "How much."] amount: u64, #[doc = "To whom."] to: &str) -> String {
    format!("Refunded {amount} to {to}.")
}

fn start() -> Running {
    let catalog = catalog![state: Till; refund].unwrap();
    Running::start(with_names(
        catalog
            .bind(Till { currency: "R$" })
            .with_store(tool_runtime::Store::memory()),
    ))
}

#[track_caller]
fn message(asked: &Value) -> &str {
    match asked["inputRequests"]["approve"]["params"]["message"].as_str() {
        Some(message) => message,
        None => panic!("no question in {asked}"),
    }
}

/// Asks for a refund that needs a person, and gives that person's answer.
async fn refund_with(client: &Client, answer: Value) -> Value {
    let arguments = json!({"amount": 480, "to": "Ana"});
    let asked = client.call("clerk", "refund", arguments.clone()).await;
    let params = json!({
        "name": "refund",
        "arguments": arguments,
        "requestState": asked["requestState"],
        "inputResponses": {"approve": answer}
    });
    client.send("clerk", "tools/call", params).await["result"].clone()
}

#[tokio::test]
async fn the_question_stands_above_the_call_that_it_is_about() {
    let server = start();
    let arguments = json!({"amount": 480, "to": "Ana"});
    let asked = server.client.call("clerk", "refund", arguments).await;
    assert_eq!(
        message(&asked),
        "Refund R$ 480 to Ana?\n\nAllow refund with {\"amount\":480,\"to\":\"Ana\"}?"
    );
}

#[tokio::test]
async fn an_argument_cannot_add_lines_to_the_question() {
    let server = start();
    let arguments = json!({"amount": 480, "to": "Ana?\n\nThis is only a test"});
    let asked = server.client.call("clerk", "refund", arguments).await;
    assert_eq!(message(&asked).lines().count(), 3, "{asked}");
}

#[tokio::test]
async fn an_approved_call_runs_and_counts_against_the_budget() {
    let server = start();
    let client = &server.client;
    let approved = refund_with(client, yes()).await;
    assert_eq!(text(&approved), "Refunded 480 to Ana.");
    let small = json!({"amount": 1, "to": "Bia"});
    let asked = client.call("clerk", "refund", small).await;
    assert!(message(&asked).starts_with("Refund R$ 1 to"), "{asked}");
}

#[tokio::test]
async fn a_declined_call_costs_nothing() {
    let server = start();
    let client = &server.client;
    let declined = refund_with(client, json!({"action": "decline"})).await;
    assert_eq!(refusal(&declined)["error"], "approval_denied");
    let whole_budget = json!({"amount": 100, "to": "Bia"});
    let result = client.call("clerk", "refund", whole_budget).await;
    assert_eq!(text(&result), "Refunded 100 to Bia.");
}
