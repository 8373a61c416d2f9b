//! Writes outcomes back, in the order and the shape that each API demands.

use serde_json::{Value, json};

use super::Api;
use crate::dispatch::{Call, Outcome};
use crate::output::{Content, Output};

const IMAGE_TYPES: &[&str] = &["image/png", "image/jpeg", "image/gif", "image/webp"];

/// An outcome as text and the images that every API can show. Other media are named in the text.
struct Parts<'o> {
    text: String,
    images: Vec<(&'o str, String)>,
    failed: bool,
}

impl<'o> Parts<'o> {
    fn of(outcome: &'o Outcome) -> Self {
        let content = outcome.output().map_or(&[][..], Output::content);
        let (mut texts, mut images) = (Vec::new(), Vec::new());
        for part in content {
            match part {
                Content::Image { mime_type, .. } if IMAGE_TYPES.contains(&mime_type.as_str()) => {
                    images.push((mime_type.as_str(), part.base64()))
                }
                _ => texts.push(part.to_text()),
            }
        }
        let text = match if content.is_empty() {
            outcome.to_text()
        } else {
            texts.join("\n")
        } {
            // Some APIs reject an empty text block.
            text if text.trim().is_empty() => if images.is_empty() {
                "(empty)"
            } else {
                "(see the image)"
            }
            .to_owned(),
            text => text,
        };
        Self {
            text,
            images,
            failed: !outcome.is_ok(),
        }
    }

    fn blocks(&self, text: Value, image: impl Fn(&str, &str) -> Value) -> Value {
        [text]
            .into_iter()
            .chain(
                self.images
                    .iter()
                    .map(|(mime_type, data)| image(mime_type, data)),
            )
            .collect()
    }

    /// Plain text where that is all there is.
    fn content(&self, text_type: &str, image: impl Fn(&str, &str) -> Value) -> Value {
        if self.images.is_empty() {
            self.text.as_str().into()
        } else {
            self.blocks(json!({"type": text_type, "text": self.text}), image)
        }
    }
}

fn data_url(mime_type: &str, data: &str) -> String {
    format!("data:{mime_type};base64,{data}")
}

impl Api {
    /// A user's text, as an item of the conversation.
    pub fn user_message(self, text: &str) -> Value {
        match self {
            Self::Gemini => json!({"role": "user", "parts": [{"text": text}]}),
            Self::GeminiInteractions => {
                json!({"type": "user_input", "content": [{"type": "text", "text": text}]})
            }
            Self::Bedrock => json!({"role": "user", "content": [{"text": text}]}),
            _ => json!({"role": "user", "content": text}),
        }
    }

    /// The items that answer `calls`, to be added right after the reply's [history](super::Reply::history).
    ///
    /// # Panics
    /// If there is not one outcome for each call.
    pub fn results(self, calls: &[Call], outcomes: &[Outcome]) -> Vec<Value> {
        assert_eq!(calls.len(), outcomes.len(), "every call needs its outcome");
        let parts: Vec<Parts<'_>> = outcomes.iter().map(Parts::of).collect();
        let mut results: Vec<Value> = calls
            .iter()
            .zip(outcomes)
            .zip(&parts)
            .map(|((call, outcome), parts)| self.result(call, outcome, parts))
            .collect();
        match self {
            _ if results.is_empty() => {}
            Self::Anthropic | Self::Bedrock => {
                results = vec![json!({"role": "user", "content": results})]
            }
            Self::Gemini => results = vec![json!({"role": "user", "parts": results})],
            // Their tool messages hold only text, and nothing may come between them.
            Self::OpenAiChat | Self::Ollama => {
                for (call, parts) in calls
                    .iter()
                    .zip(&parts)
                    .filter(|(_, parts)| !parts.images.is_empty())
                {
                    let caption = format!("The result of {} holds these images.", call.name);
                    results.push(if self == Self::Ollama {
                        json!({"role": "user", "content": caption, "images": parts.images.iter().map(|(_, data)| data).collect::<Vec<_>>()})
                    } else {
                        let image = |mime_type: &str, data: &str| json!({"type": "image_url", "image_url": {"url": data_url(mime_type, data)}});
                        json!({"role": "user", "content": parts.blocks(json!({"type": "text", "text": caption}), image)})
                    });
                }
            }
            Self::OpenAiResponses | Self::GeminiInteractions => {}
        }
        results
    }

    fn result(self, call: &Call, outcome: &Outcome, parts: &Parts<'_>) -> Value {
        let Call { id, name, .. } = call;
        let with_id = |mut result: Value, key: &str| {
            if !id.is_empty() {
                result[key] = id.as_str().into();
            }
            result
        };
        match self {
            Self::Anthropic => {
                let image = |mime_type: &str, data: &str| json!({"type": "image", "source": {"type": "base64", "media_type": mime_type, "data": data}});
                json!({"type": "tool_result", "tool_use_id": id, "content": parts.content("text", image), "is_error": parts.failed})
            }
            Self::OpenAiChat => json!({"role": "tool", "tool_call_id": id, "content": parts.text}),
            Self::OpenAiResponses => {
                let image = |mime_type: &str, data: &str| json!({"type": "input_image", "image_url": data_url(mime_type, data)});
                json!({"type": "function_call_output", "call_id": id, "output": parts.content("input_text", image)})
            }
            Self::Gemini => {
                // Gemini takes any `$ref` key for a pointer to a part, so such data goes as text.
                let response = match outcome.output() {
                    None => json!({"error": outcome.error()}),
                    Some(output)
                        if output.content().is_empty() && !parts.text.contains("\"$ref\"") =>
                    {
                        json!({"output": output.to_json()})
                    }
                    Some(_) => json!({"output": parts.text}),
                };
                let mut response = with_id(json!({"name": name, "response": response}), "id");
                if !parts.images.is_empty() {
                    response["parts"] = parts
                        .images
                        .iter()
                        .map(|(mime_type, data)| json!({"inlineData": {"mimeType": mime_type, "data": data}}))
                        .collect();
                }
                json!({"functionResponse": response})
            }
            Self::GeminiInteractions => {
                let image = |mime_type: &str, data: &str| json!({"type": "image", "mime_type": mime_type, "data": data});
                json!({"type": "function_result", "call_id": id, "name": name, "result": parts.content("text", image), "is_error": parts.failed})
            }
            Self::Bedrock => {
                let image = |mime_type: &str, data: &str| json!({"image": {"format": mime_type.trim_start_matches("image/"), "source": {"bytes": data}}});
                let mut result = json!({"toolUseId": id, "content": parts.blocks(json!({"text": parts.text}), image)});
                if parts.failed {
                    result["status"] = "error".into();
                }
                json!({"toolResult": result})
            }
            Self::Ollama => with_id(
                json!({"role": "tool", "tool_name": name, "content": parts.text}),
                "tool_call_id",
            ),
        }
    }
}
