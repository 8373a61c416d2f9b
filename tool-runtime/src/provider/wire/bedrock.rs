//! Bedrock Converse.

use serde_json::{Value, json};

use super::answer::{Answer, Image};
use super::definition::{Definition, NameRule};
use super::interface::{Offer, Strictness, Wire, object_at};
use super::response::{At, call, copies, text_of};
use crate::catalog::Tool;
use crate::dispatch::Call;
use crate::provider::choice::Choice;
use crate::provider::facts::is_listed;
use crate::provider::reply::ReplyError;
use crate::provider::strict::Family;

/// botocore 1.45.8.
const TOOL_NAMES: NameRule = NameRule {
    longest: 64,
    extra: "",
};
/// Second-hand: pydantic-ai 2.82.0.
const NO_STRICT_MODE: &[&str] = &["claude-fable-5"];

pub(in crate::provider) struct Bedrock;

impl Wire for Bedrock {
    fn name(&self) -> &'static str {
        "bedrock"
    }

    fn rejection(&self, tool: &Tool) -> Option<String> {
        TOOL_NAMES.rejection(self.name(), tool)
    }

    fn strictness(&self, model: &str) -> Strictness {
        if is_listed(model, NO_STRICT_MODE) {
            return Strictness::None;
        }
        Strictness::PerTool(Family::Anthropic)
    }

    fn definition(&self, mut definition: Definition<'_>) -> Value {
        definition.schema = json!({"json": definition.schema});
        json!({"toolSpec": definition.add_to(json!({}), "inputSchema")})
    }

    /// Converse has no `none`, but passes Claude's own through.
    fn can_ask_for(&self, choice: &Choice, model: &str) -> bool {
        *choice != Choice::None || model.contains("claude")
    }

    fn offer(&self, offer: &Offer<'_>, request: &mut Value) {
        let config = object_at(request, "toolConfig");
        config["tools"] = offer.tools.into();
        match offer.choice {
            Choice::Auto => config["toolChoice"] = json!({"auto": {}}),
            Choice::Any => config["toolChoice"] = json!({"any": {}}),
            Choice::Tool(name) => config["toolChoice"] = json!({"tool": {"name": name}}),
            Choice::None => {
                if let Some(config) = config.as_object_mut() {
                    config.shift_remove("toolChoice");
                }
                let passed_through = object_at(request, "additionalModelRequestFields");
                passed_through["tool_choice"] = json!({"type": "none"});
            }
        }
    }

    fn stop_reason<'j>(&self, response: At<'j>) -> Option<&'j str> {
        response.get("stopReason").word()
    }

    fn text(&self, response: At<'_>) -> String {
        text_of(message(response).get("content").items())
    }

    fn calls(&self, response: At<'_>) -> Result<Vec<Call>, ReplyError> {
        let mut calls = Vec::new();
        for block in message(response).get("content").each("toolUse") {
            // The provider runs its own tools itself.
            if block.get("type").text() != "server_tool_use" {
                calls.push(call(
                    block.get("toolUseId"),
                    block.get("name"),
                    block.get("input"),
                )?);
            }
        }
        Ok(calls)
    }

    fn history(&self, response: At<'_>) -> Result<Vec<Value>, ReplyError> {
        copies([message(response)])
    }

    fn user_message(&self, text: &str) -> Value {
        json!({"role": "user", "content": [{"text": text}]})
    }

    fn results(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        let blocks: Vec<Value> = answers.iter().map(result).collect();
        vec![json!({"role": "user", "content": blocks})]
    }
}

fn message(response: At<'_>) -> At<'_> {
    response.get("output").get("message")
}

fn result(answer: &Answer<'_>) -> Value {
    let content = answer.blocks(json!({"text": answer.text}), image);
    let mut result = json!({"toolUseId": answer.call.id, "content": content});
    if answer.is_error() {
        result["status"] = "error".into();
    }
    json!({"toolResult": result})
}

fn image(image: &Image<'_>) -> Value {
    let format = image.mime_type.trim_start_matches("image/");
    json!({"image": {"format": format, "source": {"bytes": image.base64}}})
}
