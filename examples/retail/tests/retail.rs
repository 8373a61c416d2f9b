//! One conversation, with the calls that run and the calls that are refused.

use tool_runtime::Session;
use tool_runtime::serde_json::{Value, json};

/// Makes a call, approves it if it waits, and asserts how it ends.
#[track_caller]
fn expect(session: &Session, name: &str, arguments: Value, expected: &str) {
    let mut outcome = session.call_blocking(name, &arguments.to_string());
    let mut success = "ok";
    if let Some(pending) = outcome.pending() {
        outcome = pollster::block_on(session.approve(pending.id()));
        success = "approved";
    }
    let ending = outcome.error().map_or(success, |error| error.code());
    assert_eq!(ending, expected, "{}", outcome.to_text());
}

#[test]
fn a_conversation_is_held_to_the_policy() {
    const UNMET: &str = "precondition_failed";
    let chat = &retail::tools().unwrap().bind(()).session();

    // One user, who has been identified.
    let moving = |user: &str| json!({"user_id": user, "address": "1 Elm St"});
    expect(chat, "get_user_details", json!({"user_id": "ana"}), UNMET);
    expect(chat, "list_all_product_types", json!({}), UNMET);
    expect(
        chat,
        "find_user_id_by_email",
        json!({"email": "ana@example.com"}),
        "ok",
    );
    expect(chat, "get_user_details", json!({"user_id": "ana"}), "ok");
    expect(chat, "modify_user_address", moving("ana"), "approved");
    expect(
        chat,
        "find_user_id_by_name_zip",
        json!({"first_name": "Bo", "last_name": "Li", "zip": "1"}),
        "ok",
    );
    expect(chat, "modify_user_address", moving("bo"), "limit_reached");

    // Only that user's orders, and only products by their own ids.
    expect(chat, "get_order_details", json!({"order_id": "P9"}), UNMET);
    for order in ["P1", "P2", "D1", "D2"] {
        expect(chat, "get_order_details", json!({"order_id": order}), "ok");
    }
    expect(
        chat,
        "get_product_details",
        json!({"product_id": "white"}),
        UNMET,
    );
    expect(
        chat,
        "get_product_details",
        json!({"product_id": "lamp"}),
        "ok",
    );

    // Cancelling.
    let cancel = |order: &str, reason: &str| json!({"order_id": order, "reason": reason});
    let redirect = |order: &str| json!({"order_id": order, "address": "1 Elm St"});
    expect(
        chat,
        "cancel_pending_order",
        cancel("D1", "no longer needed"),
        UNMET,
    );
    expect(
        chat,
        "cancel_pending_order",
        cancel("P1", "too dear"),
        "invalid_arguments",
    );
    expect(
        chat,
        "cancel_pending_order",
        cancel("P1", "no longer needed"),
        "approved",
    );
    expect(chat, "modify_pending_order_address", redirect("P1"), UNMET);

    // Changing and exchanging.
    let pay = |method: Value| json!({"order_id": "P2", "payment_method_id": method});
    let swap = |order: &str, item: &str, method: &str| json!({"order_id": order, "item_ids": ["white"], "new_item_ids": [item], "payment_method_id": method});
    expect(
        chat,
        "modify_pending_order_address",
        redirect("P2"),
        "approved",
    );
    expect(
        chat,
        "modify_pending_order_payment",
        pay(json!(["amex", "gift"])),
        "invalid_arguments",
    );
    expect(
        chat,
        "modify_pending_order_payment",
        pay(json!("visa")),
        UNMET,
    );
    expect(
        chat,
        "modify_pending_order_payment",
        pay(json!("amex")),
        "approved",
    );
    expect(chat, "get_order_details", json!({"order_id": "P2"}), "ok");
    for (name, order, wrong_order) in [
        ("modify_pending_order_items", "P2", "D1"),
        ("exchange_delivered_order_items", "D1", "P2"),
    ] {
        expect(chat, name, swap(wrong_order, "green", "visa"), UNMET);
        expect(chat, name, swap(order, "red", "visa"), UNMET);
        expect(chat, name, swap(order, "green", "a stranger's card"), UNMET);
        expect(chat, name, swap(order, "green", "visa"), "approved");
        expect(chat, "get_order_details", json!({"order_id": order}), "ok");
        expect(chat, name, swap(order, "green", "visa"), "limit_reached");
    }
    expect(
        chat,
        "modify_pending_order_address",
        redirect("P2"),
        "items_changed",
    );
    expect(
        chat,
        "cancel_pending_order",
        cancel("P2", "no longer needed"),
        "items_changed",
    );

    // Returning.
    let give_back = |order: &str, method: &str| json!({"order_id": order, "item_ids": ["white"], "payment_method_id": method});
    expect(
        chat,
        "return_delivered_order_items",
        give_back("P2", "visa"),
        UNMET,
    );
    expect(
        chat,
        "return_delivered_order_items",
        give_back("D2", "amex"),
        UNMET,
    );
    expect(
        chat,
        "return_delivered_order_items",
        give_back("D2", "gift"),
        "approved",
    );
    expect(
        chat,
        "return_delivered_order_items",
        give_back("D1", "visa"),
        "approved",
    );
}
