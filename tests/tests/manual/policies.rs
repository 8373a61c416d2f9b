//! Each block of TOML in the manual is a policy that the proxy can enforce.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::pages::{pages, read};

/// The real tools of the filesystem and memory servers, and those of the manual's mail server.
fn lock_file() -> String {
    let pinned = include_str!("../../../examples/filesystem/policy.lock");
    let mut lock: Value = serde_json::from_str(pinned).unwrap();
    let text = json!({"type": "string"});
    let send = json!({
        "name": "messages/send",
        "inputSchema": {"type": "object", "properties": {"from": text, "to": text, "body": text}},
    });
    let mut mail = lock["servers"]["memory"].clone();
    mail["tools"] = json!([send]);
    lock["servers"]["mail"] = mail;
    lock.to_string()
}

#[test]
fn the_proxy_accepts_every_block_of_toml() {
    let folder = tempfile::tempdir().unwrap();
    let policy = folder.path().join("policy.toml");
    fs::write(policy.with_extension("lock"), lock_file()).unwrap();

    let mut blocks = 0;
    for page in pages() {
        for rest in read(&page).split("```toml\n").skip(1) {
            fs::write(&policy, rest.split_once("```").unwrap().0).unwrap();
            let mut check = Command::new(env!("CARGO_BIN_EXE_proxy"));
            let output = check.arg("check").arg(&policy).output().unwrap();
            let errors = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success(), "{}: {errors}", page.display());
            blocks += 1;
        }
    }
    assert!(blocks > 0);
}
