//! Ollama's own chat endpoint. Its definitions and its messages have the shape of OpenAI's.

use serde_json::{Value, json};

use super::answer::Answer;
use super::definition::Definition;
use super::interface::{Offer, Strictness, Wire};
use super::openai_chat::{OpenAiChat, calls_in, text_in};
use super::response::{At, copies};
use crate::catalog::Tool;
use crate::dispatch::Call;
use crate::provider::choice::Choice;
use crate::provider::facts::Dialect;
use crate::provider::reply::ReplyError;

/// ollama/ollama fb3076099, `api/types.go`: a property is decoded into a fixed struct.
const DIALECT: Dialect = Dialect {
    keywords: &[],
    formats: &[],
    max_min_items: 0,
    any_pattern: false,
};

pub(in crate::provider) struct Ollama;

impl Wire for Ollama {
    fn name(&self) -> &'static str {
        "ollama"
    }

    fn rejection(&self, _: &Tool) -> Option<String> {
        None
    }

    fn strictness(&self, _: &str) -> Strictness {
        Strictness::None
    }

    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&DIALECT)
    }

    fn definition(&self, definition: Definition<'_>) -> Value {
        OpenAiChat.definition(definition)
    }

    fn can_ask_for(&self, choice: &Choice, _: &str) -> bool {
        *choice == Choice::Auto
    }

    fn offer(&self, offer: &Offer<'_>, request: &mut Value) {
        request["tools"] = offer.tools.into();
    }

    fn stop_reason<'j>(&self, response: At<'j>) -> Option<&'j str> {
        match response.get("done_reason").word() {
            None if response.get("done").is_true() => Some("stop"),
            reason => reason,
        }
    }

    fn text(&self, response: At<'_>) -> String {
        text_in(response.get("message"))
    }

    fn calls(&self, response: At<'_>) -> Result<Vec<Call>, ReplyError> {
        calls_in(response.get("message"))
    }

    fn history(&self, response: At<'_>) -> Result<Vec<Value>, ReplyError> {
        copies([response.get("message")])
    }

    fn results(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        let mut messages = Vec::new();
        for Answer { call, text, .. } in answers {
            let mut message = json!({"role": "tool", "tool_name": call.name, "content": text});
            if !call.id.is_empty() {
                message["tool_call_id"] = call.id.as_str().into();
            }
            messages.push(message);
        }
        // Tool messages hold only text, and nothing may come between them.
        for answer in answers.iter().filter(|answer| !answer.images.is_empty()) {
            let images: Vec<&String> = answer.images.iter().map(|image| &image.base64).collect();
            messages.push(json!({"role": "user", "content": answer.caption(), "images": images}));
        }
        messages
    }
}
