//! The README shows this program and what it prints.

#[test]
fn the_readme_has_the_source_and_its_output() {
    let readme = include_str!("../../../README.md");
    let (_, source) = include_str!("../src/main.rs").split_once("\n\n").unwrap();
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_minimal"))
        .output()
        .unwrap();
    assert!(readme.contains(&format!("```rust\n{source}```")));
    assert!(readme.contains(&format!(
        "```json\n{}```",
        String::from_utf8(output.stdout).unwrap()
    )));
}
