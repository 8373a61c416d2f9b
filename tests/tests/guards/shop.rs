//! The tools that the guard tests share.

use std::future::poll_fn;
use std::sync::{Arc, Mutex};
use std::task::Poll;

use tool_runtime::{Catalog, Dispatcher, catalog, rule, tool};

/// What the bodies did, in order.
#[derive(Clone, Default)]
pub struct Ran(Arc<Mutex<Vec<String>>>);

impl Ran {
    pub fn note(&self, what: impl Into<String>) {
        self.0.lock().unwrap().push(what.into());
    }

    pub fn all(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }
}

/// Gives way once, so that other calls can run in the middle of a body.
pub async fn yield_now() {
    let mut yielded = false;
    poll_fn(|cx| {
        cx.waker().wake_by_ref();
        if yielded {
            return Poll::Ready(());
        }
        yielded = true;
        Poll::Pending
    })
    .await;
}

/// Looks an order up.
#[tool(read_only)]
pub async fn get_order(#[doc = "The order."] order_id: &str) -> Result<(), String> {
    if order_id == "missing" {
        Err("No such order.".into())
    } else {
        Ok(())
    }
}

/// Refunds.
#[tool(
    destructive,
    requires(get_order(order_id), once, error = "order_not_checked")
)]
pub async fn refund(#[state] ran: &Ran, #[doc = "The order."] order_id: String) {
    yield_now().await;
    ran.note(format!("refund {order_id}"));
}

/// The amount is at most 100.
#[rule]
fn small(amount: u32) -> Result<(), String> {
    if amount <= 100 {
        Ok(())
    } else {
        Err("Too much.".into())
    }
}

/// Credits.
#[tool(
    requires(get_order(order_id), within = "10m"),
    approval(unless = small(amount)),
    max_calls = 2
)]
pub fn credit(
    #[state] ran: &Ran,
    #[doc = "The order."] order_id: &str,
    #[doc = "How much."] amount: Option<u32>,
) {
    ran.note(format!("credit {order_id} {amount:?}"));
}

/// Pings.
#[tool(max_calls = 3)]
pub fn ping(#[state] ran: &Ran) {
    ran.note("ping");
}

pub fn catalog() -> Catalog<Ran> {
    catalog![state: Ran; get_order, refund, credit, ping].unwrap()
}

/// A new shop, for a test that does not ask which bodies ran.
pub fn dispatcher() -> Dispatcher {
    catalog().bind(Ran::default())
}

/// A new shop, and the notes of the bodies that run in it.
pub fn shop() -> (Dispatcher, Ran) {
    let ran = Ran::default();
    (catalog().bind(ran.clone()), ran)
}

pub const A: &str = r#"{"order_id":"A"}"#;
pub const B: &str = r#"{"order_id":"B"}"#;

/// Asserts that the tool's exported description ends with these rules.
#[track_caller]
pub fn assert_rules<S>(catalog: &Catalog<S>, tool: &str, rules: &[&str]) {
    let exported = tool_runtime::provider::to_mcp(catalog);
    let tools = exported["tools"].as_array().unwrap();
    let entry = tools.iter().find(|entry| entry["name"] == tool).unwrap();
    let description = entry["description"].as_str().unwrap();
    let (_, described) = description.split_once("Rules:\n- ").unwrap();
    assert_eq!(described, rules.join("\n- "));
}

/// Makes the same call from 100 threads at once, and counts the successes.
pub fn race(session: &tool_runtime::Session, name: &str, arguments: &str) -> usize {
    let start = std::sync::Barrier::new(100);
    let runtime = tokio::runtime::Handle::try_current().ok();
    std::thread::scope(|scope| {
        let call = || {
            start.wait();
            match &runtime {
                Some(runtime) => runtime.block_on(session.call(name, arguments)),
                None => session.call_blocking(name, arguments),
            }
        };
        let threads: Vec<_> = (0..100).map(|_| scope.spawn(call)).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .filter(|outcome| outcome.is_ok())
            .count()
    })
}
