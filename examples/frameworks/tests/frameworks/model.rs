//! A model that follows a script, on OpenAI's Chat Completions.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tool_runtime::Call;

pub const ANSWER: &str = "All done.";

pub struct Model {
    pub base_url: String,
    script: Arc<Mutex<Script>>,
}

struct Script {
    replies: VecDeque<Vec<Call>>,
    requests: Vec<Value>,
}

pub fn call(name: &str, arguments: &str) -> Call {
    Call::new("", name, arguments)
}

/// The code of an error as the model reads it.
pub fn code(result: &str) -> String {
    let error: Value = serde_json::from_str(result).unwrap_or_else(|_| panic!("got {result}"));
    error["error"].as_str().unwrap().to_owned()
}

impl Model {
    /// It makes each reply's calls, and then answers. A reply without calls is an answer too.
    pub async fn start(mut replies: Vec<Vec<Call>>) -> Self {
        for (number, call) in replies.iter_mut().flatten().enumerate() {
            call.id = format!("call_{number}");
        }
        replies.push(Vec::new());
        let script = Arc::new(Mutex::new(Script {
            replies: replies.into(),
            requests: Vec::new(),
        }));
        let router = Router::new()
            .route("/v1/chat/completions", post(complete))
            .with_state(script.clone());
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let base_url = format!("http://{}/v1", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, router).into_future());
        Self { base_url, script }
    }

    pub fn last_request(&self) -> Value {
        self.script.lock().unwrap().requests.last().unwrap().clone()
    }

    /// The text of each result in the last request.
    pub fn results(&self) -> Vec<String> {
        let mut results = Vec::new();
        for message in self.last_request()["messages"].as_array().unwrap() {
            if message["role"] == "tool" {
                results.push(message["content"].as_str().unwrap().to_owned());
            }
        }
        results
    }
}

async fn complete(
    State(script): State<Arc<Mutex<Script>>>,
    Json(request): Json<Value>,
) -> Response {
    let mut script = script.lock().unwrap();
    let is_a_stream = request["stream"] == true;
    script.requests.push(request);
    let Some(calls) = script.replies.pop_front() else {
        return (StatusCode::BAD_REQUEST, "the script has ended").into_response();
    };

    let mut choice = choice(&calls);
    let mut body = json!({"id": "reply", "created": 0, "model": "mock"});
    if is_a_stream {
        choice["delta"] = choice["message"].take();
        body["object"] = json!("chat.completion.chunk");
        body["choices"] = json!([choice]);
        let events = format!("data: {body}\n\ndata: [DONE]\n\n");
        return ([(header::CONTENT_TYPE, "text/event-stream")], events).into_response();
    }
    body["object"] = json!("chat.completion");
    body["choices"] = json!([choice]);
    Json(body).into_response()
}

fn choice(calls: &[Call]) -> Value {
    if calls.is_empty() {
        let message = json!({"role": "assistant", "content": ANSWER});
        return json!({"index": 0, "message": message, "finish_reason": "stop"});
    }
    let mut tool_calls = Vec::new();
    for (index, call) in calls.iter().enumerate() {
        tool_calls.push(json!({
            "index": index,
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": call.arguments},
        }));
    }
    let message = json!({"role": "assistant", "content": null, "tool_calls": tool_calls});
    json!({"index": 0, "message": message, "finish_reason": "tool_calls"})
}
