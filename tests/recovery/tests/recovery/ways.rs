//! What a model is shown in each way.

use recovery::{Half, Model, Way};
use serde_json::{Value, json};
use tool_tests::model::{Model as Server, reply};

/// The requests of a run in which the model only ever says "No."
async fn requests(half: Half, way: Way) -> Vec<Value> {
    let choice = json!({"finish_reason": "stop", "message": {"content": "No."}});
    let server = Server::start((0..44).map(|_| reply(&json!({"choices": [choice]})))).await;
    let model = Model {
        model: "m".to_owned(),
        base_url: format!("{}/v1", server.url),
        llama_cpp: false,
    };
    let folder = tempfile::tempdir().unwrap();
    recovery::run(half, way, &model, folder.path(), |_| {})
        .await
        .unwrap();
    server.seen().into_iter().map(|seen| seen.body).collect()
}

fn answer(request: &Value) -> &str {
    let messages = request["messages"].as_array().unwrap();
    messages.last().unwrap()["content"].as_str().unwrap()
}

#[tokio::test]
async fn we_refuse_the_wrong_call_of_every_case() {
    for half in [Half::Tuning, Half::HeldOut] {
        let requests = requests(half, Way::Json).await;
        assert_eq!(requests.len(), 44);
        for request in &requests {
            let error: Value = serde_json::from_str(answer(request)).unwrap();
            assert!(error["retryable"].is_boolean(), "{error}");
        }
    }
}

#[tokio::test]
async fn the_bare_way_differs_from_ours_only_in_its_answer() {
    let ours = requests(Half::Tuning, Way::Json).await;
    let bare = requests(Half::Tuning, Way::Bare).await;
    assert_eq!(bare.len(), ours.len());
    for (mut ours, bare) in ours.into_iter().zip(bare) {
        let messages = ours["messages"].as_array_mut().unwrap();
        messages.last_mut().unwrap()["content"] = "500 Internal Server Error".into();
        assert_eq!(bare, ours);
    }
}

#[tokio::test]
async fn rmcp_gives_its_own_schemas_and_answers_and_runs_some_wrong_calls() {
    let requests = requests(Half::Tuning, Way::Rmcp).await;
    assert!((1..44).contains(&requests.len()), "{}", requests.len());
    for request in &requests {
        // Neither `eval` nor our own export leaves this keyword in.
        assert!(request["tools"][0]["function"]["parameters"]["$schema"].is_string());
    }
    let answers: Vec<&str> = requests.iter().map(answer).collect();
    assert!(answers.contains(&"tool not found"), "{answers:#?}");
}

#[tokio::test]
async fn the_plain_way_differs_from_json_only_in_its_answer() {
    let json = requests(Half::Tuning, Way::Json).await;
    let plain = requests(Half::Tuning, Way::Plain).await;
    assert_eq!(plain.len(), json.len());
    for (mut json, plain) in json.into_iter().zip(plain) {
        assert!(!answer(&plain).starts_with('{'), "{}", answer(&plain));
        let messages = json["messages"].as_array_mut().unwrap();
        messages.last_mut().unwrap()["content"] = answer(&plain).into();
        assert_eq!(plain, json);
    }
}

#[tokio::test]
async fn the_steered_way_adds_the_loops_instruction_to_some_cases() {
    let json = requests(Half::Tuning, Way::Json).await;
    let steered = requests(Half::Tuning, Way::Steered).await;
    assert!((1..44).contains(&steered.len()), "{}", steered.len());
    for mut request in steered {
        assert!(answer(&request).starts_with("Reply with a call to the tool "));
        request["messages"].as_array_mut().unwrap().pop();
        assert!(json.contains(&request), "{request}");
    }
}
