//! The request after a refusal, in a conversation that steers.

use pollster::block_on;
use serde_json::{Value, json};
use tool_runtime::agent::{Conversation, Step, Stop};
use tool_runtime::provider::{Api, Provider, Reply};
use tool_runtime::{Dispatcher, catalog, tool};

const API: Api = Api::Anthropic;

/// Gets an order.
#[tool(read_only)]
fn get_order(
    /// The order.
    id: u32,
) -> u32 {
    id
}

/// Tells the time.
#[tool(read_only)]
fn clock() -> &'static str {
    "It is noon."
}

/// Refunds an order.
#[tool(requires(get_order(id)))]
fn refund(
    /// The order.
    id: u32,
) -> u32 {
    id
}

/// Accepts the terms.
#[tool]
fn accept_terms() {}

/// Signs up.
#[tool(requires(accept_terms))]
fn sign_up() {}

/// Pays.
#[tool(approval)]
fn pay() {}

fn dispatcher() -> Dispatcher {
    let catalog = catalog![get_order, clock, refund, accept_terms, sign_up, pay];
    catalog.unwrap().bind(())
}

fn started(provider: Provider, dispatcher: &Dispatcher) -> Conversation {
    let mut conversation = Conversation::new(provider, dispatcher.session()).with_steering(true);
    block_on(conversation.say("Hello."));
    conversation
}

/// A conversation whose first reply made this call.
fn after(name: &str, input: Value) -> Conversation {
    let mut conversation = started(Provider::new(API), &dispatcher());
    answer(&mut conversation, &calling(&[(name, input)]));
    conversation
}

fn calling(calls: &[(&str, Value)]) -> Reply {
    let mut content = Vec::new();
    for (name, input) in calls {
        content.push(json!({"type": "tool_use", "id": name, "name": name, "input": input}));
    }
    API.read(&json!({"stop_reason": "tool_use", "content": content}).to_string())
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

fn answer(conversation: &mut Conversation, reply: &Reply) {
    request(conversation);
    block_on(conversation.receive(reply)).unwrap();
}

/// The tool that the next request asks for.
fn asked_for(conversation: &mut Conversation) -> Option<String> {
    let request = request(conversation);
    request["tool_choice"]["name"].as_str().map(str::to_owned)
}

#[test]
fn a_read_only_tool_that_a_refusal_names_is_asked_for() {
    for (name, input) in [
        ("refund", json!({"id": 1})),
        ("get_ordr", json!({"id": 1})),
        ("get_order", json!({"id": "one"})),
    ] {
        let asked = asked_for(&mut after(name, input));
        assert_eq!(asked.as_deref(), Some("get_order"), "{name}");
    }
}

#[test]
fn a_write_is_never_asked_for() {
    for (name, input) in [
        ("sign_up", json!({})),
        ("refnud", json!({"id": 1})),
        ("refund", json!({"id": "one"})),
    ] {
        assert_eq!(asked_for(&mut after(name, input)), None, "{name}");
    }
}

#[test]
fn steering_is_off_by_default() {
    let mut conversation = Conversation::new(Provider::new(API), dispatcher().session());
    block_on(conversation.say("Hello."));
    answer(&mut conversation, &calling(&[("refund", json!({"id": 1}))]));
    assert_eq!(asked_for(&mut conversation), None);
}

#[test]
fn the_request_after_a_steered_one_is_free_whatever_came_of_it() {
    for input in [json!({"id": 1}), json!({"id": "one"})] {
        let mut conversation = after("refund", json!({"id": 1}));
        answer(&mut conversation, &calling(&[("get_order", input)]));
        assert_eq!(asked_for(&mut conversation), None);

        answer(&mut conversation, &calling(&[("refund", json!({"id": 2}))]));
        assert_eq!(asked_for(&mut conversation).as_deref(), Some("get_order"));
    }
}

#[test]
fn the_model_may_still_answer_in_words() {
    let mut conversation = after("refund", json!({"id": 1}));
    answer(&mut conversation, &saying("Which order?"));
    let step = block_on(conversation.step()).unwrap();
    assert!(matches!(step, Step::Stop(Stop::Answer(text)) if text == "Which order?"));
}

#[test]
fn the_model_may_still_call_another_tool() {
    let mut conversation = after("refund", json!({"id": 1}));
    answer(&mut conversation, &calling(&[("clock", json!({}))]));
    assert!(
        request(&mut conversation)
            .to_string()
            .contains("It is noon.")
    );
}

#[test]
fn a_new_message_is_not_steered() {
    let mut conversation = after("refund", json!({"id": 1}));
    block_on(conversation.say("Never mind."));
    assert_eq!(asked_for(&mut conversation), None);
}

#[test]
fn the_first_tool_comes_first() {
    let mut conversation = started(Provider::new(API), &dispatcher()).with_first_tool("clock");
    answer(&mut conversation, &calling(&[("get_ordr", json!({}))]));
    assert_eq!(asked_for(&mut conversation).as_deref(), Some("clock"));
}

#[test]
fn a_model_that_refuses_a_forced_choice_is_asked_in_words() {
    let mut conversation = after("refund", json!({"id": 1}));
    request(&mut conversation);
    assert!(conversation.fall_back(400, "tool_choice is not supported"));
    let request = request(&mut conversation);
    assert_eq!(request["tool_choice"]["type"], "auto");
    let last = request["messages"].as_array().unwrap().last().unwrap();
    let words = "Reply with a call to the tool get_order.";
    assert!(last.to_string().contains(words), "{last}");
}

#[test]
fn a_refusal_that_was_saved_beside_a_waiting_call_still_steers_and_urges() {
    let dispatcher = dispatcher().with_plain_errors(true);
    let mut first = started(Provider::new(API), &dispatcher);
    let calls = [("refund", json!({"id": 1})), ("pay", json!({}))];
    answer(&mut first, &calling(&calls));
    let saved = block_on(first.save()).unwrap();

    let restoring = Conversation::restore(Provider::new(API), &dispatcher, &saved);
    let mut second = block_on(restoring).unwrap();
    block_on(second.approve()).unwrap();
    let request = request(&mut second);
    assert_eq!(request["tool_choice"]["name"], "get_order");
    assert!(request.to_string().contains("Now call the tool get_order"));
}

#[test]
fn a_denial_beside_the_refusal_leaves_the_model_free() {
    let mut conversation = started(Provider::new(API), &dispatcher());
    let calls = [("refund", json!({"id": 1})), ("pay", json!({}))];
    answer(&mut conversation, &calling(&calls));
    block_on(conversation.deny("No.")).unwrap();
    assert_eq!(asked_for(&mut conversation), None);
}
