//! A server's memory while a client never reads, and while conversations expire.
//!
//! Each case runs in a process with 1 GiB of address space, at one load and then at ten times that
//! load. It fails if the peak of resident memory grows by more than half. It needs Linux.

#[expect(dead_code, reason = "other benchmarks use the rest")]
mod loopback;

use std::io::{ErrorKind, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, ExitCode, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use rustix::process::{Resource, Rlimit, setrlimit};
use serde_json::json;
use tool_runtime::mcp::{Caller, HttpOptions, Server};
use tool_runtime::{Dispatcher, catalog, tool};

use crate::loopback::{Call, runtime, serve};

const MAX_RATIO: f64 = 1.5;

/// Gives a long text.
#[tool(read_only)]
fn dump(#[doc = "How long."] bytes: usize) -> String {
    "x".repeat(bytes)
}

/// Finds a hundred orders.
#[tool(read_only)]
fn find() -> Vec<u32> {
    (0..100).collect()
}

/// Cancels an order that was found.
#[tool(requires(find(return = id)))]
fn cancel(#[doc = "The order."] id: u32) -> u32 {
    id
}

fn dispatcher() -> Dispatcher {
    catalog![dump, find, cancel].unwrap().bind(())
}

fn peak_megabytes(process: u32) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM:"));
    let kilobytes = line.and_then(|line| line.split_whitespace().nth(1));
    kilobytes.unwrap().parse::<f64>().unwrap() / 1000.0
}

/// Ana asks for 5 MB on each of `load` connections in turn, and Bia is still served.
fn over_http(load: usize) -> f64 {
    let server = Server::new(dispatcher())
        .with_callers(|request| Some(Caller::new(request.header("x-caller")?)));
    let handler = server.build().unwrap();
    let address = serve(async move |listener| {
        let serving = handler.serve_http(listener, HttpOptions::new(), std::future::pending());
        serving.await.unwrap();
    });
    let call = |caller, bytes| {
        Call::new(address, "dump", &json!({"bytes": bytes}), "xxx").with_header("x-caller", caller)
    };
    runtime().block_on(async {
        let mut unread = Vec::new();
        for _ in 0..load {
            let connection = call("ana", 5_000_000).send().await;
            connection.readable().await.unwrap();
            unread.push(connection);
        }
        call("bia", 3).repeat(10).await;
    });
    peak_megabytes(std::process::id())
}

/// A client sends up to `load` calls with results of 30 kB, for as long as the server takes them.
fn on_stdio(load: usize) -> f64 {
    let (mut input, servers_end) = UnixStream::pair().unwrap();
    input
        .set_write_timeout(Some(Duration::from_secs(2)))
        .unwrap();
    let mut server = own_program("serve")
        .stdin(OwnedFd::from(servers_end))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {}
    });
    let list =
        json!({"jsonrpc": "2.0", "id": 0, "method": "server/discover", "params": {"_meta": meta}});
    writeln!(input, "{list}").unwrap();
    for id in 1..=load {
        let params = json!({"name": "dump", "arguments": {"bytes": 30_000}, "_meta": meta});
        let call = json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params});
        if let Err(error) = input.write_all(format!("{call}\n").as_bytes()) {
            assert_eq!(error.kind(), ErrorKind::WouldBlock);
            break;
        }
    }
    std::thread::sleep(Duration::from_secs(1));
    let peak = peak_megabytes(server.id());
    server.kill().unwrap();
    server.wait().unwrap();
    peak
}

/// Each of `load` conversations makes a lookup, and a thousand of them are alive at any time.
fn as_conversations_expire(load: usize) -> f64 {
    let seconds = Arc::new(AtomicU64::new(0));
    let (start, elapsed) = (SystemTime::now(), seconds.clone());
    let dispatcher = dispatcher()
        .with_retention(Duration::from_secs(1000))
        .with_clock(move || start + Duration::from_secs(elapsed.load(Ordering::Relaxed)));
    for number in 0..load {
        seconds.fetch_add(1, Ordering::Relaxed);
        let session = dispatcher
            .for_caller("ana")
            .conversation(number.to_string());
        assert_eq!(session.call_blocking("find", "").warning(), None);
    }
    let other = dispatcher.for_caller("bia").conversation("c");
    assert!(other.call_blocking("find", "").is_ok());
    assert!(other.call_blocking("cancel", r#"{"id": 1}"#).is_ok());
    peak_megabytes(std::process::id())
}

struct Case {
    name: &'static str,
    load: usize,
    run: fn(usize) -> f64,
}

const CASES: [Case; 3] = [
    Case {
        name: "unread connections over HTTP",
        load: 300,
        run: over_http,
    },
    Case {
        name: "unread calls on stdio",
        load: 1200,
        run: on_stdio,
    },
    Case {
        name: "conversations that expire",
        load: 10_000,
        run: as_conversations_expire,
    },
];

fn own_program(argument: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    // Each of glibc's arenas reserves 64 MiB of address space.
    command.arg(argument).env("MALLOC_ARENA_MAX", "1");
    command
}

fn cap(resource: Resource, limit: u64) {
    let limit = Rlimit {
        current: Some(limit),
        maximum: Some(limit),
    };
    setrlimit(resource, limit).unwrap();
}

fn peak_alone(case: &Case, load: usize) -> f64 {
    let mut command = own_program(case.name);
    let output = command
        .arg(load.to_string())
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}: {}", case.name, output.status);
    str::from_utf8(&output.stdout).unwrap().parse().unwrap()
}

fn main() -> ExitCode {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => return compare(),
        [name, load] => {
            cap(Resource::As, 1 << 30);
            cap(Resource::Nofile, 8192);
            let case = CASES.iter().find(|case| case.name == name).unwrap();
            print!("{}", (case.run)(load.parse().unwrap()));
        }
        _ => {
            let handler = Server::new(dispatcher()).build().unwrap();
            runtime().block_on(handler.serve_stdio()).unwrap();
        }
    }
    ExitCode::SUCCESS
}

fn compare() -> ExitCode {
    let mut verdict = ExitCode::SUCCESS;
    for case in &CASES {
        let (small, large) = (
            peak_alone(case, case.load),
            peak_alone(case, 10 * case.load),
        );
        let ratio = large / small;
        println!(
            "{:<30}{:>7}: {small:>4.0} MB{:>8}: {large:>4.0} MB{ratio:>7.2}x",
            case.name,
            case.load,
            10 * case.load
        );
        if ratio > MAX_RATIO {
            verdict = ExitCode::FAILURE;
        }
    }
    verdict
}
