//! Real Redis servers on loopback. `REDIS_SERVER` names another binary, such as Valkey's.

use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);
const SLOTS: usize = 16_384;

/// A server process, which ends when this is dropped.
pub struct Redis {
    process: Child,
    port: u16,
    folder: TempDir,
}

impl Redis {
    /// Starts `redis-server`, which must be on the path.
    pub fn start() -> Self {
        Self::start_with(Vec::new)
    }

    /// Starts it with more options. Another process may take a free port first, so each attempt picks its ports anew.
    pub fn start_with(options: impl Fn() -> Vec<String>) -> Self {
        let folder = TempDir::new().unwrap();
        for _ in 0..10 {
            let port = free_port();
            let mut process = spawn(port, folder.path(), &options());
            if becomes_ready(&mut process, folder.path()) {
                return Self {
                    process,
                    port,
                    folder,
                };
            }
        }
        panic!("Redis did not start: {}", log(folder.path()));
    }

    /// Its port.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// Its URL.
    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// Runs a command through `redis-cli`.
    pub fn command(&self, words: &[&str]) -> String {
        let output = Command::new("redis-cli")
            .args(["-p", &self.port.to_string()])
            .args(words)
            .output()
            .unwrap();
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    /// Runs a command that must answer `OK`.
    #[track_caller]
    pub fn order(&self, words: &[&str]) {
        assert_eq!(self.command(words), "OK", "{words:?}");
    }

    /// One field of `INFO`, or nothing if the server has no such field now.
    pub fn info(&self, field: &str) -> String {
        let prefix = format!("{field}:");
        let info = self.command(&["INFO"]);
        let value = info.lines().find_map(|line| line.strip_prefix(&prefix));
        value.unwrap_or_default().to_owned()
    }

    /// All that it holds, as an uncompressed snapshot.
    pub fn dump(&self) -> Vec<u8> {
        self.order(&["CONFIG", "SET", "rdbcompression", "no"]);
        self.order(&["SAVE"]);
        fs::read(self.folder.path().join("dump.rdb")).unwrap()
    }

    /// Ends the server as in a crash.
    pub fn crash(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }

    /// Crashes, and starts again on the same port with what the last `SAVE` wrote, if anything.
    pub fn restart(&mut self) {
        self.crash();
        wait_until("Redis has restarted", || {
            self.process = spawn(self.port, self.folder.path(), &[]);
            becomes_ready(&mut self.process, self.folder.path())
        });
    }

    /// Freezes the process. What clients send meanwhile is carried out after `resume`.
    pub fn pause(&self) {
        self.signal("STOP");
    }

    /// Ends a pause.
    pub fn resume(&self) {
        self.signal("CONT");
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.id());
        let status = Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert!(status.success());
    }

    /// Becomes a replica of `primary`, and waits until it has the primary's data.
    pub fn follow(&self, primary: &Self) {
        self.order(&["REPLICAOF", "127.0.0.1", &primary.port.to_string()]);
        wait_until("the replica is linked", || {
            self.info("master_link_status") == "up"
        });
    }

    /// Waits until this replica has all that `primary` has written so far.
    pub fn catch_up_with(&self, primary: &Self) {
        let offset = |server: &Self| server.info("master_repl_offset").parse::<u64>().unwrap();
        let written = offset(primary);
        wait_until("the replica has caught up", || offset(self) >= written);
    }

    /// Stops following, and takes writes.
    pub fn promote(&self) {
        self.order(&["REPLICAOF", "NO", "ONE"]);
    }
}

impl Drop for Redis {
    fn drop(&mut self) {
        self.crash();
    }
}

/// A Redis Cluster of primaries, each with an equal part of the slots.
pub struct Cluster {
    /// Its servers.
    pub nodes: Vec<Redis>,
}

impl Cluster {
    /// Starts the nodes, and waits until each knows who has every slot.
    pub fn start(size: usize) -> Self {
        let mut nodes = Vec::new();
        for index in 0..size {
            let node = Redis::start_with(|| {
                let bus = free_port().to_string();
                let options = ["--cluster-enabled", "yes", "--cluster-port", &bus];
                options.map(String::from).into()
            });
            let first = (SLOTS * index / size).to_string();
            let last = (SLOTS * (index + 1) / size - 1).to_string();
            node.order(&["CLUSTER", "ADDSLOTSRANGE", &first, &last]);
            node.order(&["CLUSTER", "SET-CONFIG-EPOCH", &(index + 1).to_string()]);
            nodes.push(node);
        }
        for node in &nodes[1..] {
            let port = node.port.to_string();
            let setting = node.command(&["CONFIG", "GET", "cluster-port"]);
            let bus = setting.lines().last().unwrap();
            nodes[0].order(&["CLUSTER", "MEET", "127.0.0.1", &port, bus]);
        }
        for node in &nodes {
            wait_until("the cluster has formed", || {
                let info = node.command(&["CLUSTER", "INFO"]);
                info.contains("cluster_state:ok")
            });
        }
        Self { nodes }
    }
}

/// Blocks until `condition` holds, and panics if that takes a minute.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn spawn(port: u16, folder: &Path, options: &[String]) -> Child {
    let binary = std::env::var_os("REDIS_SERVER").unwrap_or("redis-server".into());
    Command::new(binary)
        .current_dir(folder)
        .args(["--bind", "127.0.0.1"])
        .args(["--port", &port.to_string()])
        .args(["--save", ""])
        .args(["--enable-debug-command", "local"])
        .args(["--repl-diskless-sync-delay", "0"])
        .args(options)
        .stdin(Stdio::null())
        .stdout(fs::File::create(folder.join("log")).unwrap())
        .spawn()
        .unwrap()
}

/// Reads the log, since an open port may be another process's. A server that fails is ended.
fn becomes_ready(process: &mut Child, folder: &Path) -> bool {
    let started = Instant::now();
    while process.try_wait().unwrap().is_none() && started.elapsed() < PATIENCE {
        if log(folder).contains("Ready to accept connections") {
            return true;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    _ = process.kill();
    _ = process.wait();
    false
}

fn log(folder: &Path) -> String {
    fs::read_to_string(folder.join("log")).unwrap()
}

/// A port on loopback that was free a moment ago.
pub fn free_port() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap().port()
}
