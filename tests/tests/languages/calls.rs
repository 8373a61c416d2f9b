//! Refusals, repairs and notes.

use serde_json::json;
use tool_runtime::{CheckedCall, Language, Next, Outcome, Output, Session, ToolError};
use tool_tests::problems;

use crate::languages::{in_english, in_portuguese};

fn session() -> Session {
    in_portuguese().bind(()).session()
}

#[track_caller]
fn message(session: &Session, name: &str, arguments: &str) -> String {
    let outcome = session.call_blocking(name, arguments);
    outcome.error().unwrap().message().to_owned()
}

#[test]
fn codes_and_keys_stay_and_the_words_change() {
    let outcome = session().call_blocking("estornar", r#"{"centavos": 0}"#);
    let expected = json!({
        "error": "invalid_arguments",
        "message": "A chamada não foi executada. Corrija estes 2 problemas e chame estornar de novo.",
        "retryable": true,
        "problems": [
            {"path": "centavos", "message": "deve ser no mínimo 1; você enviou 0"},
            {"path": "pedido", "message": "está faltando; envie uma string"},
        ],
    });
    assert_eq!(outcome.to_text(), expected.to_string());
}

#[test]
fn faults_before_the_schema_follow() {
    let session = session();
    assert_eq!(
        message(&session, "estorna", "{}"),
        r#"Não existe a ferramenta "estorna". Você quis dizer estornar?"#
    );
    assert_eq!(
        message(&session, "consultar", "{'pedido': 1}"),
        "Os argumentos não são um JSON válido (linha 1, coluna 2). \
         Envie um objeto JSON, com os nomes e as strings entre aspas duplas."
    );
}

#[test]
fn guards_follow() {
    let session = session();
    let arguments = r#"{"pedido": "A1", "centavos": 300}"#;
    assert_eq!(
        message(&session, "estornar", arguments),
        "Chame primeiro consultar com pedido \"A1\" e leia o resultado; \
         depois, chame estornar de novo. Uma consulta vale por 1 hora."
    );
    assert!(
        session
            .call_blocking("consultar", r#"{"pedido": "A1"}"#)
            .is_ok()
    );
    assert_eq!(
        session.call_blocking("estornar", arguments).to_text(),
        "Feito."
    );
    assert_eq!(
        message(&session, "estornar", arguments),
        "estornar permite no máximo 500 na soma de centavos na mesma conversa. \
         O limite só comporta mais 200, e a chamada pode pedir no máximo isso. \
         Consulte o usuário antes de alterar o valor."
    );
}

#[test]
fn approvals_follow() {
    let session = session();
    let waiting = session.call_blocking("alterar", "{}");
    assert_eq!(waiting.code(), "approval_required");
    assert!(waiting.to_text().contains("aguarda a aprovação"));

    let id = waiting.pending().unwrap().id();
    let denied = pollster::block_on(session.deny(id, "hoje não"));
    assert!(denied.to_text().contains("O motivo informado: hoje não"));
    let too_late = pollster::block_on(session.approve(id));
    assert!(too_late.to_text().contains("não está pendente"));
}

#[test]
fn repairs_and_notes_follow() {
    let session = session();
    let outcome = session.call_blocking("consultar", r#"{"pedido": 123456789}"#);
    assert_eq!(
        outcome.repairs()[0].message(),
        "um número foi lido como texto"
    );
    assert_eq!(
        outcome.to_text(),
        "12345678\n[Cortado: falta 1 de 9 bytes. Faça uma chamada mais restrita para ver o restante.]"
    );
    assert_eq!(
        session.call_blocking("tocar", "{}").to_text(),
        "[audio/wav, 2 bytes, não exibido]"
    );
}

#[test]
fn an_internal_error_follows_though_its_body_knows_no_language() {
    async fn quote(_: CheckedCall, next: Next) -> Result<Output, ToolError> {
        Ok(next.run().await.unwrap_err().message().into())
    }
    let expected = "A ferramenta falhou por um motivo que outros argumentos não resolvem. \
                    Não repita a chamada; avise o usuário.";
    assert_eq!(message(&session(), "falhar", "{}"), expected);

    let layered = in_portuguese().bind(()).with_layer(quote).session();
    assert_eq!(layered.call_blocking("falhar", "{}").to_text(), expected);
}

#[test]
fn two_dispatchers_of_one_catalog_speak_two_languages_and_share_a_store() {
    let english = in_english().bind(());
    let portuguese = english.clone().with_language(Language::Portuguese);
    let (english, portuguese) = (english.conversation("c"), portuguese.conversation("c"));
    assert!(
        english
            .call_blocking("consultar", r#"{"pedido": "A1"}"#)
            .is_ok()
    );

    let arguments = r#"{"pedido": "A1", "centavos": 1}"#;
    assert_eq!(
        portuguese.call_blocking("estornar", arguments).to_text(),
        "Feito."
    );
    assert_eq!(
        english.call_blocking("estornar", arguments).to_text(),
        "Done."
    );
    assert_eq!(
        problems(&english.call_blocking("consultar", "{}")),
        ["pedido is missing; send a string"]
    );
}

#[test]
fn an_error_keeps_its_words_in_an_outcome_of_the_hosts_own() {
    let error = session()
        .call_blocking("falhar", "{}")
        .into_result()
        .unwrap_err();
    assert_eq!(error, ToolError::new("internal_error", error.message()));
    assert!(
        Outcome::from(error)
            .to_text()
            .contains("A ferramenta falhou")
    );
}
