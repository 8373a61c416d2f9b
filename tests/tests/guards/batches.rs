//! Batches: which calls overlap, and the order of their results.

use tool_runtime::{Call, ToolError, catalog, tool};

use crate::guards::shop::{Ran, yield_now};

/// Notes `+label` at its start and `-label` at its end, so that the notes show any overlap.
async fn work(ran: &Ran, label: &str) -> String {
    ran.note(format!("+{label}"));
    yield_now().await;
    ran.note(format!("-{label}"));
    label.to_owned()
}

/// Reads.
#[tool(read_only)]
async fn read(#[state] ran: &Ran, #[doc = "Label."] label: &str) -> String {
    work(ran, label).await
}

/// Writes.
#[tool]
async fn write(#[state] ran: &Ran, #[doc = "Label."] label: &str) -> String {
    work(ran, label).await
}

on_both!(
    async fn reads_overlap_writes_do_not_and_each_call_gets_its_result_in_order() {
        let ran = Ran::default();
        let session = catalog![state: Ran; read, write]
            .unwrap()
            .bind(ran.clone())
            .session();
        let calls = [
            ("", "read", "a"),
            ("", "read", "b"),
            ("1", "write", "c"),
            ("1", "write", "d"),
            ("1", "read", "e"),
            ("2", "erase", "f"),
        ];
        let calls =
            calls.map(|(id, name, label)| Call::new(id, name, format!(r#"{{"label":"{label}"}}"#)));
        let outcomes = session.batch(&calls).await;
        let texts: String = outcomes[..5]
            .iter()
            .map(|outcome| outcome.to_text())
            .collect();
        assert_eq!(texts, "abcde");
        assert_eq!(outcomes.len(), 6);
        assert_eq!(outcomes[5].code(), "unknown_tool");
        assert_eq!(ran.all().concat(), "+a+b-a-b+c-c+d-d+e-e");
    }

    async fn at_most_32_reads_overlap() {
        let ran = Ran::default();
        let session = catalog![state: Ran; read]
            .unwrap()
            .bind(ran.clone())
            .session();
        let calls = vec![Call::new("", "read", r#"{"label":""}"#); 33];
        session.batch(&calls).await;
        assert_eq!(ran.all().concat(), "+".repeat(32) + &"-".repeat(32) + "+-");
    }
);

/// Copies a file.
#[tool]
fn copy(#[doc = "Whether it works."] works: bool) -> Result<(), ToolError> {
    works
        .then_some(())
        .ok_or(ToolError::new("disk_full", "The disk is full."))
}

/// Looks at a file, and fails.
#[tool(read_only)]
fn peek() -> Result<(), String> {
    Err("There is no such file.".into())
}

/// Deletes the file.
#[tool(destructive)]
fn delete() {}

#[tokio::test]
async fn a_destructive_call_does_not_follow_a_write_that_failed() {
    let session = catalog![copy, peek, delete].unwrap().bind(()).session();
    let works = r#"{"works": true}"#;
    for (name, arguments, expected) in [
        ("copy", r#"{"works": false}"#, "precondition_failed"),
        ("copy", "{}", "precondition_failed"),
        ("cpy", works, "precondition_failed"),
        ("copy", works, "ok"),
        ("peek", "{}", "ok"),
    ] {
        let calls = [
            Call::new("1", name, arguments),
            Call::new("2", "copy", works),
            Call::new("3", "delete", "{}"),
        ];
        let outcomes = session.batch(&calls).await;
        assert_eq!(outcomes[1].code(), "ok");
        assert_eq!(outcomes[2].code(), expected, "{name} {arguments}");
        if let Some(refusal) = outcomes[2].error() {
            assert!(
                refusal.is_retryable() && refusal.message().contains(name),
                "{refusal}"
            );
        }
    }
}

#[tokio::test]
async fn an_approved_destructive_call_does_not_follow_an_approved_write_that_failed() {
    /// Moves the file aside.
    #[tool]
    fn move_aside() {}
    let mut catalog = catalog![copy, move_aside, delete].unwrap();
    for name in ["copy", "move_aside", "delete"] {
        catalog = catalog.with_guard(name, "approval").unwrap();
    }
    // Whether the first copy works, whether the second is approved, and what comes of the deletion.
    for (works, is_approved, expected) in [
        (true, true, "ok"),
        (true, false, "ok"),
        (false, true, "precondition_failed"),
        (false, false, "precondition_failed"),
    ] {
        let session = catalog.bind(()).session();
        let calls = [
            Call::new("1", "copy", format!(r#"{{"works": {works}}}"#)),
            Call::new("2", "move_aside", "{}"),
            Call::new("3", "delete", "{}"),
        ];
        let outcomes = session.batch(&calls).await;
        let id = |index: usize| outcomes[index].pending().unwrap().id();
        if !is_approved {
            assert_eq!(session.deny(id(1), "").await.code(), "approval_denied");
            assert_eq!(session.approve(id(2)).await.code(), "precondition_failed");
        }
        assert_eq!(session.approve(id(0)).await.is_ok(), works);
        if is_approved {
            assert_eq!(session.approve(id(1)).await.code(), "ok");
        }
        let deletion = session.approve(id(2)).await;
        assert_eq!(deletion.code(), expected, "{works} {is_approved}");
        if let Some(refusal) = deletion.error() {
            assert!(refusal.message().contains("copy before it did not succeed"));
        }
        assert!(session.pending().await.unwrap().is_empty());
    }
}
