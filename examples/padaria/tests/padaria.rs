//! O README mostra o que o programa imprime.

use std::process::Command;

const README: &str = include_str!("../README.md");

fn executar(argumentos: &[&str]) -> String {
    let saida = Command::new(env!("CARGO_BIN_EXE_padaria"))
        .args(argumentos)
        .output()
        .unwrap();
    assert!(saida.status.success(), "{saida:?}");
    String::from_utf8(saida.stdout).unwrap()
}

#[test]
fn o_readme_mostra_as_respostas() {
    let respostas = executar(&["replay", "chamadas.jsonl"]);
    assert!(README.contains(&format!("```json\n{respostas}```")));
}

#[test]
fn o_readme_mostra_a_descricao() {
    let pagina = executar(&["export", "--format", "markdown"]);
    let (_, encomendar) = pagina.split_once("## encomendar\n\n").unwrap();
    assert!(README.contains(&format!("```markdown\n{encomendar}```")));
}

#[test]
fn o_lint_nao_encontra_nada() {
    executar(&["lint", "--deny"]);
}

#[test]
fn a_linha_de_comando_escolhe_outro_idioma() {
    let respostas = executar(&["replay", "chamadas.jsonl", "--language", "en"]);
    assert!(respostas.contains("must be at most 50; got 60"));
}
