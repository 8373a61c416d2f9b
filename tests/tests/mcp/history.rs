//! Guards on history mean the same over MCP: with receipts, and when the tools are replaced.

use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tool_runtime::mcp::HttpOptions;
use tool_runtime::{Context, Fact, Store, ToolError, catalog, tool};
use tool_tests::Clock;

use crate::mcp::harness::http::{Client, Running, with_names};
use crate::mcp::harness::messages::refusal;
use crate::mcp::receipts::receipt;

type Orders = Mutex<Vec<u8>>;

/// Lists the orders.
#[tool(read_only)]
fn list(#[state] orders: &Orders) -> Vec<u8> {
    orders.lock().unwrap().clone()
}

/// Ships an order, which takes it off the list.
#[tool]
fn ship(#[state] orders: &Orders, #[doc = "The order."] id: u8) {
    orders.lock().unwrap().retain(|&own| own != id);
}

/// Shows an order.
#[tool(requires(list(return = id)))]
fn show(#[doc = "The order."] id: u8) -> u8 {
    id
}

/// Refunds an order.
#[tool(requires(list(return = id), once))]
fn refund(#[doc = "The order."] id: u8) -> u8 {
    id
}

/// Cancels an order.
#[tool(not_after(ship(id), within = "1h", scope = caller))]
fn cancel(#[doc = "The order."] id: u8) -> u8 {
    id
}

#[derive(Serialize, Deserialize)]
struct Seen;

impl Fact for Seen {
    const NAME: &str = "seen";
}

/// Notes that the orders were seen.
#[tool]
fn note(#[context] cx: &Context) -> Result<(), ToolError> {
    cx.record("orders", &Seen)
}

fn orders() -> Orders {
    Mutex::new(vec![1, 2])
}

fn start() -> Running {
    let catalog = catalog![state: Orders; list, ship, show, refund, note].unwrap();
    Running::start(with_names(catalog.bind(orders())))
}

async fn code(client: &Client, caller: &str, name: &str, arguments: Value) -> String {
    let result = client.call(caller, name, arguments).await;
    if result["isError"] == false {
        return "ok".to_owned();
    }
    refusal(&result)["error"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_use_ends_all_of_its_callers_earlier_receipts_for_good() {
    let server = start();
    let client = &server.client;
    let look_up = async |caller| receipt(client, caller, "list", json!({})).await;
    let refund = async |caller, receipt: &str| {
        code(
            client,
            caller,
            "refund",
            json!({"id": 1, "list_receipt": receipt}),
        )
        .await
    };
    let anas = [
        look_up("ana").await,
        look_up("ana").await,
        look_up("ana").await,
    ];
    let bias = look_up("bia").await;
    assert_eq!(refund("ana", &anas[0]).await, "ok");
    assert_eq!(refund("ana", &anas[1]).await, "precondition_failed");

    let newer = look_up("ana").await;
    assert_eq!(refund("ana", &anas[2]).await, "precondition_failed");
    assert_eq!(refund("ana", &newer).await, "ok");
    assert_eq!(refund("bia", &bias).await, "ok");
}

#[tokio::test]
async fn an_older_receipt_keeps_the_matches_that_the_newer_lookup_still_gives() {
    let server = start();
    let client = &server.client;
    let older = receipt(client, "ana", "list", json!({})).await;
    assert_eq!(code(client, "ana", "ship", json!({"id": 2})).await, "ok");
    receipt(client, "ana", "list", json!({})).await;
    for (id, expected) in [(1, "ok"), (2, "precondition_failed")] {
        let arguments = json!({"id": id, "list_receipt": older});
        assert_eq!(code(client, "ana", "show", arguments).await, expected);
    }
}

#[tokio::test]
async fn a_tool_that_records_facts_says_that_it_needs_a_conversation() {
    let server = start();
    let error = refusal(&server.client.call("ana", "note", json!({})).await);
    assert_eq!(error["error"], "internal_error");
    assert_eq!(error["retryable"], false);
    assert!(
        error["message"]
            .as_str()
            .unwrap()
            .contains("needs a conversation"),
        "{error}"
    );
}

#[tokio::test]
async fn a_ban_knows_of_the_calls_that_were_made_while_its_tool_was_replaced() {
    let clock = Clock::default();
    let both = catalog![state: Orders; ship, cancel].unwrap();
    let dispatcher = both.bind(orders()).with_store(Store::memory());
    let server = with_names(dispatcher.with_clock(clock.reader()));
    let handler = server.with_changing_tools().build().unwrap();
    let server = Running::serve(handler.clone(), HttpOptions::new());
    let call = async |name, id: u8| code(&server.client, "ana", name, json!({"id": id})).await;

    handler
        .replace(catalog![state: Orders; list].unwrap().bind(orders()))
        .unwrap();
    handler
        .replace(catalog![state: Orders; ship].unwrap().bind(orders()))
        .unwrap();
    assert_eq!(call("ship", 1).await, "ok");
    handler.replace(both.bind(orders())).unwrap();
    assert_eq!(call("cancel", 1).await, "precondition_failed");
    assert_eq!(call("cancel", 2).await, "ok");

    let for_good = both.with_guard("cancel", "not_after(ship(id), scope = caller)");
    handler.replace(for_good.unwrap().bind(orders())).unwrap();
    clock.advance(2 * 3600);
    assert_eq!(call("cancel", 1).await, "precondition_failed");
}
