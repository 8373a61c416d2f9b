//! rmcp servers such as an application already has.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListPromptsResult, ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, ResourceContents, ServerCapabilities, ServerConfig,
    SubscriptionFilter, Tool,
};
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler, tool, tool_handler, tool_router};
use serde_json::json;
use tokio::sync::Notify;

type Context = RequestContext<RoleServer>;

/// It has a router of tools, a resource, a prompt, and notifications of its own.
#[derive(Clone, Default)]
pub struct Notes {
    pub calls: Arc<AtomicU32>,
    pub go_on: Arc<Notify>,
}

#[tool_router]
impl Notes {
    /// Counts its own calls.
    #[tool]
    fn count(&self) -> String {
        (self.calls.fetch_add(1, Ordering::SeqCst) + 1).to_string()
    }

    /// Waits until it is told to go on.
    #[tool]
    async fn wait(&self) -> String {
        self.calls.fetch_add(1, Ordering::SeqCst);
        self.go_on.notified().await;
        "Waited.".to_owned()
    }
}

#[tool_handler]
impl ServerHandler for Notes {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_prompts()
            .enable_resources()
            .enable_resources_list_changed()
            .enable_tools();
        ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new("notes", "3.0"))
            .with_instructions("Notes are private.")
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let contents = ResourceContents::text("Buy milk.", request.uri);
        Ok(ReadResourceResult::new(vec![contents]).into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(serde_json::from_value(json!({"prompts": [{"name": "summarise"}]})).unwrap())
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(
            SubscriptionFilter::builder()
                .resources_list_changed()
                .build(),
        )
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        _ = context.sink().notify_resource_list_changed().await;
        context.cancelled().await;
        Ok(())
    }
}

/// It lists and calls these tools by hand, with one on each page. Each tool returns its name.
pub struct ByHand(pub &'static [&'static str]);

impl ServerHandler for ByHand {
    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let cursor = page.and_then(|page| page.cursor);
        let index = cursor.map_or(0, |cursor| cursor.parse().unwrap());
        let schema = rmcp::model::object(json!({"type": "object"}));
        let tool = Tool::new(self.0[index], "Says its name.", schema);
        let mut listed = ListToolsResult::with_all_items(vec![tool]);
        if index + 1 < self.0.len() {
            listed.next_cursor = Some((index + 1).to_string());
        }
        Ok(listed)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        Ok(CallToolResult::success(vec![ContentBlock::text(request.name)]).into())
    }
}
