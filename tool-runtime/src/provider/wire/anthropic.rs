//! Anthropic Messages.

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
use crate::text::quote;

/// Both are second-hand, from error reports.
const TOOL_NAMES: NameRule = NameRule {
    longest: 128,
    extra: "",
};
const PARAMETER_NAMES: NameRule = NameRule {
    longest: 64,
    extra: ".",
};

const MAX_EXAMPLES: usize = 8;

pub(in crate::provider) struct Anthropic;

impl Wire for Anthropic {
    fn name(&self) -> &'static str {
        "anthropic"
    }

    fn rejection(&self, tool: &Tool) -> Option<String> {
        if let Some(reason) = TOOL_NAMES.rejection(self.name(), tool) {
            return Some(reason);
        }
        let mut parameters = tool.input.root().properties.iter();
        let bad = parameters.find(|parameter| !PARAMETER_NAMES.accepts(&parameter.name))?;
        Some(format!(
            "anthropic does not accept the parameter name {}",
            quote(&bad.name)
        ))
    }

    fn strictness(&self, _: &str) -> Strictness {
        Strictness::PerTool(Family::Anthropic)
    }

    fn definition(&self, definition: Definition<'_>) -> Value {
        let examples = if definition.takes_examples {
            examples(definition.tool)
        } else {
            Vec::new()
        };
        let mut object = definition.add_to(json!({}), "input_schema");
        if !examples.is_empty() {
            object["input_examples"] = examples.into();
        }
        object
    }

    fn can_ask_for_one_call(&self) -> bool {
        true
    }

    fn offer(&self, offer: &Offer<'_>, request: &mut Value) {
        let mut choice = match offer.choice {
            Choice::Auto => json!({"type": "auto"}),
            Choice::Any => json!({"type": "any"}),
            Choice::Tool(name) => json!({"type": "tool", "name": name}),
            Choice::None => json!({"type": "none"}),
        };
        if !offer.parallel_calls && *offer.choice != Choice::None {
            choice["disable_parallel_tool_use"] = true.into();
        }
        request["tools"] = offer.tools.into();
        request["tool_choice"] = choice;
    }

    fn stop_reason<'j>(&self, response: At<'j>) -> Option<&'j str> {
        response.get("stop_reason").word()
    }

    fn text(&self, response: At<'_>) -> String {
        text_of(response.get("content").items_of_type("text"))
    }

    fn calls(&self, response: At<'_>) -> Result<Vec<Call>, ReplyError> {
        let blocks = response.get("content").items_of_type("tool_use");
        blocks
            .map(|block| call(block.get("id"), block.get("name"), block.get("input")))
            .collect()
    }

    fn history(&self, response: At<'_>) -> Result<Vec<Value>, ReplyError> {
        match copies([response.get("content")])?.pop() {
            // An empty message would fail the next request.
            Some(content) if content != json!([]) => {
                Ok(vec![json!({"role": "assistant", "content": content})])
            }
            _ => Ok(Vec::new()),
        }
    }

    fn results(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        let blocks: Vec<Value> = answers.iter().map(result).collect();
        vec![json!({"role": "user", "content": blocks})]
    }

    #[cfg(feature = "agent")]
    fn route(&self) -> Option<&dyn Route> {
        Some(self)
    }
}

fn result(answer: &Answer<'_>) -> Value {
    json!({
        "type": "tool_result",
        "tool_use_id": answer.call.id,
        "content": answer.content("text", image),
        "is_error": answer.is_error(),
    })
}

fn image(image: &Image<'_>) -> Value {
    let source = json!({"type": "base64", "media_type": image.mime_type, "data": image.base64});
    json!({"type": "image", "source": source})
}

/// Whole calls made of the parameters' examples.
fn examples(tool: &Tool) -> Vec<Value> {
    let parameters = &tool.input.root().properties;
    let most = parameters
        .iter()
        .map(|parameter| parameter.node.examples.len())
        .max()
        .unwrap_or(0);
    let mut calls = Vec::new();
    for index in 0..most.min(MAX_EXAMPLES) {
        let mut call = json!({});
        for parameter in parameters {
            let own = &parameter.node.examples;
            let fallback = if parameter.required { own.last() } else { None };
            if let Some(value) = own.get(index).or(fallback) {
                call[&parameter.name] = value.clone();
            }
        }
        // An example that fails the schema would fail the request.
        if tool.input.problems(&call).is_empty() {
            calls.push(call);
        }
    }
    calls
}

#[cfg(feature = "agent")]
impl Route for Anthropic {
    fn base_url(&self) -> &'static str {
        "https://api.anthropic.com/v1"
    }

    fn path(&self) -> &'static str {
        "messages"
    }

    #[cfg(feature = "cli")]
    fn key_variable(&self) -> &'static str {
        "ANTHROPIC_API_KEY"
    }

    fn key_header(&self, key: &str) -> (&'static str, String) {
        ("x-api-key", key.to_owned())
    }

    fn headers(&self) -> &'static [(&'static str, &'static str)] {
        &[("anthropic-version", "2023-06-01")]
    }

    fn body(&self, prompt: &Prompt<'_>) -> Value {
        let mut body = json!({
            "model": prompt.model,
            "max_tokens": prompt.max_tokens,
            "messages": prompt.history,
        });
        if let Some(system) = prompt.system {
            body["system"] = system.into();
        }
        body
    }

    #[cfg(feature = "tooling")]
    fn made_call(&self, id: &str, name: &str, arguments: &Value) -> Value {
        let block = json!({"type": "tool_use", "id": id, "name": name, "input": arguments});
        json!({"role": "assistant", "content": [block]})
    }
}
