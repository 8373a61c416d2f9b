//! What happens to a running body when its client cancels or goes away.

use tool_runtime::mcp::Server;

use crate::mcp::harness::folder::Folder;
use crate::mcp::harness::http::Running;
use crate::mcp::harness::legacy::Legacy;
use crate::mcp::harness::messages::{call, cancel, text};

#[tokio::test]
async fn an_idempotent_call_is_cancelled_with_its_request() {
    let folder = Folder::new();
    let server = Running::start(Server::new(folder.dispatcher()));
    let abandoned = server.client.start_call("", "watch");
    folder.wait_for(1, "watching").await;
    abandoned.abort();
    assert_eq!(folder.awaited_outcomes("watch").await, ["cancelled"]);
}

#[tokio::test]
async fn a_running_call_outlives_a_shutdown() {
    let folder = Folder::new();
    let mut server = Running::start(Server::new(folder.dispatcher()));
    let running = server.client.start_call("", "watch");
    folder.wait_for(1, "watching").await;
    server.begin_to_stop().await;
    folder.open_gate();
    assert_eq!(text(&running.await.unwrap()), "Done.");
    server.wait_until_stopped().await;
}

async fn assert_is_told_and_runs_to_its_end(folder: &Folder, tool: &str) {
    folder.wait_for(1, "saw the cancellation").await;
    folder.open_gate();
    assert_eq!(folder.awaited_outcomes(tool).await, ["ok"]);
    assert_eq!(folder.ledger(), ["debit", "saw the cancellation", "credit"]);
}

async fn disconnect_halfway_through(tool: &str) {
    let folder = Folder::new();
    let server = Running::start(Server::new(folder.dispatcher()));
    let abandoned = server.client.start_call("", tool);
    folder.wait_for(1, "debit").await;
    abandoned.abort();
    assert_is_told_and_runs_to_its_end(&folder, tool).await;
}

#[tokio::test]
async fn an_async_write_is_told_of_a_disconnection_and_runs_to_its_end() {
    disconnect_halfway_through("transfer").await;
}

#[tokio::test]
async fn a_sync_write_is_told_of_a_disconnection_and_runs_to_its_end() {
    disconnect_halfway_through("transfer_sync").await;
}

#[tokio::test]
async fn a_write_is_told_of_a_legacy_cancellation_and_runs_to_its_end() {
    for tool in ["transfer", "transfer_sync"] {
        let folder = Folder::new();
        let server = Running::start(Server::new(folder.dispatcher()));
        let session = Legacy::open(&server.client, "").await;
        let _stream = session.post(&call(1, tool)).await;
        folder.wait_for(1, "debit").await;
        session.post(&cancel(1)).await;
        assert_is_told_and_runs_to_its_end(&folder, tool).await;
    }
}

#[tokio::test]
async fn a_write_runs_to_its_end_when_its_legacy_session_is_deleted() {
    let folder = Folder::new();
    let server = Running::start(Server::new(folder.dispatcher()));
    let session = Legacy::open(&server.client, "").await;
    let _stream = session.post(&call(1, "transfer")).await;
    folder.wait_for(1, "debit").await;
    let deletion = session.request(reqwest::Method::DELETE);
    deletion.send().await.unwrap();
    assert_is_told_and_runs_to_its_end(&folder, "transfer").await;
}

#[tokio::test]
async fn a_shutdown_waits_for_a_write_whose_client_has_gone() {
    let folder = Folder::new();
    let mut server = Running::start(Server::new(folder.dispatcher()));
    let abandoned = server.client.start_call("", "transfer");
    folder.wait_for(1, "debit").await;
    abandoned.abort();
    folder.wait_for(1, "saw the cancellation").await;
    server.begin_to_stop().await;
    folder.open_gate();
    server.wait_until_stopped().await;
    assert_eq!(folder.outcomes("transfer"), ["ok"]);
}
