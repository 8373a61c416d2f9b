//! A client from before 2026-07-28, which has a session over HTTP.

use reqwest::{Method, RequestBuilder, Response};
use serde_json::Value;

use super::http::{Client, last_message};
use super::messages::{LEGACY, call, initialize, initialized};

#[derive(Clone)]
pub struct Legacy {
    client: Client,
    token: String,
    id: String,
}

impl Legacy {
    pub async fn send_initialize(client: &Client, token: &str) -> Response {
        let request = client.bare(Method::POST, token);
        request.body(initialize().to_string()).send().await.unwrap()
    }

    /// What the server says of itself in the handshake.
    pub async fn introduction(client: &Client) -> Value {
        last_message(Self::send_initialize(client, "ana").await).await["result"].clone()
    }

    /// A session that has sent nothing but `initialize`.
    pub async fn abandoned(client: &Client, token: &str) -> Self {
        let response = Self::send_initialize(client, token).await;
        assert_eq!(response.status(), 200);
        let id = response.headers()["mcp-session-id"].to_str().unwrap();
        let id = id.to_owned();
        last_message(response).await;
        Self {
            client: client.clone(),
            token: token.to_owned(),
            id,
        }
    }

    pub async fn open(client: &Client, token: &str) -> Self {
        let session = Self::abandoned(client, token).await;
        assert_eq!(session.post(&initialized()).await.status(), 202);
        session
    }

    /// The same session id, with another caller's token.
    pub fn used_by(&self, token: &str) -> Self {
        Self {
            token: token.to_owned(),
            ..self.clone()
        }
    }

    pub fn request(&self, method: Method) -> RequestBuilder {
        self.client
            .bare(method, &self.token)
            .header("mcp-protocol-version", LEGACY)
            .header("mcp-session-id", &self.id)
    }

    pub async fn post(&self, message: &Value) -> Response {
        let request = self.request(Method::POST).body(message.to_string());
        request.send().await.unwrap()
    }

    pub async fn call(&self, id: u32, name: &str) -> Value {
        last_message(self.post(&call(id, name)).await).await["result"].clone()
    }
}
