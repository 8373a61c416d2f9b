//! One line of JSON for every call, however it ends.

use std::io::Write;
use std::sync::Mutex;
use std::time::Instant;

use serde::Serialize;
use serde_json::value::RawValue;

use super::outcome::Outcome;
use super::session::Session;
use crate::catalog::Tool;
use crate::catalog::guard::millis;
use crate::error::{Repair, ToolError};
use crate::json::{self, Json};
use crate::sync::lock;
use crate::text::shorten;

const VERSION: u32 = 1;
const REDACTED: &str = "[redacted]";

pub(super) struct Sink(Mutex<Box<dyn Write + Send>>);

impl Sink {
    pub(super) fn new(writer: impl Write + Send + 'static) -> Self {
        Self(Mutex::new(Box::new(writer)))
    }

    fn write(&self, line: &Line<'_>) -> std::io::Result<()> {
        let mut text = serde_json::to_vec(line)?;
        text.push(b'\n');
        let mut writer = lock(&self.0);
        writer.write_all(&text)?;
        writer.flush()
    }
}

#[derive(Serialize)]
struct Line<'a> {
    version: u32,
    time_ms: u64,
    session: &'a str,
    name: &'a str,
    arguments: Option<Box<RawValue>>,
    /// The keys whose values are withheld. An empty key stands for the whole of the arguments.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    redacted: Vec<String>,
    outcome: &'a str,
    repairs: &'a [Repair],
    duration_ms: u64,
}

/// Writes its line when it is closed, or when it is dropped with the call's future.
pub(super) struct Record<'a> {
    session: &'a Session,
    name: &'a str,
    arguments: &'a str,
    /// `None` if there is no sink or the line has been written.
    started: Option<Instant>,
}

impl<'a> Record<'a> {
    pub(super) fn open(session: &'a Session, name: &'a str, arguments: &'a str) -> Self {
        Self {
            session,
            name,
            arguments,
            started: session.settings().audit.as_ref().map(|_| Instant::now()),
        }
    }

    pub(super) fn close(&mut self, outcome: &Outcome) {
        self.write(
            outcome.error().map_or("ok", ToolError::code),
            outcome.repairs(),
        );
    }

    fn write(&mut self, outcome: &str, repairs: &[Repair]) {
        let settings = self.session.settings();
        let (Some(started), Some(sink)) = (self.started.take(), &settings.audit) else {
            return;
        };
        let (arguments, redacted) = self.arguments();
        let line = Line {
            version: VERSION,
            time_ms: settings.now(),
            session: self.session.id(),
            name: &shorten(self.name, 128),
            arguments: arguments.and_then(|json| RawValue::from_string(json.to_string()).ok()),
            redacted,
            outcome,
            repairs,
            duration_ms: millis(started.elapsed()),
        };
        if let Err(error) = sink.write(&line) {
            tracing::error!(%error, "an audit line was not written");
        }
    }

    /// The arguments as they were sent: an object where they were one, and else their text.
    fn arguments(&self) -> (Option<Json<'a>>, Vec<String>) {
        let (tools, reading) = (
            &self.session.dispatcher.tools,
            &self.session.settings().reading,
        );
        let withheld = (None, vec![String::new()]);
        if self.arguments.len() > reading.max_bytes {
            return withheld;
        }
        let tool = tools.meant(self.name).map(|entry| &*entry.tool);
        // A secret sent to a misspelt name, or to a tool of another role, is still a secret.
        let may_hold_secrets = tool.map_or(self.session.settings().has_secrets, Tool::has_secrets);
        match (json::read(self.arguments, reading.max_depth), tool) {
            (Ok(object @ Json::Object(_)), _) if !may_hold_secrets => (Some(object), Vec::new()),
            _ if !may_hold_secrets => (Some(Json::String(self.arguments.into())), Vec::new()),
            (Ok(mut object @ Json::Object(_)), Some(tool)) => {
                let redacted = redact(tool, &mut object);
                (Some(object), redacted)
            }
            _ => withheld,
        }
    }
}

/// Hides sensitive parameters, and unknown keys, which may be misspelt ones. Gives the keys.
fn redact(tool: &Tool, arguments: &mut Json<'_>) -> Vec<String> {
    let Json::Object(entries) = arguments else {
        return Vec::new();
    };
    let is_hidden = |key: &str| {
        tool.input
            .root()
            .property(key)
            .is_none_or(|found| found.node.sensitive)
    };
    let hide = |(key, value): &mut json::Entry<'_>| {
        *value = Json::String(REDACTED.into());
        key.to_string()
    };
    entries
        .iter_mut()
        .filter(|(key, _)| is_hidden(key))
        .map(hide)
        .collect()
}

/// Arguments as a person may be shown them: whole, but for secrets and control characters.
#[cfg(any(feature = "mcp", feature = "cli"))]
pub(crate) fn shown(dispatcher: &super::Dispatcher, name: &str, arguments: &str) -> String {
    let tool = dispatcher.tools.meant(name).map(|entry| &*entry.tool);
    let text = match (tool, json::read(arguments, 127)) {
        _ if !tool.map_or(dispatcher.settings.has_secrets, Tool::has_secrets) => {
            arguments.to_owned()
        }
        (Some(tool), Ok(mut object @ Json::Object(_))) => {
            redact(tool, &mut object);
            object.to_string()
        }
        _ => REDACTED.to_owned(),
    };
    crate::text::printable(&text).replace('\n', " ")
}

impl Drop for Record<'_> {
    fn drop(&mut self) {
        self.write("dropped", &[]);
    }
}
