//! A rule on the tool runs on every call, whatever the call leaves out.
#![expect(dead_code, reason = "only the rules read the fields")]

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use tool_runtime::{CatalogErrorKind, ToolError, catalog, rule, tool};
use tool_tests::call;

#[derive(Deserialize, JsonSchema)]
struct Refund {
    order_id: String,
    cents: Option<u32>,
}

/// The order is open.
#[rule]
fn is_open(order_id: &str, _cents: Option<u32>) -> Result<(), ToolError> {
    match order_id {
        "closed" => Err(ToolError::new("closed", "The order is closed.")),
        _ => Ok(()),
    }
}

/// The amount is small.
#[rule]
fn small(cents: u32) -> Result<(), ToolError> {
    match cents {
        ..100 => Ok(()),
        _ => Err(ToolError::new("large", "The amount is large.")),
    }
}

#[test]
fn a_rule_that_takes_the_option_checks_the_other_arguments() {
    /// Refunds.
    #[tool(rule(is_open(_order_id, _cents)))]
    fn plain(
        /// The order.
        #[arg(rename = "order_id")]
        _order_id: &str,
        /// The amount.
        _cents: Option<u32>,
    ) {
    }
    /// Refunds.
    #[tool(rule(is_open(order_id, cents)))]
    fn flattened(#[arg(flatten)] _refund: Refund) {}

    for catalog in [catalog![plain].unwrap(), catalog![flattened].unwrap()] {
        assert_eq!(call(&catalog, r#"{"order_id": "closed"}"#).code(), "closed");
        assert_eq!(call(&catalog, r#"{"order_id": "open"}"#).code(), "ok");
    }
}

#[test]
fn a_rule_that_needs_an_optional_flattened_field_fails_the_build() {
    /// Refunds.
    #[tool(rule(small(cents)))]
    fn refund(#[arg(flatten)] _refund: Refund) {}

    let error = catalog![refund].unwrap_err();
    assert_eq!(error.kind(), CatalogErrorKind::InvalidTool);
    assert_eq!(
        error.to_string(),
        "tool `refund`: the flattened field `cents` is optional, \
         so a rule on the tool must take it as an `Option`"
    );
}

#[test]
fn a_rule_in_unless_waives_nothing_without_its_argument() {
    /// Refunds.
    #[tool(approval(unless = small(cents)))]
    fn plain(
        /// The order.
        order_id: &str,
        /// The amount.
        cents: Option<u32>,
    ) -> String {
        format!("{order_id} {cents:?}")
    }
    /// Refunds.
    #[tool(approval(unless = small(cents)))]
    fn flattened(#[arg(flatten)] _refund: Refund) {}

    for catalog in [catalog![plain].unwrap(), catalog![flattened].unwrap()] {
        assert_eq!(
            call(&catalog, r#"{"order_id": "a"}"#).code(),
            "approval_required"
        );
        assert_eq!(
            call(&catalog, r#"{"order_id": "a", "cents": 5}"#).code(),
            "ok"
        );
    }
}

#[test]
fn a_null_that_a_flattened_field_accepts_reaches_the_rule() {
    #[derive(Deserialize, JsonSchema)]
    struct Setting {
        value: Value,
    }
    /// The value is not null.
    #[rule]
    fn not_null(value: &Value) -> Result<(), ToolError> {
        match value {
            Value::Null => Err(ToolError::new("is_null", "Send a value.")),
            _ => Ok(()),
        }
    }
    /// Stores a setting.
    #[tool(rule(not_null(value)))]
    fn set(#[arg(flatten)] _setting: Setting) {}

    assert_eq!(
        call(&catalog![set].unwrap(), r#"{"value": null}"#).code(),
        "is_null"
    );
}
