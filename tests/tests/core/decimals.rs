//! Decimals are exact, and so are their bounds.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;
use tool_runtime::{Catalog, Outcome};
use tool_tests::{call, echo, problems};

fn send(catalog: &Catalog, value: &str) -> Outcome {
    call(catalog, &format!(r#"{{"v": {value}}}"#))
}

#[test]
fn a_bound_holds_to_the_last_digit_in_both_forms() {
    let catalog = echo!(#[arg(range(min = -0.01, max = 99.99))] v: Decimal);
    for inside in [
        "99.99",
        r#""99.99""#,
        r#""099.9900""#,
        r#""-0.01""#,
        r#""0""#,
        r#""9e1""#,
    ] {
        assert!(send(&catalog, inside).is_ok(), "{inside}");
    }
    for outside in [
        "100",
        r#""99.9900000000000000000001""#,
        r#""-0.0100000000000000000001""#,
        r#""1e2""#,
        r#""-1""#,
    ] {
        assert!(!send(&catalog, outside).is_ok(), "{outside}");
    }
    assert_eq!(
        problems(&send(&catalog, r#""500""#)),
        [r#"v must be at most 99.99; got "500""#]
    );
}

#[test]
fn a_bound_holds_inside_other_types() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(tag = "kind")]
    #[expect(dead_code)]
    enum Line {
        Refund {
            #[schemars(range(max = 100))]
            amount: Option<Decimal>,
        },
    }
    let catalog = echo!(v: Vec<Line>);
    assert!(send(&catalog, r#"[{"kind": "Refund", "amount": "50"}]"#).is_ok());
    assert_eq!(
        problems(&send(&catalog, r#"[{"kind": "Refund", "amount": "500"}]"#)),
        [r#"v[0].amount must be at most 100; got "500""#]
    );
}

#[test]
fn a_value_is_exact_or_refused() {
    let catalog = echo!(v: Decimal);
    assert_eq!(send(&catalog, "49.9").to_text(), "49.9");
    assert_eq!(
        send(&catalog, r#""12345678901234567.89""#).to_text(),
        "12345678901234567.89"
    );
    for rounded in [
        "12345678901234567.89",
        "12345678901234568",
        "0.10000000000000001",
    ] {
        assert_eq!(
            problems(&send(&catalog, rounded)),
            ["v has too many digits to be exact as a number; send it as a string, in quotes"]
        );
    }
    for too_long in [
        r#""0.12345678901234567890123456789012""#,
        r#""1e40""#,
        "1e-30",
        r#""1e99999999999999999999""#,
    ] {
        assert_eq!(
            problems(&send(&catalog, too_long)),
            ["v must be a plain decimal with at most 28 digits, such as 49.90"]
        );
    }
}

// With serde_json's `arbitrary_precision`, only a float in its shortest form reaches a type as one.
#[test]
fn a_number_may_end_in_zeros() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(tag = "kind")]
    #[expect(dead_code)]
    enum Line {
        Tip { share: f64 },
    }
    assert_eq!(send(&echo!(v: Decimal), "49.90").to_text(), "49.9");
    assert_eq!(
        send(&echo!(v: Line), r#"{"kind": "Tip", "share": 1.50}"#).to_text(),
        "Tip { share: 1.5 }"
    );
}

#[test]
fn a_default_outside_the_bound_does_not_build() {
    let built = tool_tests::try_echo!(#[arg(range(max = 100), default = "500")] v: Decimal);
    assert!(
        built
            .unwrap_err()
            .to_string()
            .contains("breaks its own constraints")
    );
}

#[test]
fn a_bound_that_only_a_string_has_is_described_and_is_in_the_snapshot() {
    use tool_runtime::tooling::{Checker, diff, load, snapshot};

    let wide = echo!(#[arg(range(max = 100), pattern(r"^\d+\.\d{2}$"))] v: Decimal);
    let narrow = echo!(#[arg(range(max = 10), pattern(r"^\d+\.\d{2}$"))] v: Decimal);
    let published = tool_tests::schema(&wide).to_string();
    assert!(published.contains("Must be at most 100."), "{published}");

    let stored = |catalog: &Catalog| load(&snapshot(catalog)).unwrap().catalog;
    let changes = diff(&stored(&wide), &stored(&narrow));
    assert!(
        changes
            .iter()
            .any(|change| change.message == "it must now be at most 10"),
        "{changes:?}"
    );
    for catalog in [wide, echo!(#[arg(range(max = 100))] v: Option<Decimal>)] {
        assert_eq!(diff(&stored(&catalog), &catalog), []);
        let mut checker = Checker::new(&stored(&catalog));
        let mut passes = |value: &str| {
            let line = format!(r#"{{"name": "echo", "arguments": {{"v": "{value}"}}}}"#);
            checker.check(&line).unwrap().is_ok()
        };
        assert!(passes("50.00"));
        assert!(!passes("500.00"));
    }
}
