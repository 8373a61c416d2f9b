//! OpenAI Responses.

use serde_json::{Value, json};

use super::answer::{Answer, Image};
use super::definition::{Definition, NameRule};
use super::interface::{OfferedTools, Strictness, Wire};
#[cfg(feature = "agent")]
use super::interface::{Prompt, Route};
use super::place::{ToolsPlace, unless_a_function};
use super::replay::arguments_as_text;
use super::response::{At, call, copies};
use crate::catalog::Tool;
use crate::dispatch::Call;
use crate::provider::choice::Choice;
use crate::provider::quirk::Quirks;
use crate::provider::reply::ReplyError;
use crate::provider::strict::Family;
use crate::provider::usage::Usage;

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

    fn strictness(&self) -> Strictness {
        Strictness::PerTool(Family::OpenAi)
    }

    fn compiles_patterns_in_python(&self) -> bool {
        true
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

    fn tools_place(&self) -> ToolsPlace {
        ToolsPlace {
            tools: "/tools",
            choice: &["/tool_choice", "/parallel_tool_calls"],
            without_functions: unless_a_function,
        }
    }

    fn offer(&self, offer: &OfferedTools<'_>, request: &mut Value) {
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
        messages.map(text_in).collect()
    }

    fn calls(&self, response: At<'_>) -> Result<Vec<Call>, ReplyError> {
        let items = response.get("output").items_of_type("function_call");
        items
            .map(|item| call(item.get("call_id"), item.get("name"), item.get("arguments")))
            .collect()
    }

    fn history(&self, response: At<'_>) -> Result<Vec<Value>, ReplyError> {
        let mut items = copies(response.get("output").items())?;
        for item in &mut items {
            if item["type"] == "function_call" {
                arguments_as_text(&mut item["arguments"]);
            }
        }
        Ok(items)
    }

    fn usage(&self, response: At<'_>) -> Usage {
        let usage = response.get("usage");
        let details = usage.get("input_tokens_details");
        Usage {
            input: usage.count("input_tokens"),
            output: usage.count("output_tokens"),
            cache_read: details.count("cached_tokens"),
            cache_write: details.count("cache_write_tokens"),
        }
    }

    fn results(&self, answers: &[Answer<'_>], _: Quirks) -> Vec<Value> {
        answers.iter().map(result).collect()
    }

    fn made_call(&self, id: &str, name: &str, arguments: &Value) -> Value {
        let arguments = arguments.to_string();
        json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments})
    }

    #[cfg(feature = "agent")]
    fn route(&self) -> Option<&dyn Route> {
        Some(self)
    }
}

/// The words of one item of type `message`, a refusal's included.
pub(in crate::provider) fn text_in(message: At<'_>) -> String {
    let parts = message.get("content").items();
    parts
        .flat_map(|part| [part.get("text").text(), part.get("refusal").text()])
        .collect()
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

    fn path(&self, _: &str, _: bool) -> Vec<String> {
        vec!["responses".into()]
    }

    #[cfg(feature = "cli")]
    fn key_variable(&self) -> Option<&'static str> {
        Some("OPENAI_API_KEY")
    }

    fn body(&self, prompt: &Prompt<'_>) -> Value {
        let mut body = json!({"model": prompt.model});
        if let Some(max_tokens) = prompt.max_tokens {
            body["max_output_tokens"] = max_tokens.into();
        }
        body["store"] = false.into();
        body["input"] = prompt.history.into();
        if let Some(system) = prompt.system {
            body["instructions"] = system.into();
        }
        body
    }
}
