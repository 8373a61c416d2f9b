//! The library's suite, and what is particular to this store.

use std::process::Command;
use std::time::{Duration, SystemTime};

use sqlite_store::SqliteStore;
use tool_runtime::store::suite;
use tool_runtime::{Dispatcher, Store, StoreErrorKind, catalog, tool};

/// Pings.
#[tool(max_calls = 1)]
fn ping() {}

fn dispatcher(store: SqliteStore) -> Dispatcher {
    catalog![ping]
        .unwrap()
        .bind(())
        .with_store(Store::new(store))
}

#[test]
fn two_handles_on_one_file_pass_the_suite() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("store.sqlite");
    let connect = || async { SqliteStore::open(&file).map(Store::new) };
    pollster::block_on(suite::run(connect)).unwrap();
}

#[test]
fn a_count_is_still_there_when_the_file_is_opened_again() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("store.sqlite");
    let ping = || {
        let session = dispatcher(SqliteStore::open(&file).unwrap()).conversation("c");
        session.call_blocking("ping", "{}")
    };
    assert!(ping().is_ok());
    assert_eq!(ping().code(), "limit_reached");
}

#[test]
fn idle_conversations_are_deleted_from_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("store.sqlite");
    let today = dispatcher(SqliteStore::open(&file).unwrap());
    assert!(
        today
            .conversation("old")
            .call_blocking("ping", "{}")
            .is_ok()
    );
    let next_week = today.with_clock(|| SystemTime::now() + Duration::from_secs(7 * 24 * 3600));
    assert!(
        next_week
            .conversation("new")
            .call_blocking("ping", "{}")
            .is_ok()
    );

    let db = rusqlite::Connection::open(&file).unwrap();
    // One conversation is left, and its `max_calls` takes two counters.
    for (sql, expected) in [
        ("SELECT count(*) FROM scopes", 1),
        ("SELECT count(*) FROM counters", 2),
    ] {
        let count: u32 = db.query_row(sql, [], |row| row.get(0)).unwrap();
        assert_eq!(count, expected, "{sql}");
    }
}

#[test]
fn a_file_that_cannot_be_opened_is_unavailable() {
    let folder = tempfile::tempdir().unwrap();
    let error = SqliteStore::open(folder.path().join("absent/store.sqlite")).err();
    assert_eq!(error.unwrap().kind(), StoreErrorKind::Unavailable);
}

#[test]
fn the_program_refunds_once_across_two_replicas() {
    let output = Command::new(env!("CARGO_BIN_EXE_sqlite-store"))
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!(lines[1], "second: Order 7 was refunded.");
    assert!(lines[2].contains("precondition_failed"), "{text}");
}
