//! What the loop tells a model between its turns.

use serde_json::json;
use tool_runtime::agent::Agent;
use tool_runtime::provider::{Api, Provider};
use tool_tests::model::{Model, calls, says};

use crate::languages::in_portuguese;

#[tokio::test]
async fn the_loops_instructions_and_refusals_follow() {
    let model = Model::start([
        says("Olá."),
        calls(&[("tocar", json!({}))]),
        calls(&[("consultar", json!({"pedido": ""}))]),
        calls(&[("alterar", json!({}))]),
        says("Certo."),
    ])
    .await;
    let endpoint = model.endpoint(Provider::new(Api::Anthropic).with_model("m"));
    let session = in_portuguese().bind(()).session();
    let mut agent = Agent::new(endpoint, session).with_first_tool("consultar");
    agent.send("Oi.").await.unwrap();
    agent.send("Deixa para lá.").await.unwrap();

    let history = json!(agent.history()).to_string();
    for sentence in [
        "Responda com uma chamada à ferramenta consultar.",
        "Agora só é possível chamar consultar.",
        "(vazio)",
        "O usuário preferiu enviar uma nova mensagem.",
    ] {
        assert!(history.contains(sentence), "{sentence} in {history}");
    }
}
