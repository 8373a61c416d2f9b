//! What a server says of itself.

use serde_json::json;
use tool_runtime::mcp::Server;
use tool_runtime::mcp::rmcp::model::Icon;

use crate::mcp::harness::folder::Folder;
use crate::mcp::harness::http::Running;
use crate::mcp::harness::legacy::Legacy;

#[tokio::test]
async fn clients_of_both_eras_get_the_instructions_and_the_icons() {
    let folder = Folder::new();
    let server = Running::start(
        Server::new(folder.dispatcher())
            .with_icon(Icon::new("data:image/png;base64,AA==").with_mime_type("image/png"))
            .with_name("bank", "2.0")
            .with_icon(Icon::new("data:image/webp;base64,AA=="))
            .with_instructions("Amounts are in cents."),
    );
    let identity = json!({
        "name": "bank",
        "version": "2.0",
        "icons": [
            {"src": "data:image/png;base64,AA==", "mimeType": "image/png"},
            {"src": "data:image/webp;base64,AA=="}
        ]
    });
    let older = Legacy::introduction(&server.client).await;
    assert_eq!(older["instructions"], "Amounts are in cents.");
    assert_eq!(older["serverInfo"], identity);
    let newer = &server.client.send("", "server/discover", json!({})).await["result"];
    assert_eq!(newer["instructions"], "Amounts are in cents.");
    assert_eq!(
        newer["_meta"]["io.modelcontextprotocol/serverInfo"],
        identity
    );
}

#[tokio::test]
async fn a_plain_server_offers_only_tools_that_do_not_change() {
    let folder = Folder::new();
    let server = Running::start(Server::new(folder.dispatcher()));
    let introduction = Legacy::introduction(&server.client).await;
    assert_eq!(introduction["capabilities"], json!({"tools": {}}));
    assert_eq!(introduction["serverInfo"]["name"], "tool-runtime");
    assert_eq!(introduction["serverInfo"].get("icons"), None);
    assert_eq!(introduction.get("instructions"), None);
}
