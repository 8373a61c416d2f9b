//! The stream of Ollama's own chat endpoint (ollama 0.6.5).

use super::assembler::{Assembler, Deltas, StreamStage, malformed};
use super::draft::{PartialObject, fields};
use crate::json::Json;
use crate::provider::reply::ReplyError;
use crate::provider::wire::response::At;

#[derive(Default)]
pub(super) struct Ollama {
    message: PartialObject,
    calls: usize,
    /// The line with `done`, which has the reason and the counts.
    last: Option<PartialObject>,
}

impl Assembler for Ollama {
    fn take(&mut self, event: At<'_>, deltas: &mut Deltas) -> Result<(), ReplyError> {
        if self.last.is_some() {
            return Err(malformed("it goes on after its end"));
        }
        let message = event.get("message");
        deltas.thinking(message.get("thinking").text());
        deltas.text(message.get("content").text());
        for call in message.get("tool_calls").items() {
            self.calls += 1;
            deltas.call(call.get("function").get("name").text());
        }
        for (key, piece) in fields(message).filter(|(_, piece)| piece.exists()) {
            match key {
                "content" | "thinking" => self.message.append(key, piece.text()),
                // Each call comes whole, and its index says nothing (BerriAI/litellm#33678).
                "tool_calls" | "images" => self.message.extend(key, piece.items()),
                _ => self.message.overwrite(key, piece),
            }
        }
        if event.get("done").is_true() {
            self.last = Some(PartialObject::of(event));
        }
        Ok(())
    }

    fn stage(&self) -> StreamStage {
        if self.last.is_some() {
            StreamStage::Ended
        } else {
            StreamStage::Open
        }
    }

    fn parts(&self) -> usize {
        self.calls
    }

    fn into_response(self: Box<Self>) -> Json<'static> {
        let last = self.last.unwrap_or_default();
        last.with("message", self.message.into_json()).into_json()
    }
}
