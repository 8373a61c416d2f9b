//! The policy, on the sample records.

use airline::backend::{Copies, Records};
use serde_json::{Value, json};
use tool_runtime::tooling::Lint;
use tool_runtime::{Dispatcher, Outcome, Session};

const INES: &str = "ines_prado_1";
const TEO: &str = "teo_rocha_2";

fn airline() -> Dispatcher {
    airline::catalog()
        .unwrap()
        .bind(Copies::new(Records::sample()))
}

/// A conversation in which Ines and every reservation have been looked up.
fn informed() -> Session {
    let session = airline().session();
    look_up_user(&session, INES);
    for id in ["BASIC1", "INSURE", "FLOWN1", "DELAY1", "RECENT", "CALLED"] {
        look_up(&session, id);
    }
    session
}

/// Makes a call, and approves it if it waits.
fn call(session: &Session, name: &str, arguments: Value) -> Outcome {
    let outcome = session.call_blocking(name, &arguments.to_string());
    match outcome.pending() {
        Some(pending) => pollster::block_on(session.approve(pending.id())),
        None => outcome,
    }
}

/// The error's code, or `ok`.
fn code(session: &Session, name: &str, arguments: Value) -> String {
    call(session, name, arguments).code().to_owned()
}

fn look_up_user(session: &Session, id: &str) {
    assert!(call(session, "get_user_details", json!({"user_id": id})).is_ok());
}

fn look_up(session: &Session, id: &str) -> Value {
    let outcome = call(
        session,
        "get_reservation_details",
        json!({"reservation_id": id}),
    );
    serde_json::from_str(&outcome.to_text()).unwrap()
}

fn cancel(session: &Session, id: &str) -> String {
    code(session, "cancel_reservation", json!({"reservation_id": id}))
}

fn change(session: &Session, id: &str, cabin: &str, flights: &[Value]) -> String {
    let arguments = json!({
        "reservation_id": id, "cabin": cabin, "flights": flights, "payment_id": "credit_card_11"
    });
    code(session, "update_reservation_flights", arguments)
}

fn set_bags(session: &Session, id: &str, total: u32, nonfree: u32) -> String {
    let arguments = json!({
        "reservation_id": id, "total_baggages": total, "nonfree_baggages": nonfree,
        "payment_id": "gift_card_12"
    });
    code(session, "update_reservation_baggages", arguments)
}

fn compensate(session: &Session, user: &str, amount: u32) -> String {
    code(
        session,
        "send_certificate",
        json!({"user_id": user, "amount": amount}),
    )
}

fn leg(number: &str, day_in_may: u8) -> Value {
    json!({"flight_number": number, "date": format!("2024-05-{day_in_may}")})
}

fn pay(id: &str, amount: i64) -> Value {
    json!({"payment_id": id, "amount": amount})
}

fn passenger() -> Value {
    json!({"first_name": "Rui", "last_name": "Prado", "dob": "1990-01-02"})
}

/// A booking that the policy allows: a fare of $150, one bag at $50, and insurance at $30.
fn booking() -> Value {
    json!({
        "user_id": INES, "origin": "BOS", "destination": "DEN", "flight_type": "one_way",
        "cabin": "economy", "flights": [leg("GAR101", 20)], "passengers": [passenger()],
        "payment_methods": [pay("certificate_13", 90), pay("credit_card_11", 140)],
        "total_baggages": 3, "nonfree_baggages": 1, "insurance": "yes"
    })
}

#[test]
fn the_catalog_lints_clean() {
    let lint = Lint::new()
        .with_max_tools(14)
        .with_prompt(airline::SYSTEM_PROMPT);
    assert_eq!(lint.run(&airline::catalog().unwrap()), []);
}

#[test]
fn a_missing_lookup_is_a_failed_precondition() {
    let session = airline().session();
    assert_eq!(
        code(&session, "book_reservation", booking()),
        "precondition_failed"
    );
    assert_eq!(cancel(&session, "INSURE"), "precondition_failed");
    assert_eq!(compensate(&session, INES, 50), "precondition_failed");
}

#[test]
fn a_booking_that_breaks_one_rule_gets_that_rules_code() {
    let session = informed();
    let two_certificates = [pay("certificate_13", 100), pay("certificate_14", 50)];
    for (parameter, value, expected) in [
        (
            "passengers",
            json!(vec![passenger(); 6]),
            "invalid_arguments",
        ),
        (
            "payment_methods",
            json!([pay("credit_card_21", 230)]),
            "payment_method_not_in_profile",
        ),
        (
            "payment_methods",
            json!(two_certificates),
            "too_many_payment_methods",
        ),
        (
            "payment_methods",
            json!([pay("gift_card_12", 230)]),
            "balance_too_low",
        ),
        (
            "payment_methods",
            json!([pay("gift_card_12", -1)]),
            "negative_payment",
        ),
        (
            "payment_methods",
            json!([pay("credit_card_11", 200)]),
            "wrong_total",
        ),
        (
            "flight_type",
            json!("round_trip"),
            "flights_do_not_match_trip",
        ),
        (
            "flights",
            json!([leg("GAR101", 14)]),
            "flight_not_available",
        ),
        ("nonfree_baggages", json!(0), "wrong_bag_charge"),
        ("nonfree_baggages", json!(2), "wrong_bag_charge"),
    ] {
        let mut arguments = booking();
        arguments[parameter] = value;
        assert_eq!(code(&session, "book_reservation", arguments), expected);
    }
    assert_eq!(code(&session, "book_reservation", booking()), "ok");
}

#[test]
fn a_booking_uses_up_its_certificate_and_can_be_cancelled_without_a_lookup() {
    let session = informed();
    assert_eq!(code(&session, "book_reservation", booking()), "ok");
    assert_eq!(
        code(&session, "book_reservation", booking()),
        "payment_method_not_found"
    );
    assert_eq!(cancel(&session, "HATHAT"), "ok");
}

#[test]
fn a_conversation_books_for_one_user() {
    let session = informed();
    assert_eq!(code(&session, "book_reservation", booking()), "ok");
    look_up_user(&session, TEO);
    let mut arguments = booking();
    arguments["user_id"] = json!(TEO);
    arguments["total_baggages"] = json!(2);
    arguments["payment_methods"] = json!([pay("credit_card_21", 230)]);
    assert_eq!(
        code(&session, "book_reservation", arguments),
        "another_user"
    );
}

#[test]
fn basic_economy_changes_its_flights_only_after_its_cabin() {
    let session = informed();
    let later = [leg("GAR101", 21)];
    assert_eq!(
        change(&session, "BASIC1", "economy", &later),
        "basic_economy_is_fixed"
    );
    assert_eq!(
        change(&session, "BASIC1", "economy", &[leg("GAR101", 20)]),
        "ok"
    );
    assert_eq!(change(&session, "BASIC1", "economy", &later), "ok");
}

#[test]
fn a_change_keeps_the_route_and_the_price_of_a_flight_that_stays() {
    let session = informed();
    assert_eq!(
        change(&session, "INSURE", "economy", &[leg("GAR101", 20)]),
        "route_is_fixed"
    );
    let flights = [leg("GAR101", 20), leg("GAR102", 25)];
    assert_eq!(change(&session, "INSURE", "economy", &flights), "ok");
    assert_eq!(
        look_up(&session, "INSURE")["payment_history"][1],
        pay("credit_card_11", 40)
    );
}

#[test]
fn only_the_unflown_part_of_a_trip_can_change() {
    let session = informed();
    let both = [leg("GAR101", 20), leg("GAR102", 25)];
    assert_eq!(
        change(&session, "FLOWN1", "business", &both),
        "flight_already_used"
    );
    let way_back = [leg("GAR101", 13), leg("GAR102", 25)];
    assert_eq!(change(&session, "FLOWN1", "business", &way_back), "ok");
}

#[test]
fn bags_are_only_added_and_are_priced_by_the_current_cabin() {
    let session = informed();
    assert_eq!(set_bags(&session, "BASIC1", 0, 0), "bags_cannot_be_removed");
    assert_eq!(set_bags(&session, "BASIC1", 2, 0), "wrong_bag_charge");
    assert_eq!(set_bags(&session, "BASIC1", 2, 1), "ok");
    assert_eq!(
        change(&session, "BASIC1", "business", &[leg("GAR101", 20)]),
        "ok"
    );
    assert_eq!(set_bags(&session, "BASIC1", 3, 2), "wrong_bag_charge");
    assert_eq!(set_bags(&session, "BASIC1", 3, 1), "ok");
}

#[test]
fn passengers_can_be_replaced_and_not_added() {
    let session = informed();
    for (count, expected) in [(2, "passenger_count_is_fixed"), (1, "ok")] {
        let arguments = json!({"reservation_id": "BASIC1", "passengers": vec![passenger(); count]});
        assert_eq!(
            code(&session, "update_reservation_passengers", arguments),
            expected
        );
    }
}

#[test]
fn a_cancellation_needs_a_ground_and_an_unflown_trip() {
    let session = informed();
    assert_eq!(cancel(&session, "FLOWN1"), "trip_already_started");
    assert_eq!(cancel(&session, "BASIC1"), "not_refundable");
    for id in ["RECENT", "CALLED", "INSURE"] {
        assert_eq!(cancel(&session, id), "ok", "{id}");
    }
    assert_eq!(
        change(&session, "BASIC1", "business", &[leg("GAR101", 20)]),
        "ok"
    );
    assert_eq!(cancel(&session, "BASIC1"), "ok");
}

#[test]
fn a_cancelled_reservation_is_closed() {
    let session = informed();
    assert_eq!(cancel(&session, "INSURE"), "ok");
    assert_eq!(cancel(&session, "INSURE"), "reservation_cancelled");
    assert_eq!(set_bags(&session, "INSURE", 1, 0), "reservation_cancelled");
}

#[test]
fn the_person_is_told_when_a_cancellation_rests_on_insurance() {
    let outcome = informed().call_blocking("cancel_reservation", r#"{"reservation_id": "INSURE"}"#);
    let question = outcome.pending().unwrap().question().unwrap();
    assert!(question.ends_with("health or weather."), "{question}");
}

#[test]
fn a_delay_earns_one_certificate_once_the_reservation_has_changed() {
    let session = informed();
    assert_eq!(compensate(&session, INES, 50), "reservation_not_changed");
    assert_eq!(
        change(&session, "DELAY1", "economy", &[leg("GAR102", 24)]),
        "ok"
    );
    assert_eq!(compensate(&session, INES, 100), "wrong_compensation");
    assert_eq!(compensate(&session, INES, 50), "ok");
    assert_eq!(compensate(&session, INES, 50), "already_compensated");
}

#[test]
fn a_regular_member_in_economy_without_insurance_gets_no_certificate() {
    assert_eq!(compensate(&informed(), TEO, 100), "no_compensation_due");
}

#[test]
fn each_conversation_has_its_own_database() {
    let airline = airline();
    let first = airline.conversation("first");
    look_up(&first, "INSURE");
    assert_eq!(cancel(&first, "INSURE"), "ok");
    assert_eq!(look_up(&first, "INSURE")["status"], "cancelled");
    assert_eq!(
        look_up(&airline.conversation("second"), "INSURE")["status"],
        Value::Null
    );
}

#[test]
fn arithmetic_has_precedence_and_refuses_what_has_no_value() {
    let session = airline().session();
    let calculate = |text: &str| call(&session, "calculate", json!({"expression": text}));
    assert_eq!(calculate("2 + 3 * -(1 - 5) / 9").to_text(), "3.33");
    for text in ["", "1 / 0", "2 +", "(1", "1 2", "x", &"(".repeat(1000)] {
        assert_eq!(calculate(text).code(), "invalid_expression");
    }
}
