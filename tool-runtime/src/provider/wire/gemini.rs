//! Gemini generateContent.

use serde_json::{Value, json};

use super::answer::{Answer, Image};
use super::definition::{Definition, NameRule, bad_name, too_many_tools};
use super::interface::{Offer, Strictness, Wire, object_at};
use super::response::{At, call, copies, text_of};
use crate::catalog::Tool;
use crate::dispatch::Call;
use crate::provider::choice::Choice;
use crate::provider::facts::{Dialect, GEMINI};
use crate::provider::reply::ReplyError;

/// Both are from google-genai 3.12.0.
pub(super) const TOOL_NAMES: NameRule = NameRule {
    longest: 128,
    extra: ".:",
};
const MAX_TOOLS: usize = 512;

pub(in crate::provider) struct Gemini;

impl Wire for Gemini {
    fn name(&self) -> &'static str {
        "gemini"
    }

    fn rejection(&self, tool: &Tool) -> Option<String> {
        if !tool
            .name()
            .starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        {
            return Some(bad_name(self.name()));
        }
        TOOL_NAMES.rejection(self.name(), tool)
    }

    fn objections(&self, _: &str, tools: usize) -> Vec<String> {
        Vec::from_iter(too_many_tools(self.name(), tools, MAX_TOOLS))
    }

    fn strictness(&self, _: &str) -> Strictness {
        Strictness::PerRequest
    }

    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&GEMINI)
    }

    fn definition(&self, definition: Definition<'_>) -> Value {
        definition.add_to(json!({}), "parametersJsonSchema")
    }

    fn tools_field(&self, definitions: Vec<Value>) -> Vec<Value> {
        if definitions.is_empty() {
            return definitions;
        }
        vec![json!({"functionDeclarations": definitions})]
    }

    fn offer(&self, offer: &Offer<'_>, request: &mut Value) {
        request["tools"] = offer.tools.into();
        object_at(request, "toolConfig")["functionCallingConfig"] = match offer.choice {
            Choice::Auto if offer.strict => json!({"mode": "VALIDATED"}),
            Choice::Auto => json!({"mode": "AUTO"}),
            Choice::Any => json!({"mode": "ANY"}),
            Choice::Tool(name) => json!({"mode": "ANY", "allowedFunctionNames": [name]}),
            Choice::None => json!({"mode": "NONE"}),
        };
    }

    fn stop_reason<'j>(&self, response: At<'j>) -> Option<&'j str> {
        let blocked = response.get("promptFeedback").get("blockReason").word();
        blocked.or(response
            .get("candidates")
            .first()
            .get("finishReason")
            .word())
    }

    fn text(&self, response: At<'_>) -> String {
        let parts = content(response).get("parts").items();
        text_of(parts.filter(|part| !part.get("thought").is_true()))
    }

    fn calls(&self, response: At<'_>) -> Result<Vec<Call>, ReplyError> {
        let parts = content(response).get("parts").each("functionCall");
        parts
            .map(|part| call(part.get("id"), part.get("name"), part.get("args")))
            .collect()
    }

    fn history(&self, response: At<'_>) -> Result<Vec<Value>, ReplyError> {
        copies([content(response)])
    }

    fn user_message(&self, text: &str) -> Value {
        json!({"role": "user", "parts": [{"text": text}]})
    }

    fn results(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        let parts: Vec<Value> = answers.iter().map(result).collect();
        vec![json!({"role": "user", "parts": parts})]
    }
}

fn content(response: At<'_>) -> At<'_> {
    response.get("candidates").first().get("content")
}

fn result(answer: &Answer<'_>) -> Value {
    // Gemini takes any `$ref` key for a pointer to a part, so such data goes as text.
    let has_a_reference = answer.text.contains("\"$ref\"");
    let response = match answer.outcome.output() {
        None => json!({"error": answer.outcome.error()}),
        Some(output) if output.content().is_empty() && !has_a_reference => {
            json!({"output": output.to_json()})
        }
        Some(_) => json!({"output": answer.text}),
    };
    let mut result = json!({"name": answer.call.name, "response": response});
    if !answer.call.id.is_empty() {
        result["id"] = answer.call.id.as_str().into();
    }
    if !answer.images.is_empty() {
        result["parts"] = answer.images.iter().map(image).collect();
    }
    json!({"functionResponse": result})
}

fn image(image: &Image<'_>) -> Value {
    json!({"inlineData": {"mimeType": image.mime_type, "data": image.base64}})
}
