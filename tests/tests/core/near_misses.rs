//! Calls that nearly fit are repaired, or are told what part is wrong.

use serde_json::json;
use tool_runtime::{catalog, tool};
use tool_tests::{call, echo, problems};

use crate::core::edges::taking;

#[test]
fn markup_that_swallowed_a_parameter_is_refused() {
    let catalog = echo!(text: String, label: Option<String>, lines: Option<Vec<String>>);
    for text in [
        "hi</text>\n<parameter name=\"label\">x",
        "hi</parameter><ns:parameter name='label'>x",
        "hi\n<parameter=label>\nx",
        "hi</arg_value><arg_key>label</arg_key>",
        "hi</text>\n<label>x</label>",
        "hi</parameter>\n<label>x</label>",
        "hi</param><param name=\"label\">x",
    ] {
        let arguments = json!({"text": text}).to_string();
        for arguments in [arguments.replace('<', r"\u003c"), arguments] {
            let found = problems(&call(&catalog, &arguments));
            assert!(
                found[0].starts_with(r#"text holds markup for the parameter "label""#),
                "{found:?}"
            );
        }
    }
    let nested = json!({"text": "a", "lines": ["b", "<parameter name=\"label\">x"]});
    assert!(problems(&call(&catalog, &nested.to_string()))[0].starts_with("lines[1] holds markup"));
}

#[test]
fn markup_that_swallowed_a_field_is_refused_too() {
    #[derive(Debug, serde::Deserialize, schemars::JsonSchema)]
    #[expect(dead_code)]
    struct Note {
        text: String,
        label: Option<String>,
    }
    let arguments = json!({"notes": [{"text": "hi</text>\n<parameter name=\"label\">x"}]});
    let found = problems(&call(&echo!(notes: Vec<Note>), &arguments.to_string()));
    assert!(
        found[0].starts_with("notes[0].text holds markup"),
        "{found:?}"
    );
}

#[test]
fn other_markup_is_text() {
    let catalog = echo!(text: String, label: Option<String>);
    for arguments in [
        json!({"text": "<label>Name</label>"}),
        json!({"text": "<svg><text>a</text><label>b</label></svg>"}),
        json!({"text": "/// <param name=\"label\">The label.</param>"}),
        json!({"text": "<parameter name=\"colour\">red"}),
        json!({"text": "<parameter name=\"label\">x", "label": "sent"}),
    ] {
        assert!(
            call(&catalog, &arguments.to_string()).is_ok(),
            "{arguments}"
        );
    }
}

#[test]
fn a_tool_can_allow_markup() {
    /// Edits a prompt.
    #[tool(allow_markup)]
    fn edit(#[doc = "Text."] _text: String, #[doc = "A label."] label: Option<String>) -> String {
        format!("{label:?}")
    }
    let arguments = json!({"_text": "<parameter name=\"label\">x"}).to_string();
    assert_eq!(call(&catalog![edit].unwrap(), &arguments).to_text(), "None");
}

#[test]
fn malformed_json_is_told_its_real_cause() {
    let catalog = echo!(v: serde_json::Value);
    for (text, advice) in [
        (r#"{"v": "x",}"#, "Remove the comma"),
        (r#"{"v": [[1, 2, ]]}"#, "Remove the comma"),
        (r#"{"v": True}"#, "in lower case"),
        (r#"{"v": {"a": None}}"#, "in lower case"),
        ("{\"v\": \"a\nb\"}", r"line break in a string as \n"),
        (r#"{"v": "C:\Users\x"}"#, "each backslash in a string twice"),
        (r#"{"v": "C:\users"}"#, "each backslash in a string twice"),
        (
            r#"{"v": "say "hi" now"}"#,
            r#"a quote inside a string as \""#,
        ),
        (r#"{"v": "a" "w": 1}"#, "Put a comma"),
        (r#"{"v" 1}"#, "Put a colon"),
        (r#"{"v": "it\'s"}"#, "apostrophe with no backslash"),
        (r#"{"v": 49,90}"#, "decimal point"),
        (r#"{"v": NaN}"#, "plain digits"),
        (r#"{"v": .5}"#, "plain digits"),
        ("{\"v\": 1 // one\n}", "Remove the comment"),
        (r#"{"v": [1}}"#, "Close each ["),
        ("{'v': 'x'}", "in double quotes"),
        ("{v: 1}", "in double quotes"),
        (r#"{"v": 1} Done!"#, "and nothing else"),
    ] {
        let outcome = call(&catalog, text);
        let error = outcome.error().unwrap();
        assert_eq!(error.code(), "invalid_json", "{text}");
        assert!(error.message().contains(advice), "{text}: {error}");
    }
}

#[test]
fn an_accent_is_repaired_where_one_name_matches() {
    let choices = json!(["cartão", "São Paulo", "avó", "avô", "pais", "país", "мой"]);
    let schema = json!({"type": "object", "properties": {"descricao": {"enum": choices}}, "additionalProperties": false});
    let tool = tool_runtime::DynamicTool::new("t", "A tool.", schema, |arguments, _| async move {
        Ok(arguments["descricao"].as_str().unwrap_or_default().into())
    });
    let catalog = tool_runtime::Catalog::new().with_tool(tool).unwrap();
    let send = |text: &str| call(&catalog, &json!({"descrição": text}).to_string());
    for (sent, meant) in [
        ("cartao", "cartão"),
        ("Sa\u{303}o Paulo", "São Paulo"),
        ("sao_paulo", "São Paulo"),
        ("avo\u{301}", "avó"),
        ("PAIS", "pais"),
        ("PAÍS", "país"),
    ] {
        assert_eq!(send(sent).to_text(), meant);
    }
    for unclear in ["avo", "мои", "cartâo"] {
        assert_eq!(send(unclear).code(), "invalid_arguments", "{unclear}");
    }
    let exact = catalog.bind(()).with_repair(false).session();
    let outcome = exact.call_blocking("t", &json!({"descricao": "Sa\u{303}o Paulo"}).to_string());
    assert!(problems(&outcome)[0].contains("accents are separate characters"));
}

#[test]
fn a_decimal_comma_is_told_to_be_a_point() {
    let nullable = json!({"anyOf": [{"type": "number"}, {"type": "null"}]});
    for catalog in [
        echo!(p: f64),
        echo!(p: rust_decimal::Decimal),
        taking(nullable),
    ] {
        for text in ["49,90", "R$ 1.234,5", "-0,125"] {
            let found = problems(&call(&catalog, &json!({"p": text}).to_string()));
            assert!(found[0].contains("with a decimal point"), "{found:?}");
        }
    }
    let found = problems(&call(&echo!(p: f64), r#"{"p": "1,000"}"#));
    assert!(found[0].contains("thousands separators"), "{found:?}");
}

#[test]
fn a_duration_or_a_url_is_told_which_part_is_wrong() {
    let (span, url) = (echo!(v: jiff::Span), echo!(v: url::Url));
    for (catalog, text, advice) in [
        (&span, "PT1.5S", "whole number"),
        (&span, "-PT1H", "cannot have a sign"),
        (&span, "P1W2D", "Weeks must stand alone"),
        (&span, "P1H", "Put a T"),
        (&span, "PT1H30S", "a zero for the unit in between"),
        (&url, "https://example.com/?a[]=1", r#"Write "[" as %5B"#),
        (&url, "https://example.com/a b", r#"Write " " as %20"#),
        (&url, "https://example.com/ação", r#"Write "ç" as %C3%A7"#),
        (&url, "https://[::1]/100%", r#"Write "%" as %25"#),
        (&url, "https://ação.example/", "xn--"),
        (&url, "example.com/a", "start with a scheme"),
    ] {
        let found = problems(&call(catalog, &json!({"v": text}).to_string()));
        assert!(found[0].contains(advice), "{found:?}");
    }
    let secret = echo!(#[arg(sensitive)] v: url::Url);
    assert!(
        !call(&secret, r#"{"v": "https://a.example/|"}"#)
            .to_text()
            .contains("%7C")
    );
}
