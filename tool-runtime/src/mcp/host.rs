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

pub(super) type Context = RequestContext<RoleServer>;
pub(super) type Notice = NotificationContext<RoleServer>;
pub(super) type Page = Option<model::PaginatedRequestParams>;
pub(super) type Answer<T> = Result<T, ErrorData>;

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
    initialize(request: model::InitializeRequestParams, context: Context)
        -> Answer<model::InitializeResult>;
    discover(context: Context) -> Answer<model::DiscoverResult>;
    list_tools(page: Page, context: Context) -> Answer<model::ListToolsResult>;
    call_tool(request: model::CallToolRequestParams, context: Context)
        -> Answer<model::CallToolResponse>;
    ping(context: Context) -> Answer<()>;
    complete(request: model::CompleteRequestParams, context: Context)
        -> Answer<model::CompleteResult>;
    set_level(request: model::SetLevelRequestParams, context: Context) -> Answer<()>;
    get_prompt(request: model::GetPromptRequestParams, context: Context)
        -> Answer<model::GetPromptResponse>;
    list_prompts(page: Page, context: Context) -> Answer<model::ListPromptsResult>;
    list_resources(page: Page, context: Context) -> Answer<model::ListResourcesResult>;
    list_resource_templates(page: Page, context: Context)
        -> Answer<model::ListResourceTemplatesResult>;
    read_resource(request: model::ReadResourceRequestParams, context: Context)
        -> Answer<model::ReadResourceResponse>;
    read_resource_directory(
        request: model::ReadResourceDirectoryRequestParams,
        context: Context
    ) -> Answer<model::ReadResourceDirectoryResult>;
    subscribe(request: model::SubscribeRequestParams, context: Context) -> Answer<()>;
    unsubscribe(request: model::UnsubscribeRequestParams, context: Context) -> Answer<()>;
    get_task(request: model::GetTaskParams, context: Context) -> Answer<model::GetTaskResult>;
    update_task(request: model::UpdateTaskParams, context: Context) -> Answer<()>;
    cancel_task(request: model::CancelTaskParams, context: Context) -> Answer<()>;
    list_skills(page: Page, context: Context) -> Answer<model::ListSkillsResult>;
    get_skill(request: model::GetSkillRequestParams, context: Context)
        -> Answer<model::GetSkillResult>;
    on_custom_request(request: model::CustomRequest, context: Context)
        -> Answer<model::CustomResult>;
    on_cancelled(sent: model::CancelledNotificationParam, context: Notice) -> ();
    on_progress(sent: model::ProgressNotificationParam, context: Notice) -> ();
    on_roots_list_changed(context: Notice) -> ();
    on_custom_notification(sent: model::CustomNotification, context: Notice) -> ();
    on_initialized(context: Notice) -> ();
    listen(context: SubscriptionContext) -> Answer<()>;
}
