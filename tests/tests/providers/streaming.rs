//! The loop, on streams from loopback.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::response::{IntoResponse, Response};
use serde_json::json;
use tool_runtime::Cancellation;
use tool_runtime::agent::{Agent, AgentErrorKind, Endpoint, Event, Stop};
use tool_runtime::provider::{Api, Provider};
use tool_tests::model::{Ending, Model, streamed};
use tool_tests::streams::{framed, sample_events, sample_reply, sample_response};

use crate::providers::requests::{Runs, drawing};
use crate::providers::streams::error_event;

const SPOKEN: [Api; 5] = [
    Api::Anthropic,
    Api::OpenAiChat,
    Api::OpenAiResponses,
    Api::Gemini,
    Api::Ollama,
];

struct Started {
    agent: Agent,
    runs: Runs,
    heard: Arc<Mutex<String>>,
}

/// An agent that stops after one reply.
async fn start(
    api: Api,
    answers: impl IntoIterator<Item = Response>,
    change: impl FnOnce(Endpoint) -> Endpoint,
) -> Started {
    let model = Model::start(answers).await;
    let endpoint = model
        .endpoint(Provider::new(api).with_model("any"))
        .with_streaming(true);
    let runs = Runs::default();
    let heard = Arc::new(Mutex::new(String::new()));
    let log = heard.clone();
    let agent = Agent::new(change(endpoint), drawing(&runs))
        .with_max_steps(1)
        .with_listener(move |event| {
            *log.lock().unwrap() += match event {
                Event::Text(text) => text,
                Event::Discard => "<discard>",
                Event::Retrying(_) => "<retry>",
                _ => "",
            }
        });
    Started { agent, runs, heard }
}

fn whole(api: Api, ending: Ending) -> Response {
    streamed(&framed(api, &sample_events(api)), ending)
}

/// Both calls have come, and the closing event has not.
fn nearly_whole(api: Api) -> Vec<u8> {
    let events = sample_events(api);
    let missing = if api == Api::OpenAiChat { 3 } else { 1 };
    framed(api, &events[..events.len() - missing])
}

#[tokio::test]
async fn a_broken_stream_is_taken_back_and_asked_for_again_and_its_calls_run_once() {
    for api in SPOKEN {
        let mut failures = vec![
            streamed(&nearly_whole(api), Ending::Clean),
            streamed(&nearly_whole(api), Ending::Dropped),
        ];
        if api != Api::Ollama {
            let failing = [nearly_whole(api), framed(api, &[error_event(api)])].concat();
            failures.push(streamed(&failing, Ending::Clean));
        }
        for failure in failures {
            let Started {
                mut agent,
                runs,
                heard,
            } = start(api, [failure, whole(api, Ending::Clean)], |endpoint| {
                endpoint
            })
            .await;
            assert_eq!(agent.send("Go.").await.unwrap(), Stop::StepLimit, "{api}");
            assert_eq!(
                *heard.lock().unwrap(),
                "Looking…<discard><retry>Looking…",
                "{api}"
            );
            assert_eq!(runs.load(Ordering::SeqCst), 1);
            assert_eq!(agent.history()[1], sample_reply(api).history()[0]);
            assert_eq!(agent.usage(), sample_reply(api).usage());
        }
    }
}

#[tokio::test]
async fn a_connection_that_drops_after_an_early_stop_runs_nothing() {
    let api = Api::Gemini;
    let no_retries = |endpoint: Endpoint| endpoint.with_retries(0, Duration::ZERO);
    let Started {
        mut agent, runs, ..
    } = start(api, [whole(api, Ending::Dropped)], no_retries).await;
    assert_eq!(
        agent.send("Go.").await.unwrap_err().kind(),
        AgentErrorKind::Connection
    );
    assert_eq!(runs.load(Ordering::SeqCst), 0);
}

#[tokio::test]
async fn a_lasting_error_in_a_stream_is_not_retried_and_shows_no_key() {
    let api = Api::Anthropic;
    let error = json!({"type": "error", "error": {"type": "authentication_error", "message": "bad sk-secret"}});
    let answers = [
        streamed(&framed(api, &[error]), Ending::Clean),
        whole(api, Ending::Clean),
    ];
    let Started { mut agent, .. } =
        start(api, answers, |endpoint| endpoint.with_key("sk-secret")).await;
    let error = agent.send("Go.").await.unwrap_err();
    assert!(error.to_string().contains("bad [key]"), "{error}");
    assert!(!format!("{error:?}").contains("sk-secret"));
}

#[tokio::test]
async fn no_part_of_a_key_shows_where_a_long_error_is_shortened() {
    let api = Api::OpenAiChat;
    let key = "sk-secret/secret-secret-secret-secret";
    let error = json!({"error": "x".repeat(480) + key});
    let escaped = (
        axum::http::StatusCode::UNAUTHORIZED,
        key.replace('/', r"\/"),
    )
        .into_response();
    let answers = [streamed(&framed(api, &[error]), Ending::Clean), escaped];
    let Started { mut agent, .. } = start(api, answers, |endpoint| endpoint.with_key(key)).await;
    for _ in 0..2 {
        let error = agent.send("Go.").await.unwrap_err();
        assert!(!format!("{error:?}").contains("secret"), "{error:?}");
    }
}

#[tokio::test]
async fn a_connection_that_drops_after_chats_closing_event_loses_only_the_usage() {
    let api = Api::OpenAiChat;
    let events = sample_events(api);
    let answers = [streamed(
        &framed(api, &events[..events.len() - 2]),
        Ending::Dropped,
    )];
    let Started {
        mut agent, runs, ..
    } = start(api, answers, |endpoint| endpoint).await;
    assert_eq!(agent.send("Go.").await.unwrap(), Stop::StepLimit);
    assert_eq!(runs.load(Ordering::SeqCst), 1);
}

#[tokio::test]
async fn silence_is_a_timeout_unless_the_last_event_has_come() {
    let api = Api::Anthropic;
    let impatient = |endpoint: Endpoint| {
        endpoint
            .with_silence_timeout(Duration::from_millis(500))
            .with_retries(0, Duration::ZERO)
    };
    let answers = [
        streamed(&nearly_whole(api), Ending::Silent),
        whole(api, Ending::Silent),
    ];
    let Started {
        mut agent, runs, ..
    } = start(api, answers, impatient).await;
    assert_eq!(
        agent.send("Go.").await.unwrap_err().kind(),
        AgentErrorKind::Timeout
    );
    assert_eq!(runs.load(Ordering::SeqCst), 0);
    assert_eq!(agent.resume().await.unwrap(), Stop::StepLimit);
    assert_eq!(runs.load(Ordering::SeqCst), 1);
}

#[tokio::test]
async fn a_stream_can_be_cancelled_or_dropped_and_leaves_no_trace() {
    let api = Api::OpenAiChat;
    for is_dropped in [false, true] {
        let answers = [streamed(&nearly_whole(api), Ending::Silent)];
        let Started { agent, runs, heard } = start(api, answers, |endpoint| endpoint).await;
        let cancellation = Cancellation::new();
        let mut agent =
            agent.map_session(|session| session.with_cancellation(cancellation.clone()));
        let interrupt = async {
            while *heard.lock().unwrap() != "Looking…" {
                tokio::time::sleep(Duration::from_millis(1)).await;
            }
            if !is_dropped {
                cancellation.cancel();
                std::future::pending().await
            }
        };
        tokio::select! {
            ended = agent.send("Go.") => assert_eq!(ended.unwrap_err().kind(), AgentErrorKind::Cancelled),
            () = interrupt => {}
        }
        assert_eq!(*heard.lock().unwrap(), "Looking…<discard>");
        assert_eq!(agent.history().len(), 1);
        assert_eq!(runs.load(Ordering::SeqCst), 0);
    }
}

#[tokio::test]
async fn a_server_that_cannot_stream_is_still_understood() {
    for api in SPOKEN {
        let answer = (
            [("content-type", "application/json")],
            sample_response(api).to_string(),
        )
            .into_response();
        let Started {
            mut agent,
            runs,
            heard,
        } = start(api, [answer], |endpoint| endpoint).await;
        agent.send("Go.").await.unwrap();
        assert_eq!(*heard.lock().unwrap(), "Looking…", "{api}");
        assert_eq!(runs.load(Ordering::SeqCst), 1);
    }
}
