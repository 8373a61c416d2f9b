//! A server in this process, and a client of revision 2026-07-28.

use reqwest::RequestBuilder;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tool_runtime::Dispatcher;
use tool_runtime::mcp::{Caller, Handler, HttpOptions, Server};

use super::messages::yes;
use super::{PATIENCE, soon, until};

/// The token is `caller`, or `caller conversation`.
pub fn with_names(dispatcher: Dispatcher) -> Server {
    Server::new(dispatcher).with_callers(|request| {
        let token = request.bearer_token()?;
        match token.split_once(' ') {
            Some((id, conversation)) => Some(Caller::new(id).with_conversation(conversation)),
            None => Some(Caller::new(token)),
        }
    })
}

/// A server that stops when this is dropped.
pub struct Running {
    pub client: Client,
    stop: Option<oneshot::Sender<()>>,
    thread: std::thread::JoinHandle<()>,
}

impl Running {
    pub fn start(server: Server) -> Self {
        Self::start_with(server, HttpOptions::new())
    }

    pub fn start_with(server: Server, options: HttpOptions) -> Self {
        Self::serve(server.build().unwrap(), options)
    }

    /// The server has one thread of its own. So a single body that blocks the executor stalls the
    /// whole server, and the test can still time out.
    pub fn serve(handler: Handler, options: HttpOptions) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let client = Client::new(listener.local_addr().unwrap().to_string());
        let (stop, stopped) = oneshot::channel();
        let serve = async move {
            let listener = TcpListener::from_std(listener).unwrap();
            let shutdown = async { _ = stopped.await };
            handler.serve_http(listener, options, shutdown).await
        };
        let thread = std::thread::spawn(move || {
            let mut builder = tokio::runtime::Builder::new_current_thread();
            let runtime = builder.enable_all().build().unwrap();
            _ = runtime.block_on(serve);
            runtime.shutdown_background();
        });
        Self {
            client,
            stop: Some(stop),
            thread,
        }
    }

    /// Returns once the server has begun to stop.
    pub async fn begin_to_stop(&mut self) {
        self.stop = None;
        self.client.wait_until_turned_away().await;
    }

    pub async fn wait_until_stopped(&self) {
        until("the server to stop", || self.thread.is_finished()).await;
    }
}

/// Serves an application's own router for as long as the test runs.
pub async fn serve_router(router: axum::Router) -> Client {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = Client::new(listener.local_addr().unwrap().to_string());
    tokio::spawn(axum::serve(listener, router).into_future());
    client
}

#[derive(Clone)]
pub struct Client {
    pub address: String,
    http: reqwest::Client,
}

impl Client {
    pub fn new(address: String) -> Self {
        // With a connection for each request, dropping a request is a disconnection.
        let builder = reqwest::Client::builder().pool_max_idle_per_host(0);
        let http = builder.no_proxy().timeout(PATIENCE).build().unwrap();
        Self { address, http }
    }

    /// A request with no token.
    pub fn at(&self, method: reqwest::Method, path: &str) -> RequestBuilder {
        self.http
            .request(method, format!("http://{}{path}", self.address))
    }

    /// A request with the headers that every revision has.
    pub fn bare(&self, method: reqwest::Method, token: &str) -> RequestBuilder {
        self.at(method, "/mcp")
            .bearer_auth(token)
            .header("content-type", "application/json")
            .header("accept", "application/json, text/event-stream")
    }

    pub fn request(&self, token: &str, method: &str, params: Value) -> RequestBuilder {
        let mut request = self
            .bare(reqwest::Method::POST, token)
            .header("mcp-protocol-version", "2026-07-28")
            .header("mcp-method", method);
        if let Some(name) = params["name"].as_str().or(params["uri"].as_str()) {
            request = request.header("mcp-name", name);
        }
        request.body(body(method, params))
    }

    pub async fn send(&self, token: &str, method: &str, params: Value) -> Value {
        let response = self.request(token, method, params).send().await.unwrap();
        last_message(response).await
    }

    pub async fn call(&self, token: &str, name: &str, arguments: Value) -> Value {
        let params = json!({"name": name, "arguments": arguments});
        let response = self.send(token, "tools/call", params).await;
        response["result"].clone()
    }

    /// The names on the first page of tools.
    pub async fn tool_names(&self, token: &str) -> Vec<String> {
        let listed = self.send(token, "tools/list", json!({})).await;
        let Some(tools) = listed["result"]["tools"].as_array() else {
            panic!("no tools in {listed}");
        };
        let name = |tool: &Value| tool["name"].as_str().unwrap().to_owned();
        tools.iter().map(name).collect()
    }

    /// Starts a call without arguments. Aborting the task disconnects.
    pub fn start_call(&self, token: &str, name: &str) -> JoinHandle<Value> {
        let request = self.request(token, "tools/call", json!({"name": name}));
        tokio::spawn(async {
            match request.send().await {
                Ok(response) => last_message(response).await["result"].clone(),
                Err(error) => json!(error.to_string()),
            }
        })
    }

    /// Sends a call without arguments again, with a yes to the question in `asked`.
    pub async fn approve(&self, token: &str, name: &str, asked: &Value) -> Value {
        let params = json!({
            "name": name,
            "arguments": {},
            "requestState": asked["requestState"],
            "inputResponses": {"approve": yes()}
        });
        self.send(token, "tools/call", params).await["result"].clone()
    }

    /// Returns once the server answers no further request.
    pub async fn wait_until_turned_away(&self) {
        let list = || self.request("", "tools/list", json!({})).send();
        soon("the listener to close", async {
            while list().await.is_ok() {}
        })
        .await;
    }
}

/// The text of a request.
pub fn body(method: &str, mut params: Value) -> String {
    let meta = &mut params["_meta"];
    meta["io.modelcontextprotocol/protocolVersion"] = json!("2026-07-28");
    let capabilities = &mut meta["io.modelcontextprotocol/clientCapabilities"];
    if capabilities.is_null() {
        *capabilities = json!({"elicitation": {}});
    }
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string()
}

/// The body is JSON, or a stream of events whose last message is the response.
pub async fn last_message(response: reqwest::Response) -> Value {
    let status = response.status();
    let body = response.text().await.unwrap();
    match body.lines().rfind(|line| line.contains("jsonrpc")) {
        Some(line) => serde_json::from_str(line.trim_start_matches("data:")).unwrap(),
        None => panic!("no message in {status}: {body}"),
    }
}

/// A stream of events, read as they come.
pub struct Events {
    response: reqwest::Response,
    unread: String,
}

impl Events {
    pub fn new(response: reqwest::Response) -> Self {
        Self {
            response,
            unread: String::new(),
        }
    }

    pub async fn next(&mut self) -> Value {
        loop {
            while let Some(end) = self.unread.find('\n') {
                let line: String = self.unread.drain(..=end).collect();
                if line.contains("jsonrpc") {
                    return serde_json::from_str(line.trim_start_matches("data:")).unwrap();
                }
            }
            let chunk = self.response.chunk().await.unwrap().expect("a message");
            self.unread.push_str(str::from_utf8(&chunk).unwrap());
        }
    }
}
