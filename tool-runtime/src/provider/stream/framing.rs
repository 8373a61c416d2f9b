//! Cuts a stream's bytes into the JSON texts of its events.

use std::num::NonZeroUsize;

use aws_smithy_eventstream::frame::{DecodedFrame, MessageFrameDecoder};
use bytes::BytesMut;
use serde_json::{Value, json};
use sse_core::{SseDecoder, SseEvent};

use super::assembler::malformed;
use super::stray::StrayLines;
use crate::provider::reply::{ReplyError, ReplyErrorKind};

pub(super) enum Framing {
    ServerSentEvents {
        decoder: SseDecoder,
        /// The first bytes of a character whose others have not come.
        unfinished: Vec<u8>,
        stray: StrayLines,
    },
    /// One JSON object on each line. This holds the line so far.
    Lines(Vec<u8>),
    /// Amazon's binary frames.
    EventStream {
        decoder: MessageFrameDecoder,
        buffer: BytesMut,
    },
}

impl Framing {
    pub(super) fn server_sent_events() -> Self {
        Self::ServerSentEvents {
            // The whole stream has a limit, so an event needs none.
            decoder: SseDecoder::with_limit(NonZeroUsize::MAX),
            unfinished: Vec::new(),
            stray: StrayLines::default(),
        }
    }

    pub(super) fn lines() -> Self {
        Self::Lines(Vec::new())
    }

    pub(super) fn event_stream() -> Self {
        Self::EventStream {
            decoder: MessageFrameDecoder::new_with_size_limits(),
            buffer: BytesMut::new(),
        }
    }

    /// The events that these bytes complete.
    pub(super) fn push(&mut self, mut bytes: &[u8]) -> Result<Vec<String>, ReplyError> {
        let mut events = Vec::new();
        match self {
            Self::ServerSentEvents {
                decoder,
                unfinished,
                stray,
            } => {
                check_utf_8(unfinished, bytes)?;
                stray.watch(bytes);
                while let Some(event) = decoder.next(&mut bytes) {
                    match event.map_err(|error| malformed(&error.to_string()))? {
                        SseEvent::Message(message) if message.event == "error" => {
                            events.push(as_an_error(message.data))
                        }
                        SseEvent::Message(message) if !message.data.trim().is_empty() => {
                            events.push(message.data)
                        }
                        _ => {}
                    }
                }
            }
            Self::Lines(line) => {
                for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
                    line.extend_from_slice(piece);
                    if piece.ends_with(b"\n") {
                        if !line.trim_ascii().is_empty() {
                            events.push(text(line)?.to_owned());
                        }
                        line.clear();
                    }
                }
            }
            Self::EventStream { decoder, buffer } => {
                buffer.extend_from_slice(bytes);
                while let Some(event) = next_frame(decoder, buffer)? {
                    events.push(event);
                }
            }
        }
        Ok(events)
    }

    /// What is left when the bytes end. Some servers leave out the last line break.
    pub(super) fn rest(&mut self) -> Option<String> {
        match self {
            Self::EventStream { .. } => None,
            _ => self.push(b"\n\n").ok()?.pop(),
        }
    }

    /// An error that came outside the events, as an event. Ask for it after [`rest`](Self::rest).
    pub(super) fn stray_error(&self) -> Option<String> {
        match self {
            Self::ServerSentEvents { stray, .. } => Some(as_an_error(stray.error()?.to_owned())),
            _ => None,
        }
    }
}

/// The decoder would put a replacement character for a bad byte, and so change a call's arguments.
fn check_utf_8(unfinished: &mut Vec<u8>, bytes: &[u8]) -> Result<(), ReplyError> {
    unfinished.extend_from_slice(bytes);
    let whole = match str::from_utf8(unfinished) {
        Ok(all) => all.len(),
        Err(error) if error.error_len().is_none() => error.valid_up_to(),
        Err(_) => return Err(not_utf_8()),
    };
    unfinished.drain(..whole);
    Ok(())
}

fn text(bytes: &[u8]) -> Result<&str, ReplyError> {
    str::from_utf8(bytes).map_err(|_| not_utf_8())
}

fn not_utf_8() -> ReplyError {
    ReplyError::new(ReplyErrorKind::InvalidJson, "it is not UTF-8")
}

/// An event that is named `error` is one, whatever it holds.
fn as_an_error(data: String) -> String {
    match serde_json::from_str::<Value>(&data) {
        Ok(event) if !event["error"].is_null() => data,
        Ok(event @ Value::Object(_)) => json!({"error": event}).to_string(),
        _ => json!({"error": data}).to_string(),
    }
}

/// The next frame as the AWS SDKs give it: an object whose one key is the event's type.
fn next_frame(
    decoder: &mut MessageFrameDecoder,
    buffer: &mut BytesMut,
) -> Result<Option<String>, ReplyError> {
    let frame = decoder
        .decode_frame(buffer)
        .map_err(|error| malformed(&error.to_string()))?;
    let DecodedFrame::Complete(message) = frame else {
        return Ok(None);
    };
    let header = |name: &str| {
        let header = message
            .headers()
            .iter()
            .find(|header| header.name().as_str() == name)?;
        Some(header.value().as_string().ok()?.as_str())
    };
    let payload = text(message.payload())?;
    let event = match header(":event-type") {
        Some(kind) if header(":message-type").is_none_or(|own| own == "event") => {
            let payload = if payload.trim().is_empty() {
                "{}"
            } else {
                payload
            };
            // Checked alone, so that it cannot close the object around it.
            serde_json::from_str::<serde::de::IgnoredAny>(payload).map_err(|error| {
                ReplyError::invalid_json(format!("it is not JSON ({error})"), error)
            })?;
            format!("{{{}:{payload}}}", json!(kind))
        }
        _ => {
            let kind = header(":exception-type").or(header(":error-code"));
            let said = header(":error-message").unwrap_or(payload);
            json!({"error": {"type": kind, "message": said}}).to_string()
        }
    };
    Ok(Some(event))
}
