//! Calls, approvals, timeouts, dropped futures and restores in random order. The bodies keep the
//! books.

use std::future::{pending, poll_fn};
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use fastrand::Rng;
use serde_json::Value;
use tool_runtime::{Catalog, Dispatcher, Outcome, Session, catalog, rule, tool};

use crate::cases;
use crate::generate::pick;

/// What the bodies have seen, kept apart from the guards so that it can judge them.
#[derive(Default)]
struct Books {
    /// For each order: whether there is a lookup that no refund has used.
    looked_up: [bool; 2],
    /// For each order: approvals given, less the refunds that needed one.
    approvals: [i32; 2],
    refunds: u32,
    violations: Vec<&'static str>,
}

impl Books {
    fn note_refund(&mut self, order: usize, needs_approval: bool) {
        if !self.looked_up[order] {
            self.violations.push("no lookup");
        }
        self.looked_up[order] = false;

        if needs_approval {
            self.approvals[order] -= 1;
        }
        if self.approvals[order] < 0 {
            self.violations.push("no approval");
        }

        self.refunds += 1;
        if self.refunds > 3 {
            self.violations.push("over the limit");
        }
    }
}

type Shared = Arc<Mutex<Books>>;

async fn yield_once() {
    let mut yielded = false;
    poll_fn(|_| {
        if yielded {
            return Poll::Ready(());
        }
        yielded = true;
        Poll::Pending
    })
    .await;
}

/// Looks up.
#[tool(read_only)]
async fn get_order(
    #[state] books: &Shared,
    #[doc = "Order."] id: usize,
    #[doc = "Fail."] flag: bool,
) -> Result<(), String> {
    yield_once().await;
    if flag {
        return Err("Failed.".into());
    }
    books.lock().unwrap().looked_up[id] = true;
    Ok(())
}

/// It is not flagged.
#[rule]
async fn plain(flag: bool) -> Result<(), String> {
    yield_once().await;
    if flag { Err("Flagged.".into()) } else { Ok(()) }
}

/// Refunds, and then hangs until its time is up.
#[tool(
    requires(get_order(id), once),
    approval(unless = plain(flag)),
    max_calls = 3,
    timeout = "1ms"
)]
async fn refund(
    #[state] books: &Shared,
    #[doc = "Order."] id: usize,
    #[doc = "Needs approval."] flag: bool,
) {
    books.lock().unwrap().note_refund(id, flag);
    pending().await
}

/// A call that waits for a person's decision.
#[derive(Clone)]
struct Asked {
    id: String,
    order: usize,
}

/// One conversation, in which a step is taken at random.
struct Simulation {
    rng: Rng,
    books: Shared,
    dispatcher: Dispatcher,
    session: Session,
    saves: Vec<String>,
    asked: Vec<Asked>,
    /// The ids that have been approved. Approving one again must allow no further refund.
    approved: Vec<String>,
    running: Vec<Pin<Box<dyn Future<Output = Outcome>>>>,
}

impl Simulation {
    fn new(seed: u64, catalog: &Catalog<Shared>) -> Self {
        let books = Shared::default();
        let dispatcher = catalog.bind(books.clone());
        Self {
            rng: Rng::with_seed(seed),
            books,
            session: dispatcher.session(),
            dispatcher,
            saves: Vec::new(),
            asked: Vec::new(),
            approved: Vec::new(),
            running: Vec::new(),
        }
    }

    fn step(&mut self) {
        match self.rng.u8(..16) {
            0 | 1 => self.start_call("get_order"),
            2 | 3 => self.start_call("refund"),
            4 | 5 if !self.asked.is_empty() => self.start_decision(),
            6 => self.save(),
            7 if !self.saves.is_empty() => self.restore(),
            8 if !self.running.is_empty() && self.rng.bool() => self.drop_one(),
            _ if !self.running.is_empty() => self.poll_one(),
            _ => {}
        }
    }

    fn start_call(&mut self, name: &'static str) {
        let order = self.rng.u8(..2);
        let flag = self.rng.bool();
        let arguments = format!(r#"{{"id":{order},"flag":{flag}}}"#);
        let session = self.session.clone();
        let call = async move { session.call(name, &arguments).await };
        self.running.push(Box::pin(call));
    }

    fn start_decision(&mut self) {
        let Asked { id, order } = pick(&mut self.rng, &self.asked);
        let session = self.session.clone();
        if self.rng.u8(..4) == 0 {
            let denial = async move { session.deny(&id, "").await };
            self.running.push(Box::pin(denial));
            return;
        }
        if !self.approved.contains(&id) {
            self.books.lock().unwrap().approvals[order] += 1;
            self.approved.push(id.clone());
        }
        let approval = async move { session.approve(&id).await };
        self.running.push(Box::pin(approval));
    }

    fn save(&mut self) {
        let saved = pollster::block_on(self.session.save()).unwrap();
        self.saves.push(saved);
    }

    fn restore(&mut self) {
        let saved = pick(&mut self.rng, &self.saves);
        self.session = pollster::block_on(self.dispatcher.restore(&saved)).unwrap();
    }

    fn drop_one(&mut self) {
        let index = self.rng.usize(..self.running.len());
        drop(self.running.swap_remove(index));
    }

    fn poll_one(&mut self) {
        let index = self.rng.usize(..self.running.len());
        let mut cx = Context::from_waker(Waker::noop());
        let Poll::Ready(outcome) = self.running[index].as_mut().poll(&mut cx) else {
            return;
        };
        drop(self.running.swap_remove(index));
        if let Some(call) = outcome.pending() {
            let arguments: Value = serde_json::from_str(call.arguments()).unwrap();
            self.asked.push(Asked {
                id: call.id().to_owned(),
                order: arguments["id"].as_u64().unwrap() as usize,
            });
        }
    }
}

#[test]
fn no_guarded_body_runs_without_its_guard() {
    let catalog = catalog![state: Shared; get_order, refund].unwrap();
    let mut refunds = 0;
    for seed in cases(40_000).step_by(100) {
        let mut simulation = Simulation::new(seed, &catalog);
        for _ in 0..100 {
            simulation.step();
        }
        let books = simulation.books.lock().unwrap();
        assert_eq!(books.violations, [""; 0], "seed {seed}");
        refunds += u64::from(books.refunds);
    }
    assert!(
        refunds * 200 > cases(40_000).end,
        "only {refunds} refunds ran"
    );
}
