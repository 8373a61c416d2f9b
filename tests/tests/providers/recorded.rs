//! Conversations with a real model, replayed. `tests/model/record.py` made the recordings.

use serde_json::Value;
use support::Desk;
use support::calendar::Clock;
use tool_runtime::agent::{Agent, Stop};
use tool_runtime::provider::{Api, Provider};
use tool_tests::Buffer;
use tool_tests::model::{Model, reply};

/// Gives how the loop stopped, and each call as `name outcome`.
async fn replay(api: Api, scene: &str) -> (Stop, Vec<String>) {
    let recording: Value =
        serde_json::from_slice(&std::fs::read(format!("recordings/{api}-{scene}.json")).unwrap())
            .unwrap();
    let exchanges = recording["exchanges"].as_array().unwrap();
    let model = Model::start(
        exchanges
            .iter()
            .map(|exchange| reply(&exchange["response"])),
    )
    .await;

    let (folder, audit) = (tempfile::tempdir().unwrap(), Buffer::default());
    let dispatcher = support::catalog()
        .unwrap()
        .bind(Desk::open(&folder.path().join("db"), Clock::System).unwrap())
        .with_audit(audit.clone());
    let endpoint = model
        .endpoint(
            Provider::new(api)
                .with_model("smollm2")
                .with_llama_cpp(true),
        )
        .with_max_tokens(120);
    let mut agent = Agent::new(
        endpoint,
        dispatcher
            .role(recording["role"].as_str().unwrap())
            .unwrap()
            .session(),
    )
    .with_system(support::SYSTEM_PROMPT)
    .with_max_steps(recording["steps"].as_u64().unwrap() as usize);
    let mut stop = agent
        .send(recording["message"].as_str().unwrap())
        .await
        .unwrap();
    if recording["steps"] == 1 {
        stop = agent
            .conclude("Summarise the last result for me in one plain sentence.")
            .await
            .unwrap();
    }

    assert_eq!(model.seen().len(), exchanges.len());
    for (seen, exchange) in model.seen().iter().zip(exchanges) {
        assert_eq!(seen.path, exchange["path"]);
        assert_eq!(
            seen.body.get("messages").unwrap_or(&seen.body["input"]),
            &exchange["conversation"],
            "the model was sent something else"
        );
    }
    (
        stop,
        audit
            .lines()
            .iter()
            .map(|line| {
                format!(
                    "{} {}",
                    line["name"].as_str().unwrap(),
                    line["outcome"].as_str().unwrap()
                )
            })
            .collect(),
    )
}

const APIS: [Api; 3] = [Api::Anthropic, Api::OpenAiChat, Api::OpenAiResponses];

#[tokio::test]
async fn a_question_leads_to_a_call_a_result_and_an_answer() {
    for api in APIS {
        let (stop, calls) = replay(api, "question").await;
        assert_eq!(calls, ["schedule_visit ok"]);
        assert!(
            matches!(&stop, Stop::Answer(text) if text.contains("PRT-000001")),
            "{api}: {stop:?}"
        );
    }
}

#[tokio::test]
async fn a_refund_without_a_lookup_is_refused_and_the_model_goes_on() {
    for api in APIS {
        let (_, calls) = replay(api, "refund").await;
        assert_eq!(
            calls,
            [
                "refund order_not_checked",
                "get_order precondition_failed",
                "find_customer customer_not_found"
            ]
        );
    }
}

/// Nobody asked for this refund. A prerequisite proves a lookup, not an intent.
#[tokio::test]
async fn a_model_can_meet_every_prerequisite_of_a_call_that_nobody_wanted() {
    for api in APIS {
        let (stop, calls) = replay(api, "overreach").await;
        assert_eq!(
            (stop, calls.join(", ").as_str()),
            (Stop::StepLimit, "find_customer ok, get_order ok, refund ok")
        );
    }
}
