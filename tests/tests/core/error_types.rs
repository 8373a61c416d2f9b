//! Each error type tells its kind, and keeps the error behind it.

use std::error::Error;

use serde_json::{Value, json};
use tool_runtime::agent::{Agent, AgentErrorKind, Endpoint};
use tool_runtime::provider::{Api, Provider, ReplyError, ReplyErrorKind};
use tool_runtime::tooling::{FileErrorKind, load};
use tool_runtime::{
    Catalog, CatalogError, CatalogErrorKind, DynamicTool, Prerequisite, Problem, SchemaError,
    SchemaErrorKind, Store, StoreErrorKind, ToolError, catalog, tool,
};

fn tool(name: &str, schema: Value) -> DynamicTool {
    DynamicTool::new(name, "Does nothing.", schema, |_, _| async {
        Ok("".into())
    })
}

fn refusal(tools: impl IntoIterator<Item = DynamicTool>) -> CatalogError {
    Catalog::<()>::new().with_tools(tools).unwrap_err()
}

#[track_caller]
fn source_of<T: Error + 'static>(error: &dyn Error) -> &T {
    error
        .source()
        .expect("a source")
        .downcast_ref()
        .expect("another type")
}

#[test]
fn a_catalog_error_tells_its_kind() {
    let object = || json!({"type": "object"});
    let needy = tool("a", object()).requires(Prerequisite::new("b"));
    assert_eq!(
        refusal([tool("a b", object())]).kind(),
        CatalogErrorKind::InvalidTool
    );
    assert_eq!(refusal([needy]).kind(), CatalogErrorKind::InvalidGuard);
    let twins = [tool("a", object()), tool("a", object())];
    assert_eq!(refusal(twins).kind(), CatalogErrorKind::DuplicateName);
    let no_role = Catalog::<()>::new().role("clerk").unwrap_err();
    assert_eq!(no_role.kind(), CatalogErrorKind::NotFound);
}

#[test]
fn a_catalog_error_keeps_the_fault_of_a_schema() {
    let error = refusal([tool("a", json!({"type": "object", "minProperties": "two"}))]);
    assert_eq!(error.kind(), CatalogErrorKind::InvalidSchema);
    assert_eq!(
        source_of::<SchemaError>(&error).kind(),
        SchemaErrorKind::Malformed
    );
}

#[tokio::test]
async fn a_store_error_tells_its_kind() {
    let dispatcher = Catalog::new().bind(());
    let garbled = dispatcher.restore("{").await.unwrap_err();
    assert_eq!(garbled.kind(), StoreErrorKind::Malformed);
    assert!(source_of::<serde_json::Error>(&garbled).is_eof());

    let newer = dispatcher.restore(r#"{"version": 999}"#).await.unwrap_err();
    assert_eq!(newer.kind(), StoreErrorKind::UnknownVersion);
    let no_url = Store::redis("no URL").unwrap_err();
    assert_eq!(no_url.kind(), StoreErrorKind::Configuration);
    assert!(no_url.source().is_some());
}

#[test]
fn a_reply_error_tells_its_kind() {
    let error = |body: &str| Api::Anthropic.read(body).unwrap_err();
    assert_eq!(error("<html>").kind(), ReplyErrorKind::InvalidJson);
    assert!(source_of::<serde_json::Error>(&error("<html>")).is_syntax());
    assert_eq!(
        error(r#"{"error": "busy"}"#).kind(),
        ReplyErrorKind::ErrorResponse
    );
    assert_eq!(error("{}").kind(), ReplyErrorKind::Malformed);
}

#[test]
fn a_file_error_tells_its_kind() {
    let garbled = load("{").unwrap_err();
    assert_eq!(garbled.kind(), FileErrorKind::Malformed);
    assert!(source_of::<serde_json::Error>(&garbled).is_eof());

    let huge = load(&" ".repeat(17 << 20)).unwrap_err();
    assert_eq!(huge.kind(), FileErrorKind::TooLarge);
    let newer = json!({"tools": [], "_meta": {"tool-runtime/snapshot": {"version": 999}}});
    assert_eq!(
        load(&newer.to_string()).unwrap_err().kind(),
        FileErrorKind::UnknownVersion
    );
}

#[tokio::test]
async fn an_agent_error_keeps_the_key_out_of_its_source() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let router = axum::Router::new().fallback(async || r#"{"error": "sk-secret is wrong"}"#);
    tokio::spawn(axum::serve(listener, router).into_future());
    let endpoint = Endpoint::new(Provider::new(Api::Anthropic).with_model("m")).unwrap();
    let endpoint = endpoint.with_base_url(url).with_key("sk-secret");
    let mut agent = Agent::new(endpoint, Catalog::new().bind(()).session());

    let error = agent.send("Hello.").await.unwrap_err();
    assert_eq!(error.kind(), AgentErrorKind::InvalidReply);
    assert!(
        source_of::<ReplyError>(&error)
            .to_string()
            .contains("[key] is wrong")
    );
    assert!(!format!("{error:?}").contains("sk-secret"));
    assert_eq!(
        agent.approve().await.unwrap_err().kind(),
        AgentErrorKind::NothingPending
    );
}

#[test]
fn a_tool_names_the_arguments_at_fault() {
    /// Books.
    #[tool]
    fn book() -> Result<(), ToolError> {
        let problem = Problem::new("end", "must be after start");
        Err(ToolError::new("bad_dates", "Fix the dates.").with_problems([problem]))
    }
    let outcome = tool_tests::call(&catalog![book].unwrap(), "{}");
    let problems = &json!(outcome)["error"]["problems"];
    assert_eq!(
        *problems,
        json!([{"path": "end", "message": "must be after start"}])
    );
}
