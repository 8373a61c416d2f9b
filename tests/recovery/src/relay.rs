//! Shows a model rmcp's schemas to the byte.
//!
//! `eval` would publish them again in this library's own form. The relay stands between `eval` and
//! the model's server, and puts the originals back.

use anyhow::Result;
use axum::http::StatusCode;
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::loopback::serve;

/// Gives the base URL to use in place of `base_url`. `listed` is from MCP's `tools/list`.
pub(crate) async fn start(base_url: &str, listed: &[Value]) -> Result<String> {
    let tools: Value = listed.iter().map(as_a_function).collect();
    let url = format!("{}/chat/completions", base_url.trim_end_matches('/'));
    let relay = async move |Json(mut request): Json<Value>| {
        request["tools"] = tools;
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
