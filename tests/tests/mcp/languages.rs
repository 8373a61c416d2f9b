//! A server whose dispatcher speaks Portuguese.

use serde_json::json;
use tool_runtime::Language;

use crate::harness::folder::Folder;
use crate::harness::http::{Running, with_names};

#[tokio::test]
async fn the_listing_the_question_and_the_protocols_errors_follow() {
    let folder = Folder::new();
    let dispatcher = folder.dispatcher().with_language(Language::Portuguese);
    let server = Running::start(with_names(dispatcher));
    let client = &server.client;

    let listing = client
        .send("ana", "tools/list", json!({}))
        .await
        .to_string();
    assert!(listing.contains("Uma pessoa precisa aprovar a chamada"));
    assert!(listing.contains("Copie-o exatamente"), "{listing}");

    let asked = client.call("ana", "wire", json!({})).await.to_string();
    assert!(asked.contains("Permitir wire com"), "{asked}");
    assert!(asked.contains("Executar esta chamada"), "{asked}");

    let capabilities = json!({"io.modelcontextprotocol/clientCapabilities": {}});
    let params = json!({"name": "wire", "_meta": capabilities});
    let error = &client.send("ana", "tools/call", params).await["error"];
    assert_eq!(error["code"], -32021);
    assert!(
        error.to_string().contains("não tem como pedi-la"),
        "{error}"
    );
}
