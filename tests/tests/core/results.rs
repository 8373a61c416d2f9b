//! Every kind of result and error.

use serde_json::json;
use tool_runtime::{Content, ToolError, catalog, tool};
use tool_tests::{call, code, logged};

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
    assert_eq!(code(&call(&catalog, "")), "already_done");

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
            assert_eq!(code(&outcome), "internal_error");
            assert!(!outcome.to_text().contains("hunter2"));
        });
        assert!(log.contains("hunter2"), "{log}");
    }
}
