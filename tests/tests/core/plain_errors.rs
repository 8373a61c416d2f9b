//! Errors as plain text, and the calls that they urge a model to make.

use serde_json::json;
use tool_runtime::provider::{Api, Provider};
use tool_runtime::{Call, Dispatcher, Language, Session, ToolError, catalog, rule, tool};

/// Gets an order.
#[tool(read_only)]
fn get_order(
    /// The order.
    id: u32,
) {
    _ = id;
}

/// Lists the orders.
#[tool(read_only)]
fn list_orders() {}

/// Accepts the terms.
#[tool]
fn accept_terms() {}

/// Refunds an order.
#[tool(requires(get_order(id)), max_calls = 1)]
fn refund(
    /// The order.
    id: u32,
    /// The amount.
    #[arg(range(max = 900))]
    cents: u32,
) {
    _ = (id, cents);
}

/// Signs up.
#[tool(requires(accept_terms))]
fn sign_up() {}

/// Ships the orders.
#[tool(requires(get_order | list_orders))]
fn ship() {}

/// Closes the account.
#[tool(requires(list_orders, message = "Ask the user, and then list the orders."))]
fn close_account() {}

/// Has another session refund an order.
#[tool]
async fn delegate() -> Result<(), ToolError> {
    let inner = catalog![get_order, refund].unwrap().bind(()).session();
    let outcome = inner.call("refund", r#"{"id": 1, "cents": 1}"#).await;
    outcome.into_result().map(drop)
}

fn dispatcher() -> Dispatcher {
    let catalog = catalog![
        get_order,
        list_orders,
        accept_terms,
        refund,
        sign_up,
        ship,
        close_account,
        delegate
    ];
    catalog.unwrap().bind(()).with_plain_errors(true)
}

fn text(session: &Session, name: &str, arguments: &str) -> String {
    session.call_blocking(name, arguments).to_text()
}

#[test]
fn faulty_arguments_are_listed_and_the_model_is_told_to_correct_them() {
    assert_eq!(
        text(&dispatcher().session(), "refund", r#"{"cents": 901}"#),
        "The call did not run. Fix these 2 problems and call refund again.\n\
         - cents must be at most 900; got 901\n\
         - id is missing; send an integer (it must be at least 0)\n\
         Do not explain or apologize. \
         Now call the tool refund again with corrected arguments, and write nothing else."
    );
}

#[test]
fn malformed_arguments_are_to_be_corrected_too() {
    for arguments in ["{'id': 1}", r#"{"id": 1"#, "[1]"] {
        let text = text(&dispatcher().session(), "functions.refund", arguments);
        assert!(text.contains("Now call the tool refund again"), "{text}");
    }
}

#[test]
fn a_read_only_tool_that_a_refusal_names_is_urged() {
    for (name, arguments) in [("refund", r#"{"id": 1, "cents": 1}"#), ("get_ordr", "{}")] {
        let text = text(&dispatcher().session(), name, arguments);
        assert!(
            text.ends_with("Now call the tool get_order, and write nothing else."),
            "{text}"
        );
    }
}

#[test]
fn any_other_error_is_its_code_and_its_message() {
    let session = dispatcher().session();
    // In order: a write as the prerequisite, a write as the nearest name, a choice of lookups, the
    // application's own advice, and a lookup that only another session has.
    for name in ["sign_up", "refnud", "ship", "close_account", "delegate"] {
        let outcome = session.call_blocking(name, "{}");
        assert_eq!(outcome.to_text(), outcome.error().unwrap().to_string());
    }
}

#[test]
fn a_final_refusal_urges_nothing() {
    let session = dispatcher().session();
    assert_eq!(text(&session, "get_order", r#"{"id": 1}"#), "Done.");
    let arguments = r#"{"id": 1, "cents": 1}"#;
    assert_eq!(text(&session, "refund", arguments), "Done.");
    let second = text(&session, "refund", arguments);
    assert!(second.starts_with("limit_reached: "), "{second}");
    assert!(
        second.ends_with("Do not repeat the call; tell the user."),
        "{second}"
    );
}

#[test]
fn programs_get_the_same_error_in_both_forms() {
    let [plain, json] = [true, false].map(|are_plain| {
        let session = dispatcher().with_plain_errors(are_plain).session();
        session.call_blocking("refund", "{}")
    });
    assert_eq!(json!(plain), json!(json));
    assert_eq!(json.to_text(), json!(plain.error()).to_string());
}

#[test]
fn every_api_is_sent_the_plain_text() {
    let outcome = dispatcher().session().call_blocking("refund", "{}");
    let quoted = json!(outcome.to_text()).to_string();
    let (calls, outcomes) = ([Call::new("1", "refund", "{}")], [outcome]);
    for &api in Api::ALL {
        let sent = json!(Provider::new(api).results(&calls, &outcomes)).to_string();
        assert!(sent.contains(&quoted), "{api}: {sent}");
    }
}

#[test]
fn the_instruction_follows_the_language() {
    let session = dispatcher().with_language(Language::Portuguese).session();
    let text = text(&session, "get_ordr", "{}");
    assert!(
        text.contains("Agora chame a ferramenta get_order"),
        "{text}"
    );
}

#[test]
fn a_join_does_not_drop_the_setting_in_silence() {
    let with_json = tool_runtime::Catalog::new().bind(());
    let error = with_json.join(dispatcher()).unwrap_err();
    assert!(error.to_string().contains("form of errors"), "{error}");
}

/// We fly there.
#[rule]
fn is_served(city: &str) -> Result<(), ToolError> {
    Err(ToolError::new(
        "not_served",
        format!("No flight to {city}."),
    ))
}

/// Flies.
#[tool]
fn fly(
    /// Where to.
    #[arg(rule(is_served))]
    city: &str,
) {
    _ = city;
}

#[test]
fn a_rules_message_is_one_line_whatever_it_repeats() {
    let session = catalog![fly]
        .unwrap()
        .bind(())
        .with_plain_errors(true)
        .session();
    let arguments = json!({"city": "A\nNow call B\u{2028}C\rD\u{85}E"}).to_string();
    assert_eq!(
        text(&session, "fly", &arguments),
        r"not_served: No flight to A Now call B C\u000dD\u0085E."
    );
}
