//! However a process is stopped, running calls get the grace and each gets its audit line.

use std::fs::File;

use serde_json::{Value, json};

use crate::mcp::harness::folder::Folder;
use crate::mcp::harness::messages::{call, call_with_progress, refusal, text};
use crate::mcp::harness::process::{BANK, Process, command, run_utility};
use crate::mcp::harness::soon;

const SIGNALS: [&str; 2] = ["TERM", "INT"];
const TRANSFERS: [&str; 2] = ["transfer", "transfer_sync"];

#[tokio::test]
async fn over_http_a_call_that_ends_within_the_grace_is_answered() {
    for signal in SIGNALS {
        let folder = Folder::new();
        let mut server = Process::start(&folder, "serve --http 0 --audit audit --grace 600");
        let client = server.client().await;
        let running = client.start_call("", "transfer");
        folder.wait_for(1, "debit").await;
        server.signal(signal);
        client.wait_until_turned_away().await;
        folder.open_gate();
        assert_eq!(text(&running.await.unwrap()), "Transferred.");
        assert_eq!(server.exit_code().await, Some(0));
        assert_eq!(folder.outcomes("transfer"), ["ok"]);
    }
}

#[tokio::test]
async fn over_http_each_call_that_outlasts_the_grace_gets_its_line() {
    let folder = Folder::new();
    let mut server = Process::start(&folder, "serve --http 0 --audit audit --grace 1");
    let client = server.client().await;
    for tool in TRANSFERS {
        for _ in 0..100 {
            client.start_call("", tool);
        }
    }
    folder.wait_for(200, "debit").await;
    server.signal("TERM");
    assert_eq!(server.exit_code().await, Some(0));
    for tool in TRANSFERS {
        assert_eq!(folder.outcomes(tool), ["cancelled"; 100], "{tool}");
    }
}

async fn ping_until_refused(server: &mut Process<'_>) -> Value {
    let mut id = 100;
    loop {
        server.send(call(id, "ping"));
        let result = &server.response(id).await["result"];
        if result["isError"] == true {
            return refusal(result);
        }
        id += 1;
    }
}

#[tokio::test]
async fn on_stdio_a_signal_refuses_new_calls_and_lets_a_running_one_end() {
    for signal in SIGNALS {
        let folder = Folder::new();
        let mut server = Process::serve_stdio(&folder, "--audit audit --grace 600").await;
        server.send(call(1, "transfer"));
        folder.wait_for(1, "debit").await;
        server.signal(signal);
        let refused = soon("a refusal", ping_until_refused(&mut server)).await;
        assert_eq!(refused["error"], "overloaded");

        folder.open_gate();
        assert_eq!(server.exit_code().await, Some(0));
        assert_eq!(text(&server.response(1).await["result"]), "Transferred.");
        assert_eq!(folder.outcomes("transfer"), ["ok"]);
    }
}

async fn start_both_transfers<'a>(folder: &'a Folder, grace: &str) -> Process<'a> {
    let flags = format!("--audit audit --grace {grace}");
    let mut server = Process::serve_stdio(folder, &flags).await;
    server.send(call(1, "transfer"));
    server.send(call(2, "transfer_sync"));
    folder.wait_for(2, "debit").await;
    server
}

#[track_caller]
fn assert_both_transfers_ended_as(folder: &Folder, outcome: &str) {
    for tool in TRANSFERS {
        assert_eq!(folder.outcomes(tool), [outcome], "{tool}");
    }
}

#[tokio::test]
async fn on_stdio_each_call_that_outlasts_a_signals_grace_gets_its_line() {
    let folder = Folder::new();
    let mut server = start_both_transfers(&folder, "1").await;
    server.signal("TERM");
    assert_eq!(server.exit_code().await, Some(0));
    assert_both_transfers_ended_as(&folder, "cancelled");
}

#[tokio::test]
async fn the_end_of_the_input_lets_running_calls_end_and_answers_them() {
    let folder = Folder::new();
    let mut server = start_both_transfers(&folder, "600").await;
    server.close_input();
    // rmcp by itself waits five seconds for them, and the grace must hold beyond that.
    tokio::time::sleep(std::time::Duration::from_secs(6)).await;
    folder.open_gate();
    assert_eq!(server.exit_code().await, Some(0));
    assert_both_transfers_ended_as(&folder, "ok");
    assert_eq!(text(&server.response(1).await["result"]), "Transferred.");
}

#[tokio::test]
async fn each_call_that_outlasts_the_end_of_the_input_gets_its_line() {
    let folder = Folder::new();
    let mut server = start_both_transfers(&folder, "1").await;
    server.close_input();
    assert_eq!(server.exit_code().await, Some(0));
    assert_both_transfers_ended_as(&folder, "cancelled");
}

#[tokio::test]
async fn a_signal_stops_a_stdio_server_that_has_no_client_yet() {
    let folder = Folder::new();
    let mut server = Process::start(&folder, "serve");
    server.send(json!({"jsonrpc": "2.0", "id": 1, "method": "ping"}));
    server.response(1).await;
    server.signal("TERM");
    assert_eq!(server.exit_code().await, Some(0));
}

#[tokio::test]
async fn a_signal_stops_a_stdio_server_whose_client_does_not_read() {
    let folder = Folder::new();
    let mut server = Process::serve_stdio_unread(&folder).await;
    server.send(call_with_progress(1, "chatter"));
    folder.wait_for(1, "chattered").await;
    server.signal("TERM");
    assert_eq!(server.exit_code().await, Some(0));
    assert_eq!(folder.outcomes("chatter"), ["ok"]);
}

#[tokio::test]
async fn a_signal_stops_a_server_whose_audit_file_is_stalled_and_it_fails() {
    let folder = Folder::new();
    run_utility("mkfifo", &[&folder.path("pipe")]);
    // Opening a pipe only for reading would wait for a writer.
    let mut options = File::options();
    let _unread = options
        .read(true)
        .write(true)
        .open(folder.path("pipe"))
        .unwrap();
    let mut server = Process::start(
        &folder,
        "serve --http 0 --audit pipe --strict-audit=false --grace 1",
    );
    let client = server.client().await;
    for _ in 0..20 {
        let memo = "x".repeat(60_000);
        client.call("", "pay", json!({"memo": memo})).await;
    }
    assert_eq!(folder.count("paid"), 20);
    server.signal("TERM");
    assert_eq!(server.exit_code().await, Some(2));
    server.assert_told("audit");
}

#[tokio::test]
async fn an_interrupted_call_command_lets_its_body_end() {
    for tool in TRANSFERS {
        let folder = Folder::new();
        let mut bank = Process::start(&folder, &format!("call {tool} --audit audit --grace 600"));
        folder.wait_for(1, "debit").await;
        bank.interrupt("INT").await;
        folder.open_gate();
        assert_eq!(bank.exit_code().await, Some(130));
        assert_eq!(folder.outcomes(tool), ["ok"]);
    }
}

#[tokio::test]
async fn an_interrupted_call_command_writes_the_line_of_a_body_that_outlasts_the_grace() {
    for tool in TRANSFERS {
        let folder = Folder::new();
        let mut bank = Process::start(&folder, &format!("call {tool} --audit audit --grace 1"));
        folder.wait_for(1, "debit").await;
        bank.signal("TERM");
        assert_eq!(bank.exit_code().await, Some(130));
        assert_eq!(folder.outcomes(tool), ["cancelled"]);
    }
}

#[tokio::test]
async fn an_interrupted_replay_ends_its_call_and_starts_no_other() {
    let folder = Folder::new();
    let mut bank = Process::start(&folder, "replay --audit audit --grace 600");
    bank.send(json!({"name": "transfer"}));
    bank.send(json!({"name": "pay"}));
    folder.wait_for(1, "debit").await;
    bank.interrupt("INT").await;
    folder.open_gate();
    assert_eq!(bank.exit_code().await, Some(130));
    assert_eq!(folder.outcomes("transfer"), ["ok"]);
    assert_eq!(folder.count("paid"), 0);
}

#[tokio::test]
async fn a_signal_ends_a_replay_that_waits_for_input() {
    let folder = Folder::new();
    let mut bank = Process::start(&folder, "replay");
    bank.send(json!({"name": "ping"}));
    bank.messages(1, |outcome| outcome["ok"] == true).await;
    bank.signal("INT");
    assert_eq!(bank.exit_code().await, Some(130));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_hang_up_lets_a_write_end_and_get_its_line() {
    let folder = Folder::new();
    // The tests themselves may run under `nohup`.
    let mut command = command(&folder, "env");
    command.args([
        "--default-signal=HUP",
        BANK,
        "call",
        "transfer",
        "--audit",
        "audit",
    ]);
    let mut bank = Process::spawn(&folder, &mut command);
    folder.wait_for(1, "debit").await;
    bank.interrupt("HUP").await;
    folder.open_gate();
    assert_eq!(bank.exit_code().await, Some(130));
    assert_eq!(folder.outcomes("transfer"), ["ok"]);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_server_under_nohup_outlives_a_hang_up() {
    let folder = Folder::new();
    let mut command = command(&folder, "nohup");
    let server = Process::spawn(&folder, command.args([BANK, "serve", "--http", "0"]));
    let client = server.client().await;
    server.interrupt("HUP").await;
    assert_eq!(client.call("", "ping", json!({})).await["isError"], false);
}
