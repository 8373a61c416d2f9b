//! The awkward tools run, and are described rightly.

#[test]
fn each_runs_with_its_checks() {
    let session = compile_library::catalog().unwrap().bind(()).session();
    for (name, arguments, expected) in [
        ("refund", r#"{"id":"A"}"#, "precondition_failed"),
        ("get_order", r#"{"id":"A"}"#, "A"),
        ("refund", r#"{"id":"A"}"#, "A"),
        ("shadowed", r#"{"words":["a"],"count":2}"#, "3"),
        ("shadowed", r#"{"words":["long"]}"#, "invalid_arguments"),
        ("match", r#"{"type":"a"}"#, "a"),
        ("match", r#"{"type":"longer"}"#, "tool_error"),
        ("aliases", r#"{"number":3,"digits":"45"}"#, "3453"),
        ("aliases", "{}", "tool_error"),
        ("aliases", r#"{"number":4}"#, "invalid_arguments"),
        ("aliases", r#"{"digits":"x"}"#, "invalid_arguments"),
        ("absent", "{}", "unknown_tool"),
        ("included", r#"{"amount":1}"#, "1"),
        ("double", r#"{"number":10}"#, "20"),
        ("double", r#"{"number":11}"#, "invalid_arguments"),
        ("takes_private", r#"{"options":{"flag":true}}"#, "true"),
    ] {
        let outcome = session.call_blocking(name, arguments);
        let answer = match outcome.error() {
            Some(error) => error.code().to_owned(),
            None => outcome.to_text(),
        };
        assert_eq!(answer, expected, "{name} {arguments}");
    }
}

#[test]
fn every_way_to_write_docs_is_read() {
    let catalog = compile_library::catalog().unwrap();
    for (name, description) in [
        ("included", "Comes from a file."),
        ("starred", "Is a block comment.\n\nReturns: Nothing."),
        (
            "interrupted",
            "Está em português, com um atributo no meio.\n\nQuando usar: Às vezes.",
        ),
        ("double", "Doubles."),
    ] {
        assert_eq!(catalog.tool(name).unwrap().description(), description);
    }
    let schema = catalog.tool("included").unwrap().input_schema().to_json();
    assert_eq!(schema["properties"]["amount"]["description"], "How much.");
}
