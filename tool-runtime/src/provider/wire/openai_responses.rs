//! OpenAI Responses.

use serde_json::{Value, json};

use super::answer::{Answer, Image};
use super::definition::{Definition, NameRule};
use super::interface::{Offer, Strictness, Wire};
#[cfg(feature = "agent")]
use super::interface::{Prompt, Route};
use super::response::{At, call, copies, text_of};
use crate::catalog::Tool;
use crate::dispatch::Call;
use crate::provider::choice::Choice;
use crate::provider::reply::ReplyError;
use crate::provider::strict::Family;

/// openai 3.76.1.
const TOOL_NAMES: NameRule = NameRule {
    longest: 128,
    extra: "",
};

pub(in crate::provider) struct OpenAiResponses;

impl Wire for OpenAiResponses {
    fn name(&self) -> &'static str {
        "openai-responses"
    }

    fn rejection(&self, tool: &Tool) -> Option<String> {
        TOOL_NAMES.rejection(self.name(), tool)
    }

    fn strictness(&self, _: &str) -> Strictness {
        Strictness::PerTool(Family::OpenAi)
    }

    fn definition(&self, definition: Definition<'_>) -> Value {
        let is_strict = definition.is_strict;
        let mut object = definition.add_to(json!({"type": "function"}), "parameters");
        // If it were left out, the API would try strict mode and fall back without a word.
        object["strict"] = is_strict.into();
        object
    }

    fn can_ask_for_one_call(&self) -> bool {
        true
    }

    fn offer(&self, offer: &Offer<'_>, request: &mut Value) {
        request["tools"] = offer.tools.into();
        request["tool_choice"] = match offer.choice {
            Choice::Auto => json!("auto"),
            Choice::Any => json!("required"),
            Choice::Tool(name) => json!({"type": "function", "name": name}),
            Choice::None => json!("none"),
        };
        if !offer.parallel_calls {
            request["parallel_tool_calls"] = false.into();
        }
    }

    fn stop_reason<'j>(&self, response: At<'j>) -> Option<&'j str> {
        if let Some(reason) = response.get("incomplete_details").get("reason").word() {
            return Some(reason);
        }
        // One unfinished item outweighs what the response says of itself.
        let mut statuses = response.get("output").each("status").map(At::text);
        let unfinished = statuses.find(|status| matches!(*status, "incomplete" | "in_progress"));
        unfinished.or(response.get("status").word())
    }

    fn text(&self, response: At<'_>) -> String {
        let messages = response.get("output").items_of_type("message");
        text_of(messages.flat_map(|message| message.get("content").items()))
    }

    fn calls(&self, response: At<'_>) -> Result<Vec<Call>, ReplyError> {
        let items = response.get("output").items_of_type("function_call");
        items
            .map(|item| call(item.get("call_id"), item.get("name"), item.get("arguments")))
            .collect()
    }

    fn history(&self, response: At<'_>) -> Result<Vec<Value>, ReplyError> {
        copies(response.get("output").items())
    }

    fn results(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        answers.iter().map(result).collect()
    }

    #[cfg(feature = "agent")]
    fn route(&self) -> Option<&dyn Route> {
        Some(self)
    }
}

fn result(answer: &Answer<'_>) -> Value {
    json!({
        "type": "function_call_output",
        "call_id": answer.call.id,
        "output": answer.content("input_text", image),
    })
}

fn image(image: &Image<'_>) -> Value {
    json!({"type": "input_image", "image_url": image.data_url()})
}

#[cfg(feature = "agent")]
impl Route for OpenAiResponses {
    fn base_url(&self) -> &'static str {
        "https://api.openai.com/v1"
    }

    fn path(&self) -> &'static str {
        "responses"
    }

    #[cfg(feature = "cli")]
    fn key_variable(&self) -> &'static str {
        "OPENAI_API_KEY"
    }

    fn body(&self, prompt: &Prompt<'_>) -> Value {
        let mut body = json!({
            "model": prompt.model,
            "max_output_tokens": prompt.max_tokens,
            "store": false,
            "input": prompt.history,
        });
        if let Some(system) = prompt.system {
            body["instructions"] = system.into();
        }
        body
    }

    /// llama.cpp says `completed` even when it ran out of tokens.
    fn is_cut_off(&self, response: &str, max_tokens: u32) -> bool {
        let response: Value = serde_json::from_str(response).unwrap_or_default();
        response["usage"]["output_tokens"] == max_tokens
    }

    #[cfg(feature = "tooling")]
    fn made_call(&self, id: &str, name: &str, arguments: &Value) -> Value {
        let arguments = arguments.to_string();
        json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments})
    }
}
