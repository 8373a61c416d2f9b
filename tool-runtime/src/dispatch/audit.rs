//! The last stage: one line of JSON for every call, however it ends.

use std::time::Instant;

use serde_json::value::RawValue;

use super::audit_sink::{Line, VERSION};
use super::outcome::Outcome;
use super::redact::{Redacted, redact};
use super::session::Session;
use crate::error::Repair;
use crate::json::{self, Json};
use crate::text::shorten;
use crate::time::millis;

/// Writes its line when it is closed, or when it is dropped with the call's future.
pub(super) struct Record<'a> {
    session: &'a Session,
    name: &'a str,
    text: &'a str,
    pub repairs: Vec<Repair>,
    outcome_if_dropped: &'static str,
    /// `None` if there is no sink or the line has been written.
    started: Option<Instant>,
}

impl<'a> Record<'a> {
    pub(super) fn open(session: &'a Session, name: &'a str, text: &'a str) -> Self {
        let started = session.settings().audit.is_some().then(Instant::now);
        Self {
            session,
            name,
            text,
            repairs: Vec::new(),
            outcome_if_dropped: "dropped",
            started,
        }
    }

    /// The body has succeeded, which stays true if the future is dropped after this.
    pub(super) fn note_success(&mut self) {
        self.outcome_if_dropped = "ok";
    }

    pub(super) fn close(&mut self, outcome: &Outcome) {
        self.write(outcome.code(), outcome.repairs());
    }

    fn write(&mut self, outcome: &str, repairs: &[Repair]) {
        let settings = self.session.settings();
        let (Some(started), Some(sink)) = (self.started.take(), &settings.audit) else {
            return;
        };
        let (arguments, redacted) = match self.redacted() {
            Redacted::Nothing => (raw(&self.as_sent()), Vec::new()),
            Redacted::Keys { rest, hidden } => (raw(&rest), hidden),
            Redacted::Everything => (None, vec![String::new()]),
        };
        let line = Line {
            version: VERSION,
            time_ms: settings.now(),
            session: self.session.id(),
            name: &shorten(self.name, 128),
            arguments,
            redacted,
            outcome,
            repairs,
            duration_ms: millis(started.elapsed()),
        };
        if let Err(error) = sink.write(&line) {
            tracing::error!(%error, "an audit line was not written");
        }
    }

    fn redacted(&self) -> Redacted<'a> {
        let options = &self.session.settings().arguments;
        if self.text.len() > options.max_bytes {
            return Redacted::Everything;
        }
        redact(
            &self.session.dispatcher,
            self.name,
            self.text,
            options.max_depth,
        )
    }

    /// An object where the arguments were one, and else their text.
    fn as_sent(&self) -> Json<'a> {
        match json::read(self.text, self.session.settings().arguments.max_depth) {
            Ok(object @ Json::Object(_)) => object,
            _ => Json::String(self.text.into()),
        }
    }
}

fn raw(json: &Json<'_>) -> Option<Box<RawValue>> {
    RawValue::from_string(json.to_string()).ok()
}

impl Drop for Record<'_> {
    fn drop(&mut self) {
        let repairs = std::mem::take(&mut self.repairs);
        self.write(self.outcome_if_dropped, &repairs);
    }
}
