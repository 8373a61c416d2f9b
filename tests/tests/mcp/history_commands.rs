//! Guards on history in an application's `serve`, `chat`, `replay` and `check`.

use serde_json::{Value, json};
use tool_tests::model::{Model, calls, says};

use crate::mcp::harness::folder::Folder;
use crate::mcp::harness::messages::{initialize, initialized, refusal, text, yes_to};
use crate::mcp::harness::process::{Process, command};

const KIOSK: &str = env!("CARGO_BIN_EXE_kiosk");
const HOUR_MS: u64 = 3_600_000;

/// Spaces separate the arguments.
fn start<'a>(folder: &'a Folder, arguments: &str) -> Process<'a> {
    let mut kiosk = command(folder, KIOSK);
    kiosk
        .current_dir(folder.path(""))
        .args(arguments.split(' '));
    Process::spawn(folder, &mut kiosk)
}

async fn serve_one_conversation(folder: &Folder) -> Process<'_> {
    let mut server = start(
        folder,
        "serve --one-conversation --caller ana --store kiosk.sqlite",
    );
    server.send(initialize());
    server.response(0).await;
    server.send(initialized());
    server
}

fn request(id: u32, name: &str, arguments: Value) -> Value {
    let params = json!({"name": name, "arguments": arguments});
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
}

async fn call(server: &mut Process<'_>, id: u32, name: &str, arguments: Value) -> Value {
    server.send(request(id, name, arguments));
    server.response(id).await["result"].clone()
}

/// What a command printed for its lines.
struct Printed {
    /// The code of each error, or `ok`.
    codes: Vec<String>,
    stderr: Vec<String>,
}

async fn run(arguments: &str, lines: &[Value]) -> Printed {
    let folder = Folder::new();
    let mut kiosk = start(&folder, arguments);
    for line in lines {
        kiosk.send(line);
    }
    kiosk.close_input();
    assert_eq!(kiosk.exit_code().await, Some(0), "{}", kiosk.stderr());
    let mut codes = Vec::new();
    for outcome in folder.json_lines("stdout") {
        let code = outcome["error"]["error"].as_str().unwrap_or("ok");
        codes.push(code.to_owned());
    }
    Printed {
        codes,
        stderr: folder.lines("stderr"),
    }
}

#[tokio::test]
async fn serve_does_not_start_without_the_scopes_that_its_guards_need() {
    for (arguments, reason) in [
        (
            "serve --caller ana --store kiosk.sqlite",
            "counts within a conversation",
        ),
        ("serve --one-conversation --caller ana", "with_store"),
        ("serve --one-conversation", "cannot tell who calls"),
        ("serve --one-conversation --http 0", "cannot be used with"),
    ] {
        let folder = Folder::new();
        let mut server = start(&folder, arguments);
        assert_eq!(server.exit_code().await, Some(2), "{arguments}");
        server.assert_told(reason);
    }
}

#[tokio::test]
async fn serve_for_one_conversation_keeps_the_history_and_takes_no_receipts() {
    let folder = Folder::new();
    let mut server = serve_one_conversation(&folder).await;
    let order = json!({"order_id": "A"});
    let early = call(&mut server, 1, "cancel", order.clone()).await;
    assert_eq!(refusal(&early)["error"], "precondition_failed");

    call(&mut server, 2, "list_orders", json!({})).await;
    let first = call(&mut server, 3, "cancel", order.clone()).await;
    assert_eq!(text(&first), "Cancelled A.");
    let second = call(&mut server, 4, "cancel", order).await;
    assert_eq!(refusal(&second)["error"], "limit_reached");

    server.send(json!({"jsonrpc": "2.0", "id": 5, "method": "tools/list"}));
    assert!(server.response(5).await["result"]["tools"].is_array());
    let everything = folder.lines("stdout").concat();
    assert!(!everything.contains("receipt"), "{everything}");
}

#[tokio::test]
async fn an_older_client_is_asked_the_question_over_stdio() {
    let folder = Folder::new();
    let mut server = serve_one_conversation(&folder).await;
    server.send(request(1, "credit", json!({"cents": 480, "to": "Bia"})));
    let is_question = |message: &Value| message["method"] == "elicitation/create";
    let question = server.messages(1, is_question).await.remove(0);
    let message = question["params"]["message"].as_str().unwrap();
    assert_eq!(message.lines().next(), Some("Credit 480 cents to Bia?"));

    server.send(yes_to(&question));
    let response = server.response(1).await;
    assert_eq!(text(&response["result"]), "Credited 480 cents to Bia.");
}

#[tokio::test]
async fn chat_shows_the_question_to_the_person_and_not_to_the_model() {
    let credit = calls(&[("credit", json!({"cents": 480, "to": "Bia"}))]);
    let model = Model::start([credit, says("Done.")]).await;
    let url = &model.url;
    let arguments = format!(
        "chat --api anthropic --model scripted --base-url {url} --caller ana --store kiosk.sqlite"
    );
    let folder = Folder::new();
    let mut chat = start(&folder, &arguments);
    chat.send("Credit Bia.\ny");
    chat.close_input();
    assert_eq!(chat.exit_code().await, Some(0));
    chat.assert_told("question: Credit 480 cents to Bia?\napprove: credit ");

    let history = model.seen()[1].body["messages"].to_string();
    assert!(history.contains("Credited 480 cents to Bia."), "{history}");
    assert!(!history.contains("to Bia?"), "{history}");
}

#[tokio::test]
async fn replay_holds_a_callers_limit_across_sessions_and_not_across_callers() {
    let lines = [
        json!({"name": "give_voucher", "caller": "ana", "session": "1"}),
        json!({"name": "give_voucher", "caller": "ana", "session": "2"}),
        json!({"name": "give_voucher", "caller": "ana"}),
        json!({"name": "give_voucher", "caller": "bia", "session": "1"}),
    ];
    let codes = run("replay", &lines).await.codes;
    assert_eq!(codes, ["ok", "limit_reached", "limit_reached", "ok"]);
}

#[tokio::test]
async fn replay_keeps_apart_two_callers_sessions_of_the_same_name() {
    let order = json!({"order_id": "A"});
    let lines = [
        json!({"name": "list_orders", "caller": "ana", "session": "1"}),
        json!({"name": "cancel", "arguments": order, "caller": "bia", "session": "1"}),
        json!({"name": "cancel", "arguments": order, "caller": "ana", "session": "1"}),
    ];
    let codes = run("replay", &lines).await.codes;
    assert_eq!(codes, ["ok", "precondition_failed", "ok"]);
}

#[tokio::test]
async fn replay_refuses_a_line_without_the_caller_that_a_guard_needs() {
    let lines = [
        json!({"name": "give_voucher", "session": "1"}),
        json!({"name": "give_voucher", "session": "1", "caller": null}),
    ];
    let printed = run("replay", &lines).await;
    assert_eq!(printed.codes, ["internal_error", "internal_error"]);
    let stderr = printed.stderr.concat();
    assert!(stderr.contains("scope = caller"), "{stderr}");
}

#[tokio::test]
async fn replay_takes_the_caller_from_its_flag_where_a_line_names_none() {
    let lines = [
        json!({"name": "give_voucher"}),
        json!({"name": "give_voucher", "caller": "ana"}),
        json!({"name": "give_voucher", "caller": "bia"}),
    ];
    let codes = run("replay --caller ana", &lines).await.codes;
    assert_eq!(codes, ["ok", "limit_reached", "ok"]);
}

#[tokio::test]
async fn check_judges_by_the_recorded_endings_and_counts_each_guards_refusals() {
    let cancel = |order_id: &str, ending: &str| {
        let arguments = json!({"order_id": order_id});
        json!({"name": "cancel", "arguments": arguments, "session": "1", ending: "."})
    };
    // The real tool lists A and B, so only the recorded result can permit X.
    let lines = [
        json!({"name": "list_orders", "session": "1", "result": ["X"]}),
        cancel("A", "result"),
        cancel("B", "result"),
        cancel("X", "error"),
        cancel("X", "result"),
        cancel("X", "result"),
    ];
    let printed = run("check", &lines).await;
    let unlisted = "precondition_failed";
    assert_eq!(
        printed.codes,
        ["ok", unlisted, unlisted, "ok", "ok", "limit_reached"]
    );
    assert_eq!(
        printed.stderr,
        [
            "checked: 6 calls, 3 refused",
            "cancel: 1 limit(successes = 1, per(order_id))",
            "cancel: 2 requires(list_orders(return = order_id))",
        ]
    );
}

#[tokio::test]
async fn check_groups_lines_by_caller_and_times_them_by_their_own_clock() {
    let voucher = |caller: &str, time_ms: u64| {
        json!({
            "name": "give_voucher",
            "result": "Given.",
            "caller": caller,
            "time_ms": time_ms
        })
    };
    let lines = [
        voucher("ana", HOUR_MS),
        voucher("bia", HOUR_MS),
        voucher("ana", 2 * HOUR_MS - 1),
        voucher("ana", 2 * HOUR_MS),
    ];
    let codes = run("check", &lines).await.codes;
    assert_eq!(codes, ["ok", "ok", "limit_reached", "ok"]);
}

#[tokio::test]
async fn check_reports_a_rule_as_not_judged() {
    let lines = [json!({"name": "give_voucher", "result": "Given.", "caller": "ana"})];
    assert_eq!(
        run("check", &lines).await.stderr,
        [
            "checked: 1 calls, 0 refused",
            "give_voucher: 1 not judged: rule(in_stock())",
        ]
    );
}
