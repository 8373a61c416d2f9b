//! The command line, as a process.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

/// The exit code, stdout and stderr.
fn run(arguments: &[&str], input: &[u8]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_support"));
    command
        .args(arguments)
        .env("SUPPORT_TODAY", "2030-03-01")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn codes(text: &str) -> Vec<String> {
    lines(text)
        .iter()
        .map(|line| line["error"]["error"].as_str().unwrap_or("ok").to_owned())
        .collect()
}

#[test]
fn the_readmes_replay_has_good_repaired_and_refused_calls() {
    let (status, out, err) = run(&["replay", "calls.jsonl"], b"");
    let expected = "order_not_checked invalid_cpf ok ok invalid_arguments ok order_not_checked approval_required invoice_too_old invalid_arguments ok unknown_tool";
    assert_eq!(
        (status, codes(&out).join(" ").as_str(), err.as_str()),
        (0, expected, "")
    );
    assert_eq!(lines(&out)[2]["repairs"].as_array().unwrap().len(), 2);
    assert_eq!(
        lines(&out)[5],
        json!({"ok": true, "output": {"protocol": "PRT-000001"}, "repairs": []})
    );
    assert_eq!(
        codes(&run(&["replay", "calls.jsonl", "--exact"], b"").1)[2],
        "invalid_arguments"
    );
    assert_eq!(
        codes(&run(&["replay", "calls.jsonl", "--approve"], b"").1)[7],
        "ok"
    );
    assert_eq!(
        codes(&run(&["replay", "calls.jsonl", "--role", "service"], b"").1)[0],
        "unknown_tool"
    );
}

#[test]
fn a_bad_line_is_answered_with_its_number_and_the_rest_run() {
    let find = r#"{"name":"find_customer","arguments":{"by":"email","value":"ana@example.com"}}"#;
    let order = r#"{"name":"get_order","arguments":{"order_id":"ORD-000017"}}"#;
    let input = [
        b"\xef\xbb\xbf",
        find.as_bytes(),
        b"\r\n\r\n{\"name\r\n\xff\xfe\n[1]\n",
        order.as_bytes(),
    ]
    .concat();
    let (status, out, _) = run(&["replay"], &input);
    assert_eq!(
        (status, codes(&out).join(" ").as_str()),
        (
            0,
            "ok invalid_json invalid_json invalid_json precondition_failed"
        )
    );
    let messages: Vec<String> = lines(&out)[1..4]
        .iter()
        .map(|line| line["error"]["message"].as_str().unwrap()[..7].to_owned())
        .collect();
    assert_eq!(messages, ["line 3:", "line 4:", "line 5:"]);
}

#[test]
fn exit_codes_tell_success_refusal_and_misuse_apart() {
    assert_eq!(
        run(
            &[
                "call",
                "find_customer",
                r#"{"by":"email","value":"ana@example.com"}"#
            ],
            b""
        )
        .0,
        0
    );
    assert_eq!(run(&["call", "find_customer"], b"").0, 1);
    assert_eq!(run(&["lint", "--deny"], b"").0, 0);
    assert_eq!(run(&["lint", "--max-tools", "3"], b"").0, 0);
    assert_eq!(
        run(
            &["lint", "--max-tools", "3", "--deny", "too-many-tools"],
            b""
        )
        .0,
        1
    );
    assert_eq!(
        run(
            &[
                "lint",
                "--max-tools",
                "3",
                "--deny",
                "--allow",
                "too-many-tools"
            ],
            b""
        )
        .0,
        0
    );
    assert_eq!(run(&["diff", "eval/vague-tools.json"], b"").0, 1);
    for misuse in [
        &["replay", "missing.jsonl"][..],
        &["export", "--role", "boss"],
        &["export", "--format", "xml"],
        &["lint", "--deny", "nope"],
    ] {
        let (status, out, err) = run(misuse, b"");
        assert!(
            status == 2 && out.is_empty() && err.starts_with("error"),
            "{misuse:?}: {err}"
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
    assert!(export().status.success() && export().stdout == export().stdout);
    let (status, out, _) = run(&["diff", "-", "--json"], &export().stdout);
    assert_eq!(
        (status, serde_json::from_str::<Value>(&out).unwrap()),
        (0, json!({"changes": []}))
    );
}

#[test]
fn the_manuals_transcript_is_what_the_program_prints() {
    let (_, transcript) = include_str!("../../../docs/tools.md")
        .split_once("```console\n$ support ")
        .unwrap();
    let (command, shown) = transcript
        .split_once("```")
        .unwrap()
        .0
        .split_once('\n')
        .unwrap();
    assert_eq!(
        run(
            &command
                .split(' ')
                .map(|word| word.trim_matches('\''))
                .collect::<Vec<_>>(),
            b""
        )
        .1,
        shown
    );
}
