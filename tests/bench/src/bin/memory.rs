//! Allocations and peak memory of each path, and what sessions keep over time.

use allocation_counter::measure;
use bench::Member;
use tool_runtime::{Session, Store, catalog, tool};

/// Looks up.
#[tool(read_only)]
fn get_order(#[doc = "The order."] id: u32) -> u32 {
    id
}

/// Refunds.
#[tool(requires(get_order(id)), approval)]
fn refund(#[doc = "The order."] id: u32) -> u32 {
    id
}

/// Prints the peak of 1,000,000 calls as a multiple of the peak of 100,000.
fn flatness<F: FnMut(u32)>(name: &str, start: impl Fn() -> F) {
    let peak = |calls: u32| {
        let used = measure(|| {
            let mut call = start();
            for index in 0..calls {
                call(index);
            }
        });
        used.bytes_max
    };
    let short = peak(100_000);
    let long = peak(1_000_000);
    let ratio = long as f64 / short as f64;
    println!("  {name:<30}{ratio:>7.2}x{long:>14} bytes");
}

/// An even index looks up a new order, and the odd one after it asks for that order's refund.
fn call(session: &Session, index: u32) {
    let arguments = format!(r#"{{"id":{}}}"#, index / 2);
    if index.is_multiple_of(2) {
        let outcome = session.call_blocking("get_order", &arguments);
        assert!(outcome.is_ok());
    } else {
        let outcome = session.call_blocking("refund", &arguments);
        assert!(outcome.pending().is_some());
    }
}

fn main() {
    for group in bench::paths().into_iter().chain(bench::scaling()) {
        println!("{}", group.name);
        let mut baseline = None;
        for Member { name, work } in &group.members {
            assert!(work(), "the first run fills the caches");
            let used = measure(|| _ = work());
            let ratio = used.bytes_max as f64 / *baseline.get_or_insert(used.bytes_max) as f64;
            println!(
                "  {name:<30}{ratio:>7.2}x{:>14} bytes{:>9} allocations",
                used.bytes_max, used.count_total
            );
        }
    }

    println!("peak of 1,000,000 calls over that of 100,000");
    let catalog = catalog![get_order, refund].unwrap();
    flatness("one session", || {
        let session = catalog.bind(()).session();
        move |index| call(&session, index)
    });
    flatness("abandoned sessions", || {
        let dispatcher = catalog.bind(());
        move |index| call(&dispatcher.session(), 2 * index)
    });
    flatness("abandoned conversations", || {
        let dispatcher = catalog
            .bind(())
            .with_store(Store::memory_with_capacity(10_000));
        move |index| call(&dispatcher.conversation(index.to_string()), 2 * index)
    });
}
