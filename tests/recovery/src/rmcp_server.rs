//! Runs an rmcp server, and asks it what it lists and what it answers.
//!
//! It is served over HTTP, because on stdio rmcp gives no answer at all to malformed JSON.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use axum::Router;
use rmcp::ServerHandler;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::{Value, json};

use crate::case::{Answers, Call, Case};
use crate::catalogs::Subject;
use crate::loopback::serve;

pub(crate) fn router<S: ServerHandler>(server: fn() -> S) -> Router {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true);
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(server()), sessions, config);
    Router::new().fallback_service(service)
}

pub(crate) struct RmcpServer {
    url: String,
    client: reqwest::Client,
}

enum Answer {
    Ran(String),
    Refused(String),
}

impl RmcpServer {
    pub(crate) async fn start(subject: Subject) -> Result<Self> {
        Ok(Self {
            url: serve(subject.rmcp_router()).await?,
            client: reqwest::Client::new(),
        })
    }

    /// The entries of `tools/list`.
    pub(crate) async fn tools(&self) -> Result<Vec<Value>> {
        let response: Value = serde_json::from_str(&self.post("tools/list", "{}").await?)?;
        let tools = response["result"]["tools"].as_array();
        tools.cloned().with_context(|| response.to_string())
    }

    /// `None` if it lets the wrong call run.
    pub(crate) async fn answers(&self, case: &Case) -> Result<Option<Answers>> {
        let mut results = Vec::new();
        for call in &case.earlier {
            match self.call(call).await? {
                Answer::Ran(result) => results.push(result),
                Answer::Refused(error) => bail!("{}: an earlier call fails: {error}", case.id),
            }
        }
        Ok(match self.call(&case.wrong).await? {
            Answer::Ran(_) => None,
            Answer::Refused(error) => Some(Answers { results, error }),
        })
    }

    async fn call(&self, call: &Call) -> Result<Answer> {
        let (name, arguments) = (json!(call.name), call.text());
        let params = format!(r#"{{"name":{name},"arguments":{arguments}}}"#);
        let body = self.post("tools/call", &params).await?;
        // It answers a request that it cannot read in plain text.
        let Ok(response) = serde_json::from_str::<Value>(&body) else {
            return Ok(Answer::Refused(body));
        };
        if let Some(message) = response["error"]["message"].as_str() {
            return Ok(Answer::Refused(message.to_owned()));
        }
        let result = &response["result"];
        let text = result["content"][0]["text"].as_str().context(body)?;
        if result["isError"] == true {
            return Ok(Answer::Refused(text.to_owned()));
        }
        Ok(Answer::Ran(text.to_owned()))
    }

    /// `params` goes in as it is, so that malformed arguments reach the server.
    async fn post(&self, method: &str, params: &str) -> Result<String> {
        let body = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"{method}","params":{params}}}"#);
        let request = self
            .client
            .post(&self.url)
            .header("content-type", "application/json")
            .header("accept", "application/json, text/event-stream")
            .body(body);
        Ok(request.send().await?.text().await?)
    }
}
