//! Values are compared as the body receives them, however they are spelt.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, SocketAddr};

use chrono::{NaiveDateTime, NaiveTime};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tool_runtime::{Catalog, DynamicTool, Session, Store, catalog, tool};
use tool_tests::code;
use uuid::Uuid;

const UUID: &str = "67e55044-10b1-426f-9247-bb680e5fe0c8";

/// Checks that the first of the `same` values uses up the limit of the rest, and not of `other`.
#[track_caller]
fn assert_one_value(catalog: &Catalog, same: Value, other: Value) {
    let session = catalog.bind(()).session();
    let mut expected = "ok";
    for spelling in same.as_array().unwrap() {
        assert_eq!(
            code(&session, "act", json!({"k": spelling})),
            expected,
            "{spelling}"
        );
        expected = "limit_reached";
    }
    assert_eq!(code(&session, "act", json!({"k": other})), "ok", "{other}");
}

/// A catalog whose one tool succeeds once for each value of this type.
macro_rules! once_for_each {
    ($(#[$attribute:meta])* $type:ty) => {{
        /// Acts.
        #[tool(limit(successes = 1, per(k)))]
        fn act(#[doc = "The key."] $(#[$attribute])* k: $type) {
            let _ = k;
        }
        catalog![act].unwrap()
    }};
}

fn dynamic(name: &str, k: Value) -> DynamicTool {
    let schema = json!({"type": "object", "properties": {"k": k}, "required": ["k"]});
    DynamicTool::new(name, "Acts.", schema, |_, _| async { Ok("Done.".into()) })
}

fn once_for_each_of_format(format: &str) -> Catalog {
    let act = dynamic("act", json!({"type": "string", "format": format}));
    Catalog::new()
        .with_tool(act.guard("limit(successes = 1, per(k))"))
        .unwrap()
}

#[test]
fn a_number_is_one_value_in_each_spelling() {
    let decimals = json!([1.5, "1.5", "1.50", "01.5", "0.15e1"]);
    assert_one_value(&once_for_each!(Decimal), decimals, json!("15"));
    assert_one_value(
        &once_for_each!(Decimal),
        json!(["0", "-0.0", 0]),
        json!("0.01"),
    );
    let long = json!(["1.000000000000000000001", "1.0000000000000000000010"]);
    assert_one_value(
        &once_for_each!(Decimal),
        long,
        json!("1.000000000000000000002"),
    );
    let in_cents = once_for_each!(
        #[arg(pattern(r"^\d+\.\d\d$"))]
        Decimal
    );
    assert_one_value(&in_cents, json!(["1.50", "01.50"]), json!("1.51"));
    assert_one_value(
        &once_for_each!(f32),
        json!([0.1, 0.100_000_001]),
        json!(0.100_000_1),
    );
    let beyond_a_double = json!([9_007_199_254_740_992_u64, 9_007_199_254_740_993_u64]);
    assert_one_value(&once_for_each!(f64), beyond_a_double, json!(1));
}

#[test]
fn a_time_is_one_value_in_each_spelling() {
    let instants = json!([
        "2032-03-01T00:30:00Z",
        "2032-03-01T00:30:00+00:00",
        "2032-03-01t00:30:00.000z",
        "2032-02-29T21:30:00-03:00",
        "2032-03-01T06:00:00+05:30",
    ]);
    let other = json!("2032-03-01T00:30:00+01:00");
    assert_one_value(
        &once_for_each!(jiff::Timestamp),
        instants.clone(),
        other.clone(),
    );
    assert_one_value(&once_for_each_of_format("date-time"), instants, other);
    let new_year = json!(["2031-12-31T23:00:00Z", "2032-01-01T01:00:00+02:00"]);
    assert_one_value(
        &once_for_each_of_format("date-time"),
        new_year,
        json!("2032-12-31T23:00:00Z"),
    );
    let times = json!(["23:00:00Z", "23:00:00+00:00", "01:00:00+02:00"]);
    assert_one_value(&once_for_each_of_format("time"), times, json!("23:00:01Z"));
    let local = json!(["10:00:00", "10:00:00.0", "10:00:00.000000000"]);
    assert_one_value(&once_for_each!(NaiveTime), local, json!("10:00:00.001"));
    let local = json!(["2030-01-31T10:00:00.5", "2030-01-31T10:00:00.500"]);
    assert_one_value(
        &once_for_each!(NaiveDateTime),
        local,
        json!("2030-01-31T10:00:00"),
    );
    let zoned = json!([
        "2030-01-31T10:00:00[UTC]",
        "2030-01-31T10:00:00.0+00:00[UTC]"
    ]);
    assert_one_value(
        &once_for_each!(jiff::Zoned),
        zoned,
        json!("2030-01-31T11:00:00[UTC]"),
    );
    let durations = json!(["PT1H30M", "PT90M", "PT5400S", "P0DT01H30M"]);
    assert_one_value(
        &once_for_each_of_format("duration"),
        durations,
        json!("P90M"),
    );
}

#[test]
fn an_address_is_one_value_in_each_spelling() {
    let urls = json!([
        "https://example.com/~ana",
        "HTTPS://EXAMPLE.com:443/~ana",
        "https://example.com/a/../%7Eana",
    ]);
    let other = json!("https://example.com/~Ana");
    assert_one_value(&once_for_each!(url::Url), urls.clone(), other.clone());
    assert_one_value(
        &once_for_each!(
            #[arg(url)]
            String
        ),
        urls,
        other,
    );
    let ips = json!(["2001:db8::1", "2001:DB8:0:0:0:0:0:01"]);
    assert_one_value(&once_for_each!(IpAddr), ips, json!("2001:db8::2"));
    let sockets = json!(["[2001:db8::1]:80", "[2001:DB8:0::1]:080"]);
    assert_one_value(
        &once_for_each!(SocketAddr),
        sockets,
        json!("[2001:db8::1]:81"),
    );
    let emails = json!(["ana@x.com", "ana@X.com", "Ana@x.com", "\"ana\"@x.com"]);
    assert_one_value(
        &once_for_each!(
            #[arg(email)]
            String
        ),
        emails,
        json!("bia@x.com"),
    );
    let hosts = json!(["x.com", "X.COM"]);
    assert_one_value(&once_for_each_of_format("hostname"), hosts, json!("y.com"));
    let uuids = json!([UUID, UUID.to_uppercase()]);
    assert_one_value(&once_for_each!(Uuid), uuids, json!(Uuid::nil()));
}

#[test]
fn a_plain_string_is_compared_exactly() {
    let session = once_for_each!(String).bind(()).session();
    for text in [
        "1.5",
        "1.50",
        "ana@x.com",
        "ana@X.com",
        UUID,
        &UUID.to_uppercase(),
    ] {
        assert_eq!(code(&session, "act", json!({"k": text})), "ok", "{text}");
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind")]
#[expect(dead_code)]
enum Order {
    Priced {
        prices: BTreeMap<String, Decimal>,
        tags: BTreeSet<String>,
        note: Option<String>,
    },
    Free,
}

#[test]
fn the_parts_of_a_value_are_respelt_at_any_depth() {
    let order = |price, tags| json!({"kind": "Priced", "prices": {"a": price}, "tags": tags});
    let mut with_a_null = order("1.5", ["x", "y"]);
    with_a_null["note"] = Value::Null;
    let same = json!([
        order("1.5", ["x", "y"]),
        order("1.50", ["y", "x"]),
        with_a_null
    ]);
    assert_one_value(&once_for_each!(Order), same, order("1.5", ["x", "z"]));
}

#[derive(Serialize, JsonSchema)]
struct Quote {
    /// It is plain text here, and a `Uuid` where it is used.
    id: String,
    price: Decimal,
}

/// Quotes an order.
#[tool(read_only)]
fn quote(#[doc = "The order."] id: &str) -> Quote {
    let price = Decimal::new(1500, 3);
    Quote {
        id: id.to_owned(),
        price,
    }
}

/// Buys at the quoted price.
#[tool(requires(quote(return.id = id, return.price = price), once))]
fn buy(#[doc = "The order."] id: Uuid, #[doc = "The price."] price: Decimal) {
    let _ = (id, price);
}

/// Takes the offer.
#[tool(requires(quote(return.price = "1.5")))]
fn take_offer() {}

fn shop() -> Session {
    catalog![quote, buy, take_offer].unwrap().bind(()).session()
}

#[test]
fn a_lookup_is_met_and_used_up_in_any_spelling() {
    let session = shop();
    let spellings = [UUID.to_owned(), UUID.to_uppercase()];
    for id in &spellings {
        assert_eq!(code(&session, "quote", json!({"id": id})), "ok");
    }
    assert_eq!(code(&session, "take_offer", json!({})), "ok");
    let buy = |id| code(&session, "buy", json!({"id": id, "price": 1.5}));
    assert_eq!(buy(&spellings[0]), "ok");
    assert_eq!(buy(&spellings[1]), "precondition_failed");
}

#[test]
fn a_refusal_names_a_value_as_the_model_spelt_it() {
    let arguments = json!({"id": UUID, "price": "2.50"}).to_string();
    let refusal = shop()
        .call_blocking("buy", &arguments)
        .into_result()
        .unwrap_err();
    assert!(refusal.message().contains("\"2.50\""), "{refusal}");
}

#[test]
fn a_ban_holds_if_either_side_knows_the_format() {
    let plain = json!({"type": "string"});
    let email = json!({"type": "string", "format": "email"});
    for (theirs, mine, later) in [
        (&email, &email, "ana@X.com"),
        (&plain, &email, "ana@X.com"),
        (&email, &plain, "Ana@x.com"),
        (&email, &plain, "ana@x.com"),
        (&email, &plain, "ANA@X.COM"),
    ] {
        let act = dynamic("act", mine.clone()).guard("not_after(block(k))");
        let catalog = Catalog::new().with_tools([dynamic("block", theirs.clone()), act]);
        let session = catalog.unwrap().bind(()).session();
        assert_eq!(code(&session, "block", json!({"k": "Ana@x.com"})), "ok");
        assert_eq!(
            code(&session, "act", json!({"k": later})),
            "precondition_failed"
        );
        assert_eq!(code(&session, "act", json!({"k": "bia@x.com"})), "ok");
    }
}

#[test]
fn a_lookup_of_one_mailbox_permits_nothing_for_another_case_of_it() {
    let email = json!({"type": "string", "format": "email"});
    let act = dynamic("act", email.clone()).guard("requires(check(k))");
    let catalog = Catalog::new().with_tools([dynamic("check", email), act]);
    let session = catalog.unwrap().bind(()).session();
    assert_eq!(code(&session, "check", json!({"k": "ana@x.com"})), "ok");
    assert_eq!(code(&session, "act", json!({"k": "ana@X.com"})), "ok");
    assert_eq!(
        code(&session, "act", json!({"k": "Ana@x.com"})),
        "precondition_failed"
    );
}

#[test]
fn a_ban_reads_a_plain_string_as_a_tool_of_another_role_does() {
    /// Ships.
    #[tool]
    fn ship(#[doc = "The order."] id: Uuid) -> String {
        id.to_string()
    }
    /// Cancels.
    #[tool]
    fn cancel(#[doc = "The order."] id: &str) -> &str {
        id
    }
    let all = catalog![depot: [ship], desk: [cancel]].unwrap();
    let all = all.with_guard("cancel", "not_after(ship(id))").unwrap();
    let dispatcher = all.with_prefix("a_").unwrap().bind(());
    let session = |role| dispatcher.role(role).unwrap().conversation("c");
    assert_eq!(code(&session("depot"), "a_ship", json!({"id": UUID})), "ok");
    assert_eq!(
        code(
            &session("desk"),
            "a_cancel",
            json!({"id": UUID.to_uppercase()})
        ),
        "precondition_failed"
    );
}

#[test]
fn a_reset_reads_a_plain_string_as_the_other_tool_does() {
    let plain = json!({"type": "string"});
    let catalog = Catalog::new().with_tools([
        dynamic("get", plain.clone()),
        dynamic("edit", json!({"type": "string", "format": "uuid"})),
        dynamic("act", plain).guard("requires(get(k), reset_by(edit(k)))"),
    ]);
    let session = catalog.unwrap().bind(()).session();
    let shouted = json!({"k": UUID.to_uppercase()});
    assert_eq!(code(&session, "get", shouted.clone()), "ok");
    assert_eq!(code(&session, "act", shouted.clone()), "ok");
    assert_eq!(code(&session, "edit", json!({"k": UUID})), "ok");
    assert_eq!(code(&session, "act", shouted), "precondition_failed");
}

#[test]
fn a_use_ends_the_lookups_of_each_value_that_may_be_the_same() {
    let plain = json!({"type": "string"});
    let email = json!({"type": "string", "format": "email"});
    let uuid = json!({"type": "string", "format": "uuid"});
    let object = json!({"type": "object", "properties": {"shop": {"type": ["string", "null"]}}});
    for (theirs, mine, values) in [
        (&email, &email, [json!("Ana@x.com"), json!("ana@x.com")]),
        (&email, &email, [json!("Ana@x.com"), json!("ANA@x.com")]),
        (&uuid, &plain, [json!(UUID), json!(UUID.to_uppercase())]),
        (&object, &object, [json!({}), json!({"shop": null})]),
    ] {
        let act = dynamic("act", mine.clone()).guard("requires(get(k), once)");
        let catalog = Catalog::new().with_tools([dynamic("get", theirs.clone()), act]);
        let dispatcher = catalog.unwrap().bind(());
        for [first, second] in [[&values[0], &values[1]], [&values[1], &values[0]]] {
            let session = dispatcher.session();
            let call = |name, value| code(&session, name, json!({"k": value}));
            assert_eq!([call("get", first), call("get", second)], ["ok", "ok"]);
            assert_eq!(call("act", first), "ok");
            assert_eq!(call("act", second), "precondition_failed", "{second}");
            assert_eq!([call("get", second), call("act", second)], ["ok", "ok"]);
        }
    }
}

#[test]
fn tools_that_share_a_limit_must_spell_its_values_alike() {
    let limited = |name, k| dynamic(name, k).guard(r#"limit(calls = 1, per(k), name = "mail")"#);
    let email = json!({"type": "string", "format": "email"});
    let build =
        |other| Catalog::<()>::new().with_tools([limited("a", email.clone()), limited("b", other)]);
    build(email.clone()).unwrap();
    let error = build(json!({"type": "string"})).unwrap_err();
    assert!(error.to_string().contains("one type, format"), "{error}");
}

/// The codes of these calls in memory and on SQLite. Only SQLite may be older than the process.
fn codes_on_both_stores(catalog: &Catalog, calls: &[(&str, Value)]) -> [Vec<String>; 2] {
    let folder = tempfile::tempdir().unwrap();
    let on_disk = Store::sqlite(folder.path().join("store.sqlite")).unwrap();
    [Store::memory(), on_disk].map(|store| {
        let session = catalog.bind(()).with_store(store).conversation("c");
        let code = |(tool, k): &(&str, Value)| code(&session, tool, json!({"k": k}));
        calls.iter().map(code).collect()
    })
}

#[test]
fn a_reset_of_a_uuid_in_a_plain_string_holds_on_each_store() {
    let tool = |name| dynamic(name, json!({"type": "string"}));
    let act = tool("act").guard("requires(get(k), reset_by(edit(k)))");
    let catalog = Catalog::new().with_tools([tool("get"), tool("edit"), act]);
    let upper = json!(UUID.to_uppercase());
    let calls = [
        ("get", upper.clone()),
        ("edit", json!(UUID)),
        ("act", upper),
    ];
    for codes in codes_on_both_stores(&catalog.unwrap(), &calls) {
        assert_eq!(codes, ["ok", "ok", "precondition_failed"]);
    }
}

#[test]
fn a_tuple_of_more_parts_than_a_guard_takes_items_is_one_value_on_each_store() {
    let act = dynamic("act", json!({"type": "array", "prefixItems": [{}]}));
    let catalog = Catalog::new().with_tool(act.guard("limit(calls = 1, per(k))"));
    let long = json!(vec![0; 10_001]);
    for codes in codes_on_both_stores(&catalog.unwrap(), &[("act", long.clone()), ("act", long)]) {
        assert_eq!(codes, ["ok", "limit_reached"]);
    }
}
