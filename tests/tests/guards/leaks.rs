//! What must not reach a model, a log or another caller, and what must reach the log.

use tool_runtime::provider::Api;
use tool_runtime::{Call, Store, ToolError, catalog, rule, tool};
use tool_tests::logged;

use crate::guards::shop::{self, A};

/// The order is the customer's.
#[rule]
fn mine(_order: &str) -> Result<(), ToolError> {
    Err(ToolError::new("not_yours", "Not your order."))
}

/// The order is pending.
#[rule]
fn pending(_order: &str) -> Result<(), ToolError> {
    Err(ToolError::new("delivered", "It was delivered to Bob.").retryable())
}

#[test]
fn an_arguments_rules_stop_at_the_first_failure() {
    let catalog = tool_tests::echo!(#[arg(rule(mine), rule(pending))] order: String);
    let outcome = tool_tests::call(&catalog, r#"{"order":"A"}"#);
    assert_eq!(outcome.code(), "not_yours");
    assert!(!outcome.to_text().contains("Bob"));
}

#[test]
fn several_failures_are_retryable_only_if_each_is() {
    let arguments = r#"{"a":"A","b":"B"}"#;
    let mixed = tool_tests::echo!(#[arg(rule(mine))] a: String, #[arg(rule(pending))] b: String);
    let error = tool_tests::call(&mixed, arguments)
        .into_result()
        .unwrap_err();
    assert_eq!(error.problems().len(), 2);
    assert!(!error.is_retryable());
    assert!(error.message().contains("Do not repeat it"));

    let both = tool_tests::echo!(#[arg(rule(pending))] a: String, #[arg(rule(pending))] b: String);
    assert!(
        tool_tests::call(&both, arguments)
            .error()
            .unwrap()
            .is_retryable()
    );
}

#[test]
fn debug_output_has_no_arguments() {
    let call = Call::new("1", "sign_in", r#"{"password":"hunter2"}"#);
    assert_eq!(
        format!("{call:?}"),
        r#"Call { id: "1", name: "sign_in", .. }"#
    );

    let response = r#"{"stop_reason":"tool_use","content":
        [{"type":"tool_use","id":"1","name":"sign_in","input":{"password":"hunter2"}}]}"#;
    let reply = Api::Anthropic.read(response).unwrap();
    assert!(!format!("{reply:?}").contains("hunter2"));
}

#[test]
fn a_hidden_error_is_logged_with_its_causes() {
    #[derive(Debug, thiserror::Error, ToolError)]
    enum Failed {
        #[error("database")]
        #[tool(internal)]
        Db(#[from] std::io::Error),
    }
    /// Fails.
    #[tool]
    fn query() -> Result<(), Failed> {
        Err(std::io::Error::other("disk on fire").into())
    }
    let log = logged(|| {
        let outcome = tool_tests::call(&catalog![query].unwrap(), "");
        assert!(!outcome.to_text().contains("fire"));
    });
    assert!(log.contains("database: disk on fire"), "{log}");
}

#[tokio::test]
async fn callers_have_conversations_of_their_own() {
    let shop = shop::dispatcher();
    let ana = shop.for_caller("ana").conversation("c");
    assert!(ana.call("get_order", A).await.is_ok());
    let bia = shop.for_caller("bia");
    assert_ne!(bia.conversation("c").id(), ana.id());
    assert!(!bia.conversation("c").call("refund", A).await.is_ok());

    let saved = ana.save().await.unwrap();
    assert!(bia.restore(&saved).await.is_err());
    assert!(
        shop.restore(&saved)
            .await
            .unwrap()
            .call("refund", A)
            .await
            .is_ok()
    );
}

#[tokio::test]
async fn one_caller_cannot_fill_the_store() {
    for capacity in [2, 10, 200] {
        let shop = shop::dispatcher().with_store(Store::memory_with_capacity(capacity));
        let mut served = 0;
        for number in 0..capacity {
            let session = shop.for_caller("greedy").conversation(number.to_string());
            served += usize::from(session.call("ping", "").await.is_ok());
        }
        assert!(served >= capacity * 8 / 10, "{served} of {capacity}");
        assert!(
            shop.for_caller("other")
                .conversation("c")
                .call("ping", "")
                .await
                .is_ok()
        );
    }
}
