//! Where audit lines go, and their format.

use std::io::{self, Write};
use std::sync::Mutex;

use serde::Serialize;
use serde_json::value::RawValue;

use crate::error::Repair;
use crate::sync::lock;

pub(super) const VERSION: u32 = 1;

#[derive(Serialize)]
pub(super) struct Line<'a> {
    pub version: u32,
    pub time_ms: u64,
    pub session: &'a str,
    pub name: &'a str,
    pub arguments: Option<Box<RawValue>>,
    /// The keys whose values are withheld. An empty key stands for the whole of the arguments.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub redacted: Vec<String>,
    pub outcome: &'a str,
    pub repairs: &'a [Repair],
    pub duration_ms: u64,
}

pub(super) struct Sink(Mutex<Box<dyn Write + Send>>);

impl Sink {
    pub(super) fn new(writer: impl Write + Send + 'static) -> Self {
        Self(Mutex::new(Box::new(writer)))
    }

    pub(super) fn write(&self, line: &Line<'_>) -> io::Result<()> {
        let mut text = serde_json::to_vec(line)?;
        text.push(b'\n');
        let mut writer = lock(&self.0);
        writer.write_all(&text)?;
        writer.flush()
    }
}
