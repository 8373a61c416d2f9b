//! Every type that schemars supports, with every constraint, in every form that the type accepts.
#![expect(dead_code, reason = "the fields are read through `Debug`")]

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::ffi::{CString, OsString};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::num::{NonZeroI32, NonZeroU8, Wrapping};
use std::ops::{Bound, Range};
use std::path::PathBuf;
use std::sync::atomic::AtomicU32;
use std::time::{Duration, SystemTime};

use schemars::{JsonSchema, SchemaGenerator};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};
use tool_runtime::{Catalog, CatalogError, Patch};
use tool_tests::{call, echo, problems, schema, try_echo};

/// A type, and a value in each of its forms that is outside every bound below.
#[derive(Clone, Copy)]
struct Row {
    name: &'static str,
    schema: fn(&mut SchemaGenerator) -> schemars::Schema,
    decodes: fn(&Value) -> bool,
    forms: &'static [&'static str],
}

fn row<T: JsonSchema + DeserializeOwned>(forms: &'static [&'static str]) -> Row {
    Row {
        name: std::any::type_name::<T>(),
        schema: SchemaGenerator::subschema_for::<T>,
        decodes: |value| T::deserialize(value).is_ok(),
        forms,
    }
}

const NUMBER: &[&str] = &["77"];
const TEXT: &[&str] = &[r#""abc""#];
const LIST: &[&str] = &["[77, 78]"];
const MAP: &[&str] = &[r#"{"k": 77}"#];
const DECIMAL: &[&str] = &["77", "77.5", r#""77""#, r#""77.5""#, r#""7e1""#];
const BYTES: &[&str] = &["[77, 78]", r#""MN""#];

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum NumberOrText {
    Number(u32),
    Text(String),
}

#[rustfmt::skip]
fn rows() -> Vec<Row> {
    vec![
        row::<u8>(NUMBER), row::<u16>(NUMBER), row::<u32>(NUMBER), row::<u64>(NUMBER),
        row::<u128>(NUMBER), row::<usize>(NUMBER), row::<i8>(NUMBER), row::<i16>(NUMBER),
        row::<i32>(NUMBER), row::<i64>(NUMBER), row::<i128>(NUMBER), row::<isize>(NUMBER),
        row::<f32>(&["77", "77.5"]), row::<f64>(&["77", "77.5", "7e1"]),
        row::<NonZeroU8>(NUMBER), row::<NonZeroI32>(NUMBER), row::<Wrapping<u8>>(NUMBER),
        row::<AtomicU32>(NUMBER), row::<Box<u32>>(NUMBER), row::<serde_json::Number>(NUMBER),
        row::<Option<u32>>(NUMBER), row::<bool>(&["true"]), row::<()>(&["null"]),
        row::<String>(TEXT), row::<Cow<'static, str>>(TEXT), row::<PathBuf>(TEXT),
        row::<Option<String>>(TEXT), row::<char>(&[r#""a""#]), row::<smol_str::SmolStr>(TEXT),
        row::<arrayvec::ArrayString<8>>(TEXT), row::<semver::Version>(&[r#""1.2.3""#]),
        row::<IpAddr>(&[r#""192.0.2.1""#, r#""::1""#]), row::<Ipv4Addr>(&[r#""192.0.2.1""#]),
        row::<Ipv6Addr>(&[r#""::1""#]), row::<SocketAddr>(&[r#""192.0.2.1:80""#]),
        row::<url::Url>(&[r#""https://example.com/""#]),
        row::<uuid::Uuid>(&[r#""123e4567-e89b-42d3-a456-426614174000""#]),
        row::<chrono::NaiveDate>(&[r#""2030-01-31""#]),
        row::<chrono::NaiveTime>(&[r#""10:00:00""#]),
        row::<chrono::NaiveDateTime>(&[r#""2030-01-31T10:00:00""#]),
        row::<chrono::DateTime<chrono::Utc>>(&[r#""2030-01-31T10:00:00Z""#]),
        row::<chrono::Weekday>(&[r#""Mon""#]), row::<chrono::TimeDelta>(LIST),
        row::<jiff::Span>(&[r#""P2D""#]), row::<jiff::SignedDuration>(&[r#""PT2H""#]),
        row::<jiff::Timestamp>(&[r#""2030-01-31T10:00:00Z""#]),
        row::<jiff::Zoned>(&[r#""2030-01-31T10:00:00[UTC]""#]),
        row::<jiff::civil::Date>(&[r#""2030-01-31""#]),
        row::<jiff::civil::Time>(&[r#""10:00:00""#]),
        row::<jiff::civil::DateTime>(&[r#""2030-01-31T10:00:00""#]),
        row::<rust_decimal::Decimal>(DECIMAL), row::<Option<rust_decimal::Decimal>>(DECIMAL),
        row::<bigdecimal::BigDecimal>(DECIMAL),
        row::<bytes::Bytes>(BYTES), row::<bytes::BytesMut>(BYTES), row::<CString>(BYTES),
        row::<Option<bytes::Bytes>>(BYTES),
        row::<Vec<u32>>(LIST), row::<VecDeque<u32>>(LIST), row::<LinkedList<u32>>(LIST),
        row::<BinaryHeap<u32>>(LIST), row::<BTreeSet<u32>>(LIST), row::<HashSet<u32>>(LIST),
        row::<[u32; 2]>(LIST), row::<(u32, u32)>(LIST), row::<indexmap::IndexSet<u32>>(LIST),
        row::<smallvec::SmallVec<[u32; 2]>>(LIST), row::<arrayvec::ArrayVec<u32, 4>>(LIST),
        row::<Vec<String>>(&[r#"["abc"]"#]),
        row::<Vec<rust_decimal::Decimal>>(&["[77]", r#"["77"]"#]),
        row::<Vec<bytes::Bytes>>(&["[[77]]", r#"["M"]"#]),
        row::<BTreeMap<String, u32>>(MAP), row::<HashMap<String, u32>>(MAP),
        row::<indexmap::IndexMap<String, u32>>(MAP), row::<BTreeMap<u8, u32>>(&[r#"{"1": 77}"#]),
        row::<BTreeMap<String, rust_decimal::Decimal>>(&[r#"{"k": 77}"#, r#"{"k": "77"}"#]),
        row::<serde_json::Map<String, Value>>(MAP),
        row::<Value>(&["77", r#""abc""#, "[77]", r#"{"k": 77}"#]),
        row::<NumberOrText>(&["77", r#""abc""#]),
        row::<Duration>(&[r#"{"secs": 77, "nanos": 77}"#]),
        row::<SystemTime>(&[r#"{"secs_since_epoch": 77, "nanos_since_epoch": 77}"#]),
        row::<Range<u32>>(&[r#"{"start": 77, "end": 78}"#]),
        row::<Bound<u32>>(&[r#"{"Included": 77}"#, r#""Unbounded""#]),
        row::<Result<u32, u32>>(&[r#"{"Ok": 77}"#]),
        row::<either::Either<u32, u32>>(&[r#"{"Left": 77}"#]),
        row::<OsString>(&[r#"{"Unix": [77]}"#]),
    ]
}

thread_local!(static ROW: Cell<Option<Row>> = const { Cell::new(None) });

/// Stands for the type of the present row, so that one tool for each constraint serves them all.
#[derive(Debug)]
struct Subject;

impl JsonSchema for Subject {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Subject".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> schemars::Schema {
        (ROW.get().unwrap().schema)(generator)
    }
}

impl<'de> Deserialize<'de> for Subject {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let decodes = (ROW.get().unwrap().decodes)(&Value::deserialize(deserializer)?);
        decodes
            .then_some(Self)
            .ok_or_else(|| Error::custom("refused"))
    }
}

/// One constraint, written in each of the two ways.
struct Column {
    name: &'static str,
    by_arg: Result<Catalog, CatalogError>,
    by_schemars: Result<Catalog, CatalogError>,
}

macro_rules! column {
    ($($constraint:tt)*) => {{
        #[derive(Debug, Deserialize, JsonSchema)]
        struct Newtype(#[schemars($($constraint)*)] Subject);
        Column {
            name: stringify!($($constraint)*),
            by_arg: try_echo!(#[arg($($constraint)*)] v: Subject),
            by_schemars: try_echo!(v: Newtype),
        }
    }};
}

fn columns() -> [Column; 7] {
    [
        column!(range(max = 1)),
        column!(length(max = 0)),
        column!(pattern("^never$")),
        column!(email),
        column!(inner(range(max = 1))),
        column!(inner(length(max = 0))),
        column!(inner(pattern("^never$"))),
    ]
}

fn runs(catalog: &Catalog, form: &str) -> bool {
    call(catalog, &format!(r#"{{"v": {form}}}"#)).is_ok()
}

#[test]
fn a_value_outside_a_bound_is_refused_in_each_form_or_the_pair_does_not_build() {
    let mut escapes = Vec::new();
    let mut enforced = 0;
    for row in rows() {
        ROW.set(Some(row));
        let plain = echo!(v: Subject);
        for form in row.forms {
            assert!(runs(&plain, form), "{} does not take {form}", row.name);
        }
        for column in columns() {
            // schemars leaves no trace of a constraint that does not fit its field, nor of one on a
            // map. The manual says so.
            let may_be_dropped =
                column.by_arg.is_err() || schema(&plain)["properties"]["v"]["type"] == "object";
            let by_schemars = column
                .by_schemars
                .ok()
                .filter(|built| !may_be_dropped || schema(built) != schema(&plain));
            for (way, built) in [("arg", column.by_arg.ok()), ("schemars", by_schemars)] {
                let Some(catalog) = built else { continue };
                enforced += 1;
                for form in row.forms.iter().filter(|form| runs(&catalog, form)) {
                    escapes.push(format!("{way}({}) on {}: {form}", column.name, row.name));
                }
            }
        }
    }
    assert_eq!(escapes, [""; 0]);
    // So that the test cannot pass by building nothing.
    assert!(enforced > 250, "{enforced}");
}

#[test]
fn the_length_of_bytes_is_in_bytes() {
    let catalog = echo!(#[arg(length(max = 2))] v: bytes::Bytes);
    assert!(runs(&catalog, "[1, 2]"));
    assert!(!runs(&catalog, "[1, 2, 3]"));
    assert!(!runs(&catalog, r#""éé""#));
}

#[test]
fn a_field_does_not_undo_the_constraints_of_its_type() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Small(#[schemars(range(max = 10))] u32);
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Code(#[schemars(pattern("^A"))] String);
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Order {
        #[schemars(range(min = 2, max = 1000))]
        count: Option<Small>,
        #[schemars(inner(pattern("Z$")))]
        codes: Vec<Code>,
        parts: Option<Vec<Order>>,
    }
    let catalog = echo!(v: Order);
    assert!(runs(&catalog, r#"{"count": 5, "codes": ["AZ"]}"#));
    for wrong in [
        r#"{"count": 500, "codes": []}"#,
        r#"{"count": 1, "codes": []}"#,
        r#"{"codes": ["BZ"]}"#,
        r#"{"codes": ["AB"]}"#,
        r#"{"codes": [], "parts": [{"count": 500, "codes": []}]}"#,
    ] {
        assert!(!runs(&catalog, wrong), "{wrong}");
    }
}

#[test]
fn an_untagged_variant_cannot_be_given_what_its_constraint_forbids() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Amount {
        Small(#[schemars(range(max = 10))] u32),
        Large(u64),
    }
    let error = try_echo!(v: Amount).unwrap_err().to_string();
    assert!(error.contains("give the enum a tag"), "{error}");

    // Here serde itself refuses what the first variant's schema does.
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Width {
        Narrow(u8),
        Wide(u64),
    }
    assert_eq!(
        call(&echo!(v: Width), r#"{"v": 500}"#).to_text(),
        "Wide(500)"
    );
}

#[test]
fn an_untagged_variant_that_checks_itself_may_come_first() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Loose {
        Version(semver::Version),
        Tag(String),
        Few(#[schemars(extend("x-checks-itself" = true))] arrayvec::ArrayVec<u8, 2>),
        Many(Vec<u8>),
    }
    let catalog = echo!(v: Loose);
    assert_eq!(call(&catalog, r#"{"v": "a"}"#).to_text(), r#"Tag("a")"#);
    assert_eq!(
        call(&catalog, r#"{"v": [1, 2, 3]}"#).to_text(),
        "Many([1, 2, 3])"
    );
}

#[test]
fn a_constraint_on_a_patch_leaves_null_allowed() {
    let catalog = echo!(#[arg(length(max = 2))] v: Patch<String>);
    assert_eq!(call(&catalog, r#"{"v": null}"#).code(), "ok");
    let outcome = call(&catalog, &json!({"v": "abc"}).to_string());
    assert_eq!(problems(&outcome).len(), 1);
}
