//! Takes a stream's bytes or events, and gives its reply if it ended well.

use std::fmt::{self, Debug};

use serde::de::IgnoredAny;

use super::anthropic::Anthropic;
use super::assembler::{Assembler, Delta, Deltas, StreamStage};
use super::bedrock::Bedrock;
use super::framing::Framing;
use super::gemini::Gemini;
use super::ollama::Ollama;
use super::openai_chat::OpenAiChat;
use super::openai_responses::OpenAiResponses;
use super::surrogates::Surrogates;
use crate::json::outline;
use crate::provider::api::Api;
use crate::provider::reply::{Finish, Reply, ReplyError, ReplyErrorKind};
use crate::provider::wire::read::{of_an_error, parse, reply_in};
use crate::provider::wire::response::At;

/// Room for the longest reply of any model, at several hundred bytes of framing for each token.
const DEFAULT_MAX_BYTES: usize = 64 << 20;
/// A small value takes many times its text in memory, so the limit on bytes is not enough.
const MAX_VALUES: usize = 5_000_000;
const MAX_VALUES_IN_AN_EVENT: usize = 500_000;
const MAX_PARTS: usize = 10_000;
/// What shows that an event which was cut short would have changed the reply.
const WEIGHTY_KEYS: [&str; 3] = [r#""error""#, r#""tool_calls""#, r#""parts""#];
const DONE: &str = "[DONE]";

/// One streamed reply, put together with no I/O.
///
/// Give it the body's bytes, split anywhere, and show the [deltas](Delta) that come out. When the
/// body ends, [`finish`](Self::finish) gives the reply that the unstreamed response would have
/// given. That is the only way to get a call, so no call runs from a stream that was dropped, was
/// cut off or had an error.
///
/// ```
/// use tool_runtime::provider::{Api, Delta, Stream};
///
/// let mut stream = Stream::new(Api::OpenAiChat)?;
/// assert_eq!(stream.push(br#"data: {"choices": [{"delta": {"cont"#)?, []);
/// assert_eq!(stream.push(b"ent\": \"Hello.\"}}]}\n\n")?, [Delta::Text("Hello.".into())]);
/// stream.push(b"data: [DONE]\n\n")?;
/// assert_eq!(stream.finish()?.text(), "Hello.");
/// # Ok::<(), tool_runtime::provider::ReplyError>(())
/// ```
///
#[doc = include_str!("reader.md")]
#[must_use]
pub struct Stream {
    api: Api,
    framing: Framing,
    surrogates: Surrogates,
    assembler: Box<dyn Assembler>,
    values: usize,
    bytes: usize,
    max_bytes: usize,
    /// What an error has made of the stream. Nothing after it counts.
    failure: Option<Result<Reply, ReplyError>>,
}

impl Stream {
    /// A stream of this API, before its first byte.
    ///
    /// # Errors
    /// For Gemini Interactions, whose streams are not read.
    pub fn new(api: Api) -> Result<Self, ReplyError> {
        let (framing, assembler): (Framing, Box<dyn Assembler>) = match api {
            Api::Anthropic => (Framing::server_sent_events(), Box::<Anthropic>::default()),
            Api::OpenAiChat => (Framing::server_sent_events(), Box::<OpenAiChat>::default()),
            Api::OpenAiResponses => (
                Framing::server_sent_events(),
                Box::<OpenAiResponses>::default(),
            ),
            Api::Gemini => (Framing::server_sent_events(), Box::<Gemini>::default()),
            Api::Bedrock => (Framing::event_stream(), Box::<Bedrock>::default()),
            Api::Ollama => (Framing::lines(), Box::<Ollama>::default()),
            Api::GeminiInteractions => {
                let reason = format!("streams of {api} are not read");
                return Err(ReplyError::new(ReplyErrorKind::Unsupported, reason));
            }
        };
        Ok(Self {
            api,
            framing,
            surrogates: Surrogates::default(),
            assembler,
            values: 0,
            bytes: 0,
            max_bytes: DEFAULT_MAX_BYTES,
            failure: None,
        })
    }

    /// The most bytes in the whole stream. 64 MiB by default.
    pub fn with_max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    /// Takes the next bytes of the response's body, and gives what they add to the reply.
    ///
    /// # Errors
    /// If the stream holds the API's error, is malformed or is too large. Every later call then
    /// gives that error too.
    pub fn push(&mut self, bytes: &[u8]) -> Result<Vec<Delta>, ReplyError> {
        self.advance(bytes.len(), |framing| framing.push(bytes))
    }

    /// Takes one event that an SDK has already cut out, as the API's own JSON. For Bedrock that is an
    /// object whose one key is the event's type, such as `{"contentBlockDelta": {..}}`.
    ///
    /// # Errors
    /// As [`push`](Self::push).
    pub fn push_event(&mut self, json: &str) -> Result<Vec<Delta>, ReplyError> {
        self.advance(json.len(), |_| Ok(vec![json.to_owned()]))
    }

    /// Says that the SDK's events have come to their proper end, and not to a failure.
    ///
    /// SDKs keep Chat's `[DONE]` to themselves, and some servers mark the end with nothing else.
    /// The other APIs have a closing event, which this does not stand in for.
    ///
    /// # Errors
    /// As [`push`](Self::push).
    pub fn push_done(&mut self) -> Result<Vec<Delta>, ReplyError> {
        self.push_event(DONE)
    }

    /// The whole reply. Call it when the body has ended, and not if the connection has failed.
    ///
    /// # Errors
    /// As [`push`](Self::push), or if the API's closing event has not come.
    pub fn finish(self) -> Result<Reply, ReplyError> {
        self.finish_with(&mut Vec::new())
    }

    /// Also adds the deltas of a last event that had no line break after it.
    pub(crate) fn finish_with(mut self, deltas: &mut Vec<Delta>) -> Result<Reply, ReplyError> {
        // An event that was cut short is no JSON. After the closing event it may be only the usage.
        if let Some(rest) = self.framing.rest() {
            if rest.trim() == DONE || serde_json::from_str::<IgnoredAny>(&rest).is_ok() {
                deltas.extend(self.advance(0, |_| Ok(vec![rest]))?);
            } else if WEIGHTY_KEYS.iter().any(|key| rest.contains(key)) {
                self.failure.get_or_insert(Err(unfinished()));
            }
        }
        if let Some(error) = self.framing.stray_error() {
            self.advance(0, |_| Ok(vec![error]))?;
        }
        if let Some(failure) = self.failure {
            return failure;
        }
        if self.assembler.stage() == StreamStage::Open {
            return Err(unfinished());
        }
        let reply = reply_in(self.api.wire(), At(&self.assembler.into_response()))?;
        if self.surrogates.holds_half_a_character() && *reply.finish() == Finish::Complete {
            let reason = "it has half of a character";
            return Err(ReplyError::new(ReplyErrorKind::InvalidJson, reason));
        }
        Ok(reply)
    }

    /// Whether the API's last event has come, so that the server has nothing more to send.
    #[cfg(feature = "agent")]
    pub(crate) fn has_ended(&self) -> bool {
        self.failure.is_some() || self.assembler.stage() == StreamStage::Ended
    }

    /// Whether the reply is whole even if the connection now fails. Gemini's `STOP` proves nothing.
    #[cfg(feature = "agent")]
    pub(crate) fn is_closed(&self) -> bool {
        self.assembler.stage() == StreamStage::Closed && self.api != Api::Gemini
    }

    fn advance(
        &mut self,
        bytes: usize,
        events: impl FnOnce(&mut Framing) -> Result<Vec<String>, ReplyError>,
    ) -> Result<Vec<Delta>, ReplyError> {
        let mut deltas = Deltas::default();
        if self.failure.is_none() {
            self.bytes = self.bytes.saturating_add(bytes);
            self.failure = if self.bytes > self.max_bytes {
                Some(Err(too_large(self.max_bytes, "bytes")))
            } else {
                let events = events(&mut self.framing);
                events
                    .and_then(|events| self.take(&events, &mut deltas))
                    .transpose()
            };
        }
        match &self.failure {
            Some(Err(error)) => Err(error.clone()),
            _ => Ok(deltas.0),
        }
    }

    /// Gives a reply if an error only says that the model's call was malformed.
    fn take(
        &mut self,
        events: &[String],
        deltas: &mut Deltas,
    ) -> Result<Option<Reply>, ReplyError> {
        for text in events {
            if text.trim() == DONE {
                self.assembler.take_done(deltas);
                continue;
            }
            let values = outline::count_values(text);
            self.values += values;
            if values > MAX_VALUES_IN_AN_EVENT {
                return Err(too_large(MAX_VALUES_IN_AN_EVENT, "values in one event"));
            }
            if self.values > MAX_VALUES {
                return Err(too_large(MAX_VALUES, "values"));
            }
            let text = self.surrogates.join(text);
            let json = parse(&text)?;
            let event = At(&json);
            let error = self.api.wire().error(event);
            if error.exists() {
                return of_an_error(self.api.wire(), error).map(Some);
            }
            // The errors of Responses are flat, and so are those of older vLLM.
            if event.get("type").text() == "error" || event.get("object").text() == "error" {
                return of_an_error(self.api.wire(), event).map(Some);
            }
            self.assembler.take(event, deltas)?;
            if self.assembler.parts() > MAX_PARTS {
                return Err(too_large(MAX_PARTS, "blocks, parts or calls"));
            }
        }
        Ok(None)
    }
}

fn too_large(max: usize, what: &str) -> ReplyError {
    ReplyError::new(
        ReplyErrorKind::TooLarge,
        format!("it has more than {max} {what}"),
    )
}

fn unfinished() -> ReplyError {
    ReplyError::new(
        ReplyErrorKind::Unfinished,
        "the stream ended before the reply did",
    )
}

impl Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream")
            .field("api", &self.api)
            .field("bytes", &self.bytes)
            .finish_non_exhaustive()
    }
}
