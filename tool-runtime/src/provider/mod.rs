//! One catalog on every model API, with no I/O: definitions, tool choice, calls and results.
//!
//! ```
//! use tool_runtime::provider::{Api, Choice, Provider};
//! use tool_runtime::serde_json::json;
//! # use tool_runtime::{catalog, tool};
//! # /// Tells the time.
//! # #[tool] fn now() -> &'static str { "12:00" }
//! # pollster::block_on(async {
//! # let catalog = catalog![now]?;
//! # let session = catalog.bind(()).session();
//!
//! let api = Api::Anthropic;
//! let turn = Provider::new(api).turn(&catalog, Choice::Auto)?;
//! let mut messages = vec![api.user_message("What time is it?")];
//! let mut request = json!({"model": "claude-opus-5", "max_tokens": 1024, "messages": messages});
//! turn.apply(&mut request);
//!
//! // Send the request with any HTTP client.
//! let body = r#"{"stop_reason": "tool_use", "content": [{"type": "tool_use", "id": "1", "name": "now", "input": {}}]}"#;
//!
//! let reply = api.read(body)?;
//! let outcomes = turn.run(&session, reply.calls()).await;
//! messages.extend_from_slice(reply.history());
//! messages.extend(api.results(reply.calls(), &outcomes));
//! assert_eq!(messages[2]["content"][0]["content"], "12:00");
//! # Ok::<(), Box<dyn std::error::Error>>(()) }).unwrap();
//! ```

mod export;
mod facts;
mod markdown;
pub(crate) mod mcp;
mod reply;
mod results;
mod strict;
mod turn;
mod view;

use std::fmt::{self, Display};
use std::str::FromStr;

pub use self::export::{Export, Note};
pub use self::markdown::to_markdown;
pub use self::mcp::to_mcp;
pub use self::reply::{Finish, Reply, ReplyError};
pub use self::turn::{Choice, Turn};
use crate::catalog::CatalogError;
use crate::text::{list, quote};

/// A model API. It parses from, and displays as, the name that the command line uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Api {
    /// Anthropic Messages: `anthropic`.
    Anthropic,
    /// OpenAI Chat Completions: `openai-chat`.
    OpenAiChat,
    /// OpenAI Responses: `openai-responses`.
    OpenAiResponses,
    /// Gemini generateContent: `gemini`.
    Gemini,
    /// Gemini Interactions: `gemini-interactions`.
    GeminiInteractions,
    /// Bedrock Converse: `bedrock`.
    Bedrock,
    /// Ollama's own chat endpoint: `ollama`.
    Ollama,
}

impl Api {
    /// Every API.
    pub const ALL: &[Self] = &[
        Self::Anthropic,
        Self::OpenAiChat,
        Self::OpenAiResponses,
        Self::Gemini,
        Self::GeminiInteractions,
        Self::Bedrock,
        Self::Ollama,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::OpenAiChat => "openai-chat",
            Self::OpenAiResponses => "openai-responses",
            Self::Gemini => "gemini",
            Self::GeminiInteractions => "gemini-interactions",
            Self::Bedrock => "bedrock",
            Self::Ollama => "ollama",
        }
    }
}

impl Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Api {
    type Err = CatalogError;

    fn from_str(name: &str) -> Result<Self, CatalogError> {
        let unknown = || {
            CatalogError::new(format!(
                "there is no API {}; use one of {}",
                quote(name),
                list(Self::ALL.iter().map(|api| api.name()))
            ))
        };
        Self::ALL
            .iter()
            .copied()
            .find(|api| api.name() == name)
            .ok_or_else(unknown)
    }
}

/// An API, and what is known of the model and the server behind it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Provider {
    pub(crate) api: Api,
    pub(crate) model: String,
    strict: bool,
    llama_cpp: bool,
    parallel_calls: bool,
    forced_choice: Option<bool>,
}

impl Provider {
    /// The API with its defaults: not strict, and parallel calls allowed.
    pub fn new(api: Api) -> Self {
        Self {
            api,
            model: String::new(),
            strict: false,
            llama_cpp: false,
            parallel_calls: true,
            forced_choice: None,
        }
    }

    /// The model's id, which is looked up in the table of models that refuse a forced choice.
    pub fn with_model(self, model: impl Into<String>) -> Self {
        Self {
            model: model.into(),
            ..self
        }
    }

    /// Asks for strict mode for each tool that can have it. [`Export::notes`] names the others.
    pub fn with_strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// The server is llama.cpp: schemas suit its grammar, and a forced choice becomes an instruction.
    pub fn with_llama_cpp(self, llama_cpp: bool) -> Self {
        Self { llama_cpp, ..self }
    }

    /// Whether a reply may hold more than one call.
    pub fn with_parallel_calls(self, parallel_calls: bool) -> Self {
        Self {
            parallel_calls,
            ..self
        }
    }

    /// Whether the model obeys a forced choice, whatever the table says.
    pub fn with_forced_choice(self, supported: bool) -> Self {
        Self {
            forced_choice: Some(supported),
            ..self
        }
    }
}
