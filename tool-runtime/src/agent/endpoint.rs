//! One request to a model's API, with retries.

use std::fmt::{self, Debug};
use std::time::{Duration, SystemTime};

use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::{Response, StatusCode};
use serde_json::{Map, Value};

use super::error::{AgentError, AgentErrorKind};
use crate::cause;
use crate::provider::wire::{Prompt, Route};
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
    pub(crate) route: &'static dyn Route,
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
        if provider.model.is_empty() {
            let message = "set a model with `Provider::with_model`";
            return Err(AgentError::new(AgentErrorKind::Configuration, message));
        }
        let route = provider
            .api
            .wire()
            .route()
            .ok_or_else(|| not_spoken(provider.api))?;
        // A redirect would carry the key to another host.
        let client = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .build()
            .map_err(|error| AgentError::from_source(AgentErrorKind::Configuration, error))?;
        Ok(Self {
            provider,
            client,
            route,
            base_url: route.base_url().to_owned(),
            key: None,
            fields: Map::new(),
            max_tokens: 4096,
            timeout: Duration::from_secs(600),
            retries: 4,
            first_wait: Duration::from_millis(500),
        })
    }

    /// Another server with the same API, such as `http://127.0.0.1:8080/v1`. A URL with no path
    /// gets `/v1`.
    pub fn with_base_url(self, base_url: impl Into<String>) -> Self {
        let mut base_url = base_url.into().trim_end_matches('/').to_owned();
        // The only slashes are those after the scheme.
        if base_url.matches('/').count() == 2 {
            base_url += "/v1";
        }
        Self { base_url, ..self }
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
        let mut body = self.route.body(&Prompt {
            model: &self.provider.model,
            max_tokens: self.max_tokens,
            system: if system.is_empty() {
                None
            } else {
                Some(system)
            },
            history,
        });
        for (name, value) in &self.fields {
            body[name] = value.clone();
        }
        turn.apply(&mut body);
        body
    }

    /// `on_retry` hears each wait.
    pub(crate) async fn complete(
        &self,
        body: &Value,
        on_retry: &mut (dyn FnMut(Duration) + Send),
    ) -> Result<Reply, AgentError> {
        let mut backoff = self.first_wait;
        let mut retries_left = self.retries;
        loop {
            let FailedRequest { error, retry } = match self.post(body).await {
                Ok(text) => return self.read(&text),
                Err(failure) => failure,
            };
            let wait = match retry {
                Retry::Never => return Err(error),
                Retry::WithBackoff => backoff.min(MAX_WAIT),
                Retry::After(asked) => asked,
            };
            if retries_left == 0 || wait > MAX_WAIT {
                return Err(error);
            }
            on_retry(wait);
            tokio::time::sleep(wait).await;
            backoff = backoff.saturating_mul(2);
            retries_left -= 1;
        }
    }

    async fn post(&self, body: &Value) -> Result<String, FailedRequest> {
        let url = format!("{}/{}", self.base_url, self.route.path());
        let request = self
            .client
            .post(url)
            .headers(self.headers()?)
            .timeout(self.timeout);
        let response = request.body(body.to_string()).send().await?;
        let status = response.status();
        let asked = retry_after(response.headers());
        let text = String::from_utf8(bounded_body(response).await?);
        if status.is_success() {
            // The error's own bytes may quote the key.
            let not_text =
                AgentError::new(AgentErrorKind::InvalidReply, "the response is not UTF-8");
            return text.map_err(|error| not_text.caused_by(error.utf8_error()).into());
        }

        let text = self.without_key(&text.unwrap_or_default());
        let message = format!("the server answered {status}: {}", shorten(&text, 1000));
        let retry = if status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error() {
            asked.map_or(Retry::WithBackoff, Retry::After)
        } else {
            Retry::Never
        };
        Err(FailedRequest {
            error: AgentError::of_status(status.as_u16(), message),
            retry,
        })
    }

    fn headers(&self) -> Result<HeaderMap, AgentError> {
        let mut headers = HeaderMap::new();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        for &(name, value) in self.route.headers() {
            headers.insert(name, HeaderValue::from_static(value));
        }
        if let Some(key) = &self.key {
            let (name, value) = self.route.key_header(key);
            let Ok(mut value) = HeaderValue::try_from(value) else {
                let message = "the API key holds a character that a header cannot";
                return Err(AgentError::new(AgentErrorKind::Configuration, message));
            };
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        Ok(headers)
    }

    fn read(&self, text: &str) -> Result<Reply, AgentError> {
        let reply = self.provider.api.read(text).map_err(|error| {
            let error = error.with_reason(|reason| self.without_key(reason));
            AgentError::from_source(AgentErrorKind::InvalidReply, error)
        })?;
        if self.route.is_cut_off(text, self.max_tokens) {
            return Ok(Reply::incomplete(reply.text().to_owned(), Finish::CutOff));
        }
        Ok(reply)
    }

    /// Servers quote a wrong key back.
    fn without_key(&self, text: &str) -> String {
        match &self.key {
            Some(key) => text.replace(key, "[key]"),
            None => text.to_owned(),
        }
    }
}

fn not_spoken(api: Api) -> AgentError {
    let spoken = Api::ALL.iter().filter(|api| api.wire().route().is_some());
    let mut names: Vec<&str> = spoken.map(|api| api.name()).collect();
    let last = names.pop().unwrap_or_default();
    let message = format!("the loop speaks {} and {last}, not {api}", names.join(", "));
    AgentError::new(AgentErrorKind::Configuration, message)
}

struct FailedRequest {
    error: AgentError,
    retry: Retry,
}

enum Retry {
    Never,
    WithBackoff,
    /// The server asked for this wait.
    After(Duration),
}

impl From<AgentError> for FailedRequest {
    fn from(error: AgentError) -> Self {
        Self {
            error,
            retry: Retry::Never,
        }
    }
}

impl From<reqwest::Error> for FailedRequest {
    fn from(error: reqwest::Error) -> Self {
        // A request that reached the server may have been paid for.
        let retry = if error.is_connect() {
            Retry::WithBackoff
        } else {
            Retry::Never
        };
        let kind = if error.is_timeout() {
            AgentErrorKind::Timeout
        } else if error.is_builder() {
            AgentErrorKind::Configuration
        } else {
            AgentErrorKind::Connection
        };
        // A URL may hold a password.
        let error = error.without_url();
        Self {
            error: AgentError::new(kind, cause::chain(&error)).caused_by(error),
            retry,
        }
    }
}

async fn bounded_body(mut response: Response) -> Result<Vec<u8>, FailedRequest> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > MAX_RESPONSE_BYTES {
            let message = "the response is larger than 32 MiB";
            return Err(AgentError::new(AgentErrorKind::InvalidReply, message).into());
        }
    }
    Ok(bytes)
}

/// The header holds either seconds or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?;
    if let Ok(seconds) = value.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = httpdate::parse_http_date(value).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}

impl Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint")
            .field("provider", &self.provider)
            .finish_non_exhaustive()
    }
}
