//! `eval` and `compare` as commands: their progress, and the page that they write.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use tool_tests::model::{Model, calls, says};

const HOSTILE: &str = "</pre><script>alert(1)</script><img src=x onerror=alert(1)>";

struct Run {
    succeeded: bool,
    stderr: String,
}

async fn kiosk(folder: &Path, arguments: &str) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kiosk"));
    command.current_dir(folder).args(arguments.split(' '));
    let running = tokio::task::spawn_blocking(move || command.output().unwrap());
    let output = running.await.unwrap();
    Run {
        succeeded: output.status.success(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Three cases that all expect `give_voucher`. The last has markup in its id.
fn folder_with_cases() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut cases = String::new();
    for id in ["a", "b", HOSTILE] {
        let case = json!({"id": id, "request": "A voucher, please.", "tool": "give_voucher"});
        cases += &format!("{case}\n");
    }
    fs::write(folder.path().join("cases.jsonl"), cases).unwrap();
    folder
}

async fn eval(folder: &Path, model: &Model, flags: &str) -> Run {
    let url = &model.url;
    let arguments = format!("eval cases.jsonl --api anthropic --model m --base-url {url} {flags}");
    kiosk(folder, &arguments).await
}

#[tokio::test]
async fn the_page_has_the_rates_the_mistakes_and_the_failures_as_text() {
    let folder = folder_with_cases();
    let model = Model::start([
        calls(&[("give_voucher", json!({}))]),
        says(HOSTILE),
        calls(&[(HOSTILE, json!({HOSTILE: HOSTILE}))]),
        calls(&[("give_voucher", json!({}))]),
    ])
    .await;
    let run = eval(folder.path(), &model, "--report page.html").await;
    assert!(run.succeeded, "{}", run.stderr);

    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(page.contains("correct</th><td>1</td><td>33% (6 to 79)</td>"));
    assert!(page.contains("<td>1</td><td><code>give_voucher</code></td><td><em>no call</em></td>"));
    assert_eq!(page.matches("<details>").count(), 2);
    assert!(page.contains("wrong tool</span>, then recovered"));
    assert!(page.contains("&lt;script&gt;alert(1)"));
    assert!(!page.contains("<script"));
    assert!(!page.contains("<img"));
}

#[tokio::test]
async fn a_resumed_run_counts_on_and_tells_the_time_left() {
    let folder = folder_with_cases();
    let model = Model::start([says("No.")]).await;
    let cut_short = eval(folder.path(), &model, "--results run.jsonl").await;
    assert!(!cut_short.succeeded);

    let model = Model::start([says("No."), says("No.")]).await;
    let resumed = eval(folder.path(), &model, "--results run.jsonl").await;
    let lines: Vec<&str> = resumed.stderr.lines().collect();
    assert_eq!(lines.len(), 2);
    assert!(
        lines[0].starts_with("2/3: b missing call (about "),
        "{lines:?}"
    );
    assert!(lines[1].ends_with("missing call"), "{lines:?}");
}

#[tokio::test]
async fn compare_writes_a_page_even_from_the_first_releases_results() {
    let folder = tempfile::tempdir().unwrap();
    let old = include_str!("../release/v1/eval-results.jsonl");
    fs::write(folder.path().join("old.jsonl"), old).unwrap();
    let run = kiosk(
        folder.path(),
        "compare old.jsonl old.jsonl --report page.html",
    )
    .await;
    assert!(run.succeeded, "{}", run.stderr);

    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(page.contains("11 cases in both runs"));
    assert!(page.contains("Paired change"));
    assert!(page.contains("does not name the tools"));
}

#[tokio::test]
async fn a_report_never_replaces_an_input() {
    let folder = folder_with_cases();
    let model = Model::start([]).await;
    for flags in [
        "--report ./cases.jsonl",
        "--report eval-results.jsonl",
        "--results new.jsonl --report ./new.jsonl",
    ] {
        let run = eval(folder.path(), &model, flags).await;
        assert!(run.stderr.contains("would replace an input"), "{flags}");
    }
    assert!(model.seen().is_empty());
}
