//! Middleware around the body.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;
use tool_runtime::{CheckedCall, Dispatcher, Next, Output, ToolError, catalog, tools};

use crate::existing::call;

#[derive(Default)]
struct Shop {
    runs: AtomicU32,
}

#[tools]
impl Shop {
    fn run(&self) -> u32 {
        self.runs.fetch_add(1, Ordering::SeqCst) + 1
    }

    /// Lists the orders.
    #[tool(read_only)]
    fn orders(
        &self,
        #[doc = "A page."]
        #[arg(default = 1)]
        page: u32,
    ) -> Vec<String> {
        self.run();
        vec![format!("public-{page}"), "secret".into()]
    }

    /// Opens an order.
    #[tool(requires(orders(return = id)))]
    fn open(#[doc = "The order."] id: &str) -> &str {
        id
    }

    /// Succeeds on its third run.
    #[tool(idempotent, max_calls = 1)]
    fn flaky(&self, #[doc = "A text."] text: String) -> Result<String, ToolError> {
        match self.run() {
            3 => Ok(text),
            _ => Err(ToolError::new("busy", "Try again.").retryable()),
        }
    }

    /// Pays, or fails.
    #[tool(limit(successes = 1))]
    async fn pay(&self, #[doc = "Whether it fails."] fails: bool) -> Result<(), ToolError> {
        self.run();
        if fails {
            return Err(ToolError::new("busy", "Try again.").retryable());
        }
        Ok(())
    }

    /// Takes its time, and fails.
    #[tool(idempotent)]
    fn slow_failure(&self) -> Result<(), ToolError> {
        self.slow();
        Err(ToolError::new("busy", "Try again.").retryable())
    }

    /// Takes its time on a thread.
    #[tool]
    fn slow(&self) -> u32 {
        std::thread::sleep(Duration::from_millis(300));
        self.run()
    }
}

fn shop() -> (Arc<Shop>, Dispatcher) {
    let shop = Arc::new(Shop::default());
    let catalog = catalog![state: Arc<Shop>; orders, open, flaky, pay, slow, slow_failure].unwrap();
    (shop.clone(), catalog.bind(shop))
}

async fn retry(_: CheckedCall, mut next: Next) -> Result<Output, ToolError> {
    loop {
        let again = next.try_clone();
        match (next.run().await, again) {
            (Err(error), Some(again)) if error.is_retryable() => next = again,
            (result, _) => return result,
        }
    }
}

#[test]
fn layers_see_the_checked_arguments_from_the_outside_in_and_no_refused_call() {
    let seen: Arc<Mutex<Vec<String>>> = Arc::default();
    let noting = |label: &'static str| {
        let seen = seen.clone();
        move |call: CheckedCall, next: Next| {
            let (tool, caller) = (call.tool().name(), call.caller().unwrap());
            let line = format!("{label} {caller} {tool} {}", call.arguments());
            seen.lock().unwrap().push(line);
            next.run()
        }
    };
    let dispatcher = shop()
        .1
        .with_layer(noting("inner"))
        .with_layer(noting("outer"));
    let session = dispatcher.for_caller("ana").session();
    assert!(!call(&session, "open", json!({"id": "x"})).is_ok());
    assert!(!call(&session, "orders", json!({"page": -1})).is_ok());
    assert!(call(&session, "orders", json!({})).is_ok());
    assert_eq!(
        *seen.lock().unwrap(),
        [
            r#"outer ana orders {"page":1}"#,
            r#"inner ana orders {"page":1}"#
        ]
    );
}

#[test]
fn an_idempotent_body_can_run_again_and_the_call_counts_once() {
    let session = shop().1.with_layer(retry).session();
    assert_eq!(
        call(&session, "flaky", json!({"text": "hi"})).to_text(),
        "hi"
    );
    assert_eq!(
        call(&session, "flaky", json!({"text": "hi"})).code(),
        "limit_reached"
    );
}

#[test]
fn any_other_body_runs_once_and_its_known_failure_gives_the_reservation_back() {
    let (shop, dispatcher) = shop();
    let session = dispatcher.with_layer(retry).session();
    assert_eq!(call(&session, "pay", json!({"fails": true})).code(), "busy");
    assert_eq!(shop.runs.load(Ordering::SeqCst), 1);
    assert!(call(&session, "pay", json!({"fails": false})).is_ok());
}

#[test]
fn a_guard_on_history_sees_the_result_as_the_model_saw_it() {
    let redact = |call: CheckedCall, next: Next| async move {
        let output = next.run().await?;
        if call.tool().name() != "orders" {
            return Ok(output);
        }
        Output::json(&[&output.to_json()[0]])
    };
    let session = shop().1.with_layer(redact).session();
    assert_eq!(
        call(&session, "orders", json!({})).to_text(),
        r#"["public-1"]"#
    );
    assert!(call(&session, "open", json!({"id": "public-1"})).is_ok());
    assert_eq!(
        call(&session, "open", json!({"id": "secret"})).code(),
        "precondition_failed"
    );
}

#[test]
fn a_cached_lookup_counts_without_its_body() {
    let cache: Arc<Mutex<HashMap<String, Output>>> = Arc::default();
    let cached = move |call: CheckedCall, next: Next| {
        let cache = cache.clone();
        async move {
            let key = format!("{} {}", call.tool().name(), call.arguments());
            if let Some(output) = cache.lock().unwrap().get(&key) {
                return Ok(output.clone());
            }
            let output = next.run().await?;
            cache.lock().unwrap().insert(key, output.clone());
            Ok(output)
        }
    };
    let (shop, dispatcher) = shop();
    let dispatcher = dispatcher.with_layer(cached);
    assert!(call(&dispatcher.session(), "orders", json!({})).is_ok());
    let second = dispatcher.session();
    assert!(call(&second, "orders", json!({"page": "1"})).is_ok());
    assert_eq!(shop.runs.load(Ordering::SeqCst), 1);
    assert!(call(&second, "open", json!({"id": "secret"})).is_ok());
}

#[test]
fn a_layers_error_does_not_give_back_what_the_body_spent() {
    let hide = |_: CheckedCall, next: Next| async move {
        next.run().await?;
        Err(ToolError::new("hidden", "The result is withheld."))
    };
    let session = shop().1.with_layer(hide).session();
    assert_eq!(
        call(&session, "pay", json!({"fails": false})).code(),
        "hidden"
    );
    assert_eq!(
        call(&session, "pay", json!({"fails": false})).code(),
        "limit_reached"
    );
}

#[test]
fn a_body_does_not_start_after_its_call_has_ended() {
    let kept: Arc<Mutex<Option<Next>>> = Arc::default();
    let slot = kept.clone();
    let (shop, dispatcher) = shop();
    let keep = move |_: CheckedCall, next: Next| {
        *slot.lock().unwrap() = Some(next);
        async { Err(ToolError::new("later", "Not now.")) }
    };
    let session = dispatcher.with_layer(keep).session();
    assert_eq!(
        call(&session, "pay", json!({"fails": false})).code(),
        "later"
    );
    let next = kept.lock().unwrap().take().unwrap();
    assert_eq!(
        pollster::block_on(next.run()).unwrap_err().code(),
        "cancelled"
    );
    assert_eq!(shop.runs.load(Ordering::SeqCst), 0);
}

#[test]
fn a_timeout_stops_a_layer_but_not_a_body_on_a_thread() {
    let dispatcher = shop().1.with_timeout(Duration::from_millis(100));
    let dispatcher = dispatcher.with_blocking(std::thread::spawn);
    let stuck = dispatcher.clone().with_layer(|_, _| std::future::pending());
    assert_eq!(call(&stuck.session(), "slow", json!({})).code(), "timeout");
    let passing = dispatcher.with_layer(retry);
    assert_eq!(call(&passing.session(), "slow", json!({})).to_text(), "1");
}

#[test]
fn a_panic_in_a_layer_is_an_internal_error() {
    async fn broken(_: CheckedCall, _: Next) -> Result<Output, ToolError> {
        panic!("a broken layer")
    }
    let session = shop().1.with_layer(broken).session();
    assert_eq!(call(&session, "orders", json!({})).code(), "internal_error");
}

#[test]
fn no_retry_starts_after_the_timeout() {
    let (shop, dispatcher) = shop();
    let dispatcher = dispatcher.with_timeout(Duration::from_millis(100));
    let session = dispatcher
        .with_blocking(std::thread::spawn)
        .with_layer(retry)
        .session();
    assert_eq!(call(&session, "slow_failure", json!({})).code(), "timeout");
    assert_eq!(shop.runs.load(Ordering::SeqCst), 1);
}

#[test]
fn a_call_that_ends_before_its_body_uses_nothing_up() {
    let dispatcher = shop().1.with_timeout(Duration::from_millis(50));
    let stuck = dispatcher.clone().with_layer(|_, _| std::future::pending());
    let refusing = dispatcher
        .clone()
        .with_layer(|_, _| async { Err("No.".into()) });
    let pay =
        |through: &Dispatcher| call(&through.conversation("c"), "pay", json!({"fails": false}));
    assert!(pay(&stuck).error().unwrap().is_retryable());
    assert_eq!(pay(&refusing).code(), "tool_error");
    assert_eq!(pay(&dispatcher).code(), "ok");
    assert_eq!(pay(&dispatcher).code(), "limit_reached");
}
