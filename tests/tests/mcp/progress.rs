//! Which of a tool's reports reach its client.

use serde_json::json;
use tool_runtime::mcp::Server;
use tool_runtime::{Context, Progress, catalog, tool};

use crate::mcp::harness::http::{Events, Running};

/// Goes back and forth.
#[tool]
async fn wander(#[context] cx: &Context) {
    for done in [f64::NAN, 0.0, 5.0, 3.0, 5.0, f64::INFINITY, 6.0] {
        cx.progress(Progress::new(done));
    }
}

#[tokio::test]
async fn only_progress_that_increases_is_sent() {
    let server = Running::start(Server::new(catalog![wander].unwrap().bind(())));
    let params = json!({"name": "wander", "_meta": {"progressToken": 7}});
    let request = server.client.request("", "tools/call", params);
    let mut events = Events::new(request.send().await.unwrap());
    let mut sent = Vec::new();
    loop {
        let message = events.next().await;
        if message["method"] != "notifications/progress" {
            break;
        }
        sent.push(message["params"]["progress"].as_f64());
    }
    assert_eq!(sent, [Some(0.0), Some(5.0), Some(6.0)]);
}
