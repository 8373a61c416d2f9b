//! Stands between `eval` and the model's server, to send what `eval` would not.

use anyhow::Result;
use axum::http::StatusCode;
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::loopback::serve;

/// A change to each request.
#[derive(Clone)]
pub(crate) enum Edit {
    /// The entries of MCP's `tools/list`, to the byte. `eval` would publish them again in this
    /// library's own form.
    Tools(Vec<Value>),
    /// A last message from the user.
    Instruction(String),
}

impl Edit {
    fn apply(&self, request: &mut Value) {
        match self {
            Self::Tools(listed) => request["tools"] = listed.iter().map(as_a_function).collect(),
            Self::Instruction(text) => {
                if let Some(messages) = request["messages"].as_array_mut() {
                    messages.push(json!({"role": "user", "content": text}));
                }
            }
        }
    }
}

/// Gives the base URL to use in place of `base_url`.
pub(crate) async fn start(base_url: &str, edit: Edit) -> Result<String> {
    let url = format!("{}/chat/completions", base_url.trim_end_matches('/'));
    let relay = async move |Json(mut request): Json<Value>| {
        edit.apply(&mut request);
        match pass_on(&url, &request).await {
            Ok(response) => response,
            Err(error) => (StatusCode::BAD_GATEWAY, error.to_string()),
        }
    };
    serve(Router::new().fallback(relay)).await
}

fn as_a_function(tool: &Value) -> Value {
    let function = json!({
        "name": tool["name"],
        "description": tool["description"],
        "parameters": tool["inputSchema"],
    });
    json!({"type": "function", "function": function})
}

async fn pass_on(url: &str, request: &Value) -> reqwest::Result<(StatusCode, String)> {
    let response = reqwest::Client::new()
        .post(url)
        .header("content-type", "application/json")
        .body(request.to_string())
        .send()
        .await?;
    Ok((response.status(), response.text().await?))
}
