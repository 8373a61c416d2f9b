//! Loading catalog files, writing snapshots and counting tokens.

use serde_json::{Value, json};
use tool_runtime::provider::{Api, Provider, to_mcp};
use tool_runtime::tooling::{assert_snapshot, cost, diff, load, snapshot};
use tool_tests::{echo, schema};

use crate::tooling::catalog_of;

#[test]
fn every_format_is_told_by_its_shape() {
    let catalog = echo!(text: String);
    for &api in Api::ALL {
        let tools = Provider::new(api).export(&catalog).tools;
        for document in [
            json!(tools),
            json!({"model": "m", "tools": tools}),
            json!({"toolConfig": {"tools": tools}}),
        ] {
            assert_eq!(
                schema(&catalog_of(document))["properties"],
                schema(&catalog)["properties"],
                "{api}"
            );
        }
    }
    let parameters =
        json!({"type": "OBJECT", "properties": {"nullable": {"type": "STRING", "nullable": true}}});
    let openapi = catalog_of(json!([{"name": "a", "parameters": parameters}]));
    assert_eq!(
        schema(&openapi)["properties"],
        json!({"nullable": {"anyOf": [{"type": "string"}, {"type": "null"}]}})
    );
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_result() {
    let clean = to_mcp(&support::catalog().unwrap());
    let response = json!({"jsonrpc": "2.0", "id": 1, "result": clean});
    let saved = format!("\u{feff}\r\n{response:#}\r\n\r\n").replace('\n', "\r\n");
    assert_eq!(to_mcp(&load(&saved).unwrap().catalog), clean);
    for (text, cause) in [
        ("", "not JSON"),
        ("{\"tools\": [\n{},]}", "trailing comma at line 2"),
        ("{}", "no tools found"),
        (
            r#"{"jsonrpc":"2.0","error":{"code":-32601}}"#,
            "an error response",
        ),
        (
            r#"{"_meta":{"tool-runtime/snapshot":{"version":3}},"tools":[]}"#,
            "format 3",
        ),
        (&" ".repeat((16 << 20) + 1), "16 MiB"),
    ] {
        let error = load(text).unwrap_err();
        assert!(error.to_string().contains(cause), "{cause}");
    }
}

#[test]
fn one_bad_tool_is_reported_and_the_others_load() {
    let tools = json!([
        {"name": "a", "inputSchema": {"$ref": "a.json"}},
        {"type": "web_search"},
        {"name": "b.c"},
        {"name": "b.c"},
        {"name": "d"}
    ]);
    let loaded = load(&json!({"tools": tools, "nextCursor": "2"}).to_string()).unwrap();
    assert_eq!(loaded.catalog.tools().len(), 2);
    assert_eq!(loaded.skipped.len(), 4);
    assert_eq!(
        loaded.skipped[0].to_string(),
        r#"tool `a`: the `$ref` "a.json" is not a pointer into this schema"#
    );
    let export = Provider::new(Api::Anthropic).export(&loaded.catalog);
    assert_eq!(export.tools.len(), 1);
    let note = export.notes[0].to_string();
    assert!(note.starts_with("`b.c` would be rejected"));
}

#[test]
fn a_snapshot_catches_a_narrower_number_type() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, snapshot(&echo!(n: u64))).unwrap();
    assert_snapshot(&echo!(n: u64), &file);
    let failure =
        std::panic::catch_unwind(|| assert_snapshot(&echo!(n: u32), file.path())).unwrap_err();
    let message = failure.downcast_ref::<String>().unwrap();
    assert!(message.contains("breaking: echo n: it must now be at most 4294967295"));
    assert_eq!(
        diff(&catalog_of(to_mcp(&echo!(n: u32))), &echo!(n: u32)),
        [],
        "an export has no widths to compare"
    );
}

#[test]
fn a_snapshot_in_format_1_opens_whole() {
    let stored = include_str!("snapshot-v1.json");
    let loaded = load(stored).unwrap();
    let in_format_2 = include_str!("snapshot-v2.json");
    assert_eq!(snapshot(&loaded.catalog).as_str(), in_format_2);
    assert_eq!(loaded.skipped.len(), 0);
}

#[test]
fn cost_counts_real_tokens_by_tool_and_role() {
    // {"name":"a","input_schema":{"type":"object","properties":{}}} has 61 characters.
    let catalog = catalog_of(json!([{"name": "a"}]));
    let tiny = cost(&catalog, &Provider::new(Api::Anthropic));
    let (name, _) = &tiny.tools[0];
    assert_eq!(name, "a", "{tiny:?}");
    assert!((12..20).contains(&tiny.total), "{tiny:?}");

    for &api in Api::ALL {
        let cost = cost(&support::catalog().unwrap(), &Provider::new(api));
        let (shared_tool, shared_tokens) = &cost.tools[0];
        let (_, first_role) = cost.roles[0];
        let (_, second_role) = cost.roles[1];
        // This one tool is in both roles, so their sum counts it twice.
        assert_eq!(shared_tool, "find_customer");
        assert_eq!(first_role + second_role, cost.total + shared_tokens);
    }
}

#[test]
fn a_file_past_a_limit_is_refused_by_its_name() {
    let refusal = |file: Value| match load(&file.to_string()) {
        Ok(loaded) => loaded.skipped[0].to_string(),
        Err(error) => error.to_string(),
    };
    let with_roles = |roles: usize, description: String| {
        let roles: Value = (0..roles)
            .map(|n| (format!("role{n}"), json!(["t"])))
            .collect();
        let snapshot = json!({"version": 1, "roles": roles});
        json!({
            "tools": [{"name": "t", "description": description}],
            "_meta": {"tool-runtime/snapshot": snapshot}
        })
    };
    let guards = json!({"tool-runtime/guards": {"requires": vec![json!({"tool": "t"}); 101]}});
    let too_large: Vec<_> = (0..200)
        .map(|n| json!({"name": n.to_string(), "parameters": {"pattern": "a{999999}"}}))
        .collect();
    for (file, cause) in [
        (
            json!([{"name": "t", "title": vec![0; 500_000]}]),
            "more than 500000 JSON values",
        ),
        (
            json!([{"name": "t".repeat(257)}]),
            "its name is over 256 bytes",
        ),
        (
            json!([{"name": "t", "_meta": guards}]),
            "more than 100 guards",
        ),
        (json!(too_large), "exceed 400000 nodes"),
        (with_roles(1001, String::new()), "may have 1000 roles"),
        (with_roles(1000, "a".repeat(60_000)), "each role counted"),
    ] {
        assert!(refusal(file).contains(cause), "{cause}");
    }
    let at_the_limit = load(&with_roles(1000, String::new()).to_string()).unwrap();
    assert_eq!(at_the_limit.catalog.roles().len(), 1000);
}

#[test]
fn a_snapshot_is_written_only_on_request() {
    // The test runs itself as a child process, since setting a variable in this one is unsafe.
    if let Some(path) = std::env::var_os("SNAPSHOT_PATH") {
        return assert_snapshot(&echo!(n: u8), path);
    }
    let folder = tempfile::tempdir().unwrap();
    let passes = |update: &str| {
        let output = std::process::Command::new(std::env::current_exe().unwrap())
            .arg("a_snapshot_is_written_only_on_request")
            .env("SNAPSHOT_PATH", folder.path().join("catalog.json"))
            .env("UPDATE_SNAPSHOTS", update)
            .output()
            .unwrap();
        output.status.success()
    };
    assert!(!passes("0"), "there is no snapshot yet");
    assert!(passes("1"));
    assert!(passes("0"), "the snapshot has been written");
}

#[test]
fn a_snapshot_keeps_how_recent_a_lookup_must_be() {
    let requires = json!([{"tool": "look", "within_ms": 5000}]);
    let catalog = catalog_of(
        json!([{"name": "act", "_meta": {"tool-runtime/guards": {"requires": requires}}}]),
    );
    assert!(snapshot(&catalog).contains(r#""within_ms": 5000"#));
}
