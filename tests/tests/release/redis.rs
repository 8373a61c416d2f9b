//! The entries that commit 11f6bd6 left in Redis, put back into a real server.
//!
//! `v1/redis.json` holds every key after three pieces of work:
//!
//! - The calls that `conversation.rs` lists.
//! - Over MCP with receipts, `ana` looked up orders A, B and C, refunded C, and was asked to
//!   approve a credit of 500 for B. `v1/mcp-client.json` holds what her client was given.
//! - Over MCP with conversations, `ana` looked up order A and sent three codes in `chat-2`.

use std::time::Duration;

use serde_json::{Value, json};
use tool_runtime::{Dispatcher, Store};
use tool_tests::redis::Redis;

use crate::release::conversation::{self, SAVED, WHEN_A_IS_STALE};
use crate::release::mcp_client::{McpClient, mcp_code};
use crate::release::redis_dump::{restarted_server, running_server};
use crate::release::shop::{self, A_MINUTE};

const DUMP: &str = include_str!("v1/redis.json");

fn replica(redis: &Redis, elapsed: Duration) -> Dispatcher {
    shop::dispatcher(elapsed).with_store(Store::redis(&redis.url()).unwrap())
}

fn held_by_the_client() -> Value {
    serde_json::from_str(include_str!("v1/mcp-client.json")).unwrap()
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_conversation_has_its_lookups_counts_and_pending_calls() {
    let redis = running_server(DUMP);
    conversation::assert_whole(&replica(&redis, A_MINUTE).conversation("chat-1")).await;
    conversation::assert_used_up(&replica(&redis, A_MINUTE).conversation("chat-1")).await;
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn lookups_keep_their_age() {
    let redis = running_server(DUMP);
    let session = replica(&redis, WHEN_A_IS_STALE).conversation("chat-1");
    conversation::assert_only_a_is_stale(&session).await;
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_restart_forgets_lookups_and_pending_calls_but_no_count() {
    let redis = restarted_server(DUMP);
    let session = replica(&redis, A_MINUTE).conversation("chat-1");
    assert_eq!(session.call("send_code", "{}").await.code(), "ok");
    conversation::assert_used_up(&session).await;
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_saved_session_opens_in_an_empty_server() {
    let redis = Redis::start();
    let session = replica(&redis, A_MINUTE).restore(SAVED).await.unwrap();
    conversation::assert_whole(&session).await;
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_saved_session_does_not_replace_later_entries() {
    let redis = running_server(DUMP);
    let dispatcher = replica(&redis, A_MINUTE);
    conversation::assert_whole(&dispatcher.conversation("chat-1")).await;
    conversation::assert_used_up(&dispatcher.restore(SAVED).await.unwrap()).await;
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_receipt_works_once_for_its_own_caller_and_order() {
    let redis = running_server(DUMP);
    let client = McpClient::start(shop::server_with_receipts(&replica(&redis, A_MINUTE))).await;
    let receipts = &held_by_the_client()["receipts"];
    let refund = async |caller: &str, order: &str, receipt: &Value| {
        let arguments = json!({"order_id": order, "get_order_receipt": receipt});
        mcp_code(&client.call(caller, "refund", &arguments).await)
    };
    let refused = "order_not_checked";
    assert_eq!(refund("bia", "A", &receipts["A"]).await, refused);
    assert_eq!(refund("ana", "A", &receipts["B"]).await, refused);
    assert_eq!(refund("ana", "C", &receipts["C"]).await, refused);
    assert_eq!(refund("ana", "A", &receipts["A"]).await, "ok");
    assert_eq!(refund("ana", "A", &receipts["A"]).await, refused);
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_question_that_an_mcp_client_was_asked_is_answered_once() {
    let redis = running_server(DUMP);
    let client = McpClient::start(shop::server_with_receipts(&replica(&redis, A_MINUTE))).await;
    let held = held_by_the_client();
    let arguments = json!({
        "order": "B",
        "amount": 500,
        "get_order_receipt": held["receipts"]["B"],
    });
    let state = &held["request_state"];

    let first = client.approve("ana", "credit", &arguments, state).await;
    assert_eq!(first["content"][0]["text"], "Credited 500 for B.");
    let second = client.approve("ana", "credit", &arguments, state).await;
    assert_eq!(mcp_code(&second), "approval_denied");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn an_mcp_callers_conversation_has_its_lookup_and_count() {
    let redis = running_server(DUMP);
    let dispatcher = replica(&redis, A_MINUTE).with_secret_keys(tool_tests::secret_keys(&[1]));
    let server = shop::server_with_conversations(&dispatcher);
    let client = McpClient::start(server).await;
    let order = json!({"order_id": "A"});

    let by_another = client.call("bia/chat-2", "refund", &order).await;
    assert_eq!(mcp_code(&by_another), "order_not_checked");
    let refund = client.call("ana/chat-2", "refund", &order).await;
    assert_eq!(mcp_code(&refund), "ok");
    let fourth_code = client.call("ana/chat-2", "send_code", &json!({})).await;
    assert_eq!(mcp_code(&fourth_code), "limit_reached");
}
