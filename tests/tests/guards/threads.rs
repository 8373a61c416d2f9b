//! Sync bodies and rules on a pool of threads, with any executor.

use std::sync::{Arc, Barrier, Mutex};
use std::task::Waker;
use std::thread;

use tool_runtime::{Call, Cancellation, Context, Progress, catalog, rule, tool};

use crate::guards::shop::{self};

/// Ends only when eight calls run at once.
#[tool(read_only)]
fn meet(#[state] barrier: &Barrier) {
    barrier.wait();
}

/// It refuses with the thread that it ran on.
#[rule]
fn names_its_thread() -> Result<(), String> {
    Err(format!("{:?}", thread::current().id()))
}

/// Is refused.
#[tool(rule(names_its_thread))]
async fn ruled() {}

/// Names its thread.
#[tool(inline)]
fn quick() -> String {
    format!("{:?}", thread::current().id())
}

/// Works until it is cancelled.
#[tool]
fn work(#[context] cx: &Context) -> &'static str {
    cx.progress(Progress::new(1));
    while !cx.is_cancelled() {
        thread::yield_now();
    }
    "Stopped at a safe point."
}

/// Panics.
#[tool]
fn explode() {
    panic!("boom");
}

on_both!(
    async fn sync_reads_of_a_batch_run_at_the_same_time() {
        let dispatcher = catalog![state: Barrier; meet]
            .unwrap()
            .bind(Barrier::new(8));
        let session = dispatcher.with_blocking(thread::spawn).session();
        let outcomes = session.batch(&vec![Call::new("", "meet", ""); 8]).await;
        assert!(outcomes.iter().all(|outcome| outcome.is_ok()));
    }

    async fn a_rule_leaves_the_executor_and_an_inline_body_does_not() {
        let session = catalog![ruled, quick]
            .unwrap()
            .bind(())
            .with_blocking(thread::spawn)
            .session();
        let here = format!("{:?}", thread::current().id());
        assert_eq!(session.call("quick", "").await.to_text(), here);
        let refusal = session.call("ruled", "").await.into_result().unwrap_err();
        assert!(refusal.message().starts_with("ThreadId"));
        assert_ne!(refusal.message(), here);
    }

    async fn a_sync_body_sees_a_cancellation_and_its_result_is_kept() {
        let cancellation = Cancellation::new();
        let session = catalog![work]
            .unwrap()
            .bind(())
            .with_blocking(thread::spawn)
            .session();
        let session = session
            .with_cancellation(cancellation.clone())
            .with_progress(move |_| cancellation.cancel());
        assert_eq!(
            session.call("work", "").await.to_text(),
            "Stopped at a safe point."
        );
    }

    async fn a_panic_on_the_pool_is_an_outcome() {
        let session = catalog![explode]
            .unwrap()
            .bind(())
            .with_blocking(thread::spawn)
            .session();
        assert_eq!(session.call("explode", "").await.code(), "internal_error");
    }

    async fn a_call_that_is_dropped_while_it_waits_for_a_thread_uses_nothing_up() {
        let (shop, ran) = shop::shop();
        let queue = Arc::new(Mutex::new(Vec::new()));
        let busy = {
            let queue = queue.clone();
            shop.clone()
                .with_blocking(move |job| queue.lock().unwrap().push(job))
        };
        let session = busy.conversation("c");
        for _ in 0..3 {
            let mut call = Box::pin(session.call("ping", ""));
            let mut cx = std::task::Context::from_waker(Waker::noop());
            assert!(call.as_mut().poll(&mut cx).is_pending());
        }
        let jobs = std::mem::take(&mut *queue.lock().unwrap());
        for job in jobs {
            job();
        }
        assert_eq!(ran.all(), [""; 0]);
        assert!(shop.conversation("c").call("ping", "").await.is_ok());
    }
);
