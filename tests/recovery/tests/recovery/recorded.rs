//! The stored results belong to today's refusals, and the manual shows them.

use std::fs;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use recovery::{Half, Model, Way};
use serde_json::{Value, json};
use tool_tests::model::{Model as Server, reply};

const MODELS: [&str; 2] = ["smollm2", "smollm3"];

fn folder_of(model: &str) -> PathBuf {
    Path::new("results").join(model)
}

fn trials(path: &Path) -> Vec<Value> {
    let text = fs::read_to_string(path).unwrap();
    let parse = |line| serde_json::from_str(line).unwrap();
    text.lines().map(parse).collect()
}

/// The response whose message ends the trial's trace.
fn response_in(trial: &Value) -> Value {
    let last = trial["trace"].as_array().unwrap().last().unwrap();
    let choice = match last.get("incomplete") {
        Some(text) => json!({"finish_reason": "length", "message": {"content": text}}),
        None => json!({"finish_reason": "stop", "message": last}),
    };
    json!({"choices": [choice]})
}

async fn replay(name: &str, way: Way) {
    let stored = trials(&way.results_in(&folder_of(name)));
    let server = Server::start(stored.iter().map(|trial| reply(&response_in(trial)))).await;
    let model = Model {
        model: name.to_owned(),
        base_url: format!("{}/v1", server.url),
        llama_cpp: name == "smollm2",
    };
    let folder = tempfile::tempdir().unwrap();
    recovery::run(Half::HeldOut, way, &model, folder.path(), |_| {})
        .await
        .unwrap();

    let replayed = trials(&way.results_in(folder.path()));
    assert_eq!(replayed.len(), stored.len(), "{name} {way:?}");
    for (new, old) in replayed.iter().zip(&stored) {
        // The fingerprint is a digest of the request, so a refusal's new wording needs a new run.
        // It ignores how a description words its guards, so this does not notice a change to that.
        for key in ["id", "fingerprint", "verdict"] {
            assert_eq!(new[key], old[key], "{name} {way:?} {}", old["id"]);
        }
    }
}

#[tokio::test]
async fn the_stored_replies_answer_todays_requests_and_get_the_same_verdicts() {
    for name in MODELS {
        for &way in Way::value_variants() {
            replay(name, way).await;
        }
    }
}

#[tokio::test]
async fn the_manuals_tables_are_the_summaries_of_the_stored_results() {
    let page = include_str!("../../../../docs/figures.md");
    for name in MODELS {
        let summary = recovery::summary(Half::HeldOut, &folder_of(name)).await;
        let summary = summary.unwrap();
        assert!(page.contains(&summary), "{summary}");
    }
}
