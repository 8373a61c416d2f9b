//! A model's API on loopback, which gives scripted answers and keeps the requests.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tool_runtime::agent::Endpoint;
use tool_runtime::provider::Provider;

/// One request that the server got.
#[derive(Clone)]
pub struct Seen {
    /// Its path.
    pub path: String,
    /// Its query, or nothing.
    pub query: String,
    /// Its headers.
    pub headers: HeaderMap,
    /// Its body.
    pub body: Value,
}

/// The server.
pub struct Model {
    /// Its address, with no path.
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Model {
    /// Starts a server that gives these answers in order, and then 418.
    pub async fn start(answers: impl IntoIterator<Item = Response>) -> Self {
        let answers: VecDeque<Response> = answers.into_iter().collect();
        let answers = Arc::new(Mutex::new(answers));
        let seen: Arc<Mutex<Vec<Seen>>> = Arc::default();
        let log = seen.clone();
        let answer = async move |uri: Uri, headers: HeaderMap, body: String| {
            log.lock().unwrap().push(Seen {
                path: uri.path().to_owned(),
                query: uri.query().unwrap_or_default().to_owned(),
                headers,
                body: serde_json::from_str(&body).unwrap(),
            });
            match answers.lock().unwrap().pop_front() {
                Some(answer) => answer,
                None => StatusCode::IM_A_TEAPOT.into_response(),
            }
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
        Self { url, seen }
    }

    /// An endpoint at this server, which retries twice without much waiting.
    pub fn endpoint(&self, provider: Provider) -> Endpoint {
        Endpoint::new(provider)
            .unwrap()
            .with_base_url(&self.url)
            .with_retries(2, Duration::from_millis(1))
    }

    /// The requests so far.
    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }
}

/// A 200 with this JSON.
pub fn reply(body: &Value) -> Response {
    body.to_string().into_response()
}

/// An Anthropic reply with these calls.
pub fn calls(calls: &[(&str, Value)]) -> Response {
    let mut content = Vec::new();
    for (index, (name, input)) in calls.iter().enumerate() {
        let id = format!("c{index}");
        content.push(json!({"type": "tool_use", "id": id, "name": name, "input": input}));
    }
    reply(&json!({"stop_reason": "tool_use", "content": content}))
}

/// An Anthropic reply in words.
pub fn says(text: &str) -> Response {
    reply(&json!({"stop_reason": "end_turn", "content": [{"type": "text", "text": text}]}))
}

/// How a streamed response ends.
#[derive(Clone, Copy)]
pub enum Ending {
    /// The body ends as HTTP says it should.
    Clean,
    /// The connection breaks.
    Dropped,
    /// Nothing more ever comes.
    Silent,
}

/// A 200 that sends these bytes in small pieces.
pub fn streamed(bytes: &[u8], ending: Ending) -> Response {
    let pieces: Vec<Vec<u8>> = bytes.chunks(97).map(<[u8]>::to_vec).collect();
    let end = stream::once(async move {
        match ending {
            Ending::Clean => Ok(Vec::new()),
            Ending::Dropped => {
                // The pieces must be on their way before the connection breaks.
                tokio::time::sleep(Duration::from_millis(20)).await;
                Err(std::io::Error::other("dropped"))
            }
            Ending::Silent => std::future::pending().await,
        }
    });
    let body = Body::from_stream(stream::iter(pieces).map(Ok).chain(end));
    ([("content-type", "text/event-stream")], body).into_response()
}
