//! The command line, as a process.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

/// What came of one run of the program.
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    /// What it printed, as JSON Lines.
    fn lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Each line's error code, or `ok`.
    fn codes(&self) -> Vec<String> {
        self.lines()
            .iter()
            .map(|line| line["error"]["error"].as_str().unwrap_or("ok").to_owned())
            .collect()
    }
}

fn run(arguments: &[&str]) -> Run {
    run_with_input(arguments, b"")
}

fn run_with_input(arguments: &[&str], input: &[u8]) -> Run {
    let mut child = Command::new(env!("CARGO_BIN_EXE_support"))
        .args(arguments)
        .env("SUPPORT_TODAY", "2030-03-01")
        .env(
            "TOOL_RUNTIME_SECRET_KEYS",
            "a-key-for-this-example-and-for-nothing-else",
        )
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    Run {
        status: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Splits a command as a shell would, provided that no quoted word holds a space.
fn words(command: &str) -> Vec<&str> {
    command
        .split(' ')
        .map(|word| word.trim_matches('\''))
        .collect()
}

#[test]
fn the_readmes_replay_has_good_repaired_and_refused_calls() {
    let replay = run(&["replay", "calls.jsonl"]);
    assert_eq!(replay.status, 0);
    assert_eq!(replay.stderr, "");
    assert_eq!(
        replay.codes(),
        [
            "order_not_checked",
            "invalid_cpf",
            "ok",
            "ok",
            "invalid_arguments",
            "ok",
            "ok",
            "approval_required",
            "invoice_too_old",
            "invalid_arguments",
            "ok",
            "unknown_tool",
            "precondition_failed"
        ]
    );
    let lines = replay.lines();
    assert_eq!(lines[2]["repairs"].as_array().unwrap().len(), 2);
    assert_eq!(
        lines[5],
        json!({"ok": true, "output": {"protocol": "PRT-000001"}, "repairs": []})
    );
    assert_eq!(
        (&lines[6]["output"], &lines[6]["repeat"]),
        (&lines[5]["output"], &json!(true))
    );

    let exact = run(&["replay", "calls.jsonl", "--exact"]);
    assert_eq!(exact.codes()[2], "invalid_arguments");

    let approved = run(&["replay", "calls.jsonl", "--approve"]);
    assert_eq!(approved.codes()[7], "ok");

    let in_a_role = run(&["replay", "calls.jsonl", "--role", "service"]);
    assert_eq!(in_a_role.codes()[0], "unknown_tool");
}

#[test]
fn a_cancellation_waits_in_one_process_and_is_approved_in_another() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("desk.sqlite");
    let store = file.to_str().unwrap();
    let cancel = || run(&["replay", "cancel.jsonl", "--store", store]).codes();
    assert_eq!(run(&["pending", "--store", store]).status, 2);
    assert!(!file.exists());
    assert_eq!(cancel(), ["ok", "approval_required"]);

    let pending = run(&["pending", "--store", store]).lines().remove(0);
    assert_eq!(
        pending["question"],
        "Cancel ORD-000018 (Mesh extender, R$ 199,90)?"
    );
    let id = pending["id"].as_str().unwrap();
    assert_eq!(
        run(&["approve", id, "--by", "maria", "--store", store]).status,
        0
    );
    assert_eq!(cancel(), ["ok", "ok"]);
}

#[test]
fn a_bad_line_is_answered_with_its_number_and_the_rest_run() {
    let find = r#"{"name":"find_customer","arguments":{"by":"email","value":"ana@example.com"}}"#;
    let order = r#"{"name":"get_order","arguments":{"order_id":"ORD-000017"}}"#;
    let input = [
        b"\xef\xbb\xbf", // A byte order mark.
        find.as_bytes(),
        b"\r\n\r\n",    // Line 2 is blank.
        b"{\"name\r\n", // Line 3 is cut short.
        b"\xff\xfe\n",  // Line 4 is not UTF-8.
        b"[1]\n",       // Line 5 is not an object.
        order.as_bytes(),
    ]
    .concat();
    let replay = run_with_input(&["replay"], &input);
    assert_eq!(replay.status, 0);
    assert_eq!(
        replay.codes(),
        [
            "ok",
            "invalid_json",
            "invalid_json",
            "invalid_json",
            "precondition_failed"
        ]
    );
    for (line, number) in replay.lines()[1..4].iter().zip([3, 4, 5]) {
        let message = line["error"]["message"].as_str().unwrap();
        assert!(message.starts_with(&format!("line {number}:")), "{message}");
    }
}

#[test]
fn exit_codes_tell_success_refusal_and_misuse_apart() {
    let ana = r#"{"by":"email","value":"ana@example.com"}"#;
    assert_eq!(run(&["call", "find_customer", ana]).status, 0);
    assert_eq!(run(&["call", "find_customer"]).status, 1);

    let status = |command: &str| run(&words(command)).status;
    assert_eq!(status("lint --deny"), 0);
    assert_eq!(status("lint --max-tools 3"), 0);
    assert_eq!(status("lint --max-tools 3 --deny too-many-tools"), 1);
    assert_eq!(
        status("lint --max-tools 3 --deny --allow too-many-tools"),
        0
    );
    assert_eq!(status("diff eval/vague-tools.json"), 1);

    for command in [
        "replay missing.jsonl",
        "export --role boss",
        "export --format xml",
        "lint --deny nope",
    ] {
        let misuse = run(&words(command));
        assert_eq!(misuse.status, 2, "{command}: {}", misuse.stderr);
        assert_eq!(misuse.stdout, "", "{command}");
        assert!(
            misuse.stderr.starts_with("error"),
            "{command}: {}",
            misuse.stderr
        );
    }
}

#[test]
fn an_export_needs_no_database_and_has_no_difference_from_its_catalog() {
    let export = || {
        Command::new(env!("CARGO_BIN_EXE_support"))
            .arg("export")
            .env("SUPPORT_DB", "/no/such/folder/db")
            .output()
            .unwrap()
    };
    let first = export();
    assert!(first.status.success());
    assert_eq!(first.stdout, export().stdout);

    let diff = run_with_input(&["diff", "-", "--json"], &first.stdout);
    assert_eq!(diff.status, 0);
    let report: Value = serde_json::from_str(&diff.stdout).unwrap();
    assert_eq!(report, json!({"changes": []}));
}

#[test]
fn the_manuals_transcript_is_what_the_program_prints() {
    let manual = include_str!("../../../../docs/command-line.md");
    let (_, from_the_prompt) = manual.split_once("```console\n$ support ").unwrap();
    let (transcript, _) = from_the_prompt.split_once("```").unwrap();
    let (command, shown) = transcript.split_once('\n').unwrap();
    assert_eq!(run(&words(command)).stdout, shown);
}
