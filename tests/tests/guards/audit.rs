//! What the audit log and the `tracing` spans record of each call.

use std::task::{Context, Waker};

use serde_json::{Value, json};
use tool_tests::{Buffer, Clock, echo, logged};

use crate::guards::shop::{self, A};

on_both!(
    async fn every_call_leaves_a_line_even_if_its_future_is_dropped() {
        let log = Buffer::default();
        let session = shop::dispatcher()
            .with_audit(log.clone())
            .with_clock(Clock::default().reader())
            .conversation("c1");
        let _ = session.call("get_order", r#"{"orderId":"A"}"#).await;
        let _ = session.call("nope", "{\n").await;
        // One future is dropped before its first poll, and one in the middle of the call.
        drop(session.call("ping", "{}"));
        let mut refund = Box::pin(session.call("refund", A));
        let mut cx = Context::from_waker(Waker::noop());
        assert!(refund.as_mut().poll(&mut cx).is_pending());
        drop(refund);

        let mut lines = log.lines();
        // The duration differs from run to run.
        let duration = lines[0].as_object_mut().unwrap().remove("duration_ms");
        assert!(duration.unwrap().is_u64());
        let expected = json!({
            "version": 1,
            "time_ms": 1_900_000_000_000_u64,
            "session": "c1",
            "name": "get_order",
            "arguments": {"orderId": "A"},
            "outcome": "ok",
            "repairs": [{"path": "order_id", "message": "corrected the spelling of a key"}]
        });
        assert_eq!(lines[0], expected);
        let rest: Vec<Value> = lines[1..]
            .iter()
            .map(|line| json!([line["name"], line["arguments"], line["outcome"]]))
            .collect();
        assert_eq!(
            rest,
            [
                json!(["nope", "{\n", "unknown_tool"]),
                json!(["ping", {}, "dropped"]),
                json!(["refund", {"order_id": "A"}, "dropped"])
            ]
        );
    }

    async fn a_sensitive_value_is_redacted_however_it_was_sent() {
        let log = Buffer::default();
        let catalog = echo!(user: String, #[arg(sensitive)] password: String);
        let session = catalog.bind(()).with_audit(log.clone()).session();
        for (name, arguments) in [
            ("echo", r#"{"user":"ana","password":"hunter2"}"#),
            ("echo", r#"{"user":"ana","pasword":"hunter2"}"#),
            (
                "echo",
                r#"{"arguments":{"user":"ana","password":"hunter2"}}"#,
            ),
            ("echo", r#"{"user":"ana","password":"hunter2"#),
            ("echo", r#""{\"password\":\"hunter2\"}""#),
            ("ecko", r#"{"password":"hunter2"}"#),
        ] {
            let _ = session.call(name, arguments).await;
        }
        assert_eq!(log.lines().len(), 6, "{}", log.text());
        assert!(!log.text().contains("hunter2"), "{}", log.text());
        assert_eq!(
            log.lines()[0]["arguments"],
            json!({"user": "ana", "password": "[redacted]"})
        );
    }
);

#[test]
fn each_call_has_a_span_without_its_arguments() {
    let log = logged(|| {
        let session = shop::dispatcher().conversation("c1");
        let _ = session.call_blocking("refund", r#"{"order_id":"private"}"#);
    });
    assert!(
        log.contains(r#"tool_call{tool="refund" session="c1" outcome="order_not_checked"}"#),
        "{log}"
    );
    assert!(!log.contains("private"), "{log}");
}
