//! The kinds of value that have more than one spelling, and the one spelling that stands for each.

use std::net::{IpAddr, SocketAddr};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use tool_syntax::format::{is_uuid, normalised_uri};

use super::{numbers, times};
use crate::json::Json;

/// What a string or a number stands for. Snapshots hold these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Meaning {
    Decimal,
    Float,
    Double,
    /// A time of day, with or without a date, and with or without an offset.
    Time,
    ZonedTime,
    Duration,
    Email,
    Hostname,
    IpAddress,
    SocketAddress,
    Url,
    Uuid,
    Path,
    /// Bytes, which may come as a string or as a list of numbers.
    Bytes,
}

/// Which way to lean where two spellings may or may not be one value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Strictness {
    /// They are two values, so that a lookup of one permits nothing for the other.
    KeepApart,
    /// They are one value, so that a restriction on one holds for the other.
    Merge,
}

impl Meaning {
    /// The meaning of a `format`, whether or not that format is enforced.
    pub(in crate::schema) fn of_format(name: &str) -> Option<Self> {
        Some(match name {
            "decimal" => Self::Decimal,
            "float" => Self::Float,
            "double" => Self::Double,
            "time" | "date-time" | "partial-time" | "partial-date-time" | "time-local"
            | "date-time-local" => Self::Time,
            "zoned-date-time" => Self::ZonedTime,
            "duration" => Self::Duration,
            "email" | "idn-email" => Self::Email,
            "hostname" | "idn-hostname" => Self::Hostname,
            "ip" | "ipv4" | "ipv6" | "ipvanyaddress" => Self::IpAddress,
            "uri" | "uri-reference" | "iri" | "iri-reference" | "url" => Self::Url,
            "uuid" | "uuid1" | "uuid3" | "uuid4" | "uuid5" => Self::Uuid,
            "path" | "file-path" | "directory-path" => Self::Path,
            _ => return None,
        })
    }

    /// The spelling that stands for `value`. It is `None` for a value of another kind.
    ///
    /// Stored keys hold digests of these spellings, so they are part of the stores' format.
    pub(crate) fn respell(self, value: &Json<'_>, strictness: Strictness) -> Option<Json<'static>> {
        match (self, value) {
            (Self::Decimal, Json::Number(text) | Json::String(text)) => numbers::decimal(text),
            (Self::Float, Json::Number(digits)) => numbers::float(digits),
            (Self::Double, Json::Number(digits)) => numbers::double(digits),
            (Self::Bytes, Json::String(text)) => {
                let number = |byte: u8| Json::Number(byte.to_string().into());
                Some(Json::Array(text.bytes().map(number).collect()))
            }
            (_, Json::String(text)) => Some(Json::String(self.of_text(text, strictness)?.into())),
            _ => None,
        }
    }

    fn of_text(self, text: &str, strictness: Strictness) -> Option<String> {
        match self {
            Self::Time => times::time(text),
            Self::ZonedTime => times::zoned_time(text),
            Self::Duration => times::duration(text),
            Self::Email if strictness == Strictness::Merge => Some(merged_email(text)),
            Self::Email => {
                let (mailbox, domain) = text.rsplit_once('@')?;
                Some(format!("{mailbox}@{}", domain.to_lowercase()))
            }
            Self::Hostname => Some(text.trim_end_matches('.').to_lowercase()),
            Self::IpAddress => Some(text.parse::<IpAddr>().ok()?.to_canonical().to_string()),
            Self::SocketAddress => Some(text.parse::<SocketAddr>().ok()?.to_string()),
            Self::Url => url(text),
            Self::Uuid => uuid(text),
            Self::Path => Some(cleaned_path(text)),
            Self::Decimal | Self::Float | Self::Double | Self::Bytes => None,
        }
    }
}

/// Quotes and backslashes in a mailbox are only syntax: `"ana"@x.com` is `ana@x.com`.
fn merged_email(text: &str) -> String {
    text.replace(['"', '\\'], "").to_lowercase()
}

fn url(text: &str) -> Option<String> {
    #[cfg(feature = "url")]
    if let Ok(parsed) = url::Url::parse(text) {
        // `Url` leaves `%7E` and `~` apart.
        return normalised_uri(parsed.as_str()).or(Some(parsed.into()));
    }
    normalised_uri(text)
}

/// A format that is not enforced lets through the other forms that a parser of UUIDs takes.
fn uuid(text: &str) -> Option<String> {
    let mut bare = text.to_ascii_lowercase();
    bare = bare.replace("urn:uuid:", "").replace(['{', '}', '-'], "");
    if bare.len() != 32 || !bare.is_ascii() {
        return None;
    }
    for position in [20, 16, 12, 8] {
        bare.insert(position, '-');
    }
    is_uuid(&bare).then_some(bare)
}

/// `text` without `.`, `..` and doubled or final separators. The disk is not touched.
pub(in crate::schema) fn cleaned_path(text: &str) -> String {
    let mut cleaned = PathBuf::new();
    for component in Path::new(text).components() {
        match (component, cleaned.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = cleaned.pop(),
            _ => cleaned.push(component),
        }
    }
    if cleaned.as_os_str().is_empty() && !text.is_empty() {
        return ".".to_owned();
    }
    cleaned.to_string_lossy().into_owned()
}
