//! The time of calls with guards on history, on the store in memory.
//!
//! `since_release.py` builds this program against release 0.1.0 too, and compares the two.

mod shop;

use std::time::{Duration, Instant};

use tool_runtime::Dispatcher;

const CALLS: u32 = 200;
const DURATION: Duration = Duration::from_secs(3);

struct Case {
    name: &'static str,
    tool: &'static str,
    arguments: &'static str,
    code: &'static str,
}

const CASES: [Case; 6] = [
    Case {
        name: "no guard",
        tool: "refund_freely",
        arguments: shop::REFUND,
        code: "ok",
    },
    Case {
        name: "a return key and a count",
        tool: "refund",
        arguments: shop::REFUND,
        code: "ok",
    },
    Case {
        name: "a return key and a budget in a window",
        tool: "refund_from_a_budget",
        arguments: shop::REFUND,
        code: "ok",
    },
    Case {
        name: "a return key and a count, for five ids",
        tool: "ship",
        arguments: r#"{"order_ids":["ORD-000001","ORD-000002","ORD-000003","ORD-000004","ORD-000005"]}"#,
        code: "ok",
    },
    Case {
        name: "a lookup that returns ten ids",
        tool: "find_customer",
        arguments: shop::FIND,
        code: "ok",
    },
    Case {
        name: "a refusal for want of a lookup",
        tool: "refund",
        arguments: r#"{"order_id":"ORD-000999","reason":"arrived broken in the box","cents":4990}"#,
        code: "precondition_failed",
    },
];

/// The mean time of a call, in a new conversation that has looked its customer up.
fn round(dispatcher: &Dispatcher, case: &Case) -> Duration {
    let session = dispatcher.session();
    assert!(session.call_blocking("find_customer", shop::FIND).is_ok());
    let start = Instant::now();
    for _ in 0..CALLS {
        let outcome = session.call_blocking(case.tool, case.arguments);
        let code = outcome.error().map_or("ok", |error| error.code());
        assert_eq!(code, case.code);
    }
    start.elapsed() / CALLS
}

fn main() {
    let dispatcher = shop::catalog().bind(());
    // Noise can only raise a time.
    let mut least = [Duration::MAX; CASES.len()];
    let start = Instant::now();
    while start.elapsed() < DURATION {
        for (least, case) in least.iter_mut().zip(&CASES) {
            *least = round(&dispatcher, case).min(*least);
        }
    }
    for (time, case) in least.iter().zip(&CASES) {
        println!("{:<42}{:>8} ns", case.name, time.as_nanos());
    }
}
