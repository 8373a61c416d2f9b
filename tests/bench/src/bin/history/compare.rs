//! Plays random histories against both systems. Our verdict decides what the history holds.
//!
//! One difference is by design. What started exactly one window ago has left our restrictions, and
//! is still inside Dogwood's window. A second Dogwood, whose window is a second shorter, tells that
//! difference from any other.

use std::process::ExitCode;

use fastrand::Rng;

use crate::case::{Call, Case, Enforcer, Policy};
use crate::dogwood::Dogwood;
use crate::ours::Ours;

const HISTORIES: u64 = 40;
const CALLS: usize = 60;

#[derive(Debug, Default)]
struct Tally {
    permitted: usize,
    refused: usize,
    differences_at_the_edge: usize,
    other_differences: usize,
}

pub fn run() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for case in Case::ALL {
        let mut tally = Tally::default();
        for seed in 0..HISTORIES {
            play(case, seed, &mut tally);
        }
        println!("{case:?}: {tally:?}");
        if tally.other_differences > 0 {
            status = ExitCode::FAILURE;
        }
    }
    status
}

fn play(case: Case, seed: u64, tally: &mut Tally) {
    let mut rng = Rng::with_seed(seed);
    let is_restriction = case.remembered_tool() != "find";
    let policy = Policy {
        case,
        most: if case == Case::Sum {
            rng.u64(3..10)
        } else {
            rng.u64(1..3)
        },
        within: rng.bool().then_some(30),
        per_caller: is_restriction && rng.bool(),
    };
    let shorter = Policy {
        within: policy.within.map(|seconds| seconds - 1),
        ..policy
    };
    let mut ours = Ours::in_memory(policy);
    let mut dogwoods = [Dogwood::new(policy), Dogwood::new(shorter)];

    let mut second = 0;
    for _ in 0..CALLS {
        second += rng.u64(1..6);
        let call = random_call(&mut rng, second);
        let we_permit = ours.call(&call);
        let [it_permits, shorter_permits] = dogwoods.each_mut().map(|it| it.permits(&call));
        for dogwood in &mut dogwoods {
            if we_permit {
                dogwood.remember(&call);
            } else {
                dogwood.remember_refusal(&call);
            }
        }

        if !we_permit {
            tally.refused += 1;
        } else if call.tool == "pay" {
            tally.permitted += 1;
        }
        if we_permit == it_permits {
            continue;
        }
        if is_restriction && we_permit && shorter_permits {
            tally.differences_at_the_edge += 1;
            println!("  seed {seed}, second {second}: only Dogwood refuses, at the window's edge");
        } else {
            tally.other_differences += 1;
            println!("  seed {seed}: we permit is {we_permit} for {call:?} under {policy:?}");
        }
    }
}

fn random_call(rng: &mut Rng, second: u64) -> Call {
    Call {
        second,
        caller: rng.choice(["ana", "ana", "ana", "bo"]).unwrap(),
        conversation: rng.choice(["first", "first", "second"]).unwrap(),
        tool: rng.choice(["find", "edit", "pay", "pay"]).unwrap(),
        id: rng.u8(..3).to_string(),
        cents: rng.u32(..5),
        ending: match rng.u8(..10) {
            0 | 1 => "declined",
            2 => "internal_error",
            _ => "ok",
        },
        returned_id: rng.u8(..3).to_string(),
    }
}
