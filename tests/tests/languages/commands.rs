//! `--language`, on an application whose catalog is in English.

use std::process::{Command, Output};

fn kiosk(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_kiosk"))
        .args(arguments)
        .output()
        .unwrap()
}

fn printed(arguments: &[&str]) -> String {
    String::from_utf8(kiosk(arguments).stdout).unwrap()
}

#[test]
fn the_flag_goes_before_or_after_the_command() {
    let called = printed(&["--language", "pt", "call", "nada"]);
    assert!(called.contains("Não existe a ferramenta"), "{called}");
    let page = printed(&["export", "--format", "markdown", "--language", "pt-BR"]);
    assert!(page.starts_with("# Ferramentas"), "{page}");
}

#[test]
fn an_unknown_language_is_told_the_known_ones() {
    let run = kiosk(&["--language", "es", "export"]);
    assert_eq!(run.status.code(), Some(2));
    let told = String::from_utf8(run.stderr).unwrap();
    assert!(told.contains("write en for English, or pt"), "{told}");
}
