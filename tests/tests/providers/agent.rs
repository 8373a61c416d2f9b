//! The loop, against scripted replies on loopback.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;
use tool_runtime::agent::{Agent, Event, Stop};
use tool_runtime::provider::{Api, Finish, Provider};
use tool_runtime::{catalog, tool};
use tool_tests::model::{Model, calls, reply, says};

type Runs = Arc<AtomicUsize>;

/// Counts.
#[tool]
fn count(#[state] runs: &Runs) -> usize {
    runs.fetch_add(1, Ordering::SeqCst) + 1
}

/// Erases.
#[tool(approval)]
fn erase(#[state] runs: &Runs) {
    runs.fetch_add(100, Ordering::SeqCst);
}

const KEY: &str = "sk-secret-key";

async fn start(
    api: Api,
    answers: impl IntoIterator<Item = Response>,
) -> (Agent, Model, impl Fn() -> usize) {
    let (model, runs) = (Model::start(answers).await, Runs::default());
    let session = catalog![state: Runs; count, erase]
        .unwrap()
        .bind(runs.clone())
        .session();
    let endpoint = model
        .endpoint(Provider::new(api).with_model("unlisted"))
        .with_key(KEY)
        .with_max_tokens(64);
    (
        Agent::new(endpoint, session).with_system("Be brief."),
        model,
        move || runs.load(Ordering::SeqCst),
    )
}

fn counting() -> Response {
    calls(&[("count", json!({}))])
}

fn done() -> Stop {
    Stop::Answer("Done.".into())
}

#[tokio::test]
async fn the_first_tool_is_forced_until_it_succeeds_and_earlier_turns_never_change() {
    let thinking = json!([{"type": "thinking", "thinking": "", "signature": "s"}, {"type": "tool_use", "id": "t", "name": "erase", "input": {}}]);
    let (agent, model, runs) = start(
        Api::Anthropic,
        [
            reply(&json!({"stop_reason": "tool_use", "content": thinking})),
            counting(),
            says("Done."),
        ],
    )
    .await;
    assert_eq!(
        (
            agent.with_first_tool("count").send("Go.").await.unwrap(),
            runs()
        ),
        (done(), 1)
    );
    let bodies: Vec<_> = model.seen().into_iter().map(|seen| seen.body).collect();
    assert_eq!(
        bodies
            .iter()
            .map(|body| body["tool_choice"]["type"].as_str().unwrap())
            .collect::<Vec<_>>(),
        ["tool", "tool", "auto"]
    );
    assert_eq!(bodies[1]["messages"][1]["content"], thinking);
    assert!(
        bodies[1]["messages"][2]
            .to_string()
            .contains("Only count may be called now")
    );
    for pair in bodies.windows(2) {
        assert_eq!(
            (&pair[0]["tools"], &pair[0]["system"]),
            (&pair[1]["tools"], &pair[1]["system"])
        );
        assert!(
            pair[1]["messages"]
                .as_array()
                .unwrap()
                .starts_with(pair[0]["messages"].as_array().unwrap())
        );
    }
}

#[tokio::test]
async fn a_refused_forced_choice_falls_back_once() {
    let refusal = || {
        (
            StatusCode::BAD_REQUEST,
            r#"{"error":{"message":"tool_choice: type \"tool\" and \"any\" are not supported for this model."}}"#,
        )
            .into_response()
    };
    let (agent, model, _) = start(Api::Anthropic, [refusal(), counting(), says("Done.")]).await;
    let downgrades = Arc::new(AtomicUsize::new(0));
    let heard = downgrades.clone();
    let agent = agent.with_listener(move |event| {
        _ = heard.fetch_add(
            matches!(event, Event::Downgraded(_)).into(),
            Ordering::SeqCst,
        )
    });
    assert_eq!(
        (
            agent.with_first_tool("count").send("Go.").await.unwrap(),
            downgrades.load(Ordering::SeqCst)
        ),
        (done(), 1)
    );
    let second = &model.seen()[1].body;
    assert_eq!(
        (
            &second["tool_choice"]["type"],
            &second["messages"][1]["content"]
        ),
        (
            &json!("auto"),
            &json!("Reply with a call to the tool count.")
        )
    );

    let (agent, model, _) = start(Api::Anthropic, [refusal(), refusal()]).await;
    assert_eq!(
        (
            agent
                .with_first_tool("count")
                .send("Go.")
                .await
                .unwrap_err()
                .status(),
            model.seen().len()
        ),
        (Some(400), 2)
    );
}

#[tokio::test]
async fn an_ignored_or_unknown_first_tool_stops_the_loop() {
    let (agent, _, _) = start(Api::Anthropic, [says("No."), says("Still no.")]).await;
    assert_eq!(
        agent.with_first_tool("count").send("Go.").await.unwrap(),
        Stop::IgnoredChoice("Still no.".into())
    );
    let (agent, model, _) = start(Api::Anthropic, []).await;
    assert!(
        agent
            .with_first_tool("cuont")
            .send("Go.")
            .await
            .unwrap_err()
            .to_string()
            .contains("Did you mean count?")
            && model.seen().is_empty()
    );
}

#[tokio::test]
async fn failures_are_retried_and_no_tool_runs_twice() {
    let busy = |wait: &'static str| {
        (StatusCode::TOO_MANY_REQUESTS, [("retry-after", wait)]).into_response()
    };
    let broken = || StatusCode::BAD_GATEWAY.into_response();
    let answers = [
        counting(),
        busy("0.02"),
        broken(),
        broken(),
        busy("Wed, 21 Oct 2015 07:28:00 GMT"),
        busy("3600"),
        says("Done."),
    ];
    let (agent, model, runs) = start(Api::Anthropic, answers).await;
    let waits = Arc::new(Mutex::new(Vec::new()));
    let heard = waits.clone();
    let mut agent = agent.with_listener(move |event| {
        if let Event::Retrying(wait) = event {
            heard.lock().unwrap().push(wait);
        }
    });
    assert_eq!(agent.send("Go.").await.unwrap_err().status(), Some(502));
    assert_eq!(
        agent.resume().await.unwrap_err().status(),
        Some(429),
        "an hour is too long to wait"
    );
    assert_eq!((agent.resume().await.unwrap(), runs()), (done(), 1));
    assert_eq!(
        *waits.lock().unwrap(),
        [20, 2, 0].map(Duration::from_millis)
    );
    assert!(
        model.seen()[1..]
            .iter()
            .all(|seen| seen.body == model.seen()[1].body)
    );
}

#[tokio::test]
async fn the_loop_stops_at_its_limit_and_on_a_repeated_failure() {
    let (agent, _, runs) = start(Api::Anthropic, [counting(), counting(), counting()]).await;
    assert_eq!(
        (agent.with_max_steps(2).send("Go.").await.unwrap(), runs()),
        (Stop::StepLimit, 2)
    );

    let wrong = || calls(&[("count", json!({"n": 1}))]);
    let (mut agent, model, _) = start(
        Api::Anthropic,
        [wrong(), counting(), wrong(), wrong(), says("Done.")],
    )
    .await;
    assert!(
        matches!(agent.send("Go.").await.unwrap(), Stop::Repeating(call) if call.name == "count")
    );
    assert_eq!(
        model.seen().len(),
        4,
        "a success in between makes it a new try"
    );
}

#[tokio::test]
async fn concluding_turns_tools_off_and_runs_no_call() {
    let (agent, model, runs) = start(Api::Anthropic, [counting(), counting(), says("Done.")]).await;
    let mut agent = agent.with_max_steps(1);
    assert_eq!(agent.send("Go.").await.unwrap(), Stop::StepLimit);
    assert_eq!(
        agent.conclude("Sum up.").await.unwrap(),
        Stop::IgnoredChoice(String::new())
    );
    assert_eq!(
        (agent.conclude("Sum up.").await.unwrap(), runs()),
        (done(), 1)
    );
    assert_eq!(model.seen()[2].body["tool_choice"]["type"], "none");
}

#[tokio::test]
async fn the_loop_pauses_for_each_approval_and_resumes() {
    let erasing = || {
        calls(&[
            ("erase", json!({})),
            ("count", json!({})),
            ("erase", json!({})),
        ])
    };
    let (mut agent, model, runs) = start(
        Api::Anthropic,
        [erasing(), says("Done."), erasing(), says("Done.")],
    )
    .await;
    assert!(matches!(agent.send("Go.").await.unwrap(), Stop::Approval(_)) && runs() == 1);
    assert!(matches!(agent.approve().await.unwrap(), Stop::Approval(_)) && model.seen().len() == 1);
    assert_eq!(
        (agent.deny("Once is enough.").await.unwrap(), runs()),
        (done(), 101)
    );
    let results = &model.seen()[1].body["messages"][2]["content"];
    assert!(
        results[0]["content"] == "Done."
            && results[2]["content"]
                .as_str()
                .unwrap()
                .contains("Once is enough.")
    );
    assert!(agent.approve().await.is_err());

    assert!(matches!(
        agent.send("Again.").await.unwrap(),
        Stop::Approval(_)
    ));
    assert_eq!(
        (agent.send("Never mind.").await.unwrap(), runs()),
        (done(), 102)
    );
}

#[tokio::test]
async fn a_cut_off_or_malformed_reply_runs_nothing() {
    let call = json!({"type": "function_call", "call_id": "a", "name": "count", "arguments": "{}"});
    let silently_cut =
        reply(&json!({"status": "completed", "output": [call], "usage": {"output_tokens": 64}}));
    let (mut agent, _, runs) = start(
        Api::OpenAiResponses,
        [
            reply(&json!({"status": "incomplete", "output": [call]})),
            silently_cut,
            "{\"status\":".into_response(),
        ],
    )
    .await;
    assert_eq!(
        agent.send("Go.").await.unwrap(),
        Stop::Incomplete(Finish::CutOff)
    );
    assert_eq!(
        agent.resume().await.unwrap(),
        Stop::Incomplete(Finish::CutOff)
    );
    assert!(
        agent
            .resume()
            .await
            .unwrap_err()
            .to_string()
            .contains("not JSON")
    );
    assert_eq!((runs(), agent.history().len()), (0, 1));
}

#[tokio::test]
async fn the_key_goes_into_one_header_and_nowhere_else() {
    for (api, header) in [
        (Api::Anthropic, "x-api-key"),
        (Api::OpenAiChat, "authorization"),
    ] {
        let elsewhere = Model::start([]).await;
        let moved = (
            StatusCode::TEMPORARY_REDIRECT,
            [("location", elsewhere.url.clone())],
        )
            .into_response();
        let (mut agent, model, _) = start(
            api,
            [
                (StatusCode::UNAUTHORIZED, format!("bad key {KEY}")).into_response(),
                moved,
            ],
        )
        .await;
        let error = agent.send("Go.").await.unwrap_err();
        assert!(agent.resume().await.is_err() && elsewhere.seen().is_empty());
        let seen = &model.seen()[0];
        assert!(seen.headers[header].to_str().unwrap().ends_with(KEY));
        assert!(!format!("{error} {error:?} {agent:?} {}", seen.body).contains(KEY));
    }
}
