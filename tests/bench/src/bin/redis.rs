//! How long calls hold a Redis server, by the server's own account. It needs `redis-server`.
//!
//! It fails if a call of ten times the size takes more than 15 times as long.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../../src/redis.rs"]
mod server;

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};
use tool_runtime::{Dispatcher, Session, Store, catalog, tool};

use crate::server::Redis;

const MAX_RATIO: f64 = 15.0;
const ROUNDS: usize = 5;
/// The most items of one call that a guard goes through.
const MAX_ITEMS: u32 = 10_000;

/// Finds orders.
#[tool(read_only)]
fn find(#[doc = "The first."] from: u32, #[doc = "How many."] count: u32) -> Vec<u32> {
    (from..from + count).collect()
}

/// Edits an order.
#[tool]
fn edit() {}

/// Ships orders.
#[tool(requires(find(return = ids), reset_by(edit)))]
fn ship(#[doc = "The orders."] ids: Vec<u32>) {
    drop(ids);
}

/// Refunds orders.
#[tool(requires(find(return = ids), once))]
fn refund(#[doc = "The orders."] ids: Vec<u32>) {
    drop(ids);
}

/// Sends reminders.
#[tool(limit(successes = 1, per(ids), within = "1h"))]
fn remind(#[doc = "The orders."] ids: Vec<u32>) {
    drop(ids);
}

/// Publishes a text.
#[tool(approval)]
fn publish(#[doc = "The text."] text: &str) -> usize {
    text.len()
}

/// A conversation on an empty server.
struct Desk<'a> {
    redis: &'a Redis,
    runtime: &'a Runtime,
    dispatcher: Dispatcher,
    session: Session,
    minutes: Arc<AtomicU64>,
}

/// What the script's runs took since [`Desk::start_timing`].
#[derive(Clone, Copy)]
struct Held {
    total: Duration,
    longest: Duration,
}

impl<'a> Desk<'a> {
    fn new(redis: &'a Redis, runtime: &'a Runtime) -> Self {
        redis.order(&["FLUSHALL"]);
        let minutes = Arc::new(AtomicU64::new(0));
        let (start, elapsed) = (SystemTime::now(), minutes.clone());
        let catalog = catalog![find, edit, ship, refund, remind, publish].unwrap();
        let dispatcher = catalog
            .bind(())
            .with_store(Store::redis(&redis.url()).unwrap())
            .with_clock(move || start + Duration::from_mins(elapsed.load(Ordering::Relaxed)));
        let desk = Self {
            redis,
            runtime,
            session: dispatcher.conversation("c"),
            dispatcher,
            minutes,
        };
        desk.call("edit", &json!({}), "ok");
        desk
    }

    fn call(&self, tool: &str, arguments: &Value, expected: &str) {
        let arguments = arguments.to_string();
        let outcome = self.runtime.block_on(self.session.call(tool, &arguments));
        assert_eq!(
            (outcome.code(), outcome.warning()),
            (expected, None),
            "{tool}"
        );
    }

    fn find(&self, from: u32, count: u32) {
        self.call("find", &json!({"from": from, "count": count}), "ok");
    }

    fn call_with_ids(&self, tool: &str, count: u32, expected: &str) {
        self.call(tool, &json!({"ids": Vec::from_iter(0..count)}), expected);
    }

    /// Leaves this many entries in a window.
    fn remind(&self, count: u32) {
        for ids in Vec::from_iter(0..count).chunks(MAX_ITEMS as usize) {
            self.call("remind", &json!({"ids": ids}), "ok");
        }
    }

    fn wait(&self, minutes: u64) {
        self.minutes.fetch_add(minutes, Ordering::Relaxed);
    }

    fn save(&self) -> String {
        self.runtime.block_on(self.session.save()).unwrap()
    }

    fn start_timing(&self) {
        self.redis.order(&["SLOWLOG", "RESET"]);
    }

    fn held(&self) -> Held {
        let log = self.redis.command(&["--json", "SLOWLOG", "GET", "-1"]);
        let log: Vec<Value> = serde_json::from_str(&log).unwrap();
        let runs = log.iter().filter(|entry| entry[3][0] == "EVALSHA");
        let times = runs.map(|entry| Duration::from_micros(entry[2].as_u64().unwrap()));
        Held {
            total: times.clone().sum(),
            longest: times.max().unwrap(),
        }
    }
}

struct Case {
    name: &'static str,
    usual: u32,
    /// The greatest size that the stated bounds allow.
    largest: u32,
    run: fn(&Desk<'_>, u32),
}

const CASES: &[Case] = &[
    Case {
        name: "a lookup that returns n ids",
        usual: 1000,
        largest: 50_000,
        run: |desk, size| {
            desk.start_timing();
            desk.find(0, size);
        },
    },
    Case {
        name: "the same lookup again",
        usual: 1000,
        largest: 50_000,
        run: |desk, size| {
            desk.find(0, size);
            desk.start_timing();
            desk.find(0, size);
        },
    },
    Case {
        name: "a call with n ids and `reset_by`",
        usual: 500,
        largest: MAX_ITEMS,
        run: |desk, size| {
            desk.find(0, size);
            desk.start_timing();
            desk.call_with_ids("ship", size, "ok");
        },
    },
    Case {
        name: "the same, refused after a reset",
        usual: 500,
        largest: MAX_ITEMS,
        run: |desk, size| {
            desk.find(0, size);
            desk.call("edit", &json!({}), "ok");
            desk.start_timing();
            desk.call_with_ids("ship", size, "precondition_failed");
        },
    },
    Case {
        name: "a call with n ids and `once`",
        usual: 500,
        largest: MAX_ITEMS,
        run: |desk, size| {
            desk.find(0, size);
            desk.start_timing();
            desk.call_with_ids("refund", size, "ok");
        },
    },
    Case {
        name: "a call that a limit counts n times",
        usual: 500,
        largest: MAX_ITEMS,
        run: |desk, size| {
            desk.start_timing();
            desk.remind(size);
        },
    },
    Case {
        name: "the same, refused",
        usual: 500,
        largest: MAX_ITEMS,
        run: |desk, size| {
            desk.remind(size);
            desk.start_timing();
            desk.call_with_ids("remind", size, "limit_reached");
        },
    },
    Case {
        name: "a call after n entries have ended",
        usual: 8000,
        largest: 499_000,
        run: |desk, size| {
            desk.remind(size);
            desk.wait(30);
            desk.call("remind", &json!({"ids": [size]}), "ok");
            desk.wait(31);
            desk.start_timing();
            desk.remind(1);
        },
    },
    Case {
        name: "holding a call of n kB",
        usual: 100,
        largest: 4000,
        run: |desk, size| {
            desk.start_timing();
            let text = "x".repeat(size as usize * 1000);
            desk.call("publish", &json!({"text": text}), "approval_required");
        },
    },
    Case {
        name: "saving n entries",
        usual: 1000,
        largest: 499_000,
        run: |desk, size| {
            desk.remind(size);
            desk.start_timing();
            desk.save();
        },
    },
    Case {
        name: "restoring n entries",
        usual: 1000,
        largest: 499_000,
        run: |desk, size| {
            desk.remind(size);
            let saved = desk.save();
            desk.redis.order(&["FLUSHALL"]);
            desk.start_timing();
            let restoring = desk.dispatcher.restore(&saved);
            desk.runtime.block_on(restoring).unwrap();
        },
    },
];

fn main() -> ExitCode {
    let wanted = std::env::args().nth(1).unwrap_or_default();
    let runtime = Builder::new_current_thread().enable_all().build().unwrap();
    let redis = Redis::start();
    redis.order(&["CONFIG", "SET", "slowlog-log-slower-than", "100"]);
    redis.order(&["CONFIG", "SET", "slowlog-max-len", "100000"]);

    let mut verdict = ExitCode::SUCCESS;
    println!(
        "{:<38}{:>7}{:>10}{:>9}{:>10}{:>14}",
        "", "n", "time", "at 10 n", "largest", "longest hold"
    );
    for case in CASES.iter().filter(|case| case.name.contains(&wanted)) {
        let measure = |size: u32| {
            let desk = Desk::new(&redis, &runtime);
            (case.run)(&desk, size);
            desk.held()
        };
        let (mut usual, mut tenfold) = (Duration::MAX, Duration::MAX);
        for _ in 0..ROUNDS {
            usual = usual.min(measure(case.usual).total);
            tenfold = tenfold.min(measure(10 * case.usual).total);
        }
        let ratio = tenfold.div_duration_f64(usual);
        let longest = measure(case.largest).longest;
        println!(
            "{:<38}{:>7}{usual:>10.1?}{ratio:>8.1}x{:>10}{longest:>14.0?}",
            case.name, case.usual, case.largest
        );
        if ratio > MAX_RATIO {
            verdict = ExitCode::FAILURE;
        }
    }
    verdict
}
