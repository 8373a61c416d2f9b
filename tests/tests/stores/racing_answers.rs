//! A pending call that someone else decides while a session is answering it, on each store.

use std::pin::pin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, maybe_done};
use tool_runtime::{Decision, Dispatcher, Outcome, Session, ToolError, catalog, rule, tool};
use tool_tests::Buffer;

use crate::stores::stage::Stage;

const ORDER: &str = r#"{"order": 1}"#;

#[derive(Clone, Default)]
struct Desk {
    refunds: Arc<AtomicUsize>,
    meanwhile: Arc<Mutex<Option<BoxFuture<'static, ()>>>>,
    log: Buffer,
}

/// The desk is open.
#[rule]
async fn is_open(#[state] desk: &Desk) -> Result<(), ToolError> {
    let meanwhile = desk.meanwhile.lock().unwrap().take();
    if let Some(meanwhile) = meanwhile {
        meanwhile.await;
    }
    Ok(())
}

/// Edits an order.
#[tool]
fn edit(#[doc = "The order."] order: u32) {
    _ = order;
}

/// Refunds an order.
#[tool(approval, rule(is_open()))]
fn refund(#[state] desk: &Desk, #[doc = "The order."] order: u32) -> u32 {
    desk.refunds.fetch_add(1, Ordering::SeqCst);
    order
}

impl Desk {
    fn replica(&self, stage: &Stage, guards: &[&str]) -> Dispatcher {
        let mut catalog = catalog![state: Desk; edit, refund].unwrap();
        for guard in guards {
            catalog = catalog.with_guard("refund", *guard).unwrap();
        }
        let dispatcher = catalog.bind(self.clone()).with_store(stage.store());
        let dispatcher = dispatcher.with_clock(stage.clock.reader());
        dispatcher.with_audit(self.log.clone()).for_caller("ana")
    }

    /// Rules run after an approved call is read and before it is taken. `event` happens then.
    fn during_the_next_approval(&self, event: impl Future<Output = ()> + Send + 'static) {
        *self.meanwhile.lock().unwrap() = Some(event.boxed());
    }

    fn refunds(&self) -> usize {
        self.refunds.load(Ordering::SeqCst)
    }

    #[track_caller]
    fn assert_denied_by_staff(&self, outcome: &Outcome) {
        assert!(outcome.to_text().contains("never delivered"), "{outcome:?}");
        assert!(!outcome.is_repeat());
        assert_eq!(self.log.lines().last().unwrap()["decided_by"], "maria");
    }
}

async fn hold(session: &Session) -> String {
    let outcome = session.call("refund", ORDER).await;
    outcome.pending().expect("a pending call").id().to_owned()
}

fn denial() -> Decision {
    Decision::denial("maria").with_reason("It was never delivered.")
}

/// Staff decide while the session's denial waits to read the call. A store that replies at once,
/// as memory does, leaves no time for that. Gives the outcome, and whether staff were in time.
async fn deny_while_staff_decide(
    session: &Session,
    staff: &Dispatcher,
    id: &str,
    decision: Decision,
) -> (Outcome, bool) {
    let mut denying = pin!(maybe_done(session.deny(id, "Not today.")));
    denying.as_mut().now_or_never();
    let is_recorded = staff.decide(id, decision).await.is_ok();
    denying.as_mut().await;
    (denying.take_output().unwrap(), is_recorded)
}

on_each_store!(
    async fn a_denial_by_staff_stands_while_the_session_approves(stage: &Stage) {
        // After the edit, the approval alone would run the call, be refused, or ask again.
        let cases = [
            ("runs", &[][..]),
            ("refused", &["not_after(edit)"]),
            ("asks", &["not_after(edit, else = approval)"]),
        ];
        for (name, guards) in cases {
            let desk = Desk::default();
            let staff = desk.replica(stage, guards);
            let session = desk.replica(stage, guards).conversation(name);
            let id = hold(&session).await;
            let denied = id.clone();
            desk.during_the_next_approval(async move {
                assert!(staff.conversation(name).call("edit", ORDER).await.is_ok());
                staff.decide(&denied, denial()).await.unwrap();
            });

            desk.assert_denied_by_staff(&session.approve(&id).await);
            assert_eq!(session.pending().await.unwrap(), []);
            assert_eq!(desk.refunds(), 0);
        }
    }

    async fn a_denial_by_staff_stands_although_the_call_has_become_a_repeat(stage: &Stage) {
        let desk = Desk::default();
        let staff = desk.replica(stage, &["once_per(order)"]);
        let session = desk.replica(stage, &["once_per(order)"]).conversation("c");
        let id = hold(&session).await;
        let denied = id.clone();
        desk.during_the_next_approval(async move {
            let elsewhere = staff.conversation("d");
            assert!(elsewhere.approve(&hold(&elsewhere).await).await.is_ok());
            staff.decide(&denied, denial()).await.unwrap();
        });

        desk.assert_denied_by_staff(&session.approve(&id).await);
        assert_eq!(session.pending().await.unwrap(), []);
        assert_eq!(desk.refunds(), 1);
    }

    async fn an_approval_that_comes_too_late_is_not_logged_as_its_deciders_denial(stage: &Stage) {
        let desk = Desk::default();
        let other = desk.replica(stage, &[]);
        let session = desk.replica(stage, &[]).conversation("c");
        let id = hold(&session).await;
        other
            .decide(&id, Decision::approval("maria"))
            .await
            .unwrap();
        let denied = id.clone();
        desk.during_the_next_approval(async move {
            let first = other.conversation("c").deny(&denied, "Not today.").await;
            assert!(first.to_text().contains("Not today."), "{first:?}");
        });

        assert_eq!(session.resume(&id).await.code(), "approval_denied");
        let line = desk.log.lines().pop().unwrap();
        assert_eq!(line["outcome"], "approval_denied");
        assert_eq!(line.get("decided_by"), None);
        assert_eq!(desk.refunds(), 0);
    }

    async fn a_denial_by_staff_keeps_its_reason_while_the_session_denies_too(stage: &Stage) {
        let desk = Desk::default();
        let staff = desk.replica(stage, &[]);
        let session = desk.replica(stage, &[]).conversation("c");
        let id = hold(&session).await;
        let (denied, is_recorded) = deny_while_staff_decide(&session, &staff, &id, denial()).await;

        assert_eq!(denied.to_text().contains("never delivered"), is_recorded);
        assert_eq!(denied.to_text().contains("Not today."), !is_recorded);
        assert_eq!(desk.log.text().contains("maria"), is_recorded);
        assert_eq!(session.pending().await.unwrap(), []);
    }

    async fn a_call_that_staff_approve_while_the_session_denies_it_is_dropped(stage: &Stage) {
        let desk = Desk::default();
        let staff = desk.replica(stage, &[]);
        let session = desk.replica(stage, &[]).conversation("c");
        let id = hold(&session).await;
        let approval = Decision::approval("maria");
        let (denied, _) = deny_while_staff_decide(&session, &staff, &id, approval).await;

        assert!(denied.to_text().contains("Not today."), "{denied:?}");
        assert_eq!(desk.log.lines().pop().unwrap().get("decided_by"), None);
        assert_ne!(hold(&session).await, id);
        assert_eq!(desk.refunds(), 0);
    }
);
