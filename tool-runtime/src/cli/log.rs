//! Prints what is logged through `tracing` on stderr.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

use super::terminal::{YELLOW, tell};
use crate::util::line_writer::LineWriter;
use crate::util::text::printable;

/// A stderr that nobody reads must not hold up a server, so a thread writes to it.
#[derive(Clone)]
pub(super) struct Log(Arc<LineWriter>);

impl Log {
    /// It has no effect if the application has set a subscriber of its own.
    pub(super) fn start() -> Self {
        // If stderr cannot be written, there is nowhere left to say so.
        let log = Self(Arc::new(LineWriter::new(io::stderr(), |_| {})));
        if !tracing::dispatcher::has_been_set() {
            let writer = log.clone();
            let lines = tracing_subscriber::fmt::layer()
                .with_ansi(false)
                .with_writer(move || writer.clone());
            let subscriber = tracing_subscriber::registry().with(filter()).with(lines);
            _ = tracing::subscriber::set_global_default(subscriber);
        }
        log
    }

    pub(super) async fn flush(&self) {
        _ = self.0.flush(Duration::from_secs(1)).await;
    }
}

fn filter() -> Targets {
    let warnings = Targets::new().with_default(Level::WARN);
    let asked = std::env::var("RUST_LOG").unwrap_or_default();
    if asked.is_empty() {
        return warnings;
    }
    asked.parse().unwrap_or_else(|error| {
        tell(YELLOW, "note", format_args!("RUST_LOG is ignored: {error}"));
        warnings
    })
}

/// The subscriber writes each event in one piece.
impl Write for Log {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let line = printable(&String::from_utf8_lossy(event));
        self.0.write_blocking(line.into_bytes());
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
