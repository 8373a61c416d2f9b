//! Guarded calls a second on each store, from one replica and from two. It needs `redis-server`.
//!
//! A replica is a process with one executor thread, which keeps 16 conversations busy. The program
//! starts its replicas by running itself with the store as its argument.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../../src/redis.rs"]
mod server;
#[path = "guarded/shop.rs"]
mod shop;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tokio::task::JoinSet;
use tokio::task::coop::consume_budget;
use tool_runtime::{Session, Store};

use crate::server::Redis;

const CONVERSATIONS: usize = 16;
const DURATION: Duration = Duration::from_secs(2);
const ROUNDS: usize = 5;
const MEMORY: &str = "memory";

fn open(place: &str) -> Store {
    match place {
        MEMORY => Store::memory(),
        url if url.starts_with("redis:") => Store::redis(url).unwrap(),
        path => Store::sqlite(path).unwrap(),
    }
}

/// Gives the number of calls that it has made.
async fn keep_calling(session: Session, until: Instant) -> u64 {
    let mut calls = 0;
    while Instant::now() < until {
        assert_eq!(session.call("refund", shop::REFUND).await.code(), "ok");
        calls += 1;
        // A call on the store in memory never waits, and would give no other conversation a turn.
        consume_budget().await;
    }
    calls
}

/// Says when it is ready, starts when it is told to, and prints its calls a second.
async fn be_a_replica(place: &str) {
    let dispatcher = shop::catalog().bind(()).with_store(open(place));
    let mut sessions = Vec::new();
    for number in 0..CONVERSATIONS {
        let session = dispatcher.conversation(format!("{}-{number}", std::process::id()));
        assert!(session.call("find_customer", shop::FIND).await.is_ok());
        sessions.push(session);
    }
    println!("ready");
    std::io::stdin().read_line(&mut String::new()).unwrap();

    let start = Instant::now();
    let mut conversations = JoinSet::new();
    for session in sessions {
        conversations.spawn(keep_calling(session, start + DURATION));
    }
    let calls: u64 = conversations.join_all().await.iter().sum();
    println!("{}", calls as f64 / start.elapsed().as_secs_f64());
}

struct Replica {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Replica {
    fn ready(place: &str) -> Self {
        let mut process = Command::new(std::env::current_exe().unwrap())
            .arg(place)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let mut replica = Self { process, output };
        assert_eq!(replica.next_line(), "ready");
        replica
    }

    fn next_line(&mut self) -> String {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        line.trim().to_owned()
    }

    fn start(&mut self) {
        writeln!(self.process.stdin.as_mut().unwrap()).unwrap();
    }

    fn rate(mut self) -> f64 {
        let rate = self.next_line().parse().unwrap();
        assert!(self.process.wait().unwrap().success());
        rate
    }
}

/// The calls a second of this many replicas together.
fn round(place: &str, replicas: usize) -> f64 {
    let mut all: Vec<Replica> = (0..replicas).map(|_| Replica::ready(place)).collect();
    for replica in &mut all {
        replica.start();
    }
    all.into_iter().map(Replica::rate).sum()
}

fn median(mut rates: Vec<f64>) -> f64 {
    rates.sort_by(f64::total_cmp);
    rates[rates.len() / 2]
}

fn compare(name: &str, place: &str) {
    let (mut alone, mut together) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        alone.push(round(place, 1));
        together.push(round(place, 2));
    }
    let (one, two) = (median(alone), median(together));
    let ratio = two / one;
    println!("{name:<8}{one:>9.0} calls/s with one{two:>9.0} with two{ratio:>7.2}x");
}

fn main() {
    if let Some(place) = std::env::args().nth(1) {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_all().build().unwrap();
        return runtime.block_on(be_a_replica(&place));
    }
    compare("memory", MEMORY);
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("store.sqlite");
    compare("SQLite", file.to_str().unwrap());
    let redis = Redis::start();
    compare("Redis", &redis.url());
}
