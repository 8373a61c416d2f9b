//! Streams from llama.cpp and Ollama, replayed. `tests/model/record_streams.py` made the recordings.

use serde_json::Value;
use support::Desk;
use support::calendar::Clock;
use tool_runtime::agent::{Agent, Stop};
use tool_runtime::provider::{Api, Delta, Provider, Quirk, Reply};
use tool_tests::model::{Ending, Model, streamed};

use crate::providers::streams::read_in_pieces;

const WELL_FORMED: [(&str, Api); 5] = [
    ("llama-cpp-anthropic", Api::Anthropic),
    ("llama-cpp-openai-chat", Api::OpenAiChat),
    ("llama-cpp-openai-responses", Api::OpenAiResponses),
    ("ollama", Api::Ollama),
    ("ollama-openai-chat", Api::OpenAiChat),
];

fn recording(scene: &str) -> Value {
    let file = std::fs::read(format!("recordings/streams/{scene}.json")).unwrap();
    serde_json::from_slice(&file).unwrap()
}

fn bytes_of(exchange: &Value) -> Vec<u8> {
    let lines = exchange["stream"].as_array().unwrap().iter();
    lines
        .flat_map(|line| line.as_str().unwrap().bytes())
        .collect()
}

/// Runs the loop against the recorded streams, asserts that it sends what was recorded, and gives
/// the answer and the history.
async fn replay(scene: &str, provider: Provider) -> (String, String) {
    let recording = recording(scene);
    let exchanges = recording["exchanges"].as_array().unwrap();
    let streams = exchanges
        .iter()
        .map(|exchange| streamed(&bytes_of(exchange), Ending::Clean));
    let model = Model::start(streams).await;

    let folder = tempfile::tempdir().unwrap();
    let desk = Desk::open(&folder.path().join("db"), Clock::System).unwrap();
    let dispatcher = support::catalog().unwrap().bind(desk);
    let session = dispatcher.role("service").unwrap().session();
    let provider = provider
        .with_model("small")
        .with_llama_cpp(scene.starts_with("llama"));
    let text = |key: &str| recording[key].as_str().unwrap();
    let mut agent = Agent::new(model.endpoint(provider).with_streaming(true), session)
        .with_system(text("prompt"))
        .with_max_steps(1);

    assert_eq!(agent.send(text("message")).await.unwrap(), Stop::StepLimit);
    let Stop::Answer(answer) = agent.conclude(text("conclusion")).await.unwrap() else {
        panic!("{scene} has no answer");
    };
    assert_eq!(model.seen().len(), exchanges.len());
    for (seen, exchange) in model.seen().iter().zip(exchanges) {
        assert_eq!(seen.path, exchange["path"]);
        let sent = seen.body.get("messages").unwrap_or(&seen.body["input"]);
        assert_eq!(sent, &exchange["conversation"], "{scene}");
    }
    (answer, Value::from(agent.history()).to_string())
}

#[tokio::test]
async fn a_streamed_question_leads_to_a_call_a_result_and_an_answer() {
    for (scene, api) in WELL_FORMED {
        let (answer, _) = replay(scene, Provider::new(api)).await;
        assert!(answer.contains("PRT-000001"), "{scene}: {answer}");
    }
}

#[tokio::test]
async fn a_conversation_goes_on_after_the_models_malformed_call() {
    let provider = Provider::new(Api::OpenAiResponses).with_quirk(Quirk::SilentCutOff, false);
    let (answer, history) = replay("llama-cpp-malformed", provider).await;
    assert!(history.contains("truncated_arguments"), "{history}");
    assert!(answer.contains("error"), "{answer}");
}

#[test]
fn a_real_stream_split_anywhere_has_the_call_that_the_server_also_gave_whole() {
    // The server makes up new ids each time.
    let without_ids = |reply: &Reply| -> Vec<String> {
        reply
            .calls()
            .iter()
            .map(|call| format!("{} {}", call.name, call.arguments))
            .collect()
    };
    for (scene, api) in WELL_FORMED {
        let exchanges = &recording(scene)["exchanges"];
        let whole = api.read(&exchanges[0]["unstreamed"].to_string()).unwrap();
        for seed in 0..20 {
            let (deltas, reply) = read_in_pieces(api, &bytes_of(&exchanges[0]), seed);
            assert_eq!(without_ids(&reply), without_ids(&whole), "{scene}");
            assert_eq!(reply.usage().input, whole.usage().input, "{scene}");
            assert_eq!(reply.usage().output, whole.usage().output, "{scene}");
            assert_eq!(
                deltas,
                [Delta::CallStarted("schedule_visit".into())],
                "{scene}"
            );

            let (deltas, reply) = read_in_pieces(api, &bytes_of(&exchanges[1]), seed);
            let mut shown = String::new();
            for delta in deltas {
                let Delta::Text(text) = delta else {
                    panic!("{delta:?}")
                };
                shown += &text;
            }
            assert_eq!(shown, reply.text(), "{scene}");
        }
    }
}
