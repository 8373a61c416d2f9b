//! The flags that name a model, shared by `chat` and `eval`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::Value;

use super::input;
use super::status::Failure;
use crate::agent::Endpoint;
use crate::provider::{Api, Provider};

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub(super) struct Model {
    /// anthropic, openai-chat or openai-responses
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
    /// The most tokens in one reply
    #[arg(long, value_name = "N", default_value_t = 4096)]
    max_tokens: u32,
    /// The longest wait for one reply
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    timeout: u64,
    /// Another field of the request, such as temperature=0
    #[arg(long, value_name = "NAME=JSON")]
    set: Vec<String>,
}

impl Model {
    pub(super) fn endpoint(&self) -> Result<Endpoint, Failure> {
        let provider = Provider::new(self.api)
            .with_model(&self.model)
            .with_strict(self.strict)
            .with_llama_cpp(self.llama_cpp)
            .with_parallel_calls(!self.no_parallel);
        let mut endpoint = Endpoint::new(provider)?
            .with_max_tokens(self.max_tokens)
            .with_timeout(Duration::from_secs(self.timeout));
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
        Some(endpoint.route.key_variable())
    }

    /// The system prompt: the file of `--prompt`, or else `default`.
    pub(super) fn system(&self, default: String) -> Result<String, Failure> {
        let text = match &self.prompt {
            Some(path) => input::read(path)?,
            None => default,
        };
        Ok(text.trim_start_matches('\u{feff}').trim().to_owned())
    }
}
