//! One policy, written as attributes, with the builders and as text, is one policy.

use std::collections::BTreeSet;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use tool_runtime::guard::{Approval, CallPattern, Limit, NotAfter, Prerequisite, Rule};
use tool_runtime::tooling::snapshot;
use tool_runtime::{
    Catalog, Context, DynamicTool, Language, Output, ToolError, catalog, question, rule, tool,
};
use tool_tests::{Buffer, Clock};

const HOUR: Duration = Duration::from_secs(3600);
const BUDGET: u64 = 900;

#[derive(Serialize, JsonSchema)]
struct Order {
    status: String,
}

#[derive(Debug, thiserror::Error, ToolError)]
enum Declined {
    /// The bank said no.
    #[error("Declined.")]
    Declined,
}

fn order_of(id: &str) -> Order {
    let status = if id == "C" { "lost" } else { "paid" };
    Order {
        status: status.to_owned(),
    }
}

fn refund_of(cents: u64) -> Result<&'static str, Declined> {
    match cents {
        20 => Err(Declined::Declined),
        _ => Ok("Refunded."),
    }
}

fn check(holds: bool, code: &'static str) -> Result<(), ToolError> {
    match holds {
        true => Ok(()),
        false => Err(ToolError::new(code, "No.")),
    }
}

/// Gets an order.
#[tool(title = "Order", read_only, timeout = "5s", max_output = 500)]
async fn get_order(#[doc = "The order."] id: &str) -> Order {
    order_of(id)
}

/// Lists an order.
#[tool(read_only, max_calls = 2, limit(distinct(id) = 1, within = "1h"))]
fn list(#[doc = "The order."] id: &str) -> &str {
    id
}

/// Ships an order.
#[tool(requires(get_order(id), once), approval)]
fn ship(#[doc = "The order."] id: &str) -> &str {
    id
}

/// It is in whole tens.
#[rule]
fn round(cents: u64) -> Result<(), ToolError> {
    check(cents.is_multiple_of(10), "not_round")
}

/// Order B gets at most 100.
#[rule]
fn fair(order: &str, cents: u64) -> Result<(), ToolError> {
    check(order != "B" || cents <= 100, "unfair")
}

/// The amount is at most 100.
#[rule]
fn small(cents: u64) -> Result<(), ToolError> {
    check(cents <= 100, "large")
}

#[question]
fn confirm(cents: u64) -> String {
    format!("Refund {cents}?")
}

/// Refunds an order.
#[tool(
    destructive,
    requires(
        get_order(id = order_id, return.status = "paid") | list(id = order_id),
        reset_by(ship(id = order_id)),
        within = "1h",
        error = "unchecked",
        message = "Look {it} up."
    ),
    not_after(ship(id = order_id), within = "1h", scope = caller, else = approval),
    limit(successes = 2, per(order_id)),
    limit(sum(cents) = BUDGET, name = "goodwill", scope = caller),
    rule(fair(order_id, cents)),
    approval(unless = small(cents)),
    question = confirm(cents)
)]
fn refund(
    /// The order.
    #[arg(rename = "order")]
    order_id: &str,
    /// The amount.
    #[arg(rule(round))]
    cents: u64,
    /// The PIN.
    #[arg(sensitive, length(max = 4))]
    pin: &str,
) -> Result<&'static str, Declined> {
    _ = (order_id, pin);
    refund_of(cents)
}

fn as_attributes() -> Catalog {
    catalog![get_order, list, ship, refund].unwrap()
}

/// The same tools made at run time, without their guards.
struct Bare {
    get_order: DynamicTool,
    list: DynamicTool,
    ship: DynamicTool,
    refund: DynamicTool,
}

fn bare() -> Bare {
    let object = |properties: Value| {
        let required: Vec<&String> = properties.as_object().unwrap().keys().collect();
        json!({
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": false,
        })
    };
    let order = json!({"description": "The order.", "type": "string"});
    let by_id = object(json!({"id": order}));
    let id = |arguments: &Value| arguments["id"].as_str().unwrap().to_owned();
    let echo = move |arguments: Value, _: Context| async move { Ok(id(&arguments).into()) };
    let refund = object(json!({
        "order": order,
        "cents": {"description": "The amount.", "type": "integer", "format": "uint64", "minimum": 0},
        "pin": {"description": "The PIN.", "type": "string", "maxLength": 4},
    }));
    let result = json!({
        "type": "object",
        "properties": {"status": {"type": "string"}},
        "required": ["status"],
    });
    let get = move |arguments: Value, _| async move { Output::json(&order_of(&id(&arguments))) };
    let pay = |arguments: Value, _| async move {
        match refund_of(arguments["cents"].as_u64().unwrap()) {
            Ok(text) => Ok(text.into()),
            Err(_) => Err(ToolError::new("declined", "Declined.")),
        }
    };
    Bare {
        get_order: DynamicTool::new("get_order", "Gets an order.", by_id.clone(), get)
            .title("Order")
            .read_only()
            .with_output_schema(result),
        list: DynamicTool::new("list", "Lists an order.", by_id.clone(), echo).read_only(),
        ship: DynamicTool::new("ship", "Ships an order.", by_id, echo),
        refund: DynamicTool::new("refund", "Refunds an order.", refund, pay)
            .destructive()
            .error("declined", "The bank said no.")
            .sensitive("pin")
            .question(|arguments, _| format!("Refund {}?", arguments["cents"])),
    }
}

fn round_rule() -> Rule {
    Rule::on_argument(
        "round",
        "It is in whole tens.",
        "cents",
        |cents, _| async move { round(cents.as_u64().unwrap()) },
    )
}

fn fair_rule() -> Rule {
    let sentence = "Order B gets at most 100.";
    Rule::new("fair", sentence, ["order", "cents"], |call, _| async move {
        fair(
            call["order"].as_str().unwrap(),
            call["cents"].as_u64().unwrap(),
        )
    })
}

fn small_rule() -> Rule {
    Rule::new(
        "small",
        "The amount is at most 100.",
        ["cents"],
        |call, _| async move { small(call["cents"].as_u64().unwrap()) },
    )
}

fn with_builders() -> Catalog {
    let of_the_order = |tool: &str| CallPattern::new(tool).with_key("id", "order");
    let paid = of_the_order("get_order").with_literal("return.status", "paid");
    let checked = Prerequisite::matching(paid)
        .or(of_the_order("list"))
        .reset_by(of_the_order("ship"))
        .within(HOUR)
        .with_error("unchecked")
        .with_message("Look {it} up.");
    let not_shipped = NotAfter::new(of_the_order("ship")).within(HOUR);
    let looked_up = Prerequisite::new("get_order").with_key("id", "id");

    let tools = bare();
    let get_order = tools
        .get_order
        .timeout(Duration::from_secs(5))
        .max_output(500);
    let list = tools
        .list
        .max_calls(2)
        .limit(Limit::distinct("id", 1).within(HOUR));
    let ship = tools.ship.requires(looked_up.once()).approval();
    let refund = tools
        .refund
        .requires(checked)
        .not_after(not_shipped.per_caller().else_approval())
        .limit(Limit::successes(2).per("order"))
        .limit(Limit::sum("cents", BUDGET).named("goodwill").per_caller())
        .rule(round_rule())
        .rule(fair_rule())
        .approval_unless(small_rule());
    Catalog::new()
        .with_tools([get_order, list, ship, refund])
        .unwrap()
}

/// Rules are code, so they stay closures. Every other guard is added to the finished catalog.
fn as_text() -> Catalog {
    let policy = [
        ("get_order", r#"timeout = "5s""#),
        ("get_order", "max_output = 500"),
        ("list", "max_calls = 2"),
        ("list", r#"limit(distinct(id) = 1, within = "1h")"#),
        ("ship", "requires(get_order(id), once)"),
        ("ship", "approval"),
        (
            "refund",
            r#"requires(
                get_order(id = order, return.status = "paid") | list(id = order),
                reset_by(ship(id = order)),
                within = "1h",
                error = "unchecked",
                message = "Look {it} up.",
            )"#,
        ),
        (
            "refund",
            r#"not_after(ship(id = order), within = "1h", scope = caller, else = approval)"#,
        ),
        ("refund", "limit(successes = 2, per(order))"),
        (
            "refund",
            r#"limit(sum(cents) = 900, name = "goodwill", scope = caller)"#,
        ),
    ];
    let tools = bare();
    let refund = tools.refund.guard(Approval::waived_by(small_rule()));
    let mut catalog = Catalog::new()
        .with_tools([tools.get_order, tools.list, tools.ship, refund])
        .unwrap();
    for (tool, declaration) in policy {
        catalog = catalog.with_guard(tool, declaration).unwrap();
    }
    let catalog = catalog.with_guard("refund", round_rule()).unwrap();
    catalog.with_guard("refund", fair_rule()).unwrap()
}

#[test]
fn the_three_give_one_snapshot_in_each_language() {
    for language in [Language::English, Language::Portuguese] {
        let written = |catalog: Catalog| snapshot(&catalog.with_language(language));
        assert_eq!(written(with_builders()), written(as_attributes()));
        assert_eq!(written(as_text()), written(as_attributes()));
    }
}

/// All that the model, the approver and the audit log get from one seeded conversation.
async fn transcript(catalog: &Catalog, seed: u64, codes: &mut BTreeSet<String>) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let clock = Clock::default();
    let audit = Buffer::default();
    let dispatcher = catalog
        .bind(())
        .with_store(tool_runtime::Store::memory())
        .with_clock(clock.reader())
        .with_audit(audit.clone());
    let session = dispatcher.for_caller("ana").conversation("chat");
    let mut lines = Vec::new();
    for _ in 0..40 {
        clock.advance(random.u64(..900));
        let order = random.choice(["A", "B", "C"]).unwrap();
        let tool = random
            .choice(["get_order", "list", "ship", "refund", "refund"])
            .unwrap();
        let arguments = match tool {
            "refund" => json!({
                "order": order,
                "cents": random.choice([10, 15, 20, 100, 400]),
                "pin": random.choice(["1234", "1234", "1234", "12345"]),
            }),
            _ => json!({"id": order}),
        };
        let mut outcome = session.call(tool, &arguments.to_string()).await;
        codes.insert(outcome.code().to_owned());
        if let Some(pending) = outcome.pending() {
            lines.push(format!("{:?}", pending.question()));
            outcome = session.approve(pending.id()).await;
        }
        lines.push(outcome.to_text());
    }
    dispatcher.flush_audit(HOUR).await.unwrap();
    for line in audit.lines() {
        lines.push(format!("{} {}", line["arguments"], line["outcome"]));
    }
    lines
}

#[tokio::test]
async fn the_three_give_the_same_verdicts() {
    let (attributes, builders, text) = (as_attributes(), with_builders(), as_text());
    let mut codes = BTreeSet::new();
    for seed in 0..20 {
        let expected = transcript(&attributes, seed, &mut codes).await;
        assert!(!expected.concat().contains("1234"), "the PIN is secret");
        assert_eq!(transcript(&builders, seed, &mut codes).await, expected);
        assert_eq!(transcript(&text, seed, &mut codes).await, expected);
    }
    let every_verdict = [
        "approval_required",
        "declined",
        "invalid_arguments",
        "limit_reached",
        "not_round",
        "ok",
        "precondition_failed",
        "unchecked",
        "unfair",
    ];
    assert_eq!(Vec::from_iter(codes), every_verdict);
}
