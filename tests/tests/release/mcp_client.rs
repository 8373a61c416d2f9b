//! Calls tools over MCP on loopback, since only an MCP client meets receipts.

use serde_json::{Value, json};
use tokio::net::TcpListener;
use tool_runtime::mcp::{HttpOptions, Server};

const REVISION: &str = "2026-07-28";

/// A client of a server that runs for as long as the test's runtime.
pub struct McpClient {
    url: String,
}

impl McpClient {
    /// Starts `server`, and gives a client of it.
    pub async fn start(server: Server) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/mcp", listener.local_addr().unwrap());
        let handler = server.build().unwrap();
        tokio::spawn(handler.serve_http(listener, HttpOptions::new(), std::future::pending()));
        Self { url }
    }

    /// The result of one call.
    pub async fn call(&self, token: &str, name: &str, arguments: &Value) -> Value {
        self.send(token, json!({"name": name, "arguments": arguments}))
            .await
    }

    /// Repeats a call that asked for approval, with the user's yes.
    pub async fn approve(
        &self,
        token: &str,
        name: &str,
        arguments: &Value,
        state: &Value,
    ) -> Value {
        let params = json!({
            "name": name,
            "arguments": arguments,
            "requestState": state,
            "inputResponses": {"approve": {"action": "accept", "content": {"approve": true}}},
        });
        self.send(token, params).await
    }

    async fn send(&self, token: &str, mut params: Value) -> Value {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": REVISION,
            "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
        });
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
        let response = reqwest::Client::new()
            .post(&self.url)
            .bearer_auth(token)
            .header("content-type", "application/json")
            .header("accept", "application/json, text/event-stream")
            .header("mcp-protocol-version", REVISION)
            .header("mcp-method", "tools/call")
            .header("mcp-name", params["name"].as_str().unwrap())
            .body(body.to_string())
            .send()
            .await
            .unwrap();
        let reply: Value = serde_json::from_str(&response.text().await.unwrap()).unwrap();
        reply["result"].clone()
    }
}

/// The error's code in an MCP result, or `ok`.
pub fn mcp_code(result: &Value) -> String {
    if result["isError"] == false {
        return "ok".to_owned();
    }
    let text = result["content"][0]["text"].as_str().unwrap();
    let error: Value = serde_json::from_str(text).unwrap();
    error["error"].as_str().unwrap().to_owned()
}
