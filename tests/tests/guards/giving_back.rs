//! A limit gives a reservation back only for an error that says that nothing happened.

use std::io;

use rmcp::ErrorData;
use rmcp::model::{CallToolResult, ContentBlock};
use tool_runtime::tooling::Checker;
use tool_runtime::{Catalog, ToolError, catalog, rule, tool};

/// A catalog whose one tool may succeed once, and always returns `$result`.
macro_rules! returning {
    ($type:ty, $result:expr) => {{
        /// Pays.
        #[tool(limit(successes = 1))]
        fn pay() -> $type {
            $result
        }
        catalog![pay].unwrap()
    }};
}

macro_rules! failing {
    ($type:ty, $error:expr) => {
        returning!(Result<(), $type>, Err($error))
    };
}

fn codes_of_two_calls(catalog: &Catalog) -> [String; 2] {
    let session = catalog.bind(()).session();
    [(); 2].map(|()| session.call_blocking("pay", "{}").code().to_owned())
}

#[track_caller]
fn assert_kept(catalog: Catalog, code: &str) {
    assert_eq!(codes_of_two_calls(&catalog), [code, "limit_reached"]);
}

#[track_caller]
fn assert_given_back(catalog: Catalog, code: &str) {
    assert_eq!(codes_of_two_calls(&catalog), [code, code]);
}

fn reset() -> io::Error {
    io::Error::other("connection reset")
}

#[derive(Debug, thiserror::Error, ToolError)]
enum PayError {
    #[error("The card was declined by {0}.")]
    Declined(String),
    #[error("The bank did not answer.")]
    #[tool(outcome_unknown, retryable)]
    NoAnswer,
    #[error("from")]
    Converted(#[from] io::Error),
    #[error("marked")]
    Marked(#[source] io::Error),
    #[error("named")]
    Named { source: io::Error },
    #[error(transparent)]
    Transparent(io::Error),
    #[error("The bank said: {0}")]
    #[tool(visible)]
    Bank(#[source] io::Error),
}

#[test]
fn an_error_with_a_code_gives_it_back_unless_its_outcome_is_unknown() {
    fn closed() -> ToolError {
        ToolError::new("closed", "The bank is closed.")
    }
    assert_given_back(failing!(ToolError, closed()), "closed");
    assert_given_back(failing!(ToolError, closed().retryable()), "closed");
    assert_kept(failing!(ToolError, closed().outcome_unknown()), "closed");
    let rebuilt = failing!(
        ToolError,
        closed().outcome_unknown().retryable().with_problems([])
    );
    assert_kept(rebuilt, "closed");

    assert_given_back(
        failing!(PayError, PayError::Declined("Visa".into())),
        "declined",
    );
    assert_kept(failing!(PayError, PayError::NoAnswer), "no_answer");
    assert_kept(failing!(ToolError, PayError::NoAnswer.into()), "no_answer");
}

#[test]
fn a_bare_message_keeps_it() {
    assert_kept(failing!(String, "gateway timeout".into()), "tool_error");
    assert_kept(failing!(&'static str, "gateway timeout"), "tool_error");
    assert_kept(failing!(ToolError, "gateway timeout".into()), "tool_error");
    assert_kept(failing!(ToolError, String::new().into()), "tool_error");
    assert_kept(
        failing!(Box<dyn std::error::Error>, "gateway timeout".into()),
        "internal_error",
    );
}

#[test]
fn an_error_in_rmcps_types_keeps_it() {
    assert_kept(
        failing!(ErrorData, ErrorData::invalid_params("No.", None)),
        "tool_error",
    );
    let worded = returning!(
        CallToolResult,
        CallToolResult::error(vec![ContentBlock::text("No.")])
    );
    assert_kept(worded, "tool_error");
    assert_kept(
        returning!(CallToolResult, CallToolResult::error(Vec::new())),
        "tool_error",
    );
}

#[test]
fn a_variant_that_wraps_an_error_is_internal() {
    #[derive(Debug, thiserror::Error, ToolError)]
    #[error(transparent)]
    enum AllTransparent {
        Io(io::Error),
    }
    for catalog in [
        failing!(PayError, reset().into()),
        failing!(PayError, PayError::Marked(reset())),
        failing!(PayError, PayError::Named { source: reset() }),
        failing!(PayError, PayError::Transparent(reset())),
        failing!(AllTransparent, AllTransparent::Io(reset())),
    ] {
        assert_kept(catalog, "internal_error");
    }
}

#[test]
fn a_visible_variant_that_wraps_an_error_is_shown_and_keeps_it() {
    let catalog = failing!(PayError, PayError::Bank(reset()));
    let error = tool_tests::call(&catalog, "{}").into_result().unwrap_err();
    assert_eq!(error.message(), "The bank said: connection reset");
    let description = catalog.tool("pay").unwrap().description();
    assert!(description.contains("bank"), "{description}");
    assert!(!description.contains("converted"), "{description}");
    assert_kept(catalog, "bank");
}

#[test]
fn a_recorded_bare_message_keeps_it() {
    for (error, next) in [
        (r#""declined""#, "ok"),
        (r#""tool_error""#, "limit_reached"),
        (r#""gateway timeout""#, "limit_reached"),
        (r#"{"error": "tool_error"}"#, "limit_reached"),
        (r#"{"message": "gateway timeout"}"#, "limit_reached"),
    ] {
        let mut checker = Checker::new(&returning!((), ()));
        let failed =
            format!(r#"{{"session": "s", "name": "pay", "arguments": {{}}, "error": {error}}}"#);
        assert!(checker.check(&failed).unwrap().is_ok());
        let again =
            checker.check(r#"{"session": "s", "name": "pay", "arguments": {}, "result": "Done."}"#);
        assert_eq!(again.unwrap().code(), next, "{error}");
    }
}

#[tokio::test]
async fn a_rules_retryable_message_decides_an_approved_call() {
    struct Closed;

    /// The bank is open.
    #[rule]
    fn is_open(#[context] cx: &tool_runtime::Context) -> Result<(), ToolError> {
        match cx.require::<Closed>() {
            Ok(_) => Err(ToolError::from("The bank has closed.").retryable()),
            Err(_) => Ok(()),
        }
    }
    /// Pays.
    #[tool(rule(is_open()), approval)]
    fn pay() {}

    let session = catalog![pay].unwrap().bind(()).session();
    let waiting = session.call("pay", "{}").await;
    let id = waiting.pending().unwrap().id();
    let later = session.clone().with_value(Closed);
    assert_eq!(later.approve(id).await.code(), "tool_error");
    assert_eq!(session.approve(id).await.code(), "approval_denied");
}
