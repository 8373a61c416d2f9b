//! Tools that a test can watch and hold through files, so from another process too.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use tool_runtime::{Catalog, Context, Progress, ToolError, tool};

const POLL: Duration = Duration::from_millis(10);

/// A folder. Bodies note what they do in its `ledger`, and wait while its `gate` exists.
pub struct Bank {
    folder: PathBuf,
}

impl Bank {
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
        }
    }

    fn note(&self, event: &str) {
        let path = self.folder.join("ledger");
        // The folder is gone once the test has ended.
        if let Ok(mut ledger) = File::options().create(true).append(true).open(path) {
            // One write, so that the lines of several bodies cannot mix.
            ledger.write_all(format!("{event}\n").as_bytes()).unwrap();
        }
    }

    fn is_shut(&self) -> bool {
        self.folder.join("gate").exists()
    }
}

pub fn catalog() -> Catalog<Bank> {
    tool_runtime::catalog![
        state: Bank;
        ping, ping_sync, session_id, pay, transfer, transfer_sync, watch, wire, get_order, refund,
        log_in, hang, chatter, chatter_forever, run_cat, break_down
    ]
    .unwrap()
}

/// Answers at once.
#[tool(read_only)]
async fn ping() -> &'static str {
    "pong"
}

/// Answers at once, from a sync body.
#[tool(read_only)]
fn ping_sync() -> &'static str {
    "pong"
}

/// Gives the session's id.
#[tool(read_only)]
fn session_id(#[context] cx: &Context) -> String {
    cx.session_id().to_owned()
}

/// Pays at once.
#[tool]
fn pay(#[state] bank: &Bank, #[doc = "A remark."] memo: Option<&str>) -> String {
    tracing::info!("paying");
    bank.note("paid");
    format!("Paid, with {} bytes of memo.", memo.unwrap_or("").len())
}

/// Debits, waits at the gate, and credits.
#[tool]
async fn transfer(#[state] bank: &Bank, #[context] cx: &Context) -> &'static str {
    bank.note("debit");
    while bank.is_shut() && !cx.is_cancelled() {
        tokio::time::sleep(POLL).await;
    }
    if cx.is_cancelled() {
        bank.note("saw the cancellation");
    }
    while bank.is_shut() {
        tokio::time::sleep(POLL).await;
    }
    bank.note("credit");
    "Transferred."
}

/// Debits, reports progress, blocks its thread at the gate, and credits.
#[tool]
fn transfer_sync(#[state] bank: &Bank, #[context] cx: &Context) -> &'static str {
    bank.note("debit");
    cx.progress(Progress::new(1).with_message("halfway"));
    while bank.is_shut() && !cx.is_cancelled() {
        std::thread::sleep(POLL);
    }
    if cx.is_cancelled() {
        bank.note("saw the cancellation");
    }
    while bank.is_shut() {
        std::thread::sleep(POLL);
    }
    bank.note("credit");
    "Transferred."
}

/// Waits at the gate, and can safely be dropped there.
#[tool(idempotent)]
async fn watch(#[state] bank: &Bank) {
    bank.note("watching");
    while bank.is_shut() {
        tokio::time::sleep(POLL).await;
    }
}

/// Wires money, once a person agrees.
#[tool(approval)]
fn wire(#[state] bank: &Bank) -> &'static str {
    bank.note("wired");
    "Wired."
}

/// Looks an order up.
#[tool(read_only)]
fn get_order(#[doc = "The order."] id: &str) -> Vec<String> {
    vec![id.to_owned()]
}

/// Refunds an order that has been looked up.
#[tool(requires(get_order(id), once))]
fn refund(#[doc = "The order."] id: &str) -> String {
    format!("Refunded {id}.")
}

/// Takes a secret.
#[tool]
fn log_in(
    #[state] bank: &Bank,
    #[doc = "The secret."]
    #[arg(sensitive)]
    pin: &str,
) {
    bank.note(&format!("logged in with {pin}"));
}

/// Ends only by its timeout.
#[tool(read_only, timeout = "50ms")]
async fn hang() {
    std::future::pending().await
}

/// Reports far more progress than a pipe holds.
#[tool(read_only)]
async fn chatter(#[state] bank: &Bank, #[context] cx: &Context) {
    for step in 0..2000 {
        report_at_length(cx, step).await;
    }
    bank.note("chattered");
}

/// Reports progress until its timeout.
#[tool(read_only, timeout = "500ms")]
async fn chatter_forever(#[context] cx: &Context) {
    for step in 0..u32::MAX {
        report_at_length(cx, step).await;
    }
}

async fn report_at_length(cx: &Context, step: u32) {
    cx.progress(Progress::new(step).with_message("x".repeat(16_000)));
    tokio::task::yield_now().await;
}

/// Starts a child that reads the standard input that it inherits, to its end.
#[tool]
fn run_cat() -> String {
    Command::new("cat").status().unwrap().to_string()
}

/// Fails for a reason that only the operator may see.
#[tool]
fn break_down() -> Result<(), ToolError> {
    Err(ToolError::internal(std::io::Error::other(
        "the vault is flooded",
    )))
}
