//! What the tests share.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use serde_json::Value;
use tool_runtime::{Catalog, Outcome, SecretKeys, Session};

/// Calls the catalog's first tool in a new session.
pub fn call(catalog: &Catalog, arguments: &str) -> Outcome {
    let name = catalog.tools().next().expect("a tool").name();
    catalog.bind(()).session().call_blocking(name, arguments)
}

/// Makes a call, and gives the code of its outcome.
pub fn code(session: &Session, name: &str, arguments: Value) -> String {
    let outcome = session.call_blocking(name, &arguments.to_string());
    outcome.code().to_owned()
}

/// The input schema of the catalog's first tool.
pub fn schema<S>(catalog: &Catalog<S>) -> Value {
    let tool = catalog.tools().next().expect("a tool");
    tool.input_schema().to_json()
}

/// Each problem as `path message`.
#[track_caller]
pub fn problems(outcome: &Outcome) -> Vec<String> {
    assert_eq!(outcome.code(), "invalid_arguments", "{}", outcome.to_text());
    let error = outcome.error().expect("an error");
    error
        .problems()
        .iter()
        .map(|problem| format!("{} {}", problem.path(), problem.message()))
        .collect()
}

/// The result of building a catalog of one tool, which gives back the `Debug` form of its
/// arguments.
#[macro_export]
macro_rules! try_echo {
    ($($(#[$attribute:meta])* $name:ident: $type:ty),* $(,)?) => {{
        /// Repeats its arguments.
        #[tool_runtime::tool]
        fn echo($(#[doc = "A value."] $(#[$attribute])* $name: $type),*) -> String {
            let all: &[String] = &[$(format!("{:?}", $name)),*];
            all.join(", ")
        }
        tool_runtime::catalog![echo]
    }};
}

/// [`try_echo!`], unwrapped.
#[macro_export]
macro_rules! echo {
    ($($parameters:tt)*) => { $crate::try_echo!($($parameters)*).unwrap() };
}

/// A file of the outside test data, which is in `TEST_DATA` or in `shared/data` beside the
/// checkout.
pub fn outside_data(path: &str) -> PathBuf {
    let root = match std::env::var_os("TEST_DATA") {
        Some(folder) => PathBuf::from(folder),
        None => PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/data")),
    };
    root.join(path)
}

/// A writer whose clones all fill one buffer.
#[derive(Clone, Default)]
pub struct Buffer(Arc<Mutex<Vec<u8>>>);

impl Buffer {
    /// What has been written.
    pub fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }

    /// What has been written, as JSON Lines.
    pub fn lines(&self) -> Vec<Value> {
        self.text()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A clock that moves only when told to.
#[derive(Clone, Default)]
pub struct Clock(Arc<AtomicU64>);

impl Clock {
    /// Moves it on.
    pub fn advance(&self, seconds: u64) {
        self.0.fetch_add(seconds, Ordering::SeqCst);
    }

    /// What `Dispatcher::with_clock` takes.
    pub fn reader(&self) -> impl Fn() -> SystemTime + Send + Sync + use<> {
        let elapsed = self.0.clone();
        move || {
            SystemTime::UNIX_EPOCH
                + Duration::from_secs(1_900_000_000 + elapsed.load(Ordering::SeqCst))
        }
    }
}

/// Runs `work` with a `tracing` subscriber, and gives what was logged.
pub fn logged(work: impl FnOnce()) -> String {
    let buffer = Buffer::default();
    let writer = buffer.clone();
    let subscriber = tracing_subscriber::fmt()
        .with_max_level(tracing::Level::TRACE)
        .with_span_events(tracing_subscriber::fmt::format::FmtSpan::CLOSE)
        .with_writer(move || writer.clone());
    // With a second subscriber alive, tracing never caches "nobody listens" from another test's
    // thread.
    let _second = tracing::Dispatch::new(tracing_subscriber::registry());
    tracing::subscriber::with_default(subscriber.finish(), work);
    buffer.text()
}

/// The keys with these numbers, of which the first seals.
pub fn secret_keys(numbers: &[u8]) -> SecretKeys {
    SecretKeys::new(numbers.iter().map(|&number| [number; 32])).unwrap()
}

pub mod model;
pub mod proxy;
pub mod redis;
pub mod searching;
pub mod streams;

/// Compiles and runs the manual's snippets. `catalog.json` is the snapshot in `docs/testing.md`.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($name:ident $path:literal)*) => {$(
            #[doc = include_str!(concat!("../../", $path, ".md"))]
            mod $name {}
        )*};
    }

    pages! {
        readme "README"
        tools "docs/tools"
        guards "docs/guards"
        errors "docs/errors"
        testing "docs/testing"
        models "docs/models"
        mcp "docs/mcp"
        proxy "docs/proxy"
        production "docs/production"
        security "docs/security"
        command_line "docs/command-line"
        commands "docs/commands"
        figures "docs/figures"
        architecture "docs/architecture"
    }
}
