//! Every kind of result and error.

use serde_json::json;
use tool_runtime::{Content, ToolError, catalog, tool};
use tool_tests::{call, logged};

/// A catalog of one tool, `returns`, with this return type and this body.
macro_rules! returning {
    ($type:ty, $body:expr) => {{
        /// Returns.
        #[tool]
        async fn returns() -> $type {
            $body
        }
        catalog![returns].unwrap()
    }};
}

#[test]
fn text_is_text_and_other_values_are_json_with_a_schema() {
    for (catalog, text, has_schema) in [
        (returning!(String, "a\"b".into()), "a\"b", false),
        (
            returning!(Result<&'static str, String>, Ok("a")),
            "a",
            false,
        ),
        (returning!((), ()), "Done.", false),
        (returning!(Vec<f32>, vec![0.1]), "[0.1]", true),
        (returning!(Option<String>, Some("a".into())), "\"a\"", true),
    ] {
        assert_eq!(call(&catalog, "").to_text(), text);
        let tool = catalog.tool("returns").unwrap();
        assert_eq!(tool.output_schema().is_some(), has_schema);
    }
}

#[test]
fn a_result_may_borrow_from_the_arguments() {
    /// Trims.
    #[tool]
    fn trim(#[doc = "Text."] text: &str) -> &str {
        text.trim()
    }
    let outcome = call(&catalog![trim].unwrap(), r#"{"text":" a "}"#);
    assert_eq!(outcome.to_text(), "a");
}

#[test]
fn content_carries_media() {
    let catalog = returning!(
        Vec<Content>,
        vec![
            Content::text("A dot."),
            Content::image("image/png", [1, 2, 3])
        ]
    );
    let outcome = call(&catalog, "");
    assert_eq!(outcome.to_text(), "A dot.\n[image/png, 3 bytes, not shown]");
    assert_eq!(
        outcome.output().unwrap().to_json()[1],
        json!({"type": "image", "mimeType": "image/png", "data": "AQID"})
    );
}

#[derive(Debug, thiserror::Error, ToolError)]
enum Failure {
    /// The CEP is out of range.
    #[error("{0} is outside the city.")]
    #[tool(retryable)]
    CEPOutsideCity(u32),
    #[error("Already done.")]
    AlreadyDone,
    /// Not for the model.
    #[error("password=hunter2")]
    #[tool(internal)]
    Database {},
}

#[test]
fn a_derived_error_teaches_and_is_listed() {
    let catalog = returning!(Result<(), Failure>, Err(Failure::CEPOutsideCity(9)));
    assert_eq!(
        catalog.tool("returns").unwrap().description(),
        "Returns.\n\nErrors:\n- cep_outside_city: The CEP is out of range.\n- already_done"
    );
    assert_eq!(
        call(&catalog, "").to_text(),
        r#"{"error":"cep_outside_city","message":"9 is outside the city.","retryable":true}"#
    );

    let catalog = returning!(Result<(), ToolError>, Err(Failure::AlreadyDone)?);
    assert_eq!(call(&catalog, "").code(), "already_done");

    let catalog = returning!(Result<(), String>, Err("Try b.".into()));
    assert_eq!(
        call(&catalog, "").to_text(),
        r#"{"error":"tool_error","message":"Try b.","retryable":false}"#
    );
}

#[test]
fn other_errors_and_panics_reach_only_the_log() {
    for catalog in [
        returning!(Result<(), Failure>, Err(Failure::Database {})),
        returning!(
            anyhow::Result<u8>,
            Err(anyhow::anyhow!("password=hunter2").context("while saving"))
        ),
        returning!(Result<(), Box<dyn std::error::Error>>, Err("password=hunter2".into())),
        returning!(
            Result<(), Box<dyn std::error::Error + Send + Sync>>,
            Err("password=hunter2".into())
        ),
        returning!((), panic!("password=hunter2")),
    ] {
        let log = logged(|| {
            let outcome = call(&catalog, "");
            assert_eq!(outcome.code(), "internal_error");
            assert!(!outcome.to_text().contains("hunter2"));
        });
        assert!(log.contains("hunter2"), "{log}");
    }
}

#[derive(serde::Serialize, schemars::JsonSchema)]
struct Receipt {
    #[serde(serialize_with = "as_text")]
    cents: u32,
}

fn as_text<S: serde::Serializer>(cents: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(cents)
}

#[test]
fn a_result_that_breaks_its_schema_is_withheld_and_said_to_have_taken_effect() {
    for catalog in [
        returning!(f64, f64::NAN),
        returning!(Vec<(u8, f32)>, vec![(1, f32::INFINITY)]),
        returning!(Receipt, Receipt { cents: 5 }),
    ] {
        let outcome = call(&catalog, "");
        assert_eq!(outcome.code(), "invalid_output");
        assert!(outcome.to_text().contains("did take effect"));
    }
    let log = logged(|| _ = call(&returning!(Receipt, Receipt { cents: 5 }), ""));
    assert!(log.contains("`cents` breaks `type`"), "{log}");
}

#[test]
fn a_withheld_result_still_counts_as_a_success() {
    /// Pays.
    #[tool(limit(successes = 1))]
    fn pay() -> f64 {
        f64::NAN
    }
    let session = catalog![pay].unwrap().bind(()).session();
    assert_eq!(session.call_blocking("pay", "").code(), "invalid_output");
    assert_eq!(session.call_blocking("pay", "").code(), "limit_reached");
}

#[test]
fn any_duration_url_or_finite_number_fits_its_own_schema() {
    for catalog in [
        returning!(f32, f32::MAX),
        returning!(bigdecimal::BigDecimal, "0.00000001".parse().unwrap()),
        returning!(
            jiff::SignedDuration,
            jiff::SignedDuration::from_millis(-1500)
        ),
        returning!(url::Url, "https://example.com/?a[]=1".parse().unwrap()),
    ] {
        let result = call(&catalog, "").output().unwrap().to_json();
        let schema = catalog
            .tool("returns")
            .unwrap()
            .output_schema()
            .unwrap()
            .to_json();
        let validator = jsonschema::options()
            .should_validate_formats(true)
            .build(&schema);
        assert!(validator.unwrap().is_valid(&result), "{result}");
    }
}

#[test]
fn rmcps_own_result_and_error_are_passed_through() {
    use rmcp::ErrorData;
    use rmcp::model::{CallToolResult, ContentBlock};

    let failing = returning!(
        CallToolResult,
        CallToolResult::error(vec![ContentBlock::text("No.")])
    );
    assert!(failing.tool("returns").unwrap().output_schema().is_none());
    assert_eq!(call(&failing, "").error().unwrap().message(), "No.");

    let succeeding = returning!(Result<CallToolResult, ErrorData>, Ok(CallToolResult::success(vec![ContentBlock::text("Yes.")])));
    assert_eq!(call(&succeeding, "").to_text(), "Yes.");

    let refusing =
        returning!(Result<(), ErrorData>, Err(ErrorData::invalid_params("Not that.", None)));
    assert!(call(&refusing, "").error().unwrap().is_retryable());
    let broken = returning!(Result<(), ErrorData>, Err(ErrorData::internal_error("db:5432", None)));
    assert!(!call(&broken, "").to_text().contains("5432"));
}
