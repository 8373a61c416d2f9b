//! Calls, approvals, timeouts, dropped futures and restores in random order. The bodies keep the books.

use std::future::{pending, poll_fn};
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use fastrand::Rng;
use tool_runtime::{Outcome, catalog, rule, tool};

use crate::cases;

#[derive(Default)]
struct Books {
    /// For each order: whether there is a lookup that no refund has used.
    looked_up: [bool; 2],
    /// For each order: approvals given, less the refunds that needed one.
    approvals: [i32; 2],
    refunds: u32,
    violations: Vec<&'static str>,
}

type Shared = Arc<Mutex<Books>>;

async fn yield_once() {
    let mut yielded = false;
    poll_fn(|_| {
        if std::mem::replace(&mut yielded, true) {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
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
    books.lock().unwrap().looked_up[id] |= !flag;
    if flag { Err("Failed.".into()) } else { Ok(()) }
}

/// It is not flagged.
#[rule]
async fn plain(flag: bool) -> Result<(), String> {
    yield_once().await;
    if flag { Err("Flagged.".into()) } else { Ok(()) }
}

/// Refunds, and then hangs until its time is up.
#[tool(requires(get_order(id), once), approval(unless = plain(flag)), max_calls = 3, timeout = "1ms")]
async fn refund(
    #[state] books: &Shared,
    #[doc = "Order."] id: usize,
    #[doc = "Needs approval."] flag: bool,
) {
    {
        let books = &mut *books.lock().unwrap();
        books.refunds += 1;
        books.approvals[id] -= i32::from(flag);
        let broken = [
            (!std::mem::take(&mut books.looked_up[id]), "no lookup"),
            (books.approvals[id] < 0, "no approval"),
            (books.refunds > 3, "over the limit"),
        ];
        books
            .violations
            .extend(broken.into_iter().filter(|rule| rule.0).map(|rule| rule.1));
    }
    pending().await
}

#[test]
fn no_guarded_body_runs_without_its_guard() {
    let (catalog, mut refunds) = (catalog![state: Shared; get_order, refund].unwrap(), 0);
    for seed in cases(40_000).step_by(100) {
        let (mut rng, books) = (Rng::with_seed(seed), Shared::default());
        let dispatcher = catalog.bind(books.clone());
        let (mut session, mut saves, mut asked, mut approved) =
            (dispatcher.session(), Vec::new(), Vec::new(), Vec::new());
        let mut running: Vec<Pin<Box<dyn Future<Output = Outcome>>>> = Vec::new();
        for _ in 0..100 {
            let own = session.clone();
            match rng.u8(..16) {
                kind @ 0..4 => {
                    let arguments = format!(r#"{{"id":{},"flag":{}}}"#, rng.u8(..2), rng.bool());
                    running.push(Box::pin(async move {
                        own.call(if kind < 2 { "get_order" } else { "refund" }, &arguments)
                            .await
                    }));
                }
                4 | 5 if let Some((id, order)) = rng.choice(&asked).cloned() => {
                    let (id, order, approve): (String, usize, bool) = (id, order, rng.u8(..4) > 0);
                    if approve && !approved.contains(&id) {
                        books.lock().unwrap().approvals[order] += 1;
                        approved.push(id.clone());
                    }
                    running.push(Box::pin(async move {
                        if approve {
                            own.approve(&id).await
                        } else {
                            own.deny(&id, "").await
                        }
                    }));
                }
                6 => saves.push(pollster::block_on(session.save()).unwrap()),
                7 if let Some(saved) = rng.choice(&saves) => {
                    session = pollster::block_on(dispatcher.restore(saved)).unwrap()
                }
                8 if !running.is_empty() && rng.bool() => {
                    drop(running.swap_remove(rng.usize(..running.len())))
                }
                _ if !running.is_empty() => {
                    let index = rng.usize(..running.len());
                    if let Poll::Ready(outcome) = running[index]
                        .as_mut()
                        .poll(&mut Context::from_waker(Waker::noop()))
                    {
                        drop(running.swap_remove(index));
                        asked.extend(outcome.pending().map(|call| {
                            (
                                call.id().to_owned(),
                                usize::from(call.arguments().contains('1')),
                            )
                        }));
                    }
                }
                _ => {}
            }
        }
        let books = books.lock().unwrap();
        assert_eq!(books.violations, [""; 0], "seed {seed}");
        refunds += u64::from(books.refunds);
    }
    assert!(
        refunds * 200 > cases(40_000).end,
        "only {refunds} refunds ran"
    );
}
