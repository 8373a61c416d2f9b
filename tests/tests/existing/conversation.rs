//! The loop without its requests, on no runtime.

use pollster::block_on;
use serde_json::{Value, json};
use tool_runtime::agent::{AgentErrorKind, Conversation, Step, Stop};
use tool_runtime::provider::{Api, Provider, Reply};
use tool_runtime::{Dispatcher, catalog, tool};

const API: Api = Api::Anthropic;

/// Pays.
#[tool(approval)]
fn pay(
    #[doc = "How much."]
    #[arg(range(max = 9))]
    cents: u32,
) -> String {
    format!("Paid {cents}.")
}

/// Pings.
#[tool(read_only)]
fn ping() {}

fn dispatcher() -> Dispatcher {
    catalog![pay, ping].unwrap().bind(())
}

fn started(change: fn(Conversation) -> Conversation) -> Conversation {
    let mut conversation = change(Conversation::new(
        Provider::new(API),
        dispatcher().session(),
    ));
    block_on(conversation.say("Hello."));
    conversation
}

fn calling(name: &str, input: Value) -> Reply {
    let call = json!({"type": "tool_use", "id": "1", "name": name, "input": input});
    API.read(&json!({"stop_reason": "tool_use", "content": [call]}).to_string())
        .unwrap()
}

fn saying(text: &str) -> Reply {
    let content = json!([{"type": "text", "text": text}]);
    API.read(&json!({"stop_reason": "end_turn", "content": content}).to_string())
        .unwrap()
}

fn request(conversation: &mut Conversation) -> Value {
    let Step::Ask(turn) = block_on(conversation.step()).unwrap() else {
        panic!("the conversation has stopped");
    };
    let mut request = json!({"messages": conversation.history()});
    turn.apply(&mut request);
    request
}

/// Gives the request that `reply` answers.
fn answer(conversation: &mut Conversation, reply: &Reply) -> Value {
    let request = request(conversation);
    block_on(conversation.receive(reply)).unwrap();
    request
}

fn stop(conversation: &mut Conversation) -> Stop {
    match block_on(conversation.step()).unwrap() {
        Step::Stop(stop) => stop,
        Step::Ask(_) => panic!("the conversation goes on"),
    }
}

#[test]
fn a_refused_call_is_corrected_approved_after_a_restore_and_answered() {
    let mut first = started(|plain| plain);
    answer(&mut first, &calling("pay", json!({"cents": 10})));
    let taught = answer(&mut first, &calling("pay", json!({"cents": 9})));
    assert!(taught.to_string().contains("must be at most 9; got 10"));
    assert!(matches!(stop(&mut first), Stop::Approval(_)));

    let saved = block_on(first.save()).unwrap();
    let provider = Provider::new(API);
    let mut second = block_on(Conversation::restore(provider, &dispatcher(), &saved)).unwrap();
    assert!(matches!(stop(&mut second), Stop::Approval(_)));
    block_on(second.approve()).unwrap();
    assert!(
        answer(&mut second, &saying("Done."))
            .to_string()
            .contains("Paid 9.")
    );
    assert_eq!(stop(&mut second), Stop::Answer("Done.".into()));
}

#[test]
fn a_repeated_failure_stops_and_the_model_can_be_made_to_answer() {
    let mut conversation = started(|plain| plain);
    for _ in 0..2 {
        answer(&mut conversation, &calling("pay", json!({"cents": 10})));
    }
    assert!(matches!(stop(&mut conversation), Stop::Repeating(_)));
    block_on(conversation.conclude("Explain."));
    let last = answer(&mut conversation, &saying("It is too much."));
    assert_eq!(last["tool_choice"]["type"], "none");
    assert_eq!(
        stop(&mut conversation),
        Stop::Answer("It is too much.".into())
    );
}

#[test]
fn the_steps_are_granted_again_after_their_limit() {
    let mut conversation = started(|plain| plain.with_max_steps(1));
    for _ in 0..2 {
        answer(&mut conversation, &calling("ping", json!({})));
        assert_eq!(stop(&mut conversation), Stop::StepLimit);
    }
}

#[test]
fn a_reply_that_no_request_waits_for_runs_nothing() {
    let mut conversation = started(|plain| plain);
    let reply = calling("ping", json!({}));
    answer(&mut conversation, &reply);
    let error = block_on(conversation.receive(&reply)).unwrap_err();
    assert_eq!(error.kind(), AgentErrorKind::NothingPending);
}

#[test]
fn a_forced_tool_that_the_model_refuses_is_asked_for_in_words_once() {
    let mut conversation = started(|plain| plain.with_first_tool("ping"));
    assert_eq!(request(&mut conversation)["tool_choice"]["name"], "ping");
    assert!(conversation.fall_back(400, "tool_choice is not supported"));
    let second = request(&mut conversation);
    assert_eq!(second["tool_choice"].get("name"), None);
    assert!(second["messages"][1].to_string().contains("ping"));
    assert!(!conversation.fall_back(400, "tool_choice is not supported"));
}
