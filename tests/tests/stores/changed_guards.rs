//! After a new maximum or a new window, the calls that the old guard counted go on counting.

use serde_json::json;
use tool_runtime::tooling::diff;
use tool_runtime::{Catalog, Dispatcher, DynamicTool, Session, Store};

use crate::stores::stage::Stage;

const HOUR: u64 = 3600;

fn catalog(guards: &[&str]) -> Catalog {
    let schema = json!({"type": "object", "properties": {"id": {"type": "string"}}});
    let tool = |name| {
        DynamicTool::new(name, "Acts.", schema.clone(), |_, _| async {
            Ok("Done.".into())
        })
    };
    let pay = guards
        .iter()
        .fold(tool("pay"), |pay, guard| pay.guard(*guard));
    let busy = tool("busy").guard("limit(calls = 9999)");
    Catalog::new()
        .with_tools([tool("ship"), busy, pay])
        .unwrap()
}

/// A new release of the program, on the same store.
fn release(stage: &Stage, guards: &[&str]) -> Dispatcher {
    let dispatcher = catalog(guards).bind(()).with_store(stage.store());
    dispatcher
        .with_clock(stage.clock.reader())
        .for_caller("ana")
}

/// How many of five calls, each for another order, succeed.
async fn room(session: &Session, first: char) -> usize {
    let mut successes = 0;
    for id in (first..).take(5) {
        match session
            .call("pay", &json!({"id": id}).to_string())
            .await
            .code()
        {
            "ok" => successes += 1,
            refusal => assert!(["limit_reached", "precondition_failed"].contains(&refusal)),
        }
    }
    successes
}

fn limit(measure: &str, max: u8, window: &str, scope: &str) -> String {
    match window {
        "" => format!("limit({measure} = {max}, scope = {scope})"),
        _ => format!("limit({measure} = {max}, within = {window:?}, scope = {scope})"),
    }
}

on_each_store!(
    async fn earlier_calls_count_by_the_new_window_and_the_new_maximum(stage: &Stage) {
        // The old window, the new one, and the hours for which the calls then go on counting.
        let changes = [
            ("1h", "24h", 24),
            ("1h", "", 999),
            ("24h", "3h", 3),
            ("", "3h", 3),
        ];
        for (measure, scope) in [("successes", "caller"), ("distinct(id)", "conversation")] {
            for (old, new, hours) in changes {
                let name = format!("{measure} {old} {new}");
                let session = |max, window| {
                    let release = release(stage, &[&limit(measure, max, window, scope)]);
                    release.for_caller(&name).conversation("c")
                };
                assert_eq!(room(&session(2, old), 'a').await, 2, "{name}");

                let changed = session(3, new);
                assert_eq!(room(&changed, 'f').await, 1, "{name}");
                stage.clock.advance(hours.min(24) * HOUR - 1);
                assert_eq!(room(&changed, 'k').await, 0, "{name}");
                stage.clock.advance(1);
                let expected = if new.is_empty() { 0 } else { 3 };
                assert_eq!(room(&changed, 'p').await, expected, "{name}");
            }
        }
    }

    async fn a_call_counts_on_even_if_the_new_release_is_idle_past_the_old_window(stage: &Stage) {
        let old = release(
            stage,
            &[r#"limit(calls = 2, within = "1h", scope = caller)"#],
        );
        assert_eq!(room(&old.conversation("c"), 'a').await, 2);
        let new = release(
            stage,
            &[r#"limit(calls = 2, within = "24h", scope = caller)"#],
        );
        stage.clock.advance(2 * HOUR);
        assert_eq!(new.session().call("busy", "{}").await.code(), "ok");
        assert_eq!(room(&new.session(), 'a').await, 0);
    }

    async fn a_second_window_starts_with_the_calls_of_the_first(stage: &Stage) {
        let hourly = r#"limit(calls = 2, within = "1h")"#;
        assert_eq!(
            room(&release(stage, &[hourly]).conversation("c"), 'a').await,
            2
        );

        let both =
            release(stage, &[hourly, r#"limit(calls = 3, within = "24h")"#]).conversation("c");
        assert_eq!(room(&both, 'a').await, 0);
        stage.clock.advance(HOUR);
        assert_eq!(room(&both, 'a').await, 1);
    }

    async fn the_old_and_the_new_release_draw_on_one_count_while_both_run(stage: &Stage) {
        let old = release(stage, &[r#"limit(calls = 7, within = "1h")"#]).conversation("c");
        let new = release(stage, &[r#"limit(calls = 7, within = "24h")"#]).conversation("c");
        assert_eq!(new.call("pay", "{}").await.code(), "ok");
        assert_eq!(room(&old, 'a').await, 5);
        assert_eq!(room(&new, 'a').await, 1);
    }

    async fn a_count_that_gains_a_window_beside_a_shorter_one_goes_on(stage: &Stage) {
        let hourly = r#"limit(calls = 2, within = "1h")"#;
        let old = release(stage, &["limit(calls = 9)", hourly]).conversation("c");
        for _ in 0..3 {
            stage.clock.advance(HOUR);
            assert_eq!(room(&old, 'a').await, 2);
        }
        for expected in [0, 2, 1, 0] {
            let new = release(stage, &[r#"limit(calls = 9, within = "30d")"#, hourly]);
            assert_eq!(room(&new.conversation("c"), 'a').await, expected);
            stage.clock.advance(HOUR);
        }
    }

    async fn the_old_release_keeps_its_count_when_the_new_one_has_no_window(stage: &Stage) {
        let old = release(stage, &[r#"limit(calls = 2, within = "1h")"#]).conversation("c");
        assert_eq!(room(&old, 'a').await, 2);
        let new = release(stage, &["limit(calls = 3)"]).conversation("c");
        assert_eq!(room(&new, 'a').await, 1);
        assert_eq!(room(&old, 'a').await, 0);

        let timed_again = release(stage, &[r#"limit(calls = 4, within = "1h")"#]);
        assert_eq!(room(&timed_again.conversation("c"), 'a').await, 1);
    }

    async fn a_count_that_is_restored_twice_is_carried_over_once(stage: &Stage) {
        let old = release(stage, &["limit(calls = 2, scope = caller)"]);
        let session = old.with_store(Store::memory()).session();
        assert_eq!(room(&session, 'a').await, 2);
        let saved = session.save().await.unwrap();

        let new = release(
            stage,
            &[r#"limit(calls = 5, within = "1h", scope = caller)"#],
        );
        for _ in 0..2 {
            new.restore(&saved).await.unwrap();
            stage.clock.advance(1);
        }
        assert_eq!(room(&new.session(), 'a').await, 3);
    }

    async fn a_ban_lasts_for_its_new_window_in_a_long_conversation(stage: &Stage) {
        let ban = |window| format!("not_after(ship(id), within = {window:?})");
        let session = |window| release(stage, &[&ban(window)]).conversation("c");
        let old = session("1h");
        for _ in 0..260 {
            assert_eq!(old.call("busy", "{}").await.code(), "ok");
        }
        assert_eq!(old.call("ship", r#"{"id": "a"}"#).await.code(), "ok");

        for (window, hours, expected) in [("1h", 0, 4), ("9h", 8, 4), ("9h", 0, 4), ("2h", 0, 5)] {
            stage.clock.advance(hours * HOUR);
            assert_eq!(room(&session(window), 'a').await, expected, "{window}");
        }
    }

    async fn a_saved_session_is_counted_by_the_windows_that_restore_it(stage: &Stage) {
        let old = release(stage, &[r#"limit(calls = 2, within = "1h")"#]);
        let session = old.with_store(Store::memory()).session();
        assert_eq!(room(&session, 'a').await, 2);
        let saved = session.save().await.unwrap();

        stage.clock.advance(2 * HOUR);
        let new = release(stage, &[r#"limit(calls = 2, within = "24h")"#]);
        assert_eq!(room(&new.restore(&saved).await.unwrap(), 'a').await, 0);
    }
);

#[test]
fn diff_names_each_change_that_restarts_a_count() {
    for (old, new, restarts) in [
        (
            "limit(calls = 2)",
            r#"limit(calls = 1, within = "1h")"#,
            false,
        ),
        ("limit(calls = 2)", "limit(successes = 2)", true),
        ("limit(calls = 2)", "limit(calls = 2, per(id))", true),
        ("limit(calls = 2)", "limit(calls = 2, scope = caller)", true),
        (
            r#"limit(calls = 2, name = "a")"#,
            r#"limit(calls = 2, name = "b")"#,
            true,
        ),
        (
            r#"not_after(ship(id), within = "1h")"#,
            "not_after(ship(id))",
            false,
        ),
        ("not_after(ship(id))", "not_after(ship)", true),
    ] {
        let changes = diff(&catalog(&[old]), &catalog(&[new]));
        let is_named = changes
            .iter()
            .any(|change| change.message.contains("restarts"));
        assert_eq!(is_named, restarts, "{old} to {new}: {changes:?}");
    }
}
