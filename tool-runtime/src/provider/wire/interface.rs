//! What differs from one API to the next.

use serde_json::{Value, json};

use super::answer::Answer;
use super::definition::Definition;
use super::response::At;
use crate::catalog::Tool;
use crate::dispatch::Call;
use crate::provider::choice::Choice;
use crate::provider::facts::Dialect;
use crate::provider::reply::ReplyError;
use crate::provider::strict::Family;

pub(crate) trait Wire: Sync {
    /// As the command line spells it.
    fn name(&self) -> &'static str;

    // Definitions

    /// Why the API would reject this tool.
    fn rejection(&self, tool: &Tool) -> Option<String>;

    /// Why it would reject a whole request with this many tools.
    fn objections(&self, _model: &str, _tools: usize) -> Vec<String> {
        Vec::new()
    }

    fn strictness(&self, model: &str) -> Strictness;

    /// What its schemas may hold outside strict mode, unless that is anything.
    fn dialect(&self) -> Option<&'static Dialect> {
        None
    }

    fn definition(&self, definition: Definition<'_>) -> Value;

    /// The array that a request's `tools` takes.
    fn tools_field(&self, definitions: Vec<Value>) -> Vec<Value> {
        definitions
    }

    // Tool choice

    fn can_ask_for(&self, _choice: &Choice, _model: &str) -> bool {
        true
    }

    /// Whether a request can turn parallel calls off.
    fn can_ask_for_one_call(&self) -> bool {
        false
    }

    /// Writes the tools and the choice into `request`, which is an object.
    fn offer(&self, offer: &Offer<'_>, request: &mut Value);

    // Reading a reply

    /// Why the model stopped, in the API's own word.
    fn stop_reason<'j>(&self, response: At<'j>) -> Option<&'j str>;

    /// What the model said, without its thinking.
    fn text(&self, response: At<'_>) -> String;

    fn calls(&self, response: At<'_>) -> Result<Vec<Call>, ReplyError>;

    /// The items that the reply adds to the conversation.
    fn history(&self, response: At<'_>) -> Result<Vec<Value>, ReplyError>;

    // Writing to the conversation

    fn user_message(&self, text: &str) -> Value {
        json!({"role": "user", "content": text})
    }

    /// The items that answer one reply's calls, of which there is at least one.
    fn results(&self, answers: &[Answer<'_>]) -> Vec<Value>;

    /// How to reach it, if the loop speaks it.
    #[cfg(feature = "agent")]
    fn route(&self) -> Option<&dyn Route> {
        None
    }
}

pub(crate) enum Strictness {
    /// Each definition says whether it is strict.
    PerTool(Family),
    /// The tool choice says so for all, and the schemas stay as they are.
    PerRequest,
    None,
}

/// The tools of one request, and how they may be used.
pub(crate) struct Offer<'a> {
    pub tools: &'a [Value],
    pub choice: &'a Choice,
    pub strict: bool,
    pub parallel_calls: bool,
}

/// The object under `key`, in which the caller may have put fields of their own.
pub(super) fn object_at<'v>(request: &'v mut Value, key: &str) -> &'v mut Value {
    let inner = &mut request[key];
    if !inner.is_object() {
        *inner = json!({});
    }
    inner
}

/// An API's endpoint.
#[cfg(feature = "agent")]
pub(crate) trait Route: Sync {
    /// The vendor's own.
    fn base_url(&self) -> &'static str;

    fn path(&self) -> &'static str;

    /// The environment variable in which the vendor's key is usually kept.
    #[cfg(feature = "cli")]
    fn key_variable(&self) -> &'static str;

    /// The header that carries the key.
    fn key_header(&self, key: &str) -> (&'static str, String) {
        ("authorization", format!("Bearer {key}"))
    }

    /// The headers that every request needs.
    fn headers(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// A request without its tools. Stored eval results hold a digest of its text, so the order of
    /// its keys must stay.
    fn body(&self, prompt: &Prompt<'_>) -> Value;

    /// Whether a response ran out of tokens although it does not say so.
    fn is_cut_off(&self, _response: &str, _max_tokens: u32) -> bool {
        false
    }

    /// An item of the conversation in which the model makes this call.
    #[cfg(feature = "tooling")]
    fn made_call(&self, id: &str, name: &str, arguments: &Value) -> Value;
}

#[cfg(feature = "agent")]
pub(crate) struct Prompt<'a> {
    pub model: &'a str,
    pub max_tokens: u32,
    pub system: Option<&'a str>,
    pub history: &'a [Value],
}
