//! An agent whose future is dropped, or whose process is replaced.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::response::Response;
use serde_json::{Value, json};
use tokio::sync::Notify;
use tool_runtime::agent::{Agent, AgentErrorKind, Endpoint, Stop};
use tool_runtime::provider::{Api, Provider};
use tool_runtime::{Content, Dispatcher, catalog, tool};
use tool_tests::model::{Model, calls, says};

#[derive(Default)]
struct Bank {
    payments: AtomicUsize,
    is_hanging: Notify,
}

/// Looks.
#[tool(read_only)]
fn look() -> Vec<Content> {
    vec![
        Content::text("Seen."),
        Content::image("image/png", *b"\x89PNG"),
    ]
}

/// Pays.
#[tool]
fn pay(#[state] bank: &Arc<Bank>) -> &'static str {
    bank.payments.fetch_add(1, Ordering::SeqCst);
    "Paid."
}

/// Pays after a lookup.
#[tool(requires(look, once), approval)]
fn wire(#[state] bank: &Arc<Bank>) -> &'static str {
    pay(bank)
}

/// Hangs.
#[tool]
async fn slow(#[state] bank: &Arc<Bank>) {
    bank.is_hanging.notify_one();
    std::future::pending().await
}

/// Hangs once it is approved.
#[tool(approval)]
async fn slow_wire(#[state] bank: &Arc<Bank>) {
    slow(bank).await;
}

struct Stage {
    bank: Arc<Bank>,
    model: Model,
}

impl Stage {
    async fn new(answers: impl IntoIterator<Item = Response>) -> Self {
        Self {
            bank: Arc::default(),
            model: Model::start(answers).await,
        }
    }

    /// A new process, with a store of its own.
    fn dispatcher(&self) -> Dispatcher {
        let catalog = catalog![state: Arc<Bank>; look, pay, wire, slow, slow_wire];
        catalog.unwrap().bind(self.bank.clone())
    }

    fn endpoint(&self, api: Api) -> Endpoint {
        self.model
            .endpoint(Provider::new(api).with_model("unlisted"))
    }

    fn agent(&self) -> Agent {
        Agent::new(self.endpoint(Api::Anthropic), self.dispatcher().session())
    }

    async fn drop_when_it_hangs(&self, work: impl Future) {
        tokio::select! {
            _ = work => panic!("nothing hung"),
            () = self.bank.is_hanging.notified() => {}
        }
    }

    fn payments(&self) -> usize {
        self.bank.payments.load(Ordering::SeqCst)
    }
}

fn calling(names: &[&str]) -> Response {
    let named: Vec<(&str, Value)> = names.iter().map(|&name| (name, json!({}))).collect();
    calls(&named)
}

/// The text of each result in the last message.
fn results(history: &[Value]) -> Vec<String> {
    let blocks = history.last().unwrap()["content"].as_array().unwrap();
    blocks
        .iter()
        .map(|block| block["content"].to_string())
        .collect()
}

fn done() -> Stop {
    Stop::Answer("Done.".into())
}

#[tokio::test]
async fn a_dropped_batch_leaves_what_came_of_each_call() {
    let script = [calling(&["look", "pay", "slow", "pay"]), calling(&["wire"])];
    let stage = Stage::new(script).await;
    let mut agent = stage.agent();
    stage.drop_when_it_hangs(agent.send("Go.")).await;

    let results = results(agent.history());
    assert!(results[0].contains("Seen."));
    assert!(results[1].contains("Paid."));
    assert!(results[2].contains("its outcome is unknown"));
    assert!(results[3].contains("before it ran"));
    let stop = agent.resume().await.unwrap();
    assert!(matches!(stop, Stop::Approval(_)), "the lookup counts");
    assert_eq!(stage.payments(), 1);
}

#[tokio::test]
async fn a_dropped_approval_has_an_unknown_outcome() {
    let stage = Stage::new([calling(&["slow_wire"]), says("Done.")]).await;
    let mut agent = stage.agent();
    assert!(matches!(agent.send("Go.").await, Ok(Stop::Approval(_))));
    stage.drop_when_it_hangs(agent.approve()).await;
    assert!(results(agent.history())[0].contains("its outcome is unknown"));
    assert_eq!(agent.resume().await.unwrap(), done());
}

#[tokio::test]
async fn a_person_is_asked_once_about_a_call_that_a_reply_holds_twice() {
    let stage = Stage::new([
        calling(&["look"]),
        calling(&["wire", "wire"]),
        says("Done."),
    ])
    .await;
    let mut agent = stage.agent();
    assert!(matches!(agent.send("Go.").await, Ok(Stop::Approval(_))));
    assert_eq!(agent.approve().await.unwrap(), done());
    assert_eq!(stage.payments(), 1);
}

#[tokio::test]
async fn a_saved_agent_goes_on_in_another_process_as_the_original_would() {
    let script = || {
        [
            calling(&["look"]),
            calling(&["look", "nope", "wire"]),
            says("Done."),
        ]
    };
    let original = Stage::new(script()).await;
    let mut agent = original.agent().with_system("Be brief.");
    agent.send("Go.").await.unwrap();
    assert_eq!(agent.approve().await.unwrap(), done());

    let moved = Stage::new(script()).await;
    let mut agent = moved.agent().with_system("Be brief.");
    let asked = agent.send("Go.").await.unwrap();
    let saved = agent.save().await.unwrap();
    let endpoint = moved.endpoint(Api::Anthropic);
    let mut agent = Agent::restore(endpoint, &moved.dispatcher(), &saved)
        .await
        .unwrap();
    assert_eq!(agent.resume().await.unwrap(), asked);
    assert_eq!(agent.approve().await.unwrap(), done());
    assert_eq!(moved.model.seen()[2].body, original.model.seen()[2].body);
    assert_eq!(moved.payments(), 1);
}

#[tokio::test]
async fn text_that_cannot_be_taken_up_is_refused() {
    let stage = Stage::new([]).await;
    let saved = stage.agent().save().await.unwrap();
    let newer = saved.replacen(r#""version":1"#, r#""version":99"#, 1);
    for (api, text, kind) in [
        (Api::OpenAiChat, &*saved, AgentErrorKind::Configuration),
        (Api::Anthropic, &newer, AgentErrorKind::NotRestored),
        (Api::Anthropic, &saved[..20], AgentErrorKind::NotRestored),
    ] {
        let restored = Agent::restore(stage.endpoint(api), &stage.dispatcher(), text).await;
        assert_eq!(restored.unwrap_err().kind(), kind);
    }
}
