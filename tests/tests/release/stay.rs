//! What one conversation at the hotel left behind, whichever format it is read from.
//!
//! The caller `ana` made these calls in the conversation `stay-1`:
//!
//! | Call | Left behind |
//! |---|---|
//! | `find_by_email`, `find_by_phone` | lookups that returned A, B and C, and one distinct address |
//! | `get_booking` for A, B, C and the void D | four lookups, and four facts |
//! | `change_dates` for B | a reset of B's lookup, and a count of 1 out of 3 |
//! | `check_in` for A | a ban on cancelling A |
//! | `get_room` for 1 and 2, `hold_room` for 2 | one lookup that is not used up |
//! | `refund` of 700 for B | a success, and for the caller an hour's budget and an hour's ban |
//! | `refund` of 400 for E | a call that waits because of the budget, with a question |
//! | `charge` of 900 for A | a call that waits for `approval`, with a secret and a default |
//! | `wake_up` | a count of 1 out of 2 |
//! | `call_taxi` | for the caller, a count of 1 out of 2 |

use std::time::Duration;

use serde_json::{Value, json};
use tool_runtime::{Dispatcher, Session};

/// When the windows of an hour, and the lookups that count for ten minutes, have ended.
pub const AFTER_THE_WINDOWS: Duration = Duration::from_secs(3601);

pub fn conversation(dispatcher: &Dispatcher, key: &str) -> Session {
    dispatcher.for_caller("ana").conversation(key)
}

async fn expect(session: &Session, name: &str, arguments: Value, expected: &str) {
    let outcome = session.call(name, &arguments.to_string()).await;
    assert_eq!(outcome.code(), expected, "{name} {arguments}");
}

fn booking(id: &str) -> Value {
    json!({"booking": id})
}

/// Checks all that the conversation left behind, and uses up what can be used up.
pub async fn assert_whole(dispatcher: &Dispatcher) {
    let session = conversation(dispatcher, "stay-1");
    assert_bans(&session).await;
    assert_lookups(&session).await;
    assert_counts(&session).await;
    assert_facts(&session).await;
    assert_restrictions_of_the_caller(&conversation(dispatcher, "stay-2")).await;
    assert_pending_calls(&session).await;
}

async fn assert_bans(session: &Session) {
    expect(session, "cancel", booking("A"), "checked_in").await;
    expect(session, "cancel", booking("C"), "ok").await;
}

async fn assert_lookups(session: &Session) {
    expect(session, "check_in", booking("C"), "ok").await;
    expect(session, "check_in", booking("B"), "precondition_failed").await;
    expect(session, "check_in", booking("D"), "precondition_failed").await;

    let room = |number: u32| json!({"room": number});
    expect(session, "hold_room", room(2), "precondition_failed").await;
    expect(session, "hold_room", room(1), "ok").await;
    expect(session, "hold_room", room(1), "precondition_failed").await;

    expect(session, "change_dates", booking("D"), "not_their_booking").await;
    expect(session, "change_dates", booking("A"), "ok").await;
    expect(session, "change_dates", booking("C"), "ok").await;
}

async fn assert_counts(session: &Session) {
    expect(session, "change_dates", booking("A"), "limit_reached").await;

    let email = |address: &str| json!({"email": address});
    expect(
        session,
        "find_by_email",
        email("bia@example.com"),
        "limit_reached",
    )
    .await;
    expect(session, "find_by_email", email("ana@example.com"), "ok").await;

    let again = json!({"booking": "B", "cents": 1});
    expect(session, "refund", again, "limit_reached").await;

    expect(session, "wake_up", json!({}), "ok").await;
    expect(session, "wake_up", json!({}), "limit_reached").await;
}

async fn assert_facts(session: &Session) {
    let charge = |id: &str| json!({"booking": id, "cents": 10, "code": "123"});
    expect(session, "charge", charge("D"), "ok").await;
    expect(session, "charge", charge("E"), "over_the_price").await;
}

async fn assert_restrictions_of_the_caller(other: &Session) {
    expect(other, "cancel", booking("B"), "precondition_failed").await;
    expect(
        other,
        "give_voucher",
        json!({"cents": 301}),
        "limit_reached",
    )
    .await;
    expect(other, "give_voucher", json!({"cents": 300}), "ok").await;
    expect(other, "call_taxi", json!({}), "ok").await;
    expect(other, "call_taxi", json!({}), "limit_reached").await;
}

async fn assert_pending_calls(session: &Session) {
    let mut pending = session.pending().await.unwrap();
    // Both were made at one time, so a store may give them in either order.
    pending.sort_by_key(|call| call.tool().to_owned());
    let [charge, refund] = &pending[..] else {
        panic!("expected two pending calls, got {pending:?}");
    };
    assert_eq!(refund.question(), Some("Refund 400 for E?"));
    let approved = session.approve(refund.id()).await;
    assert_eq!(approved.to_text(), "Refunded 400 for E.");

    let approved = session.approve(charge.id()).await;
    assert_eq!(approved.to_text(), "Charged 900 BRL for A with 123.");
    assert_eq!(session.approve(charge.id()).await.code(), "approval_denied");
}

/// Checks the stored times, with a dispatcher whose clock is at [`AFTER_THE_WINDOWS`].
pub async fn assert_only_the_windows_have_ended(dispatcher: &Dispatcher) {
    let session = &conversation(dispatcher, "stay-1");
    expect(session, "check_in", booking("C"), "precondition_failed").await;
    expect(session, "cancel", booking("B"), "ok").await;
    expect(session, "give_voucher", json!({"cents": 1000}), "ok").await;

    expect(session, "cancel", booking("A"), "checked_in").await;
    expect(session, "change_dates", booking("C"), "ok").await;
}
