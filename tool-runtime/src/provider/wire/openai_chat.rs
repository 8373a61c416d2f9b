//! OpenAI Chat Completions, which many other servers speak too.

use serde_json::{Value, json};

use super::answer::{Answer, Image};
use super::definition::{Definition, NameRule, too_many_tools};
use super::interface::{Offer, Strictness, Wire};
#[cfg(feature = "agent")]
use super::interface::{Prompt, Route};
use super::response::{At, call, copies};
use crate::catalog::Tool;
use crate::dispatch::Call;
use crate::provider::choice::Choice;
use crate::provider::facts::is_listed;
use crate::provider::reply::ReplyError;
use crate::provider::strict::Family;

/// openai 3.76.1.
const TOOL_NAMES: NameRule = NameRule {
    longest: 64,
    extra: "",
};
/// Second-hand, from error reports.
const MAX_TOOLS: usize = 128;
/// Models that cannot turn reasoning off, and so take no tools here (second-hand: pydantic-ai
/// 2.82.0).
const RESPONSES_ONLY: &[&str] = &[
    "gpt-6-astra",
    "gpt-6.1-sol",
    "gpt-6.2-sol",
    "gpt-6.2-astra",
    "gpt-6.3-astra",
];

pub(in crate::provider) struct OpenAiChat;

impl Wire for OpenAiChat {
    fn name(&self) -> &'static str {
        "openai-chat"
    }

    fn rejection(&self, tool: &Tool) -> Option<String> {
        TOOL_NAMES.rejection(self.name(), tool)
    }

    fn objections(&self, model: &str, tools: usize) -> Vec<String> {
        let mut objections = Vec::from_iter(too_many_tools(self.name(), tools, MAX_TOOLS));
        if is_listed(model, RESPONSES_ONLY) {
            objections.push(format!("{model} takes tools only on openai-responses"));
        }
        objections
    }

    fn strictness(&self, _: &str) -> Strictness {
        Strictness::PerTool(Family::OpenAi)
    }

    fn definition(&self, definition: Definition<'_>) -> Value {
        json!({"type": "function", "function": definition.add_to(json!({}), "parameters")})
    }

    fn can_ask_for_one_call(&self) -> bool {
        true
    }

    fn offer(&self, offer: &Offer<'_>, request: &mut Value) {
        request["tools"] = offer.tools.into();
        request["tool_choice"] = match offer.choice {
            Choice::Auto => json!("auto"),
            Choice::Any => json!("required"),
            Choice::Tool(name) => json!({"type": "function", "function": {"name": name}}),
            Choice::None => json!("none"),
        };
        if !offer.parallel_calls {
            request["parallel_tool_calls"] = false.into();
        }
    }

    fn stop_reason<'j>(&self, response: At<'j>) -> Option<&'j str> {
        response.get("choices").first().get("finish_reason").word()
    }

    fn text(&self, response: At<'_>) -> String {
        text_in(message(response))
    }

    fn calls(&self, response: At<'_>) -> Result<Vec<Call>, ReplyError> {
        calls_in(message(response))
    }

    fn history(&self, response: At<'_>) -> Result<Vec<Value>, ReplyError> {
        copies([message(response)])
    }

    fn results(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        let mut messages = Vec::new();
        for Answer { call, text, .. } in answers {
            messages.push(json!({"role": "tool", "tool_call_id": call.id, "content": text}));
        }
        // Tool messages hold only text, and nothing may come between them.
        for answer in answers.iter().filter(|answer| !answer.images.is_empty()) {
            let caption = json!({"type": "text", "text": answer.caption()});
            messages.push(json!({"role": "user", "content": answer.blocks(caption, image)}));
        }
        messages
    }

    #[cfg(feature = "agent")]
    fn route(&self) -> Option<&dyn Route> {
        Some(self)
    }
}

fn message(response: At<'_>) -> At<'_> {
    response.get("choices").first().get("message")
}

pub(super) fn text_in(message: At<'_>) -> String {
    [message.get("content").text(), message.get("refusal").text()].concat()
}

pub(super) fn calls_in(message: At<'_>) -> Result<Vec<Call>, ReplyError> {
    let mut calls = Vec::new();
    for item in message.get("tool_calls").items() {
        let function = item.get("function");
        calls.push(call(
            item.get("id"),
            function.get("name"),
            function.get("arguments"),
        )?);
    }
    Ok(calls)
}

fn image(image: &Image<'_>) -> Value {
    json!({"type": "image_url", "image_url": {"url": image.data_url()}})
}

#[cfg(feature = "agent")]
impl Route for OpenAiChat {
    fn base_url(&self) -> &'static str {
        "https://api.openai.com/v1"
    }

    fn path(&self) -> &'static str {
        "chat/completions"
    }

    #[cfg(feature = "cli")]
    fn key_variable(&self) -> &'static str {
        "OPENAI_API_KEY"
    }

    fn body(&self, prompt: &Prompt<'_>) -> Value {
        let mut messages = Vec::new();
        if let Some(system) = prompt.system {
            messages.push(json!({"role": "system", "content": system}));
        }
        messages.extend_from_slice(prompt.history);
        json!({
            "model": prompt.model,
            "max_completion_tokens": prompt.max_tokens,
            "messages": messages,
        })
    }

    #[cfg(feature = "tooling")]
    fn made_call(&self, id: &str, name: &str, arguments: &Value) -> Value {
        let function = json!({"name": name, "arguments": arguments.to_string()});
        let call = json!({"type": "function", "id": id, "function": function});
        json!({"role": "assistant", "tool_calls": [call]})
    }
}
