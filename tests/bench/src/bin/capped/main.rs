//! Huge, deep and fault-ridden calls, catalog files and streams, each in a process with 1 GiB of
//! address space.
//!
//! It fails if one is not answered as it should be, in at most 16 kB. Times are multiples of
//! parsing 4 MiB of ordinary JSON into a `Value`. An argument picks the cases whose names hold it.

mod calls;
mod files;
mod streams;

use std::process::{Command, ExitCode};
use std::time::Instant;

use rustix::process::{Resource, Rlimit, setrlimit};
use serde_json::Value;

const MIB: usize = 1 << 20;
const LONGEST_ANSWER: usize = 16_000;

struct Case {
    name: &'static str,
    /// What the answer must hold.
    expected: &'static str,
    /// Builds the input, which is not timed.
    prepare: fn() -> Work,
}

/// Sends the input and gives the answer.
type Work = Box<dyn FnOnce() -> String>;

/// Items between commas, in a little under `bytes`.
fn fill(bytes: usize, item: impl Fn(usize) -> String) -> String {
    let mut text = item(0);
    for next in (1..).map(item) {
        if text.len() + next.len() + 1000 > bytes {
            break;
        }
        text.extend([",", &next]);
    }
    text
}

fn many<T: Into<Value>>(count: usize, one: impl Fn(usize) -> T) -> Value {
    (0..count).map(one).collect()
}

fn nest(levels: usize, open: &str, inner: &str, close: &str) -> String {
    [&open.repeat(levels), inner, &close.repeat(levels)].concat()
}

fn cap(resource: Resource, limit: u64) {
    let limit = Rlimit {
        current: Some(limit),
        maximum: Some(limit),
    };
    setrlimit(resource, limit).unwrap();
}

/// Seconds to parse 4 MiB of ordinary JSON: the least of three tries.
fn baseline(ordinary: &str) -> f64 {
    let mut least = f64::MAX;
    for _ in 0..3 {
        let start = Instant::now();
        assert!(serde_json::from_str::<Value>(ordinary).is_ok());
        least = least.min(start.elapsed().as_secs_f64());
    }
    least
}

fn run(case: &Case) {
    cap(Resource::As, 1 << 30);
    // The limit on processor time only turns a hang into a failure.
    cap(Resource::Cpu, 60);
    let part = |n| format!(r#"{{"sku":"SKU-{n}","name":"Part {n}","qty":3}}"#);
    let ordinary = format!("[{}]", fill(4 * MIB, part));
    let baseline = baseline(&ordinary);

    let work = (case.prepare)();
    let start = Instant::now();
    let answer = work();
    let seconds = start.elapsed().as_secs_f64();

    let bytes = answer.len();
    assert!(answer.contains(case.expected), "{answer:.300}");
    assert!(
        bytes <= LONGEST_ANSWER,
        "the answer has {bytes} bytes: {answer:.300}"
    );
    let name = case.name;
    let ratio = seconds / baseline;
    let milliseconds = seconds * 1e3;
    println!("{name:<52}{ratio:>7.1}x{milliseconds:>7.0} ms{bytes:>7} bytes");
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().collect();
    let mut cases = calls::CASES
        .iter()
        .chain(files::CASES)
        .chain(streams::CASES);
    if let [_, flag, name] = &arguments[..]
        && flag == "--alone"
    {
        run(cases.find(|case| case.name == name).unwrap());
        return ExitCode::SUCCESS;
    }

    let wanted = arguments.get(1).cloned().unwrap_or_default();
    let mut verdict = ExitCode::SUCCESS;
    for case in cases {
        if !case.name.contains(&wanted) {
            continue;
        }
        // Running out of memory aborts a process, so each case has its own.
        let status = Command::new(std::env::current_exe().unwrap())
            .args(["--alone", case.name])
            .status()
            .unwrap();
        if !status.success() {
            println!("{:<52} FAILED, {status}", case.name);
            verdict = ExitCode::FAILURE;
        }
    }
    verdict
}
