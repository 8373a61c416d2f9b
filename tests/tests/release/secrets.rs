//! Secrets that release 0.1.0 stored in the clear, and those that release 0.2.0 sealed.

use tool_runtime::{Session, Store};
use tool_tests::secret_keys;

use crate::release::locker::{self, PIN};

/// That the session has what [`locker::calls`] leave, and is stored with no secret in the clear.
async fn assert_whole(saved: &str) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::sqlite(folder.path().join("store")).unwrap();
    let dispatcher = locker::dispatcher()
        .with_store(store)
        .with_secret_keys(secret_keys(&[2, 1]));
    let session = dispatcher.restore(saved).await.unwrap();
    for file in std::fs::read_dir(folder.path()).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("PIN-2718"));
    }
    assert_bound(&session).await;
}

async fn assert_bound(session: &Session) {
    let other = r#"{"pin": "another"}"#;
    for (name, arguments, expected) in [
        ("set_pin", PIN, "precondition_failed"),
        ("set_pin", other, "ok"),
        ("open", PIN, "precondition_failed"),
        ("open", other, "ok"),
        ("try_pin", PIN, "ok"),
        ("try_pin", PIN, "limit_reached"),
    ] {
        assert_eq!(
            session.call(name, arguments).await.code(),
            expected,
            "{name} {arguments}"
        );
    }
    let pending = session.pending().await.unwrap().remove(0);
    assert_eq!(pending.arguments(), r#"{"pin":"[redacted]"}"#);
    assert_eq!(
        session.approve(pending.id()).await.to_text(),
        "Emptied with PIN-2718."
    );
}

#[tokio::test]
async fn what_was_saved_in_the_clear_opens_with_a_key_and_without() {
    let saved = include_str!("v2/secrets.json");
    assert_whole(saved).await;
    assert_bound(&locker::dispatcher().restore(saved).await.unwrap()).await;
}

#[tokio::test]
async fn what_was_sealed_opens_with_its_key() {
    assert_whole(include_str!("v3/secrets.json")).await;

    let session = locker::dispatcher()
        .with_secret_keys(secret_keys(&[1]))
        .session();
    for (name, arguments) in locker::calls() {
        _ = session.call(name, arguments).await;
    }
    assert_whole(&session.save().await.unwrap()).await;
}
