//! The test's side of the bank's folder.

use std::fs::{self, File};

use serde_json::Value;
use tempfile::TempDir;
use tool_runtime::Dispatcher;

use super::tools::{Bank, catalog};
use super::until;

/// It leaves out the arguments, which may hold a number that a `Value` cannot.
#[derive(serde::Deserialize)]
struct AuditLine {
    name: String,
    outcome: String,
}

/// Its gate starts shut. Dropping the folder opens the gate, so a failed test holds no body.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("gate", "");
        folder
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// The file's whole lines, since another process may be in the middle of the last one.
    pub fn lines(&self, name: &str) -> Vec<String> {
        let bytes = fs::read(self.path(name)).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let whole = text.rfind('\n').map_or(0, |end| end + 1);
        text[..whole].lines().map(str::to_owned).collect()
    }

    pub fn json_lines(&self, name: &str) -> Vec<Value> {
        let lines = self.lines(name);
        let parse = |line: &String| serde_json::from_str(line).unwrap();
        lines.iter().map(parse).collect()
    }

    /// The bank's tools in this process, with their audit log in `audit`.
    pub fn dispatcher(&self) -> Dispatcher {
        let log = File::create(self.path("audit")).unwrap();
        catalog().bind(Bank::new(self.0.path())).with_audit(log)
    }

    pub fn open_gate(&self) {
        fs::remove_file(self.path("gate")).unwrap();
    }

    pub fn ledger(&self) -> Vec<String> {
        self.lines("ledger")
    }

    pub fn count(&self, event: &str) -> usize {
        self.ledger().iter().filter(|line| *line == event).count()
    }

    pub async fn wait_for(&self, times: usize, event: &str) {
        until(event, || self.count(event) >= times).await;
    }

    /// The outcome of each call of this tool that has ended.
    pub fn outcomes(&self, tool: &str) -> Vec<String> {
        let mut outcomes = Vec::new();
        for line in self.lines("audit") {
            let line: AuditLine = serde_json::from_str(&line).unwrap();
            if line.name == tool && line.outcome != "started" {
                outcomes.push(line.outcome);
            }
        }
        outcomes
    }

    /// The same, once there is at least one.
    pub async fn awaited_outcomes(&self, tool: &str) -> Vec<String> {
        until("an audit line", || !self.outcomes(tool).is_empty()).await;
        self.outcomes(tool)
    }
}
