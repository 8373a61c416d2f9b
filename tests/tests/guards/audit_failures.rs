//! An audit log whose writer is slow, broken or strict.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use serde_json::Value;
use tool_tests::Buffer;

use crate::guards::shop::{self, A, shop};

const PATIENCE: Duration = Duration::from_secs(60);

/// A writer that does what its closure says.
struct Writer<F>(F);

impl<F: FnMut(&[u8]) -> io::Result<usize>> Write for Writer<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (self.0)(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A shop whose writes do not wait for an audit line.
fn lenient() -> tool_runtime::Dispatcher {
    shop::dispatcher().with_strict_audit(false)
}

#[tokio::test]
async fn by_default_no_write_runs_without_its_line() {
    let full = Writer(|_: &[u8]| Err(io::ErrorKind::StorageFull.into()));
    let session = shop::dispatcher().with_audit(full).session();
    assert_eq!(session.call("get_order", A).await.code(), "ok");
    assert_eq!(session.call("refund", A).await.code(), "internal_error");
}

#[tokio::test]
async fn calls_go_on_while_the_writer_stalls_and_their_lines_follow() {
    let (release, released) = mpsc::channel::<()>();
    let log = Buffer::default();
    let mut inner = log.clone();
    let dispatcher = lenient().with_audit(Writer(move |bytes: &[u8]| {
        _ = released.recv();
        inner.write(bytes)
    }));
    for _ in 0..100 {
        assert!(dispatcher.session().call("ping", "").await.is_ok());
    }
    let missing = dispatcher.flush_audit(Duration::ZERO).await.unwrap_err();
    assert_eq!(missing.missing_lines(), 100);

    drop(release);
    dispatcher.flush_audit(PATIENCE).await.unwrap();
    assert_eq!(log.lines().len(), 100);
}

#[tokio::test]
async fn a_writer_that_panics_loses_only_its_lines() {
    let dispatcher = lenient().with_audit(Writer(|_: &[u8]| panic!("broken")));
    for _ in 0..2 {
        assert!(dispatcher.session().call("ping", "").await.is_ok());
    }
    let missing = dispatcher.flush_audit(PATIENCE).await.unwrap_err();
    assert_eq!(missing.to_string(), "the audit log lacks 2 lines");
}

#[tokio::test]
async fn a_short_write_loses_only_its_own_line() {
    let log = Buffer::default();
    let mut inner = log.clone();
    let mut writes = 0;
    let dispatcher = lenient().with_audit(Writer(move |bytes: &[u8]| {
        writes += 1;
        match writes {
            1 => inner.write(&bytes[..10]),
            2 => Err(io::ErrorKind::StorageFull.into()),
            _ => inner.write(bytes),
        }
    }));
    let session = dispatcher.session();
    assert!(session.call("ping", "").await.is_ok());
    assert!(session.call("get_order", A).await.is_ok());
    assert_eq!(
        dispatcher
            .flush_audit(PATIENCE)
            .await
            .unwrap_err()
            .missing_lines(),
        1
    );

    let text = log.text();
    let (fragment, next) = text.split_once('\n').unwrap();
    assert_eq!(fragment.len(), 10);
    assert_eq!(
        serde_json::from_str::<Value>(next).unwrap()["name"],
        "get_order"
    );
}

#[tokio::test]
async fn in_strict_mode_no_write_starts_without_its_line() {
    let log = Buffer::default();
    let mut inner = log.clone();
    let is_broken = Arc::new(AtomicBool::new(true));
    let switch = is_broken.clone();
    let writer = Writer(move |bytes: &[u8]| {
        if switch.load(Ordering::SeqCst) {
            return Err(io::ErrorKind::StorageFull.into());
        }
        inner.write(bytes)
    });
    let (dispatcher, ran) = shop();
    let dispatcher = dispatcher.with_audit(writer).with_strict_audit(true);
    let session = dispatcher.session();
    assert!(
        session.call("get_order", A).await.is_ok(),
        "a read needs no line first"
    );
    assert_eq!(session.call("refund", A).await.code(), "internal_error");
    assert_eq!(ran.all(), [""; 0]);

    assert!(dispatcher.flush_audit(PATIENCE).await.is_err());
    is_broken.store(false, Ordering::SeqCst);
    assert!(
        session.call("refund", A).await.is_ok(),
        "the lookup was given back"
    );
    let [before, after] = &log.lines()[..] else {
        panic!("{}", log.text());
    };
    assert_eq!(before["outcome"], "started");
    assert_eq!(after["outcome"], "ok");
    assert!(before["call"].is_string());
    assert_eq!(before["call"], after["call"]);
}
