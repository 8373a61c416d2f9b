//! The flags that name a model, shared by `chat` and `eval`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::Value;

use super::input;
use super::status::CommandError;
use crate::agent::Endpoint;
use crate::catalog::CatalogError;
use crate::provider::{Api, Provider, Quirk, ToolCache};

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub(super) struct Model {
    /// The API to speak: anthropic, openai-chat, openai-responses, gemini or ollama
    #[arg(long)]
    api: Api,
    /// The model's id
    #[arg(long)]
    model: String,
    /// Another server with that API, such as http://127.0.0.1:8080/v1
    #[arg(long, value_name = "URL")]
    #[allow(rustdoc::bare_urls)]
    base_url: Option<String>,
    /// The variable that holds the key [default: the vendor's own, and none with --base-url]
    #[arg(long, value_name = "NAME")]
    key_env: Option<String>,
    /// A file with the system prompt
    #[arg(long, value_name = "FILE")]
    prompt: Option<PathBuf>,
    /// Use strict mode for each tool that can have it
    #[arg(long)]
    strict: bool,
    /// The server is llama.cpp
    #[arg(long)]
    llama_cpp: bool,
    /// Allow one call in each reply
    #[arg(long)]
    no_parallel: bool,
    /// The model has this quirk, or with NAME=false lacks it, whatever the tables say
    #[arg(long, value_name = "NAME", value_parser = quirk)]
    quirk: Vec<(Quirk, bool)>,
    /// Mark the tools and the conversation for Anthropic's prompt cache, for 5m or 1h
    #[arg(long, value_name = "TIME", value_parser = tool_cache)]
    cache: Option<ToolCache>,
    /// The most tokens in one reply [default: depends on the API]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u32>,
    /// Read each reply as a stream; chat then shows text as it comes
    #[arg(long)]
    pub stream: bool,
    /// The longest wait for one reply [default: 600, or 3600 with --stream]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
    /// The longest that a stream may send nothing
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = 300,
        requires = "stream"
    )]
    silence_timeout: u64,
    /// Set a field of the request, such as temperature=0
    #[arg(long, value_name = "NAME=JSON")]
    set: Vec<String>,
    /// Leave a field out of the request
    #[arg(long, value_name = "NAME")]
    unset: Vec<String>,
    /// Set a header, or with no value leave it out
    #[arg(long, value_name = "NAME=VALUE")]
    header: Vec<String>,
    /// Set a header to the value of an environment variable, such as api-key=AZURE_KEY
    #[arg(long, value_name = "NAME=VARIABLE")]
    header_env: Vec<String>,
}

fn quirk(text: &str) -> Result<(Quirk, bool), String> {
    let (name, is_present) = text.split_once('=').unwrap_or((text, "true"));
    let quirk: Quirk = name
        .parse()
        .map_err(|error: CatalogError| error.to_string())?;
    let is_present = is_present
        .parse()
        .map_err(|_| format!("write {name} or {name}=false"))?;
    Ok((quirk, is_present))
}

fn tool_cache(text: &str) -> Result<ToolCache, &'static str> {
    match text {
        "5m" => Ok(ToolCache::FiveMinutes),
        "1h" => Ok(ToolCache::OneHour),
        _ => Err("write 5m or 1h"),
    }
}

impl Model {
    pub(super) fn endpoint(&self) -> Result<Endpoint, CommandError> {
        let mut endpoint = Endpoint::new(self.provider())?
            .with_streaming(self.stream)
            .with_silence_timeout(Duration::from_secs(self.silence_timeout));
        if let Some(max_tokens) = self.max_tokens {
            endpoint = endpoint.with_max_tokens(max_tokens);
        }
        if let Some(seconds) = self.timeout {
            endpoint = endpoint.with_timeout(Duration::from_secs(seconds));
        }
        if let Some(base_url) = &self.base_url {
            endpoint = endpoint.with_base_url(base_url);
        }
        if let Some(variable) = self.key_variable(&endpoint) {
            let key =
                std::env::var(variable).map_err(|_| format!("set {variable} to the API key"))?;
            endpoint = endpoint.with_key(key.trim());
        }
        for field in &self.set {
            let Some((name, text)) = field.split_once('=') else {
                return Err("--set takes NAME=JSON, such as temperature=0".into());
            };
            // Text that is not JSON is a string, so that a word needs no quotes in a shell.
            let value = serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
            endpoint = endpoint.with_field(name, value);
        }
        for name in &self.unset {
            endpoint = endpoint.without_field(name);
        }
        self.with_headers(endpoint)
    }

    fn provider(&self) -> Provider {
        let mut provider = Provider::new(self.api)
            .with_model(&self.model)
            .with_strict(self.strict)
            .with_llama_cpp(self.llama_cpp)
            .with_parallel_calls(!self.no_parallel);
        for &(quirk, is_present) in &self.quirk {
            provider = provider.with_quirk(quirk, is_present);
        }
        if let Some(cache) = self.cache {
            provider = provider.with_tool_cache(cache);
        }
        provider
    }

    fn with_headers(&self, mut endpoint: Endpoint) -> Result<Endpoint, CommandError> {
        for header in &self.header {
            // curl's form, with a colon, is taken too.
            endpoint = match header.split_once(['=', ':']) {
                Some((name, value)) if value.trim().is_empty() => {
                    endpoint.without_header(name.trim())
                }
                Some((name, value)) => endpoint.with_header(name.trim(), value.trim()),
                None => return Err("--header takes NAME=VALUE, or NAME= to leave one out".into()),
            };
        }
        for header in &self.header_env {
            let Some((name, variable)) = header.split_once('=') else {
                return Err("--header-env takes NAME=VARIABLE, such as api-key=AZURE_KEY".into());
            };
            let value = std::env::var(variable)
                .map_err(|_| format!("set {variable} to the value of {name}"))?;
            endpoint = endpoint.with_header(name, value.trim());
        }
        Ok(endpoint)
    }

    /// The environment variable that holds the key, if a key is to be sent.
    fn key_variable(&self, endpoint: &Endpoint) -> Option<&str> {
        if let Some(variable) = &self.key_env {
            return Some(variable);
        }
        // A vendor's key is never sent to another server unasked.
        if self.base_url.is_some() {
            return None;
        }
        endpoint.route.key_variable()
    }

    /// The system prompt: the file of `--prompt`, or else `default`.
    pub(super) fn system(&self, default: String) -> Result<String, CommandError> {
        let text = match &self.prompt {
            Some(path) => input::read(path)?,
            None => default,
        };
        Ok(text.trim_start_matches('\u{feff}').trim().to_owned())
    }
}
