//! Huge, deep and fault-ridden calls and catalog files, each in a process with 1 GiB of address space.
//!
//! It fails if one is not answered as it should be, in at most 16 kB. Times are multiples of parsing
//! 4 MiB of ordinary JSON into a `Value`. An argument picks the cases whose names hold it.

mod calls;
mod files;

use std::process::{Command, ExitCode};
use std::time::Instant;

use rustix::process::{Resource, Rlimit, setrlimit};
use serde_json::Value;

const MIB: usize = 1 << 20;
const LONGEST_ANSWER: usize = 16_000;

/// A name, what the answer must hold, and a function that prepares the input.
type Case = (&'static str, &'static str, fn() -> Work);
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

fn seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}

fn run((name, expected, prepare): &Case) {
    // The limit on processor time only turns a hang into a failure.
    for (resource, limit) in [(Resource::As, 1 << 30), (Resource::Cpu, 60)] {
        setrlimit(
            resource,
            Rlimit {
                current: Some(limit),
                maximum: Some(limit),
            },
        )
        .unwrap();
    }
    let ordinary = format!(
        "[{}]",
        fill(4 * MIB, |n| format!(
            r#"{{"sku":"SKU-{n}","name":"Part {n}","qty":3}}"#
        ))
    );
    let parse = || seconds(|| serde_json::from_str::<Value>(&ordinary).is_ok()).0;
    let baseline = parse().min(parse()).min(parse());
    let (time, answer) = seconds(prepare());
    assert!(answer.contains(expected), "{answer:.300}");
    assert!(
        answer.len() <= LONGEST_ANSWER,
        "the answer has {} bytes: {answer:.300}",
        answer.len()
    );
    println!(
        "{name:<52}{:>7.1}x{:>7.0} ms{:>7} bytes",
        time / baseline,
        time * 1e3,
        answer.len()
    );
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().collect();
    let mut cases = calls::CASES.iter().chain(files::CASES);
    if let [_, flag, name] = &arguments[..]
        && flag == "--alone"
    {
        run(cases.find(|case| case.0 == name).unwrap());
        return ExitCode::SUCCESS;
    }
    let mut verdict = ExitCode::SUCCESS;
    for (name, ..) in cases.filter(|case| {
        arguments
            .get(1)
            .is_none_or(|wanted| case.0.contains(wanted))
    }) {
        let status = Command::new(std::env::current_exe().unwrap())
            .args(["--alone", name])
            .status()
            .unwrap();
        if !status.success() {
            println!("{name:<52} FAILED, {status}");
            verdict = ExitCode::FAILURE;
        }
    }
    verdict
}
