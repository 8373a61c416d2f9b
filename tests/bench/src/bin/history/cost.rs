//! Times permitted calls after a short history and after a long one.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use crate::case::{Call, Case, Enforcer, Policy};
#[cfg(feature = "dogwood")]
use crate::dogwood::Dogwood;
use crate::ours::Ours;

const SHORT: u64 = 10;
const LONG: u64 = 100_000;
const MOST_GROWTH: f64 = 1.5;
const ROUNDS: usize = 500;
/// A slow system gets fewer rounds.
const PATIENCE: Duration = Duration::from_secs(5);

/// `ours` makes our side, on one of the stores.
pub fn run(ours: fn(Policy) -> Ours) -> ExitCode {
    let long = match std::env::var("CALLS") {
        Ok(number) => number.parse().unwrap(),
        Err(_) => LONG,
    };
    println!("One call in microseconds, after {SHORT} earlier calls and after {long}:");
    let mut status = ExitCode::SUCCESS;
    for case in Case::ALL {
        let has_window = matches!(case, Case::CallsInWindow | Case::Sum);
        let policy = Policy {
            case,
            most: 1_000_000,
            // The whole history is inside the window.
            within: has_window.then_some(2 * long + 3600),
            per_caller: false,
        };
        println!("{case:?}");
        if measure("tool-runtime", policy, long, ours) > MOST_GROWTH {
            status = ExitCode::FAILURE;
        }
        #[cfg(feature = "dogwood")]
        if matches!(
            case,
            Case::ReturnKey | Case::NotAfter | Case::CallsInWindow | Case::CallsPerKey
        ) {
            measure("dogwood-language", policy, long, Dogwood::new);
        }
    }
    status
}

/// Prints the medians of interleaved rounds, and gives their ratio.
fn measure<E: Enforcer>(name: &str, policy: Policy, long: u64, new: fn(Policy) -> E) -> f64 {
    let mut long_history = History::new(new(policy), policy.case, long);
    let mut after_short = Vec::new();
    let mut after_long = Vec::new();
    let start = Instant::now();
    while after_long.len() < ROUNDS && start.elapsed() < PATIENCE {
        let mut short_history = History::new(new(policy), policy.case, SHORT);
        after_short.push(short_history.time_a_warm_call());
        after_long.push(long_history.time_a_warm_call());
    }
    let short = median_microseconds(after_short);
    let long = median_microseconds(after_long);
    let ratio = long / short;
    println!("  {name:<18}{short:>10.1}{long:>14.1}{ratio:>12.2}x");
    ratio
}

struct History<E> {
    enforcer: E,
    case: Case,
    calls: u64,
    /// The next order to pay for. If the guard needs a lookup, it is one of the last thousand,
    /// since a store may forget older permissions.
    order: u64,
}

impl<E: Enforcer> History<E> {
    fn new(mut enforcer: E, case: Case, calls: u64) -> Self {
        let tool = case.remembered_tool();
        for number in 0..calls {
            enforcer.remember(&call(case, tool, number, number));
        }
        let order = if tool == "find" {
            calls - (calls / 2).min(2 * ROUNDS as u64)
        } else {
            calls
        };
        Self {
            enforcer,
            case,
            calls,
            order,
        }
    }

    /// The first call brings the code back into the processor's cache.
    fn time_a_warm_call(&mut self) -> Duration {
        self.time_a_call();
        self.time_a_call()
    }

    fn time_a_call(&mut self) -> Duration {
        let call = call(self.case, "pay", self.calls, self.order);
        self.calls += 1;
        self.order += 1;
        let start = Instant::now();
        let is_permitted = self.enforcer.call(&call);
        let time = start.elapsed();
        assert!(is_permitted, "{call:?} was refused");
        time
    }
}

fn call(case: Case, tool: &'static str, second: u64, order: u64) -> Call {
    let returned = if case == Case::KeyAndLiteral {
        0
    } else {
        order
    };
    Call {
        second,
        caller: "ana",
        conversation: "first",
        tool,
        id: order.to_string(),
        cents: 1,
        ending: "ok",
        returned_id: returned.to_string(),
    }
}

fn median_microseconds(mut times: Vec<Duration>) -> f64 {
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64() * 1e6
}
