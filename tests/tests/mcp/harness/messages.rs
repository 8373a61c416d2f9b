//! Builds MCP's messages, and reads its results.

use serde_json::{Value, json};

/// The last revision that has sessions.
pub const LEGACY: &str = "2025-11-25";

pub fn initialize() -> Value {
    let params = json!({
        "protocolVersion": LEGACY,
        "capabilities": {"elicitation": {}},
        "clientInfo": {"name": "tests", "version": "1"}
    });
    json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params})
}

pub fn initialized() -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/initialized"})
}

/// A call without arguments.
pub fn call(id: u32, name: &str) -> Value {
    let params = json!({"name": name, "arguments": {}});
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
}

pub fn call_with_progress(id: u32, name: &str) -> Value {
    let mut request = call(id, name);
    request["params"]["_meta"] = json!({"progressToken": id});
    request
}

pub fn cancel(id: u32) -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}})
}

/// A yes to the server's question.
pub fn yes_to(question: &Value) -> Value {
    json!({"jsonrpc": "2.0", "id": question["id"], "result": yes()})
}

pub fn yes() -> Value {
    json!({"action": "accept", "content": {"approve": true}})
}

/// Values that JSON's grammar allows and serde_json does not read.
pub fn unreadable_values() -> [String; 3] {
    let nested = "[".repeat(200) + &"]".repeat(200);
    [r#""\ud83d""#.to_owned(), "1e999".to_owned(), nested]
}

#[track_caller]
pub fn text(result: &Value) -> &str {
    match result["content"][0]["text"].as_str() {
        Some(text) => text,
        None => panic!("no text in {result}"),
    }
}

/// The tool error in a result.
#[track_caller]
pub fn refusal(result: &Value) -> Value {
    assert_eq!(result["isError"], true, "{result}");
    serde_json::from_str(text(result)).unwrap()
}
