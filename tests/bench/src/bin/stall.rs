//! The p99 of a quick call over HTTP while 32 sync calls sleep, as a ratio to that on the same
//! server when it is idle. The server has the default settings and one executor thread.

mod loopback;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use serde_json::json;
use tokio::task::JoinSet;
use tool_runtime::mcp::{HttpOptions, Server};
use tool_runtime::{catalog, tool};

use crate::loopback::{Call, p99, runtime, serve};

const SLEEPERS: usize = 32;
const CALLS: usize = 500;
const ROUNDS: usize = 20;
/// Far longer than a round, so that only a server that has stalled sleeps this long.
const LONGEST_SLEEP: Duration = Duration::from_secs(30);

static ASLEEP: AtomicUsize = AtomicUsize::new(0);
static IS_NIGHT: Mutex<bool> = Mutex::new(false);
static MORNING: Condvar = Condvar::new();

/// Blocks its thread until the round is over.
#[tool]
fn sleep() -> &'static str {
    ASLEEP.fetch_add(1, Ordering::SeqCst);
    let is_night = IS_NIGHT.lock().unwrap();
    let (_is_night, wait) = MORNING
        .wait_timeout_while(is_night, LONGEST_SLEEP, |is_night| *is_night)
        .unwrap();
    if wait.timed_out() {
        eprintln!("the server stalled behind a sleeping call");
        std::process::exit(1);
    }
    ASLEEP.fetch_sub(1, Ordering::SeqCst);
    "awake"
}

/// Answers at once.
#[tool]
fn quick_sync() -> &'static str {
    "pong"
}

/// Answers at once.
#[tool]
async fn quick_async() -> &'static str {
    "pong"
}

/// A quick call, and its waits on the idle and on the busy server.
struct Probe {
    name: &'static str,
    call: Call,
    idle: Vec<Duration>,
    busy: Vec<Duration>,
}

async fn run_round(probes: &mut [Probe], sleep: &Call) {
    for probe in &mut *probes {
        probe.idle.extend(probe.call.clone().repeat(CALLS).await);
    }

    *IS_NIGHT.lock().unwrap() = true;
    let mut sleepers = JoinSet::new();
    for _ in 0..SLEEPERS {
        sleepers.spawn(sleep.clone().repeat(1));
    }
    while ASLEEP.load(Ordering::SeqCst) < SLEEPERS {
        tokio::task::yield_now().await;
    }

    for probe in probes {
        probe.busy.extend(probe.call.clone().repeat(CALLS).await);
    }

    *IS_NIGHT.lock().unwrap() = false;
    MORNING.notify_all();
    sleepers.join_all().await;
}

fn main() {
    let dispatcher = catalog![sleep, quick_sync, quick_async].unwrap().bind(());
    let handler = Server::new(dispatcher).build().unwrap();
    let address = serve(async |listener| {
        let serving = handler.serve_http(listener, HttpOptions::new(), std::future::pending());
        serving.await.unwrap();
    });
    let sleep = Call::new(address, "sleep", &json!({}), "awake");
    let mut probes = ["quick_sync", "quick_async"].map(|name| Probe {
        name,
        call: Call::new(address, name, &json!({}), "pong"),
        idle: Vec::new(),
        busy: Vec::new(),
    });

    let runtime = runtime();
    // Idle and busy take turns, so that a busy spell of the machine slows both.
    for _ in 0..ROUNDS {
        runtime.block_on(run_round(&mut probes, &sleep));
    }

    for probe in &probes {
        let name = probe.name;
        let idle = p99(&probe.idle);
        let busy = p99(&probe.busy);
        let ratio = busy.as_secs_f64() / idle.as_secs_f64();
        println!(
            "{name:<12}{ratio:>6.2}x   p99 {idle:.2?} idle, {busy:.2?} with {SLEEPERS} asleep"
        );
    }
}
