//! The guide shows the code of these programs, and what they print.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use tool_runtime::serde_json::{self, Value, json};

// Its test is compiled in here too, so that what the test prints can be read.
#[expect(dead_code, reason = "only the test is run")]
#[path = "../src/bin/step6.rs"]
mod step6;

const GUIDE: &str = include_str!("../../../docs/guide.md");

fn section(step: usize) -> &'static str {
    let start = format!("{step}. ");
    let mut sections = GUIDE.split("\n## ");
    sections.find(|text| text.starts_with(&start)).unwrap()
}

fn rust_blocks(section: &str) -> Vec<&str> {
    let starts = section.split("```rust\n").skip(1);
    starts
        .map(|rest| rest.split_once("```").unwrap().0)
        .collect()
}

fn source(step: usize) -> String {
    let file = fs::read_to_string(format!("src/bin/step{step}.rs")).unwrap();
    // The guide leaves out the comment that opens the file.
    file.split_once("\n\n").unwrap().1.to_owned()
}

fn printed_by(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_snippet_is_in_the_program_of_its_step() {
    for step in 1..=7 {
        let source = source(step);
        for item in rust_blocks(section(step)).join("\n").split("\n\n") {
            assert!(source.contains(item), "step {step}: {item}");
        }
    }
}

#[test]
fn every_line_that_a_step_adds_is_shown() {
    let mut before = String::new();
    for step in 1..=7 {
        let (after, shown) = (source(step), rust_blocks(section(step)).concat());
        for line in after.lines().filter(|line| !before.contains(line)) {
            assert!(shown.contains(line), "step {step}: {line}");
        }
        before = after;
    }
}

#[test]
fn each_run_prints_what_the_guide_shows() {
    for (step, program) in [
        (1, env!("CARGO_BIN_EXE_step1")),
        (2, env!("CARGO_BIN_EXE_step2")),
        (3, env!("CARGO_BIN_EXE_step3")),
        (4, env!("CARGO_BIN_EXE_step4")),
        (5, env!("CARGO_BIN_EXE_step5")),
    ] {
        let printed = printed_by(&mut Command::new(program));
        let block = format!("```console\n$ cargo run --quiet\n{printed}```");
        assert!(section(step).contains(&block), "step {step}: {block}");
    }
}

#[test]
fn the_test_prints_what_the_guide_shows() {
    let this_program = std::env::current_exe().unwrap();
    let printed = printed_by(Command::new(this_program).arg("step6::")).replace("step6::", "");
    let line = printed.lines().find(|line| line.contains("...")).unwrap();
    assert!(
        section(6).contains(&format!("```text\n{line}\n```")),
        "{line}"
    );
}

#[test]
fn the_desktop_clients_configuration_starts_the_server() {
    let (_, rest) = section(7).split_once("```json\n").unwrap();
    let configuration: Value = serde_json::from_str(rest.lines().next().unwrap()).unwrap();
    let arguments = configuration["mcpServers"]["bikes"]["args"]
        .as_array()
        .unwrap();
    // With nothing on its input, the server stops at once.
    let mut server = Command::new(env!("CARGO_BIN_EXE_step7"));
    server.args(arguments.iter().filter_map(Value::as_str));
    assert_eq!(printed_by(&mut server), "");
}

#[test]
fn the_server_gives_and_takes_a_receipt_as_the_page_on_guards_shows() {
    let mut server = Command::new(env!("CARGO_BIN_EXE_step7"))
        .arg("serve")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut requests = server.stdin.take().unwrap();
    let mut replies = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut id = 0;
    let mut ask = |method: &str, params: Value| -> Value {
        id += 1;
        let request = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        writeln!(requests, "{request}").unwrap();
        let reply = replies.next().unwrap().unwrap();
        if method == "initialize" {
            let ready = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
            writeln!(requests, "{ready}").unwrap();
        }
        serde_json::from_str(&reply).unwrap()
    };
    let client = json!({"name": "tests", "version": "1"});
    ask(
        "initialize",
        json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}),
    );

    let mut transcript = String::new();
    let mut call = |name: &str, arguments: Value| {
        let reply = ask("tools/call", json!({"name": name, "arguments": arguments}));
        let text = reply["result"]["content"][0]["text"].as_str().unwrap();
        transcript += &format!("> {name} {arguments}\n{text}\n");
        reply
    };
    let priced = call("get_price", json!({"hours": 3}));
    let receipt = priced["result"]["structuredContent"]["get_price_receipt"]
        .as_str()
        .unwrap();
    call(
        "rent_bike",
        json!({"hours": 3, "get_price_receipt": receipt}),
    );
    drop(requests);
    assert!(server.wait().unwrap().success());

    let block = format!(
        "```text\n{}```",
        transcript.replace(receipt, "r411f1552c1f232d3")
    );
    assert!(
        include_str!("../../../docs/guards.md").contains(&block),
        "{block}"
    );
}
