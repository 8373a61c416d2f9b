//! Reads the calls out of a model's response.

use std::fmt::{self, Display};

use serde_json::{Value, json};

use super::Api;
use crate::dispatch::Call;
use crate::json::{self, Json, ReadError};
use crate::text::shorten;

/// A model's whole response. Streams must be put together first.
#[derive(Clone, Debug)]
pub struct Reply {
    text: String,
    calls: Vec<Call>,
    finish: Finish,
    history: Vec<Value>,
}

/// How a reply ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finish {
    /// The model finished.
    Complete,
    /// It ran into a token limit.
    CutOff,
    /// The provider refused, filtered, paused or discarded it, for this reason. Any reason that is
    /// not known to mean success counts.
    Other(String),
}

impl Reply {
    /// What the model said, without its thinking.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The calls to run. There are none unless the reply is [complete](Finish::Complete).
    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    /// How it ended.
    pub fn finish(&self) -> &Finish {
        &self.finish
    }

    /// The items to add to the conversation, with thinking and signatures as they came. There are
    /// none unless the reply is complete, since every call in a history needs a result.
    pub fn history(&self) -> &[Value] {
        &self.history
    }

    pub(crate) fn ended(mut self, finish: Finish) -> Self {
        if finish != Finish::Complete {
            (self.calls, self.history) = (Vec::new(), Vec::new());
        }
        Self { finish, ..self }
    }
}

/// A response that is not a reply of the API.
#[derive(Clone, Debug)]
pub struct ReplyError(String);

impl Display for ReplyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the response cannot be read: {}", self.0)
    }
}

impl std::error::Error for ReplyError {}

/// A place in a response, which may be empty.
#[derive(Clone, Copy)]
struct At<'j>(&'j Json<'j>);

impl<'j> At<'j> {
    fn get(self, key: &str) -> Self {
        Self(self.0.get(key).unwrap_or(&Json::Null))
    }

    fn items(self) -> impl Iterator<Item = Self> + Clone {
        if let Json::Array(items) = self.0 {
            items.as_slice()
        } else {
            &[]
        }
        .iter()
        .map(Self)
    }

    fn first(self) -> Self {
        self.items().next().unwrap_or(Self(&Json::Null))
    }

    fn of_type(self, kind: &str) -> impl Iterator<Item = Self> + Clone {
        self.items()
            .filter(move |item| item.get("type").text() == kind)
    }

    fn each(self, key: &str) -> impl Iterator<Item = Self> {
        self.items()
            .map(move |item| item.get(key))
            .filter(|found| found.exists())
    }

    fn exists(self) -> bool {
        *self.0 != Json::Null
    }

    fn text(self) -> &'j str {
        self.0.as_str().unwrap_or_default()
    }

    /// The arguments keep their digits and their repeated keys, for the checker to judge.
    fn call(self, id: Self, arguments: &str) -> Result<Call, ReplyError> {
        let name = self
            .get("name")
            .0
            .as_str()
            .ok_or_else(|| ReplyError("a call has no name".to_owned()))?;
        let arguments = self.get(arguments).0;
        Ok(Call::new(
            id.text(),
            name,
            arguments
                .as_str()
                .map_or_else(|| arguments.to_string(), str::to_owned),
        ))
    }

    fn value(self) -> Result<Value, ReplyError> {
        serde_json::from_str(&self.0.to_string()).map_err(|error| ReplyError(error.to_string()))
    }
}

fn joined<'j>(parts: impl Iterator<Item = At<'j>>) -> String {
    parts.map(|part| part.get("text").text()).collect()
}

impl Api {
    /// Reads the body of a successful response.
    ///
    /// # Errors
    /// If it is not JSON, is the API's error object, or lacks the reason why the model stopped.
    pub fn read(self, body: &str) -> Result<Reply, ReplyError> {
        let json = json::read(body, 120).map_err(|error| match error {
            ReadError::TooDeep => ReplyError("it is nested too deeply".to_owned()),
            ReadError::Syntax(error) => ReplyError(format!("it is not JSON ({error})")),
        })?;
        let root = At(&json);
        if root.get("error").exists() {
            return Err(ReplyError(
                shorten(&root.get("error").0.to_string(), 500).into_owned(),
            ));
        }
        let finish = self.finish(root).ok_or_else(|| {
            ReplyError(format!(
                "it does not say why the model stopped, as a reply of {self} does"
            ))
        })?;
        let (text, calls, history) = self.parts(root);
        let calls = if finish == Finish::Complete {
            calls.into_iter().collect::<Result<_, _>>()?
        } else {
            Vec::new()
        };
        let mut history: Vec<Value> = history
            .into_iter()
            .filter(|item| item.exists())
            .map(At::value)
            .collect::<Result<_, _>>()?;
        if self == Self::Anthropic {
            // An empty message would fail the next request.
            history = history
                .into_iter()
                .filter(|content| *content != json!([]))
                .map(|content| json!({"role": "assistant", "content": content}))
                .collect();
        }
        Ok(Reply {
            text,
            calls,
            finish: Finish::Complete,
            history,
        }
        .ended(finish))
    }

    fn finish(self, root: At<'_>) -> Option<Finish> {
        let or = |first: &str, second: &str| {
            if first.is_empty() {
                second.to_owned()
            } else {
                first.to_owned()
            }
        };
        let reason = match self {
            Self::Anthropic => root.get("stop_reason").text().to_owned(),
            Self::OpenAiChat => root
                .get("choices")
                .first()
                .get("finish_reason")
                .text()
                .to_owned(),
            Self::OpenAiResponses => {
                let unfinished = root
                    .get("output")
                    .each("status")
                    .map(At::text)
                    .find(|status| matches!(*status, "incomplete" | "in_progress"));
                or(
                    root.get("incomplete_details").get("reason").text(),
                    unfinished.unwrap_or(root.get("status").text()),
                )
            }
            Self::Gemini => or(
                root.get("promptFeedback").get("blockReason").text(),
                root.get("candidates").first().get("finishReason").text(),
            ),
            Self::GeminiInteractions => root.get("status").text().to_owned(),
            Self::Bedrock => root.get("stopReason").text().to_owned(),
            Self::Ollama => or(
                root.get("done_reason").text(),
                if *root.get("done").0 == Json::Bool(true) {
                    "stop"
                } else {
                    ""
                },
            ),
        };
        Some(match reason.as_str() {
            "" => return None,
            "end_turn" | "tool_use" | "stop_sequence" | "stop" | "tool_calls" | "STOP"
            | "completed" | "requires_action" => Finish::Complete,
            "max_tokens"
            | "MAX_TOKENS"
            | "length"
            | "max_output_tokens"
            | "incomplete"
            | "model_context_window_exceeded" => Finish::CutOff,
            other => Finish::Other(shorten(other, 100).into_owned()),
        })
    }

    fn parts(self, root: At<'_>) -> (String, Vec<Result<Call, ReplyError>>, Vec<At<'_>>) {
        match self {
            Self::Anthropic => {
                let content = root.get("content");
                (
                    joined(content.of_type("text")),
                    content
                        .of_type("tool_use")
                        .map(|call| call.call(call.get("id"), "input"))
                        .collect(),
                    vec![content],
                )
            }
            Self::OpenAiChat | Self::Ollama => {
                let message = if self == Self::Ollama {
                    root
                } else {
                    root.get("choices").first()
                }
                .get("message");
                let calls = message
                    .get("tool_calls")
                    .items()
                    .map(|call| call.get("function").call(call.get("id"), "arguments"));
                (
                    [message.get("content").text(), message.get("refusal").text()].concat(),
                    calls.collect(),
                    vec![message],
                )
            }
            Self::OpenAiResponses | Self::GeminiInteractions => {
                let (items, said, id) = if self == Self::OpenAiResponses {
                    ("output", "message", "call_id")
                } else {
                    ("steps", "model_output", "id")
                };
                let items = root.get(items);
                let calls = items
                    .of_type("function_call")
                    .map(|call| call.call(call.get(id), "arguments"));
                let history = items
                    .items()
                    .filter(|item| item.get("type").text() != "user_input");
                (
                    joined(
                        items
                            .of_type(said)
                            .flat_map(|item| item.get("content").items()),
                    ),
                    calls.collect(),
                    history.collect(),
                )
            }
            Self::Gemini => {
                let content = root.get("candidates").first().get("content");
                let said = content
                    .get("parts")
                    .items()
                    .filter(|part| *part.get("thought").0 != Json::Bool(true));
                (
                    joined(said),
                    content
                        .get("parts")
                        .each("functionCall")
                        .map(|call| call.call(call.get("id"), "args"))
                        .collect(),
                    vec![content],
                )
            }
            Self::Bedrock => {
                let message = root.get("output").get("message");
                let ours = message
                    .get("content")
                    .each("toolUse")
                    .filter(|call| call.get("type").text() != "server_tool_use");
                (
                    joined(message.get("content").items()),
                    ours.map(|call| call.call(call.get("toolUseId"), "input"))
                        .collect(),
                    vec![message],
                )
            }
        }
    }
}
