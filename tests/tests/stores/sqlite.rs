//! What is particular to the store on SQLite.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, SystemTime};

use futures_util::FutureExt;
use rusqlite::Connection;
use tool_runtime::{Dispatcher, Store, StoreErrorKind, catalog, tool};

const DAY: Duration = Duration::from_secs(24 * 3600);

/// Pings.
#[tool(max_calls = 1)]
fn ping() {}

fn dispatcher(file: &Path) -> Dispatcher {
    let store = Store::sqlite(file).unwrap();
    catalog![ping].unwrap().bind(()).with_store(store)
}

fn count(file: &Path, sql: &str) -> u32 {
    let db = Connection::open(file).unwrap();
    db.query_row(sql, [], |row| row.get(0)).unwrap()
}

#[test]
fn a_count_is_still_there_when_the_file_is_opened_again() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("store.sqlite");
    let ping = || {
        dispatcher(&file)
            .conversation("c")
            .call_blocking("ping", "{}")
    };
    assert_eq!(ping().code(), "ok");
    assert_eq!(ping().code(), "limit_reached");
}

#[test]
fn only_its_owner_may_read_the_file_and_its_journal() {
    let folder = tempfile::tempdir().unwrap();
    let session = dispatcher(&folder.path().join("store.sqlite")).conversation("c");
    assert!(session.call_blocking("ping", "{}").is_ok());

    let files: Vec<_> = folder.path().read_dir().unwrap().flatten().collect();
    assert_eq!(files.len(), 3);
    for file in files {
        let mode = file.metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600, "{file:?}");
    }
}

#[test]
fn idle_conversations_are_deleted_from_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("store.sqlite");
    let ping = |name: &str, days: u32| {
        let later = dispatcher(&file).with_clock(move || SystemTime::now() + days * DAY);
        assert!(later.conversation(name).call_blocking("ping", "{}").is_ok());
        count(&file, "SELECT count(*) FROM counters")
    };
    assert_eq!(ping("first", 0), 1);
    assert_eq!(ping("second", 29), 2);
    assert_eq!(ping("third", 31), 2);
    assert_eq!(count(&file, "SELECT count(*) FROM scopes"), 2);
}

#[test]
fn a_file_that_is_no_store_of_this_release_is_refused_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |name: &str| {
        let file = folder.path().join(name);
        let before = std::fs::read(&file).ok();
        let error = Store::sqlite(&file).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
        assert_eq!(std::fs::read(&file).ok(), before);
        error.kind()
    };
    let run = |name: &str, sql: &str| {
        let db = Connection::open(folder.path().join(name)).unwrap();
        db.execute_batch(sql).unwrap();
    };

    assert_eq!(refusal("absent/store.sqlite"), StoreErrorKind::Unavailable);

    std::fs::write(folder.path().join("notes.txt"), "Buy milk.\n".repeat(99)).unwrap();
    assert_eq!(refusal("notes.txt"), StoreErrorKind::Malformed);

    run("shop.sqlite", "CREATE TABLE orders (id INTEGER)");
    assert_eq!(refusal("shop.sqlite"), StoreErrorKind::Malformed);

    drop(Store::sqlite(folder.path().join("later.sqlite")).unwrap());
    run("later.sqlite", "PRAGMA user_version = 3");
    assert_eq!(refusal("later.sqlite"), StoreErrorKind::UnknownVersion);
}

#[test]
fn a_call_that_waits_for_the_file_yields_and_spends_nothing_if_it_is_dropped() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("store.sqlite");
    let session = dispatcher(&file).session();
    let other_process = Connection::open(&file).unwrap();
    other_process.execute_batch("BEGIN IMMEDIATE").unwrap();

    let mut call = Box::pin(session.call("ping", "{}"));
    assert!((&mut call).now_or_never().is_none());
    // By now the store's thread has taken the job up, so the job commits when the file is free.
    std::thread::sleep(Duration::from_millis(50));
    drop(call);
    other_process.execute_batch("COMMIT").unwrap();

    assert_eq!(session.call_blocking("ping", "{}").code(), "ok");
    assert_eq!(session.call_blocking("ping", "{}").code(), "limit_reached");
}

/// A process that replays the lines that it is given, and may hand out 40 tickets in all.
fn box_office(file: &Path, calls: usize) -> Child {
    let mut child = Command::new(env!("CARGO_BIN_EXE_kiosk"))
        .args(["replay", "-", "--caller", "ana", "--store"])
        .arg(file)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let lines = "{\"name\": \"ticket\"}\n".repeat(calls);
    let input = child.stdin.as_mut().unwrap();
    input.write_all(lines.as_bytes()).unwrap();
    child
}

fn tickets_of(mut child: Child) -> usize {
    drop(child.stdin.take());
    let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    let tickets = output.matches(r#""ok":true"#).count();
    let refusals = output.matches("limit_reached").count();
    assert_eq!(tickets + refusals, output.lines().count(), "{output}");
    tickets
}

#[test]
fn processes_that_start_together_on_a_new_file_share_one_count() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("store.sqlite");
    let processes: Vec<Child> = (0..4).map(|_| box_office(&file, 20)).collect();
    assert_eq!(processes.into_iter().map(tickets_of).sum::<usize>(), 40);
}

#[test]
fn a_process_that_is_killed_loses_no_count() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("store.sqlite");
    let mut killed = box_office(&file, 30);
    let mut answers = BufReader::new(killed.stdout.take().unwrap()).lines();
    assert_eq!(answers.by_ref().take(10).count(), 10);
    killed.kill().unwrap();
    killed.wait().unwrap();
    let handed_out = 10 + answers.count();

    // One call may have been counted and not yet answered.
    let in_all = handed_out + tickets_of(box_office(&file, 40));
    assert!((39..=40).contains(&in_all), "{in_all}");
}
