//! The manual's sample files are ones that the commands accept.

use std::process::Command;

use tool_runtime::tooling::eval::Case;

fn json_blocks(section: &str) -> Vec<&'static str> {
    let mut sections = include_str!("../../../docs/command-line.md").split("\n## ");
    let text = sections.find(|text| text.starts_with(section)).unwrap();
    let starts = text.split("```json\n").skip(1);
    starts
        .map(|rest| rest.split_once("```").unwrap().0)
        .collect()
}

#[test]
fn eval_reads_the_sample_cases() {
    let file = json_blocks("eval").concat();
    assert_eq!(Case::read(file.as_bytes()).unwrap().len(), 3);
}

#[test]
fn check_reads_the_sample_calls() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, json_blocks("check").concat()).unwrap();
    let mut check = Command::new(env!("CARGO_BIN_EXE_kiosk"));
    let output = check.arg("check").arg(file.path()).output().unwrap();
    // This program has other tools, so a line that was read is refused for its name.
    let answers = String::from_utf8(output.stdout).unwrap();
    assert_eq!(answers.matches("unknown_tool").count(), 2, "{answers}");
}
