//! What release 0.1.0 counted still binds a call with the same spelling, though its key is now
//! made otherwise.

use serde_json::json;
use tool_tests::code;

use crate::release::ledger;

#[tokio::test]
async fn an_old_count_ban_or_reset_binds_the_same_spelling() {
    let saved = include_str!("v2/spellings.json");
    let session = ledger::dispatcher().restore(saved).await.unwrap();
    let [
        _,
        (_, amount),
        (_, time),
        (_, address),
        (_, folder),
        (_, orders),
    ] = ledger::calls();

    for (name, arguments, expected) in [
        ("pay", &amount, "limit_reached"),
        ("pay", &json!({"amount": "2.50"}), "ok"),
        ("book", &time, "ok"),
        ("book", &time, "limit_reached"),
        ("mail", &json!({"to": "bia@example.com"}), "limit_reached"),
        ("mail", &address, "ok"),
        ("empty", &folder, "limit_reached"),
        ("fill", &folder, "precondition_failed"),
        ("fill", &json!({"folder": "/srv//other/"}), "ok"),
        ("list", &folder, "precondition_failed"),
        ("list", &json!({"folder": "/srv//other/"}), "ok"),
        ("cancel", &orders, "precondition_failed"),
    ] {
        let outcome = code(&session, name, arguments.clone());
        assert_eq!(outcome, expected, "{name} {arguments}");
    }
}
