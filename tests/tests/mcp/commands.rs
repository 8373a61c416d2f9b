//! `call`, `replay` and `compare` lose nothing silently, and their audit file can be relied on.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use tool_tests::redis::Redis;

use crate::mcp::harness::folder::Folder;
use crate::mcp::harness::process::{BANK, Process, command};

/// Replays these lines to their end, and gives each outcome.
async fn replay(folder: &Folder, lines: &[Value]) -> Vec<Value> {
    let mut bank = Process::start(folder, "replay");
    for line in lines {
        bank.send(line);
    }
    bank.close_input();
    assert_eq!(bank.exit_code().await, Some(0));
    folder.json_lines("stdout")
}

#[tokio::test]
async fn replay_names_a_key_that_stands_in_for_the_arguments_and_runs_nothing() {
    for key in ["input", "args", "params", "parameters", "argumnets"] {
        let folder = Folder::new();
        let outcomes = replay(&folder, &[json!({"name": "pay", key: {"memo": "rent"}})]).await;
        assert_eq!(folder.count("paid"), 0, "{key}");
        let message = outcomes[0]["error"]["message"].as_str().unwrap();
        assert!(message.contains(key), "{message}");
    }
}

#[tokio::test]
async fn replay_ignores_other_extra_keys() {
    let folder = Folder::new();
    let lines = [
        json!({"name": "pay", "comment": "no arguments"}),
        json!({"name": "pay", "arguments": {}, "input": "what the user said"}),
    ];
    replay(&folder, &lines).await;
    assert_eq!(folder.count("paid"), 2);
}

#[tokio::test]
async fn replay_refuses_an_audit_line_with_a_hidden_value() {
    let folder = Folder::new();
    let mut bank = Process::start(&folder, r#"call log_in {"pin":"1234"} --audit audit"#);
    assert_eq!(bank.exit_code().await, Some(0));
    let outcomes = replay(&folder, &folder.json_lines("audit")).await;
    assert_eq!(outcomes[0]["ok"], false);
    assert_eq!(folder.ledger(), ["logged in with 1234"]);
}

#[tokio::test]
async fn only_its_owner_can_read_a_new_audit_file() {
    let folder = Folder::new();
    let script = r#"umask 022 && exec "$0" call pay --audit audit"#;
    let mut bank = Process::spawn(&folder, command(&folder, "sh").args(["-c", script, BANK]));
    assert_eq!(bank.exit_code().await, Some(0));
    let metadata = std::fs::metadata(folder.path("audit")).unwrap();
    assert_eq!(metadata.permissions().mode() & 0o777, 0o600);
}

#[tokio::test]
async fn a_torn_last_line_of_the_audit_file_is_ended_first() {
    let folder = Folder::new();
    let fragment = r#"{"version":1,"time_"#;
    folder.write("audit", fragment);
    for _ in 0..2 {
        let mut bank = Process::start(&folder, "call pay --audit audit");
        assert_eq!(bank.exit_code().await, Some(0));
    }
    let lines = folder.lines("audit");
    assert_eq!(lines[0], fragment);
    assert_eq!(lines.len(), 5, "{lines:?}");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_lost_audit_line_is_a_failure_with_its_cause() {
    let folder = Folder::new();
    let mut bank = Process::start(&folder, "call pay --audit /dev/full --strict-audit=false");
    assert_eq!(bank.exit_code().await, Some(2));
    bank.assert_told("No space left on device");
    assert_eq!(folder.json_lines("stdout")[0]["ok"], true);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_strict_audit_refuses_a_write_that_it_cannot_record_and_allows_a_read() {
    let folder = Folder::new();
    let mut bank = Process::start(&folder, "replay --audit /dev/full");
    bank.send(json!({"name": "pay"}));
    bank.send(json!({"name": "ping"}));
    bank.close_input();
    assert_eq!(bank.exit_code().await, Some(2));
    let outcomes = folder.json_lines("stdout");
    assert_eq!(outcomes[0]["error"]["error"], "internal_error");
    assert_eq!(outcomes[0]["error"]["retryable"], true);
    assert_eq!(folder.count("paid"), 0);
    assert_eq!(outcomes[1]["ok"], true);
}

#[tokio::test]
async fn a_strict_audit_has_a_line_before_the_body_starts_and_one_after() {
    let folder = Folder::new();
    let mut bank = Process::start(&folder, "call transfer --audit audit --strict-audit");
    folder.wait_for(1, "debit").await;
    assert_eq!(folder.json_lines("audit")[0]["outcome"], "started");
    assert_eq!(folder.lines("audit").len(), 1);
    folder.open_gate();
    assert_eq!(bank.exit_code().await, Some(0));
    assert_eq!(folder.outcomes("transfer"), ["ok"]);
    assert_eq!(folder.lines("audit").len(), 2);

    let lines = folder.json_lines("audit");
    assert!(!lines[0]["call"].is_null(), "{}", lines[0]);
    assert_eq!(lines[0]["call"], lines[1]["call"]);
}

#[tokio::test]
async fn the_replay_of_a_strict_audit_runs_each_call_once() {
    let recorded = Folder::new();
    let mut bank = Process::start(&recorded, "call pay --audit audit --strict-audit");
    assert_eq!(bank.exit_code().await, Some(0));
    let folder = Folder::new();
    replay(&folder, &recorded.json_lines("audit")).await;
    assert_eq!(folder.ledger(), ["paid"]);
}

#[tokio::test]
async fn a_strict_audit_without_an_audit_file_refuses_a_write() {
    let folder = Folder::new();
    let mut bank = Process::start(&folder, "call pay --strict-audit");
    assert_eq!(bank.exit_code().await, Some(1));
    bank.assert_told("audit");
    assert_eq!(folder.count("paid"), 0);
}

#[tokio::test]
async fn the_cause_of_an_internal_error_goes_to_stderr_only() {
    let folder = Folder::new();
    let mut bank = Process::start(&folder, "call break_down");
    assert_eq!(bank.exit_code().await, Some(1));
    bank.assert_told("the vault is flooded");
    let stdout = folder.lines("stdout").concat();
    assert!(!stdout.contains("flooded"), "{stdout}");
}

async fn stderr_of(tool: &str, rust_log: Option<&str>) -> String {
    let folder = Folder::new();
    let mut command = command(&folder, BANK);
    if let Some(filter) = rust_log {
        command.env("RUST_LOG", filter);
    }
    let mut bank = Process::spawn(&folder, command.args(["call", tool]));
    bank.exit_code().await;
    bank.stderr()
}

#[tokio::test]
async fn rust_log_decides_what_goes_to_stderr() {
    assert_eq!(stderr_of("pay", None).await, "");
    let verbose = stderr_of("pay", Some("info")).await;
    assert!(verbose.contains("paying"), "{verbose}");
    assert_eq!(stderr_of("break_down", Some("off")).await, "");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_wrong_redis_password_is_told_on_stderr_without_the_password() {
    let redis = Redis::start();
    redis.command(&["CONFIG", "SET", "requirepass", "right"]);
    let url = redis.url().replace("//", "//:hunter2@");
    let folder = Folder::new();
    let mut bank = Process::start(&folder, &format!("replay --redis {url}"));
    bank.send(json!({"name": "refund", "arguments": {"id": "A"}, "session": "one"}));
    bank.close_input();
    bank.exit_code().await;
    let stderr = bank.stderr().to_lowercase();
    assert!(stderr.contains("password"), "{stderr}");
    assert!(!stderr.contains("hunter2"), "{stderr}");
}

/// A line of an eval's results, with the case's id in any encoding.
fn result_line(id: &[u8]) -> Vec<u8> {
    let start = br#"{"version":1,"fingerprint":"f","id":""#;
    let end = br#"","verdict":"correct","recovered":null}"#;
    [start.as_slice(), id, end, b"\n"].concat()
}

#[tokio::test]
async fn compare_gives_the_number_of_a_line_that_is_not_utf8() {
    let folder = Folder::new();
    let in_cp1252 = result_line(b"caf\xe9");
    for lines in [
        [result_line(b"a"), in_cp1252.clone(), result_line(b"b")].concat(),
        [result_line(b"a"), in_cp1252.clone()].concat(),
    ] {
        folder.write("results", lines);
        let mut bank = Process::start(&folder, "compare results results");
        assert_eq!(bank.exit_code().await, Some(2));
        bank.assert_told("line 2");
    }
}

#[tokio::test]
async fn compare_passes_over_a_last_line_that_was_cut_within_a_character() {
    let folder = Folder::new();
    let cut = b"{\"version\":1,\"id\":\"caf\xc3".to_vec();
    folder.write("results", [result_line(b"a"), cut].concat());
    let mut bank = Process::start(&folder, "compare results results");
    assert_eq!(bank.exit_code().await, Some(0));
}

#[tokio::test]
async fn a_file_of_calls_is_not_replayed_into_itself() {
    let folder = Folder::new();
    folder.write("calls", "{\"name\": \"pay\"}\n");
    for (arguments, cause) in [
        ("replay calls --audit ./calls", "it is also the audit log"),
        ("replay stdout", "it is also the output"),
        ("check stdout", "it is also the output"),
    ] {
        let mut bank = Process::start(&folder, arguments);
        assert_eq!(bank.exit_code().await, Some(2), "{arguments}");
        bank.assert_told(cause);
    }
    assert_eq!(folder.count("paid"), 0);
}

#[tokio::test]
async fn a_file_of_calls_may_be_one_array() {
    let calls = json!([{"name": "ping"}, {"name": "pay", "arguments": {"memo": "a\nb"}}, 7]);
    for text in [
        calls.to_string(),
        format!("\u{feff}\n{calls:#}\n").replace('\n', "\r\n"),
    ] {
        let folder = Folder::new();
        folder.write("calls", text);
        let mut bank = Process::start(&folder, "replay calls");
        assert_eq!(bank.exit_code().await, Some(0));
        let answers = folder.json_lines("stdout");
        assert_eq!(answers.len(), 3, "{answers:?}");
        assert_eq!(answers[0]["output"], "pong");
        assert_eq!(answers[1]["output"], "Paid, with 3 bytes of memo.");
        assert_eq!(answers[2]["error"]["error"], "invalid_json");
    }
}

#[tokio::test]
async fn a_broken_array_of_calls_gets_one_error_with_its_line() {
    let folder = Folder::new();
    folder.write("calls", "[\n{\"name\": \"pay\"}\n{\"name\": \"pay\"}\n]\n");
    let mut bank = Process::start(&folder, "replay calls");
    bank.exit_code().await;
    let [answer] = &folder.lines("stdout")[..] else {
        panic!("{:?}", folder.lines("stdout"));
    };
    assert!(
        answer.contains("array") && answer.contains("line 3"),
        "{answer}"
    );
    assert_eq!(folder.count("paid"), 0);
}
