//! Pending calls that someone outside their conversation decides, on each store.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use futures_util::future::join_all;
use serde_json::{Value, json};
use tool_runtime::{Call, Catalog, Decision, Dispatcher, Outcome, Pending, Session, catalog, tool};
use tool_tests::{Buffer, secret_keys};

use crate::stores::stage::Stage;

const DAY: u64 = 24 * 3600;

#[derive(Clone, Default)]
struct Refunds(Arc<AtomicUsize>);

/// Gets an order.
#[tool(read_only)]
fn get_order(#[doc = "The order."] order: u32) -> u32 {
    order
}

/// Edits an order.
#[tool]
fn edit(#[doc = "The order."] order: u32) {
    _ = order;
}

/// Refunds an order.
#[tool(approval)]
fn refund(#[state] refunds: &Refunds, #[doc = "The order."] order: u32) -> String {
    refunds.0.fetch_add(1, Ordering::SeqCst);
    format!("Refunded {order}.")
}

/// Sets a PIN.
#[tool(approval)]
fn set_pin(
    #[doc = "The PIN."]
    #[arg(sensitive)]
    pin: &str,
) -> usize {
    pin.len()
}

impl Refunds {
    fn count(&self) -> usize {
        self.0.load(Ordering::SeqCst)
    }

    fn replica(&self, stage: &Stage, guards: &[&str]) -> Dispatcher {
        let mut catalog = catalog![state: Refunds; get_order, edit, refund, set_pin].unwrap();
        for guard in guards {
            catalog = catalog.with_guard("refund", *guard).unwrap();
        }
        on(stage, catalog.bind(self.clone()))
    }
}

fn on(stage: &Stage, dispatcher: Dispatcher) -> Dispatcher {
    let dispatcher = dispatcher.with_store(stage.store());
    let dispatcher = dispatcher.with_secret_keys(secret_keys(&[1]));
    dispatcher.with_clock(stage.clock.reader())
}

/// A process of the staff's, which has none of the tools.
fn staff(stage: &Stage) -> Dispatcher {
    on(stage, Catalog::new().bind(()))
}

async fn call(session: &Session, name: &str, order: u32) -> Outcome {
    session
        .call(name, &json!({"order": order}).to_string())
        .await
}

async fn hold(session: &Session, order: u32) -> String {
    let outcome = call(session, "refund", order).await;
    outcome.pending().expect("a pending call").id().to_owned()
}

async fn approve(staff: &Dispatcher, id: &str) -> &'static str {
    match staff.decide(id, Decision::approval("maria")).await {
        Ok(_) => "ok",
        Err(error) => error.code(),
    }
}

on_each_store!(
    async fn the_calls_of_every_conversation_are_listed_oldest_first(stage: &Stage) {
        let replica = Refunds::default().replica(stage, &[]);
        let first = hold(&replica.for_caller("ana").conversation("a"), 1).await;
        stage.clock.advance(1);
        hold(&replica.conversation("b"), 2).await;

        let summary = |one: &Pending| json!([one.caller(), one.tool(), one.arguments()]);
        let listed = staff(stage).pending().await.unwrap();
        assert_eq!(
            Value::from_iter(listed.iter().map(summary)),
            json!([
                ["ana", "refund", r#"{"order":1}"#],
                [null, "refund", r#"{"order":2}"#]
            ])
        );
        assert_eq!(listed[1].session_id(), "b");

        let bia = staff(stage).for_caller("bia");
        assert_eq!(bia.pending().await.unwrap(), []);
        assert_eq!(approve(&bia, &first).await, "not_found");
        assert_eq!(approve(&staff(stage), &first).await, "ok");
        assert_eq!(staff(stage).pending().await.unwrap(), listed[1..]);
    }

    async fn an_approved_call_runs_once_when_it_is_sent_again(stage: &Stage) {
        let refunds = Refunds::default();
        let session = || refunds.replica(stage, &[]).conversation("c");
        let id = hold(&session(), 1).await;
        assert_eq!(approve(&staff(stage), &id).await, "ok");
        assert_eq!(refunds.count(), 0);

        // Neither other arguments nor another conversation may use the approval.
        hold(&session(), 2).await;
        hold(&refunds.replica(stage, &[]).conversation("d"), 1).await;
        assert_eq!(call(&session(), "refund", 1).await.to_text(), "Refunded 1.");
        assert_ne!(hold(&session(), 1).await, id);
        assert_eq!(refunds.count(), 1);
    }

    async fn an_approved_call_runs_once_however_many_race_for_it(stage: &Stage) {
        let refunds = Refunds::default();
        let sessions = [(); 2].map(|()| refunds.replica(stage, &[]).conversation("c"));
        let id = hold(&sessions[0], 1).await;
        assert_eq!(approve(&staff(stage), &id).await, "ok");
        let racing = (0..12).map(|number| {
            let (session, id) = (sessions[number % 2].clone(), id.clone());
            tokio::spawn(async move {
                match number % 3 {
                    0 => session.resume(&id).await,
                    _ => call(&session, "refund", 1).await,
                }
            })
        });
        let outcomes = join_all(racing).await.into_iter().map(Result::unwrap);
        assert_eq!(outcomes.filter(Outcome::is_ok).count(), 1);
        assert_eq!(refunds.count(), 1);
    }

    async fn an_unnamed_session_resumes_its_call(stage: &Stage) {
        let replica = Refunds::default().replica(stage, &[]);
        let session = replica.session();
        let id = hold(&session, 1).await;
        assert_eq!(session.resume(&id).await.code(), "approval_required");
        assert_eq!(replica.pending().await.unwrap().len(), 1);
        assert_eq!(approve(&replica, &id).await, "ok");
        assert_eq!(session.resume(&id).await.to_text(), "Refunded 1.");
        assert_eq!(session.resume(&id).await.code(), "approval_denied");
    }

    async fn a_decision_outlives_a_text_that_was_saved_before_it(stage: &Stage) {
        let refunds = Refunds::default();
        let session = refunds.replica(stage, &[]).session();
        let (approved, denied) = (hold(&session, 1).await, hold(&session, 2).await);
        let saved = session.save().await.unwrap();
        drop(session);
        assert_eq!(approve(&staff(stage), &approved).await, "ok");
        staff(stage)
            .decide(&denied, Decision::denial("maria"))
            .await
            .unwrap();

        let restored = refunds.replica(stage, &[]).restore(&saved).await.unwrap();
        assert_eq!(restored.approve(&denied).await.code(), "approval_denied");
        assert_eq!(restored.resume(&approved).await.to_text(), "Refunded 1.");
    }

    async fn the_model_is_told_of_a_denial_and_its_reason(stage: &Stage) {
        let refunds = Refunds::default();
        let session = refunds.replica(stage, &[]).conversation("c");
        let id = hold(&session, 1).await;
        let denial = Decision::denial("maria").with_reason("It was never delivered.");
        staff(stage).decide(&id, denial).await.unwrap();
        let denied = call(&session, "refund", 1).await;
        assert_eq!(denied.code(), "approval_denied");
        assert!(
            denied.to_text().contains("It was never delivered."),
            "{denied:?}"
        );
        assert_eq!(refunds.count(), 0);
    }

    async fn a_second_decision_and_a_late_one_each_have_a_code(stage: &Stage) {
        let session = Refunds::default().replica(stage, &[]).conversation("c");
        let staff = staff(stage);
        let (first, by_its_session) = (hold(&session, 1).await, hold(&session, 2).await);
        let late = hold(&session, 3).await;
        assert_eq!(approve(&staff, &first).await, "ok");
        assert_eq!(approve(&staff, &first).await, "already_decided");
        assert!(session.resume(&first).await.is_ok());
        assert_eq!(approve(&staff, &first).await, "already_decided");
        assert_eq!(
            session.deny(&by_its_session, "").await.code(),
            "approval_denied"
        );
        assert_eq!(approve(&staff, &by_its_session).await, "already_decided");
        assert_eq!(approve(&staff, "made up").await, "not_found");
        assert_eq!(approve(&staff, "1-2-3").await, "not_found");

        stage.clock.advance(DAY + 1);
        assert_eq!(approve(&staff, &late).await, "approval_expired");
        assert_eq!(staff.pending().await.unwrap(), []);
    }

    async fn of_decisions_that_race_only_one_is_recorded(stage: &Stage) {
        let session = Refunds::default().replica(stage, &[]).conversation("c");
        let id = hold(&session, 1).await;
        let racing = [Decision::approval, Decision::denial]
            .repeat(4)
            .into_iter()
            .map(|decision| {
                let (staff, id) = (staff(stage), id.clone());
                tokio::spawn(async move { staff.decide(&id, decision("maria")).await })
            });
        let mut recorded = Vec::new();
        for result in join_all(racing).await {
            match result.unwrap() {
                Ok(pending) => recorded.push(pending.decision().unwrap().is_approval()),
                Err(error) => assert_eq!(error.code(), "already_decided"),
            }
        }
        assert_eq!(recorded, [session.resume(&id).await.is_ok()]);
    }

    async fn a_denial_by_the_session_is_not_put_down_to_staff_who_approved(stage: &Stage) {
        let log = Buffer::default();
        let replica = Refunds::default().replica(stage, &[]);
        let session = replica.with_audit(log.clone()).conversation("c");
        let id = hold(&session, 1).await;
        assert_eq!(approve(&staff(stage), &id).await, "ok");
        assert_eq!(session.deny(&id, "").await.code(), "approval_denied");
        let line = log.lines().pop().unwrap();
        assert_eq!(line["outcome"], "approval_denied");
        assert_eq!(line.get("decided_by"), None);
    }

    async fn a_window_is_judged_for_when_the_call_was_held(stage: &Stage) {
        let guards = [r#"requires(get_order(order), within = "10m")"#];
        let session = Refunds::default().replica(stage, &guards).conversation("c");
        for order in [1, 2, 3] {
            assert!(call(&session, "get_order", order).await.is_ok());
        }
        stage.clock.advance(9 * 60);
        let (resent, resumed) = (hold(&session, 1).await, hold(&session, 2).await);
        stage.clock.advance(3600);
        assert_eq!(
            call(&session, "refund", 3).await.code(),
            "precondition_failed"
        );
        assert_eq!(hold(&session, 1).await, resent);

        assert_eq!(approve(&staff(stage), &resent).await, "ok");
        assert_eq!(call(&session, "refund", 1).await.code(), "ok");
        assert_eq!(
            call(&session, "refund", 1).await.code(),
            "precondition_failed"
        );
        assert_eq!(session.approve(&resumed).await.code(), "ok");
    }

    async fn a_reset_is_judged_again_when_the_call_runs(stage: &Stage) {
        let refunds = Refunds::default();
        let guards = [r#"requires(get_order(order), within = "10m", reset_by(edit(order)))"#];
        let session = refunds.replica(stage, &guards).conversation("c");
        assert!(call(&session, "get_order", 1).await.is_ok());
        let id = hold(&session, 1).await;
        assert_eq!(approve(&staff(stage), &id).await, "ok");
        assert!(call(&session, "edit", 1).await.is_ok());
        assert_eq!(
            call(&session, "refund", 1).await.code(),
            "precondition_failed"
        );
        assert_eq!(refunds.count(), 0);
    }

    async fn a_lookup_that_is_used_up_meanwhile_permits_nothing(stage: &Stage) {
        let refunds = Refunds::default();
        let catalog = catalog![state: Refunds; get_order, edit, refund].unwrap();
        let catalog = catalog
            .with_guard("refund", "requires(get_order(order), once)")
            .unwrap();
        let catalog = catalog
            .with_guard("edit", "requires(get_order(order), once)")
            .unwrap();
        let session = on(stage, catalog.bind(refunds.clone())).conversation("c");
        assert!(call(&session, "get_order", 1).await.is_ok());
        let id = hold(&session, 1).await;
        assert!(call(&session, "edit", 1).await.is_ok());
        assert_eq!(approve(&staff(stage), &id).await, "ok");
        assert_eq!(session.resume(&id).await.code(), "precondition_failed");
    }

    async fn staff_see_no_secret_and_their_decision_is_stored_sealed(stage: &Stage) {
        let session = Refunds::default().replica(stage, &[]).conversation("c");
        let set_pin = || session.call("set_pin", r#"{"pin": "PLANTED"}"#);
        assert_eq!(set_pin().await.code(), "approval_required");
        let pending = staff(stage).pending().await.unwrap().remove(0);
        assert_eq!(pending.arguments(), r#"{"pin":"[redacted]"}"#);
        assert_eq!(approve(&staff(stage), pending.id()).await, "ok");
        assert!(!stage.written().contains("PLANTED"));
        assert_eq!(set_pin().await.to_text(), "7");
    }

    async fn a_call_that_staff_cannot_open_hides_no_other(stage: &Stage) {
        let session = Refunds::default().replica(stage, &[]).conversation("c");
        let sealed = session.call("set_pin", r#"{"pin": "1234"}"#).await;
        assert_eq!(sealed.code(), "approval_required");
        let id = hold(&session, 1).await;
        let with_another_key = staff(stage).with_secret_keys(secret_keys(&[2]));
        let listed = with_another_key.pending().await.unwrap();
        assert_eq!(Vec::from_iter(listed.iter().map(Pending::id)), [id]);
    }

    async fn an_approved_call_does_not_wait_behind_one_that_staff_have_denied(stage: &Stage) {
        let refunds = Refunds::default();
        let session = refunds.replica(stage, &[]).conversation("c");
        let refund = |order: u32| {
            Call::new(
                order.to_string(),
                "refund",
                json!({"order": order}).to_string(),
            )
        };
        let waiting = session.batch(&[refund(1), refund(2)]).await;
        let [first, second] = [0, 1].map(|place| waiting[place].pending().unwrap().id());
        staff(stage)
            .decide(first, Decision::denial("maria"))
            .await
            .unwrap();
        assert_eq!(approve(&staff(stage), second).await, "ok");
        assert_eq!(call(&session, "refund", 2).await.to_text(), "Refunded 2.");
        assert_eq!(call(&session, "refund", 1).await.code(), "approval_denied");
    }
);

#[tokio::test]
async fn the_hook_hears_once_of_each_call_that_waits() {
    let heard: Arc<Mutex<Vec<String>>> = Arc::default();
    let hears = heard.clone();
    let replica = Refunds::default().replica(&Stage::in_memory(), &[]);
    let replica = replica
        .with_pending_hook(move |pending| hears.lock().unwrap().push(pending.id().to_owned()));
    let session = replica.conversation("c");
    let ids = [hold(&session, 1).await, hold(&session, 2).await];
    hold(&session, 1).await;
    assert_eq!(*heard.lock().unwrap(), ids);
}

#[tokio::test]
async fn the_audit_log_has_the_decider_and_the_reason_with_the_calls_id() {
    let log = Buffer::default();
    let replica = Refunds::default()
        .replica(&Stage::in_memory(), &[])
        .with_audit(log.clone());
    let session = replica.conversation("c");
    let id = hold(&session, 1).await;
    let approval = Decision::approval("maria").with_reason("She phoned.");
    replica.decide(&id, approval).await.unwrap();
    assert!(call(&session, "refund", 1).await.is_ok());

    let summary = |line: &Value| {
        assert_eq!(
            json!([line["session"], line["name"], line["pending"]]),
            json!(["c", "refund", id])
        );
        json!([line["outcome"], line["decided_by"], line["reason"]])
    };
    assert_eq!(
        Value::from_iter(log.lines().iter().map(summary)),
        json!([
            ["approval_required", null, null],
            ["approved", "maria", "She phoned."],
            ["started", "maria", "She phoned."],
            ["ok", "maria", "She phoned."]
        ])
    );
}
