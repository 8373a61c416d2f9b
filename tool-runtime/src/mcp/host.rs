//! The application's own rmcp server, behind a trait that can be an object.
#![expect(
    deprecated,
    reason = "older clients still set log levels and subscribe"
)]

use std::borrow::Cow;

use rmcp::model::{self, ProtocolVersion, ServerConfig, SubscriptionFilter};
use rmcp::service::{NotificationContext, RequestContext, RoleServer, SubscriptionContext};
use rmcp::{ErrorData, ServerHandler};

use crate::util::sync::BoxFuture;

pub(super) type ServerContext = RequestContext<RoleServer>;
pub(super) type Notice = NotificationContext<RoleServer>;
pub(super) type Page = Option<model::PaginatedRequestParams>;
pub(super) type McpResult<T> = Result<T, ErrorData>;

/// Stands in for the host of a server that has none, and gives rmcp's default answers.
pub(super) struct NoHost;

impl ServerHandler for NoHost {
    fn get_info(&self) -> ServerConfig {
        let name = model::Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        ServerConfig::new(model::ServerCapabilities::default()).with_server_info(name)
    }
}

/// Declares `Host` with these async methods of `ServerHandler`, and with its sync ones.
macro_rules! host {
    ($($method:ident($($name:ident: $type:ty),*) -> $output:ty;)*) => {
        pub(super) trait Host: Send + Sync {
            fn info(&self) -> ServerConfig;
            fn revisions(&self) -> Cow<'static, [ProtocolVersion]>;
            fn tool(&self, name: &str) -> Option<model::Tool>;
            fn filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter>;
            $(fn $method(&self, $($name: $type),*) -> BoxFuture<'_, $output>;)*
        }

        impl<H: ServerHandler> Host for H {
            fn info(&self) -> ServerConfig {
                self.get_info()
            }

            fn revisions(&self) -> Cow<'static, [ProtocolVersion]> {
                self.supported_protocol_versions()
            }

            fn tool(&self, name: &str) -> Option<model::Tool> {
                self.get_tool(name)
            }

            fn filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
                self.accepted_subscription_filter(requested)
            }

            $(fn $method(&self, $($name: $type),*) -> BoxFuture<'_, $output> {
                Box::pin(ServerHandler::$method(self, $($name),*))
            })*
        }
    };
}

host! {
    initialize(request: model::InitializeRequestParams, context: ServerContext)
        -> McpResult<model::InitializeResult>;
    discover(context: ServerContext) -> McpResult<model::DiscoverResult>;
    list_tools(page: Page, context: ServerContext) -> McpResult<model::ListToolsResult>;
    call_tool(request: model::CallToolRequestParams, context: ServerContext)
        -> McpResult<model::CallToolResponse>;
    ping(context: ServerContext) -> McpResult<()>;
    complete(request: model::CompleteRequestParams, context: ServerContext)
        -> McpResult<model::CompleteResult>;
    set_level(request: model::SetLevelRequestParams, context: ServerContext) -> McpResult<()>;
    get_prompt(request: model::GetPromptRequestParams, context: ServerContext)
        -> McpResult<model::GetPromptResponse>;
    list_prompts(page: Page, context: ServerContext) -> McpResult<model::ListPromptsResult>;
    list_resources(page: Page, context: ServerContext) -> McpResult<model::ListResourcesResult>;
    list_resource_templates(page: Page, context: ServerContext)
        -> McpResult<model::ListResourceTemplatesResult>;
    read_resource(request: model::ReadResourceRequestParams, context: ServerContext)
        -> McpResult<model::ReadResourceResponse>;
    read_resource_directory(
        request: model::ReadResourceDirectoryRequestParams,
        context: ServerContext
    ) -> McpResult<model::ReadResourceDirectoryResult>;
    subscribe(request: model::SubscribeRequestParams, context: ServerContext) -> McpResult<()>;
    unsubscribe(request: model::UnsubscribeRequestParams, context: ServerContext) -> McpResult<()>;
    get_task(request: model::GetTaskParams, context: ServerContext) -> McpResult<model::GetTaskResult>;
    update_task(request: model::UpdateTaskParams, context: ServerContext) -> McpResult<()>;
    cancel_task(request: model::CancelTaskParams, context: ServerContext) -> McpResult<()>;
    list_skills(page: Page, context: ServerContext) -> McpResult<model::ListSkillsResult>;
    get_skill(request: model::GetSkillRequestParams, context: ServerContext)
        -> McpResult<model::GetSkillResult>;
    on_custom_request(request: model::CustomRequest, context: ServerContext)
        -> McpResult<model::CustomResult>;
    on_cancelled(sent: model::CancelledNotificationParam, context: Notice) -> ();
    on_progress(sent: model::ProgressNotificationParam, context: Notice) -> ();
    on_roots_list_changed(context: Notice) -> ();
    on_custom_notification(sent: model::CustomNotification, context: Notice) -> ();
    on_initialized(context: Notice) -> ();
    listen(context: SubscriptionContext) -> McpResult<()>;
}
