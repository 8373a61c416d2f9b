//! What a tool gives back.

use std::fmt::{self, Debug};
use std::sync::Arc;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::as_sent::AsSent;
use crate::error::ToolError;
use crate::json::{self, Json, MAX_DEPTH};
use crate::messages::{Language, Note};

/// The result of a call that ran: text, JSON or media.
///
/// ```
/// use tool_runtime::serde_json::json;
/// use tool_runtime::{catalog, tool};
///
/// /// Lists the free tables.
/// #[tool(read_only)]
/// fn free_tables() -> Vec<u8> {
///     vec![2, 7]
/// }
///
/// let session = catalog![free_tables]?.bind(()).session();
/// let outcome = session.call_blocking("free_tables", "{}");
/// let output = outcome.output().unwrap();
/// assert_eq!(output.to_json(), json!([2, 7]));
/// assert_eq!(output.to_text(), "[2,7]");
/// # Ok::<(), tool_runtime::CatalogError>(())
/// ```
#[derive(Clone)]
pub struct Output(Box<OutputParts>);

/// They are boxed, since a result is moved through each stage of its call.
#[derive(Clone)]
struct OutputParts {
    repr: Repr,
    /// Another server gave it, in one of the ways in which servers say that they found nothing.
    says_nothing: bool,
    /// What an MCP client gets in its place. A result that is cut or replaced has none.
    as_sent: Option<Arc<AsSent>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Repr {
    Text(String),
    Json(Box<RawValue>),
    Content(Vec<Content>),
}

/// No longer text is looked at to see whether it stands for an empty result.
const MAX_EMPTY_BYTES: usize = 256;

impl Output {
    fn of(repr: Repr) -> Self {
        Self(Box::new(OutputParts {
            repr,
            says_nothing: false,
            as_sent: None,
        }))
    }

    pub(crate) fn repr(&self) -> &Repr {
        &self.0.repr
    }

    pub(crate) fn as_sent(&self) -> Option<&AsSent> {
        self.0.as_sent.as_deref()
    }

    pub(crate) fn sent_as(mut self, as_sent: AsSent) -> Self {
        // Text beside an empty structure, such as "No results.", does not make it a find.
        self.0.says_nothing |= as_sent
            .structure()
            .is_some_and(|value| is_or_wraps_nothing(&value.into()));
        self.0.as_sent = Some(Arc::new(as_sent));
        self
    }

    /// The result of another server that sent no content. The model reads `text`.
    #[cfg(feature = "mcp")]
    pub(crate) fn without_content(text: String) -> Self {
        let mut output = Self::from(text);
        output.0.says_nothing = true;
        output
    }

    /// The same result as another server's, which may wrap an empty value or write it as text.
    #[cfg(any(feature = "mcp", feature = "tooling"))]
    pub(crate) fn of_another_server(mut self) -> Self {
        if self.size() <= MAX_EMPTY_BYTES
            && let Some(shown) = self.as_shown()
        {
            let says_nothing = match &shown {
                Json::String(text) => {
                    text.trim().is_empty()
                        || json::read(text, MAX_DEPTH)
                            .is_ok_and(|value| is_or_wraps_nothing(&value))
                }
                value => is_or_wraps_nothing(value),
            };
            self.0.says_nothing |= says_nothing;
        }
        self
    }

    /// Whether a lookup with this result has found nothing.
    /// `shown` is the result [as it is shown](Self::as_shown), if the caller has read that already.
    pub(crate) fn is_empty(&self, shown: Option<&Json<'_>>) -> bool {
        match &self.0.repr {
            _ if self.0.says_nothing => true,
            Repr::Json(raw) if raw.get().len() <= MAX_EMPTY_BYTES => match shown {
                Some(value) => is_nothing(value),
                None => self.as_shown().is_some_and(|value| is_nothing(&value)),
            },
            Repr::Content(parts) => parts.is_empty(),
            Repr::Json(_) | Repr::Text(_) => false,
        }
    }

    /// A JSON result.
    ///
    /// # Errors
    /// An `internal_error` if `value` cannot be written as JSON.
    pub fn json<T: Serialize + ?Sized>(value: &T) -> Result<Self, ToolError> {
        let raw = serde_json::value::to_raw_value(value).map_err(ToolError::internal)?;
        Ok(Self::of(Repr::Json(raw)))
    }

    /// The result as the text that a model reads. Media are named in English, and not included.
    pub fn to_text(&self) -> String {
        self.text_in(Language::English)
    }

    pub(crate) fn text_in(&self, language: Language) -> String {
        match &self.0.repr {
            Repr::Text(text) => text.clone(),
            Repr::Json(raw) => raw.get().to_owned(),
            Repr::Content(parts) => parts
                .iter()
                .map(|part| part.text_in(language))
                .collect::<Vec<_>>()
                .join("\n"),
        }
    }

    /// The result as JSON: a string for text, and an array of parts for media.
    pub fn to_json(&self) -> Value {
        // Only JSON that is nested too deeply for serde_json to read back can fail.
        serde_json::to_value(self).unwrap_or_else(|_| self.to_text().into())
    }

    /// The parts of a result that was returned as [`Content`], and nothing for any other.
    pub fn content(&self) -> &[Content] {
        match &self.0.repr {
            Repr::Content(parts) => parts,
            _ => &[],
        }
    }

    /// What `return` stands for in a guard. Media have no such value.
    pub(crate) fn as_shown(&self) -> Option<Json<'_>> {
        if let Some(structure) = self.0.as_sent.as_ref().and_then(|sent| sent.structure()) {
            return Some(structure.into());
        }
        match &self.0.repr {
            Repr::Text(text) => Some(Json::String(text.into())),
            Repr::Json(raw) => json::read(raw.get(), MAX_DEPTH).ok(),
            Repr::Content(parts) if parts.iter().all(|part| part.as_text().is_some()) => {
                Some(Json::String(self.to_text().into()))
            }
            Repr::Content(_) => None,
        }
    }

    /// In bytes, with media counted before they are encoded.
    pub(crate) fn size(&self) -> usize {
        // As it was sent, a result may say everything twice, with escapes or in base64.
        const MOST_OVERHEAD: usize = 4;
        let for_a_model = match &self.0.repr {
            Repr::Text(text) => text.len(),
            Repr::Json(raw) => raw.get().len(),
            Repr::Content(parts) => parts.iter().map(|part| part.bytes().len()).sum(),
        };
        let as_sent = self.0.as_sent.as_ref().map_or(0, |sent| sent.bytes);
        for_a_model.max(as_sent / MOST_OVERHEAD)
    }

    /// The start of a text, with a note on what is missing. JSON and media cannot be cut.
    pub(crate) fn cut(self, max_bytes: usize, language: Language) -> Option<Self> {
        let Repr::Text(text) = self.0.repr else {
            return None;
        };
        if text.len() <= max_bytes {
            return Some(text.into());
        }
        let kept = &text[..text.floor_char_boundary(max_bytes)];
        let note = Note::Cut {
            missing_bytes: text.len() - kept.len(),
            total_bytes: text.len(),
        };
        Some(format!("{kept}\n{}", language.say(note)).into())
    }
}

fn is_nothing(value: &Json<'_>) -> bool {
    match value {
        Json::Null | Json::Bool(false) => true,
        Json::Array(items) => items.is_empty(),
        _ => false,
    }
}

fn is_or_wraps_nothing(value: &Json<'_>) -> bool {
    match value {
        Json::Object(entries) => entries.len() == 1 && value.get("result").is_some_and(is_nothing),
        _ => is_nothing(value),
    }
}

impl Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output")
            .field("repr", &self.0.repr)
            .finish_non_exhaustive()
    }
}

impl Serialize for Output {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0.repr {
            Repr::Text(text) => text.serialize(serializer),
            Repr::Json(raw) => raw.serialize(serializer),
            Repr::Content(parts) => serializer.collect_seq(parts.iter().map(Content::to_json)),
        }
    }
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self::of(Repr::Text(text))
    }
}

impl From<&str> for Output {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Content> for Output {
    fn from(part: Content) -> Self {
        vec![part].into()
    }
}

impl From<Vec<Content>> for Output {
    fn from(parts: Vec<Content>) -> Self {
        Self::of(Repr::Content(parts))
    }
}

/// One part of a result that holds media. A tool returns one, or a `Vec` of them.
///
/// ```
/// use tool_runtime::{Content, catalog, tool};
/// # fn draw_chart() -> Vec<u8> { b"\x89PNG\r\n\x1a\n".to_vec() }
///
/// /// Draws this week's sales.
/// #[tool(read_only)]
/// fn sales_chart() -> Vec<Content> {
///     vec![Content::text("Sales by day."), Content::image("image/png", draw_chart())]
/// }
///
/// let session = catalog![sales_chart]?.bind(()).session();
/// let outcome = session.call_blocking("sales_chart", "{}");
/// let parts = outcome.output().unwrap().content();
/// assert!(matches!(parts[1], Content::Image { .. }));
/// # Ok::<(), tool_runtime::CatalogError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// Text beside the media.
    Text(String),
    /// A picture.
    #[non_exhaustive]
    Image {
        /// Such as `image/png`.
        mime_type: String,
        /// The file's bytes.
        data: Vec<u8>,
    },
    /// A sound.
    #[non_exhaustive]
    Audio {
        /// Such as `audio/wav`.
        mime_type: String,
        /// The file's bytes.
        data: Vec<u8>,
    },
    /// Any other document.
    #[non_exhaustive]
    Resource {
        /// Where it came from.
        uri: String,
        /// Such as `application/pdf`.
        mime_type: String,
        /// The file's bytes.
        data: Vec<u8>,
    },
}

/// The kinds of picture that models are shown.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ImageType {
    Png,
    Jpeg,
    Gif,
    Webp,
}

impl ImageType {
    pub(crate) fn mime_type(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
            Self::Gif => "image/gif",
            Self::Webp => "image/webp",
        }
    }
}

impl Content {
    /// What an image's bytes say that it is. Providers refuse one whose label says otherwise.
    pub(crate) fn image_type(&self) -> Option<ImageType> {
        let Self::Image { data, .. } = self else {
            return None;
        };
        match data[..] {
            [0x89, b'P', b'N', b'G', ..] => Some(ImageType::Png),
            [0xFF, 0xD8, 0xFF, ..] => Some(ImageType::Jpeg),
            [b'G', b'I', b'F', b'8', ..] => Some(ImageType::Gif),
            [
                b'R',
                b'I',
                b'F',
                b'F',
                _,
                _,
                _,
                _,
                b'W',
                b'E',
                b'B',
                b'P',
                ..,
            ] => Some(ImageType::Webp),
            _ => None,
        }
    }

    /// Text beside the media.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    /// A picture.
    pub fn image(mime_type: impl Into<String>, data: impl Into<Vec<u8>>) -> Self {
        Self::Image {
            mime_type: mime_type.into(),
            data: data.into(),
        }
    }

    /// A sound.
    pub fn audio(mime_type: impl Into<String>, data: impl Into<Vec<u8>>) -> Self {
        Self::Audio {
            mime_type: mime_type.into(),
            data: data.into(),
        }
    }

    /// Any other document. One of a `text/*` or JSON type reaches the model as text.
    pub fn resource(
        uri: impl Into<String>,
        mime_type: impl Into<String>,
        data: impl Into<Vec<u8>>,
    ) -> Self {
        Self::Resource {
            uri: uri.into(),
            mime_type: mime_type.into(),
            data: data.into(),
        }
    }

    fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Image { data, .. } | Self::Audio { data, .. } | Self::Resource { data, .. } => {
                data
            }
        }
    }

    pub(crate) fn base64(&self) -> String {
        STANDARD.encode(self.bytes())
    }

    fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Resource {
                mime_type, data, ..
            } if mime_type.starts_with("text/") || mime_type.ends_with("json") => {
                str::from_utf8(data).ok()
            }
            _ => None,
        }
    }

    pub(crate) fn text_in(&self, language: Language) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Image { mime_type, data }
            | Self::Audio { mime_type, data }
            | Self::Resource {
                mime_type, data, ..
            } => match self.as_text() {
                Some(text) => text.to_owned(),
                None => language.say(Note::MediaNotShown {
                    mime_type,
                    bytes: data.len(),
                }),
            },
        }
    }

    /// The reverse of [`to_json`](Self::to_json).
    pub(crate) fn from_json(block: &Value) -> Option<Self> {
        let decoded = |base64: &Value| STANDARD.decode(base64.as_str()?).ok();
        let resource = &block["resource"];
        Some(match block["type"].as_str()? {
            "text" => Self::text(block["text"].as_str()?),
            "image" => Self::image(block["mimeType"].as_str()?, decoded(&block["data"])?),
            "audio" => Self::audio(block["mimeType"].as_str()?, decoded(&block["data"])?),
            _ => {
                let data = match resource["text"].as_str() {
                    Some(text) => text.into(),
                    None => decoded(&resource["blob"])?,
                };
                Self::resource(
                    resource["uri"].as_str()?,
                    resource["mimeType"].as_str()?,
                    data,
                )
            }
        })
    }

    /// The shape of MCP's content blocks.
    pub(crate) fn to_json(&self) -> Value {
        match self {
            Self::Text(text) => json!({"type": "text", "text": text}),
            Self::Image { mime_type, .. } => {
                json!({"type": "image", "mimeType": mime_type, "data": self.base64()})
            }
            Self::Audio { mime_type, .. } => {
                json!({"type": "audio", "mimeType": mime_type, "data": self.base64()})
            }
            Self::Resource { uri, mime_type, .. } => {
                let mut resource = json!({"uri": uri, "mimeType": mime_type});
                match self.as_text() {
                    Some(text) => resource["text"] = text.into(),
                    None => resource["blob"] = self.base64().into(),
                }
                json!({"type": "resource", "resource": resource})
            }
        }
    }
}
