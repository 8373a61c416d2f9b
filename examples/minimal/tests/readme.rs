//! The README shows this program and what it prints.

use std::process::Command;

#[test]
fn the_readme_has_the_source_and_its_output() {
    let readme = include_str!("../../../README.md");
    // The README leaves out the comment that opens the file.
    let (_, source) = include_str!("../src/main.rs").split_once("\n\n").unwrap();
    assert!(readme.contains(&format!("```rust\n{source}```")));

    let output = Command::new(env!("CARGO_BIN_EXE_minimal"))
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(readme.contains(&format!("```text\n{printed}```")));
}
