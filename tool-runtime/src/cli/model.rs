//! The flags that name a model, shared by `chat` and `eval`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::Value;

use super::{Failure, terminal};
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
        endpoint = self.base_url.iter().fold(endpoint, Endpoint::with_base_url);
        // A vendor's key is never sent to another server unasked.
        let vendors = self
            .base_url
            .is_none()
            .then_some(if self.api == Api::Anthropic {
                "ANTHROPIC_API_KEY"
            } else {
                "OPENAI_API_KEY"
            });
        if let Some(variable) = self.key_env.as_deref().or(vendors) {
            endpoint = endpoint.with_key(
                std::env::var(variable)
                    .map_err(|_| format!("set {variable} to the API key"))?
                    .trim(),
            );
        }
        for field in &self.set {
            let (name, value) = field
                .split_once('=')
                .ok_or("--set takes NAME=JSON, such as temperature=0")?;
            endpoint = endpoint.with_field(
                name,
                serde_json::from_str(value).unwrap_or_else(|_| Value::from(value)),
            );
        }
        Ok(endpoint)
    }

    pub(super) fn system(&self, default: String) -> Result<String, Failure> {
        let text = self.prompt.as_deref().map_or(Ok(default), terminal::read)?;
        Ok(text.trim_start_matches('\u{feff}').trim().to_owned())
    }
}
