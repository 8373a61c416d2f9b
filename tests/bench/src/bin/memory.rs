//! Allocations and peak memory of each path, and what sessions keep over time.

use allocation_counter::measure;
use tool_runtime::{Store, catalog, tool};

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
    let [short, long] =
        [100_000, 1_000_000].map(|calls| measure(|| (0..calls).for_each(start())).bytes_max);
    println!(
        "  {name:<30}{:>7.2}x{long:>14} bytes",
        long as f64 / short as f64
    );
}

fn main() {
    for group in bench::paths().into_iter().chain(bench::scaling()) {
        println!("{}", group.name);
        let mut baseline = None;
        for (name, work) in &group.members {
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
    let call = |session: &tool_runtime::Session, index: u32| {
        let outcome = session.call_blocking(
            if index.is_multiple_of(2) {
                "get_order"
            } else {
                "refund"
            },
            &format!(r#"{{"id":{}}}"#, index / 2),
        );
        assert!(outcome.is_ok() || outcome.pending().is_some());
    };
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
