//! One request to a model's API, with retries.

use std::fmt::{self, Debug};
use std::time::{Duration, SystemTime};

use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue, RETRY_AFTER};
use serde_json::{Map, Value, json};

use super::AgentError;
use crate::provider::{Api, Finish, Provider, Reply, Turn};
use crate::text::shorten;

const MAX_RESPONSE_BYTES: usize = 32 << 20;
/// A server that asks for a longer wait is not retried.
const MAX_WAIT: Duration = Duration::from_secs(120);

/// Where a model answers, and what every request to it carries.
#[derive(Clone)]
#[must_use]
pub struct Endpoint {
    pub(crate) provider: Provider,
    client: reqwest::Client,
    base_url: String,
    key: Option<String>,
    fields: Map<String, Value>,
    max_tokens: u32,
    timeout: Duration,
    retries: u32,
    first_wait: Duration,
}

impl Endpoint {
    /// The vendor's own endpoint for the provider's API and model.
    ///
    /// # Errors
    /// If no model is set, or the API is not Anthropic, OpenAI Chat or OpenAI Responses.
    pub fn new(provider: Provider) -> Result<Self, AgentError> {
        let base_url = match provider.api {
            _ if provider.model.is_empty() => {
                return Err(AgentError::new("set a model with `Provider::with_model`"));
            }
            Api::Anthropic => "https://api.anthropic.com/v1",
            Api::OpenAiChat | Api::OpenAiResponses => "https://api.openai.com/v1",
            other => {
                return Err(AgentError::new(format_args!(
                    "the loop speaks anthropic, openai-chat and openai-responses, not {other}"
                )));
            }
        };
        // A redirect would carry the key to another host.
        let client = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .build()
            .map_err(AgentError::new)?;
        Ok(Self {
            provider,
            client,
            base_url: base_url.to_owned(),
            key: None,
            fields: Map::new(),
            max_tokens: 4096,
            timeout: Duration::from_secs(600),
            retries: 4,
            first_wait: Duration::from_millis(500),
        })
    }

    /// Another server with the same API, such as `http://127.0.0.1:8080/v1`. One with no path gets `/v1`.
    pub fn with_base_url(self, base_url: impl Into<String>) -> Self {
        let base_url = base_url.into().trim_end_matches('/').to_owned();
        Self {
            base_url: if base_url.matches('/').count() == 2 {
                base_url + "/v1"
            } else {
                base_url
            },
            ..self
        }
    }

    /// The API key. It goes into one header and nowhere else.
    pub fn with_key(self, key: impl Into<String>) -> Self {
        Self {
            key: Some(key.into()).filter(|key| !key.is_empty()),
            ..self
        }
    }

    /// The most tokens in one reply. 4,096 by default.
    pub fn with_max_tokens(self, max_tokens: u32) -> Self {
        Self { max_tokens, ..self }
    }

    /// Any other field of the request's body, such as `temperature` or `thinking`.
    pub fn with_field(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.fields.insert(name.into(), value.into());
        self
    }

    /// The longest that one request may take. Ten minutes by default.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// How often a 429, a 5xx or a failure to connect is retried, and the first wait, which then
    /// doubles. Four times, from half a second, by default. `Retry-After` overrides the wait.
    pub fn with_retries(self, retries: u32, first_wait: Duration) -> Self {
        Self {
            retries,
            first_wait,
            ..self
        }
    }

    pub(crate) fn body(&self, system: &str, history: &[Value], turn: &Turn) -> Value {
        let Provider { api, model, .. } = &self.provider;
        let (mut body, system_field) = match api {
            Api::Anthropic => (
                json!({"model": model, "max_tokens": self.max_tokens, "messages": history}),
                Some("system"),
            ),
            Api::OpenAiResponses => (
                json!({"model": model, "max_output_tokens": self.max_tokens, "store": false, "input": history}),
                Some("instructions"),
            ),
            _ => {
                let first =
                    (!system.is_empty()).then(|| json!({"role": "system", "content": system}));
                (
                    json!({"model": model, "max_completion_tokens": self.max_tokens, "messages": first.iter().chain(history).collect::<Vec<_>>()}),
                    None,
                )
            }
        };
        system_field
            .filter(|_| !system.is_empty())
            .into_iter()
            .for_each(|field| body[field] = system.into());
        self.fields
            .iter()
            .for_each(|(name, value)| body[name] = value.clone());
        turn.apply(&mut body);
        body
    }

    /// `on_retry` hears each wait.
    pub(crate) async fn complete(
        &self,
        body: &Value,
        on_retry: &mut (dyn FnMut(Duration) + Send),
    ) -> Result<Reply, AgentError> {
        let (mut wait, mut retries) = (self.first_wait, self.retries);
        loop {
            let (error, asked) = match self.post(body).await {
                Ok(text) => return self.read(&text),
                Err(failure) => failure,
            };
            let pause = asked.map(|asked| asked.unwrap_or(wait.min(MAX_WAIT)));
            let Some(pause) = pause.filter(|&pause| retries > 0 && pause <= MAX_WAIT) else {
                return Err(error);
            };
            on_retry(pause);
            tokio::time::sleep(pause).await;
            (wait, retries) = (wait.saturating_mul(2), retries - 1);
        }
    }

    /// A failure comes with `Some` if it may be retried, holding the wait that the server asked for.
    async fn post(&self, body: &Value) -> Result<String, (AgentError, Option<Option<Duration>>)> {
        let failed = |error: reqwest::Error| {
            let retry = error.is_connect().then_some(None);
            let error = error.without_url();
            let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| {
                error.source()
            });
            (
                AgentError::new(
                    causes
                        .map(ToString::to_string)
                        .collect::<Vec<_>>()
                        .join(": "),
                ),
                retry,
            )
        };
        let path = match self.provider.api {
            Api::Anthropic => "messages",
            Api::OpenAiResponses => "responses",
            _ => "chat/completions",
        };
        let request = self
            .client
            .post(format!("{}/{path}", self.base_url))
            .headers(self.headers().map_err(|error| (error, None))?);
        let mut response = request
            .timeout(self.timeout)
            .body(body.to_string())
            .send()
            .await
            .map_err(failed)?;
        let (status, asked) = (response.status(), retry_after(response.headers()));
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > MAX_RESPONSE_BYTES {
                return Err((AgentError::new("the response is larger than 32 MiB"), None));
            }
        }
        let text =
            String::from_utf8(bytes).map_err(|_| AgentError::new("the response is not UTF-8"));
        if status.is_success() {
            return text.map_err(|error| (error, None));
        }
        let message = format!(
            "the server answered {status}: {}",
            shorten(&self.without_key(&text.unwrap_or_default()), 1000)
        );
        Err((
            AgentError {
                message,
                status: Some(status.as_u16()),
            },
            (status.as_u16() == 429 || status.is_server_error()).then_some(asked),
        ))
    }

    fn headers(&self) -> Result<HeaderMap, AgentError> {
        let mut headers =
            HeaderMap::from_iter([(CONTENT_TYPE, HeaderValue::from_static("application/json"))]);
        let is_anthropic = self.provider.api == Api::Anthropic;
        if is_anthropic {
            headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
        }
        if let Some(key) = &self.key {
            let value = if is_anthropic {
                key.clone()
            } else {
                format!("Bearer {key}")
            };
            let mut value = HeaderValue::try_from(value).map_err(|_| {
                AgentError::new("the API key holds a character that a header cannot")
            })?;
            value.set_sensitive(true);
            headers.insert(
                if is_anthropic {
                    reqwest::header::HeaderName::from_static("x-api-key")
                } else {
                    AUTHORIZATION
                },
                value,
            );
        }
        Ok(headers)
    }

    fn read(&self, text: &str) -> Result<Reply, AgentError> {
        let reply = self
            .provider
            .api
            .read(text)
            .map_err(|error| AgentError::new(self.without_key(&error.to_string())))?;
        // llama.cpp's Responses endpoint says `completed` even when it ran out of tokens.
        let tokens =
            || serde_json::from_str::<Value>(text).ok()?["usage"]["output_tokens"].as_u64();
        let is_cut_off =
            self.provider.api == Api::OpenAiResponses && tokens() == Some(self.max_tokens.into());
        Ok(if is_cut_off {
            reply.ended(Finish::CutOff)
        } else {
            reply
        })
    }

    /// Servers quote a wrong key back.
    fn without_key(&self, text: &str) -> String {
        self.key
            .as_ref()
            .map_or_else(|| text.to_owned(), |key| text.replace(key, "[key]"))
    }
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?;
    match value.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => Some(
            httpdate::parse_http_date(value)
                .ok()?
                .duration_since(SystemTime::now())
                .unwrap_or_default(),
        ),
    }
}

impl Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint")
            .field("provider", &self.provider)
            .finish_non_exhaustive()
    }
}
