//! The `tool-catalog` binary, as a process.
#![cfg(feature = "cli")]

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

/// Runs it on a catalog file with this content, which is `FILE` among the arguments.
fn run(name: &str, catalog: &[u8], arguments: &str, input: &str) -> (i32, String, String) {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&file, catalog).unwrap();
    let arguments = arguments.split(' ').map(|word| {
        if word == "FILE" {
            file.as_os_str()
        } else {
            word.as_ref()
        }
    });
    let mut command = Command::new(env!("CARGO_BIN_EXE_tool-catalog"));
    let mut child = command
        .args(arguments)
        .env("CLICOLOR_FORCE", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

const CATALOG: &[u8] = br#"[{"name":"add","parameters":{"properties":{"n":{"type":"integer","maximum":5}}}},{"name":"odd","parameters":{"if":{}}}]"#;

#[test]
fn check_answers_each_line_and_sums_up_on_stderr() {
    let (status, out, err) = run(
        "check",
        CATALOG,
        "check FILE",
        "{\"name\":\"add\",\"arguments\":{\"n\":\"1\"}}\n{\"name\":\"add\",\"arguments\":{\"n\":9}}",
    );
    let verdicts: Vec<Value> = out
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["ok"].clone())
        .collect();
    assert_eq!((status, json!(verdicts)), (0, json!([true, false])));
    assert!(
        [
            "`if` is not enforced",
            "2 calls, 1 refused",
            "1 maximum",
            "1 repaired"
        ]
        .iter()
        .all(|part| err.contains(part)),
        "{err}"
    );
}

#[test]
fn lint_and_diff_print_their_json_and_exit_with_1_when_they_should() {
    let (status, out, _) = run("json", CATALOG, "lint FILE --json --deny", "");
    let expected = json!({"rule": "vague-description", "tool": "add", "path": "", "message": "it has no description"});
    assert_eq!(
        (
            status,
            &serde_json::from_str::<Value>(&out).unwrap()["findings"][0]
        ),
        (1, &expected)
    );
    let (status, out, _) = run("json", CATALOG, "diff FILE - --json", "[]");
    assert_eq!(
        (
            status,
            &serde_json::from_str::<Value>(&out).unwrap()["changes"][0]["severity"]
        ),
        (1, &json!("breaking"))
    );
}

#[test]
fn a_files_text_cannot_drive_the_terminal() {
    let catalog = json!([{"name": "a\u{1b}]0;x\u{7}", "description": "\u{9b}2J\u{1b}[2J\u{202e}"}])
        .to_string();
    for command in [
        "lint FILE",
        "export FILE",
        "export FILE --format markdown",
        "export FILE --format anthropic",
    ] {
        let (status, out, err) = run("hostile", catalog.as_bytes(), command, "");
        assert!(
            status == 0
                && !["\u{1b}]", "\u{1b}[2J", "\u{7}", "\u{9b}", "\u{202e}"]
                    .iter()
                    .any(|code| out.contains(code) || err.contains(code)),
            "{out}{err}"
        );
    }
}

#[test]
fn a_file_in_another_encoding_is_named_as_such() {
    let (status, _, err) = run("utf16", b"\xff\xfe[\0]\0", "lint FILE", "");
    assert!(status == 2 && err.contains("save it as UTF-8"), "{err}");
}
