//! The stream of Bedrock's ConverseStream (botocore 1.45.8). An event is an object whose one key is
//! its type, as the AWS SDKs give it.

use super::assembler::{Assembler, Deltas, StopReason, StreamStage, malformed};
use super::draft::{Blocks, PartialObject, arguments, copy, fields, object, string};
use crate::json::Json;
use crate::provider::reply::ReplyError;
use crate::provider::wire::response::At;

#[derive(Default)]
pub(super) struct Bedrock {
    has_started: bool,
    blocks: Blocks<Block>,
    stop_reason: StopReason,
    usage: PartialObject,
    stage: StreamStage,
}

enum Block {
    Text {
        text: String,
        citations: Vec<Json<'static>>,
    },
    Thinking(PartialObject),
    Call {
        fields: PartialObject,
        input: String,
    },
    /// The result of one of the provider's own tools.
    Result(PartialObject),
    Image(PartialObject),
}

impl Block {
    /// Text and thinking have no start, so they are known by their first piece.
    fn of(start_or_piece: At<'_>, deltas: &mut Deltas) -> Self {
        let (kind, inner) = fields(start_or_piece)
            .next()
            .unwrap_or(("", start_or_piece));
        match kind {
            "toolUse" => {
                if inner.get("type").text() != "server_tool_use" {
                    deltas.call(inner.get("name").text());
                }
                Self::Call {
                    fields: PartialObject::of(inner),
                    input: String::new(),
                }
            }
            "toolResult" => Self::Result(PartialObject::of(inner)),
            "image" => Self::Image(PartialObject::of(inner)),
            "reasoningContent" => Self::Thinking(PartialObject::default()),
            _ => Self::Text {
                text: String::new(),
                citations: Vec::new(),
            },
        }
    }

    fn take(&mut self, kind: &str, piece: At<'_>, deltas: &mut Deltas) -> Result<(), ReplyError> {
        match (self, kind) {
            (Self::Text { text, .. }, "text") => {
                deltas.text(piece.text());
                *text += piece.text();
            }
            (Self::Text { citations, .. }, "citation") => citations.push(copy(piece)),
            (Self::Thinking(thought), "reasoningContent") => {
                deltas.thinking(piece.get("text").text());
                for (key, more) in fields(piece) {
                    thought.append(key, more.text());
                }
            }
            (Self::Call { input, .. }, "toolUse") => {
                let more = piece.get("input").0.as_str();
                *input += more.ok_or_else(|| malformed("a piece of a call is not text"))?;
            }
            (Self::Result(result), "toolResult") => result.extend("content", piece.items()),
            (Self::Image(image), "image") => image.overwrite_with(piece),
            _ => return Err(malformed("a piece does not fit its block")),
        }
        Ok(())
    }

    fn into_json(self) -> Json<'static> {
        match self {
            Self::Text { text, citations } if citations.is_empty() => object("text", string(&text)),
            Self::Text { text, citations } => {
                let cited = PartialObject::default()
                    .with("content", Json::Array(vec![object("text", string(&text))]))
                    .with("citations", Json::Array(citations));
                object("citationsContent", cited.into_json())
            }
            Self::Thinking(thought) if thought.get("redactedContent").exists() => {
                object("reasoningContent", thought.into_json())
            }
            Self::Thinking(mut thought) => {
                // The text is required, even if only a signature came.
                thought.append("text", "");
                object(
                    "reasoningContent",
                    object("reasoningText", thought.into_json()),
                )
            }
            Self::Call { fields, input } => {
                let input = arguments(&input).unwrap_or(Json::Object(Vec::new()));
                object("toolUse", fields.with("input", input).into_json())
            }
            Self::Result(result) => object("toolResult", result.into_json()),
            Self::Image(image) => object("image", image.into_json()),
        }
    }
}

impl Bedrock {
    fn take_delta(
        &mut self,
        index: u64,
        delta: At<'_>,
        deltas: &mut Deltas,
    ) -> Result<(), ReplyError> {
        if !self.blocks.is_open(index) && !delta.get("toolUse").exists() {
            self.blocks.start(index, Block::of(delta, deltas))?;
        }
        let block = self.blocks.get(index)?;
        for (kind, piece) in fields(delta) {
            block.take(kind, piece, deltas)?;
        }
        Ok(())
    }
}

impl Assembler for Bedrock {
    fn take(&mut self, event: At<'_>, deltas: &mut Deltas) -> Result<(), ReplyError> {
        for (kind, body) in fields(event) {
            let index = body.get("contentBlockIndex").whole().unwrap_or(0);
            match kind {
                _ if kind.ends_with("Exception") => return Err(ReplyError::of_the_api(event.0)),
                "contentBlockStart" | "contentBlockDelta" if self.stage != StreamStage::Open => {
                    return Err(malformed("it goes on after its end"));
                }
                "messageStart" if self.has_started => {
                    return Err(malformed("it starts a second message"));
                }
                "messageStart" => self.has_started = true,
                // An empty start does not say what kind of block follows.
                "contentBlockStart" if fields(body.get("start")).next().is_some() => {
                    self.blocks
                        .start(index, Block::of(body.get("start"), deltas))?;
                }
                "contentBlockDelta" => self.take_delta(index, body.get("delta"), deltas)?,
                "contentBlockStop" => self.blocks.stop(index),
                "messageStop" if self.stage == StreamStage::Open => {
                    self.stop_reason.hear(body.get("stopReason").text());
                    // Its arguments would be taken to be empty.
                    let is_only_begun = |block: &Block| matches!(block, Block::Call { input, .. } if input.is_empty());
                    if !self.stop_reason.is_bad() && self.blocks.unstopped().any(is_only_begun) {
                        return Err(malformed("a call starts, and neither goes on nor stops"));
                    }
                    self.stage = StreamStage::Closed;
                }
                "messageStop" => self.stop_reason.hear(body.get("stopReason").text()),
                "metadata" => {
                    self.usage.overwrite_with(body.get("usage"));
                    if self.stage == StreamStage::Closed {
                        self.stage = StreamStage::Ended;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn stage(&self) -> StreamStage {
        self.stage
    }

    fn parts(&self) -> usize {
        self.blocks.all.len()
    }

    fn into_response(self: Box<Self>) -> Json<'static> {
        let content = self.blocks.all.into_iter().map(Block::into_json);
        let message = object("content", Json::Array(content.collect()));
        PartialObject::default()
            .with("output", object("message", message))
            .with("stopReason", self.stop_reason.into_json())
            .with("usage", self.usage.into_json())
            .into_json()
    }
}
