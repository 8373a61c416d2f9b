//! MCP's result of a call as an output, or as an error for the model.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use rmcp::model::{CallToolResult, ContentBlock, ErrorCode, ErrorData, ResourceContents};
use serde_json::{Value, json};

use crate::error::ToolError;
use crate::messages::{Language, Note, Setback};
use crate::output::{Content, Output};
use crate::util::text::shorten;

// `max_output` counts only the data of media, so their number and their labels are bounded here.
const MAX_PARTS_WITH_MEDIA: usize = 100;
const MAX_MIME_TYPE_CHARACTERS: usize = 128;
const MAX_URI_CHARACTERS: usize = 2000;

pub(crate) fn read(result: CallToolResult, language: Language) -> Result<Output, ToolError> {
    let mut parts = Vec::new();
    for block in result.content {
        let part = read_block(block, language);
        if parts.len() < MAX_PARTS_WITH_MEDIA {
            parts.push(part);
        } else {
            parts.push(Content::text(part.text_in(language)));
        }
    }
    let structured = result.structured_content.filter(|value| !value.is_null());
    if result.is_error == Some(true) {
        let message = match structured {
            Some(structured) if parts.is_empty() => structured.to_string(),
            _ => Output::from(parts).text_in(language),
        };
        return Err(error(&message));
    }
    output(parts, structured, language)
}

/// The code is ours, so that a server cannot pass its error off as a guard's or as a timeout.
pub(crate) fn error(message: &str) -> ToolError {
    if message.trim().is_empty() {
        return ToolError::setback("tool_error", Setback::ServerGaveNoReason);
    }
    message.into()
}

/// What a tool of our own means by it. An internal error is hidden from the model, as any other is.
pub(crate) fn own_error(data: ErrorData) -> ToolError {
    if data.code == ErrorCode::INTERNAL_ERROR {
        return ToolError::internal(data.message);
    }
    error(&data.message).retryable_if(data.code == ErrorCode::INVALID_PARAMS)
}

fn output(
    mut parts: Vec<Content>,
    structured: Option<Value>,
    language: Language,
) -> Result<Output, ToolError> {
    let has_media = parts.iter().any(|part| !matches!(part, Content::Text(_)));
    match structured {
        // By MCP's rules, the text beside structured content says the same again.
        Some(structured) if !has_media => Output::json(&structured).map(Output::of_another_server),
        Some(structured) => {
            let text = structured.to_string();
            if !parts.iter().any(|part| repeats(part, &structured, &text)) {
                parts.push(Content::text(text));
            }
            Ok(parts.into())
        }
        None if has_media => Ok(parts.into()),
        None if parts.is_empty() => Ok(Output::without_content(language.say(Note::Done))),
        // `max_output` can cut plain text, where it would have to withhold a list of parts.
        None => Ok(Output::from(Output::from(parts).to_text()).of_another_server()),
    }
}

/// Whether the part is the structured content as text, or is media that the content holds too.
fn repeats(part: &Content, structured: &Value, structured_text: &str) -> bool {
    match part {
        Content::Text(text) => {
            serde_json::from_str::<Value>(text).is_ok_and(|value| value == *structured)
        }
        media => structured_text.contains(&format!("\"{}\"", media.base64())),
    }
}

fn read_block(block: ContentBlock, language: Language) -> Content {
    match block {
        ContentBlock::Text(text) => Content::text(text.text),
        ContentBlock::Image(image) => {
            media(&image.mime_type, &image.data, language, Content::image)
        }
        ContentBlock::Audio(audio) => {
            media(&audio.mime_type, &audio.data, language, Content::audio)
        }
        ContentBlock::Resource(embedded) => read_resource(embedded.resource, language),
        // Such as a link to a resource, which is not followed.
        other => Content::text(json!(other).to_string()),
    }
}

fn read_resource(resource: ResourceContents, language: Language) -> Content {
    match resource {
        ResourceContents::TextResourceContents {
            uri,
            mime_type,
            text,
            ..
        } => {
            // A model is shown a resource only if its type says that it is text.
            let mime_type = match &mime_type {
                Some(given) if given.starts_with("text/") || given.ends_with("json") => given,
                _ => "text/plain",
            };
            let mime_type = shorten(mime_type, MAX_MIME_TYPE_CHARACTERS);
            Content::resource(shorten(&uri, MAX_URI_CHARACTERS), mime_type, text)
        }
        ResourceContents::BlobResourceContents {
            uri,
            mime_type,
            blob,
            ..
        } => {
            let mime_type = mime_type.as_deref().unwrap_or("application/octet-stream");
            media(mime_type, &blob, language, |mime_type, data| {
                Content::resource(shorten(&uri, MAX_URI_CHARACTERS), mime_type, data)
            })
        }
        other => Content::text(json!(other).to_string()),
    }
}

/// Data that is not base64 becomes a note, since the call itself has succeeded.
fn media(
    mime_type: &str,
    base64: &str,
    language: Language,
    make: impl FnOnce(String, Vec<u8>) -> Content,
) -> Content {
    let mime_type = shorten(mime_type, MAX_MIME_TYPE_CHARACTERS);
    match STANDARD.decode(base64) {
        Ok(data) => make(mime_type.into_owned(), data),
        Err(_) => {
            let note = Note::MediaNotShown {
                mime_type: &mime_type,
                bytes: base64.len(),
            };
            Content::text(language.say(note))
        }
    }
}
