//! The bank as a process of its own.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Mutex;

use serde_json::Value;

use super::folder::Folder;
use super::http::Client;
use super::messages::{initialize, initialized};
use super::{soon, until};

pub const BANK: &str = env!("CARGO_BIN_EXE_bank");

/// A child that is being started holds a copy of every pipe, which keeps a closed one open.
static SPAWNING: Mutex<()> = Mutex::new(());

fn spawn(command: &mut Command) -> Child {
    let _alone = SPAWNING.lock();
    command.spawn().unwrap()
}

/// Runs a small program of the system, which must succeed.
pub fn run_utility(program: &str, arguments: &[&str]) {
    let status = spawn(Command::new(program).args(arguments)).wait().unwrap();
    assert!(status.success(), "{program}: {status}");
}

/// A command that runs in the folder, with its output in the files `stdout` and `stderr`.
pub fn command(folder: &Folder, program: &str) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(folder.path(""))
        .env("BANK_FOLDER", folder.path(""))
        .env("NO_PROXY", "127.0.0.1")
        .env_remove("RUST_LOG")
        .stdin(Stdio::piped())
        .stdout(File::create(folder.path("stdout")).unwrap())
        .stderr(File::create(folder.path("stderr")).unwrap());
    command
}

/// A running process, which is killed when this is dropped.
pub struct Process<'a> {
    child: Child,
    folder: &'a Folder,
    /// The pipe from a server whose client has stopped reading.
    unread: Option<BufReader<ChildStdout>>,
}

impl<'a> Process<'a> {
    pub fn spawn(folder: &'a Folder, command: &mut Command) -> Self {
        Self {
            child: spawn(command),
            folder,
            unread: None,
        }
    }

    /// Starts the bank. Spaces separate the arguments.
    pub fn start(folder: &'a Folder, arguments: &str) -> Self {
        Self::spawn(folder, command(folder, BANK).args(arguments.split(' ')))
    }

    /// Starts a server on stdio, and shakes hands with it.
    pub async fn serve_stdio(folder: &'a Folder, flags: &str) -> Self {
        let mut server = Self::start(folder, &format!("serve {flags}"));
        server.send(initialize());
        server.response(0).await;
        server.send(initialized());
        server
    }

    /// The same, but the server writes to a pipe that is not read after the handshake.
    pub async fn serve_stdio_unread(folder: &'a Folder) -> Self {
        let mut command = command(folder, BANK);
        command.args(["serve", "--audit", "audit"]);
        let mut server = Self::spawn(folder, command.stdout(Stdio::piped()));
        server.send(initialize());
        let mut pipe = BufReader::new(server.child.stdout.take().unwrap());
        let reading = tokio::task::spawn_blocking(|| {
            pipe.read_line(&mut String::new()).unwrap();
            pipe
        });
        server.unread = Some(soon("the handshake", reading).await.unwrap());
        server.send(initialized());
        server
    }

    /// A client of `serve --http`, once the server has told its address.
    pub async fn client(&self) -> Client {
        until("the address", || self.stderr().contains("/mcp")).await;
        let stderr = self.stderr();
        let (_, rest) = stderr.split_once("http://").unwrap();
        let (address, _) = rest.split_once("/mcp").unwrap();
        Client::new(address.to_owned())
    }

    /// Writes a line to its input, in one piece. A process that has ended is no failure here.
    pub fn send(&mut self, line: impl Display) {
        let input = self.child.stdin.as_mut().unwrap();
        _ = input.write_all(format!("{line}\n").as_bytes());
    }

    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }

    pub fn close_output(&mut self) {
        let _alone = SPAWNING.lock();
        self.unread = None;
    }

    pub fn signal(&self, name: &str) {
        run_utility("sh", &["-c", &format!("kill -{name} {}", self.child.id())]);
    }

    /// Signals, and gives the process a moment to notice, since nothing outside shows that it has.
    pub async fn interrupt(&self, name: &str) {
        self.signal(name);
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
    }

    /// The messages that it has printed and that `is_wanted`, once there are `count` of them.
    pub async fn messages(&self, count: usize, is_wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
        let mut messages = Vec::new();
        until("a message", || {
            messages = self.folder.json_lines("stdout");
            messages.retain(&is_wanted);
            messages.len() >= count
        })
        .await;
        messages
    }

    pub async fn response(&self, id: u32) -> Value {
        let is_response = |message: &Value| message["id"] == id && message["method"].is_null();
        self.messages(1, is_response).await.remove(0)
    }

    pub fn stderr(&self) -> String {
        self.folder.lines("stderr").join("\n")
    }

    #[track_caller]
    pub fn assert_told(&self, words: &str) {
        let stderr = self.stderr();
        assert!(stderr.contains(words), "no {words:?} in {stderr:?}");
    }

    /// Waits for its end. There is no code if a signal ended it.
    pub async fn exit_code(&mut self) -> Option<i32> {
        until("the exit", || self.child.try_wait().unwrap().is_some()).await;
        self.child.wait().unwrap().code()
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
