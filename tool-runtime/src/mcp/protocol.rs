//! rmcp's `ServerHandler`: which requests are ours, and which go to the host.
//!
//! rmcp's future for any request has room for the largest of these futures, and is moved about ten
//! times before it runs. So each of them is boxed.

use std::borrow::Cow;

use rmcp::model::{self, ProtocolVersion, ServerCapabilities, ServerConfig, SubscriptionFilter};
use rmcp::service::SubscriptionContext;
use rmcp::{ErrorData, ServerHandler};
use tracing::{Instrument, Span};

use super::carried;
use super::handler::Handler;
use super::host::{McpResult, Notice, Page, ServerContext};
use super::offer::Offer;
use super::{host_tools, listeners, trace};

/// Implements these requests by calling the host's, for a caller who is known.
macro_rules! ask_the_host {
    ($($method:ident($($name:ident: $type:ty)?) -> $output:ty;)*) => {
        $(fn $method(
            &self,
            $($name: $type,)?
            context: ServerContext,
        ) -> impl Future<Output = McpResult<$output>> {
            Box::pin(async move {
                _ = self.caller(context.extensions.get())?;
                self.host().$method($($name,)? context).await
            })
        })*
    };
}

/// Implements these notifications by calling the host's.
macro_rules! tell_the_host {
    ($($method:ident($($name:ident: $type:ty)?);)*) => {
        $(async fn $method(&self, $($name: $type,)? context: Notice) {
            self.host().$method($($name,)? context).await;
        })*
    };
}

#[expect(deprecated, reason = "older clients still set log levels")]
impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        self.introduce(self.host().info())
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        self.host().revisions()
    }

    fn initialize(
        &self,
        request: model::InitializeRequestParams,
        context: ServerContext,
    ) -> impl Future<Output = McpResult<model::InitializeResult>> {
        Box::pin(async move {
            self.listeners.promise(&self.built.current);
            let info = self.host().initialize(request, context).await?;
            Ok(self.introduce(info))
        })
    }

    async fn on_initialized(&self, context: Notice) {
        if self.settings().has_changing_tools {
            let changes = self.listeners.changes(&self.built.current);
            self.listeners
                .add_session(&context.peer, changes, self.hang_up.clone());
        }
        self.host().on_initialized(context).await;
    }

    fn discover(
        &self,
        context: ServerContext,
    ) -> impl Future<Output = McpResult<model::DiscoverResult>> {
        Box::pin(async move {
            let mut found = self.host().discover(context).await?;
            let mut identity = found
                .server_info()
                .unwrap_or_else(|| self.host().info().server_info);
            self.settings().add_identity(&mut identity);
            found.set_server_info(identity);
            self.settings().add_instructions(&mut found.instructions);
            self.add_capabilities(&mut found.capabilities);
            Ok(found)
        })
    }

    fn get_tool(&self, name: &str) -> Option<model::Tool> {
        self.host().tool(name)
    }

    fn list_tools(
        &self,
        page: Page,
        context: ServerContext,
    ) -> impl Future<Output = McpResult<model::ListToolsResult>> {
        Box::pin(async move {
            let span = trace::of_a_listing(&context);
            let listed = self.list(page, context).instrument(span.clone()).await;
            listed.inspect_err(|error| trace::note_refusal(&span, error))
        })
    }

    fn call_tool(
        &self,
        request: model::CallToolRequestParams,
        context: ServerContext,
    ) -> impl Future<Output = McpResult<model::CallToolResponse>> {
        Box::pin(async move {
            let offer = self.offer();
            let tools = &offer.dispatcher.tools;
            let span = trace::of_a_call(tools, carried::name(&request, tools), &context);
            let routed = self.route(&offer, request, context, &span);
            let response = routed.instrument(span.clone()).await;
            trace::note_response(&span, &response);
            response
        })
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        self.listeners.promise(&self.built.current);
        let mut filter = self.host().filter(requested);
        if self.settings().has_changing_tools {
            filter.get_or_insert_default().tools_list_changed = Some(true);
        }
        filter
    }

    fn listen(&self, subscription: SubscriptionContext) -> impl Future<Output = McpResult<()>> {
        Box::pin(async move {
            let caller = self.caller(subscription.request_context().extensions.get())?;
            let Some(_place) = self.built.subscriptions.take(self.name_of(&caller)) else {
                let message = "The server has too many listeners. Try again later.";
                return Err(ErrorData::internal_error(message, None));
            };
            let changes = self.listeners.changes(&self.built.current);
            tokio::select! {
                ended = listeners::listen(subscription, changes, self.host()) => ended,
                () = self.hang_up.cancelled() => Ok(()),
            }
        })
    }

    ask_the_host! {
        ping() -> ();
        complete(request: model::CompleteRequestParams) -> model::CompleteResult;
        set_level(request: model::SetLevelRequestParams) -> ();
        get_prompt(request: model::GetPromptRequestParams) -> model::GetPromptResponse;
        list_prompts(page: Page) -> model::ListPromptsResult;
        list_resources(page: Page) -> model::ListResourcesResult;
        list_resource_templates(page: Page) -> model::ListResourceTemplatesResult;
        read_resource(request: model::ReadResourceRequestParams) -> model::ReadResourceResponse;
        read_resource_directory(request: model::ReadResourceDirectoryRequestParams)
            -> model::ReadResourceDirectoryResult;
        subscribe(request: model::SubscribeRequestParams) -> ();
        unsubscribe(request: model::UnsubscribeRequestParams) -> ();
        get_task(request: model::GetTaskParams) -> model::GetTaskResult;
        update_task(request: model::UpdateTaskParams) -> ();
        cancel_task(request: model::CancelTaskParams) -> ();
        list_skills(page: Page) -> model::ListSkillsResult;
        get_skill(request: model::GetSkillRequestParams) -> model::GetSkillResult;
        on_custom_request(request: model::CustomRequest) -> model::CustomResult;
    }

    tell_the_host! {
        on_cancelled(sent: model::CancelledNotificationParam);
        on_progress(sent: model::ProgressNotificationParam);
        on_roots_list_changed();
        on_custom_notification(sent: model::CustomNotification);
    }
}

impl Handler {
    async fn list(&self, page: Page, context: ServerContext) -> McpResult<model::ListToolsResult> {
        let offer = self.offer();
        let listing = offer.listing(&self.caller(context.extensions.get())?)?;
        let is_first = host_tools::is_first(&page);
        let mut listed = host_tools::page(self.host(), page, context).await?;
        for tool in &listed.tools {
            host_tools::check_name(&tool.name, &offer)?;
        }
        listed
            .tools
            .retain(|tool| listing.of_the_host.includes(&tool.name));
        if is_first {
            listed.tools.extend_from_slice(&listing.tools);
        }
        // The list depends on the caller now, whatever the host has said of its own part.
        listed.cache_scope = None;
        listed.ttl_ms = None;
        Ok(listed)
    }

    /// Gives a call to the host or to the dispatcher.
    async fn route(
        &self,
        offer: &Offer,
        mut request: model::CallToolRequestParams,
        context: ServerContext,
        span: &Span,
    ) -> McpResult<model::CallToolResponse> {
        let caller = self.caller(context.extensions.get())?;
        let listing = offer.listing(&caller)?;
        let dispatcher = &listing.dispatcher;
        carried::take_out(
            &mut request,
            &dispatcher.tools,
            &dispatcher.settings.arguments,
        );
        let mut hosts_tools = Vec::new();
        if let Some(host) = self.host.as_deref() {
            let is_granted = |name: &str| listing.of_the_host.includes(name);
            let is_declared = is_granted(&request.name) && host.tool(&request.name).is_some();
            if !is_declared {
                // Boxed, so that the future of a call without a host stays small.
                match Box::pin(host_tools::names(host, &context)).await {
                    Ok(names) => hosts_tools = names,
                    // A fault in the host's list must not take our own tools down with it.
                    Err(error) if offer.dispatcher.tools.get(&request.name).is_some() => {
                        tracing::error!(%error, "the rmcp server could not list its tools");
                    }
                    Err(error) => return Err(error),
                }
            }
            hosts_tools.retain(|name| is_granted(name));
            if is_declared || hosts_tools.iter().any(|name| *name == request.name) {
                host_tools::check_name(&request.name, offer)?;
                return Box::pin(self.call_the_host(&caller, listing, request, context)).await;
            }
        }
        self.call(&caller, listing, &hosts_tools, request, &context, span)
            .await
    }

    /// Adds our part to what the host says of itself.
    fn introduce(&self, mut info: ServerConfig) -> ServerConfig {
        self.settings().add_identity(&mut info.server_info);
        self.settings().add_instructions(&mut info.instructions);
        self.add_capabilities(&mut info.capabilities);
        info
    }

    fn add_capabilities(&self, capabilities: &mut ServerCapabilities) {
        let tools = capabilities.tools.get_or_insert_default();
        if self.settings().has_changing_tools {
            tools.list_changed = Some(true);
        }
    }
}
