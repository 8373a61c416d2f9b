//! A near miss of a keyword fails the build of one's own tool, and is a finding in anyone else's.

use serde_json::{Value, json};
use tool_runtime::tooling::{Lint, load};
use tool_runtime::{Catalog, CatalogError, CatalogErrorKind, DynamicTool};

fn with_parameter(schema: &Value) -> Value {
    json!({"type": "object", "properties": {"n": schema}})
}

fn tool(schema: Value) -> DynamicTool {
    DynamicTool::new("count", "Counts.", schema, |_, _| async {
        Ok("Done.".into())
    })
}

fn build(tool: DynamicTool) -> Result<Catalog, CatalogError> {
    Catalog::new().with_tool(tool)
}

fn findings(schema: Value) -> Vec<String> {
    let file = json!([{"name": "count", "description": "Counts.", "inputSchema": schema}]);
    let mut findings = Lint::new().run(&load(&file.to_string()).unwrap().catalog);
    findings.retain(|finding| finding.rule == "misspelt-keyword");
    findings
        .into_iter()
        .map(|finding| finding.message)
        .collect()
}

#[test]
fn the_error_names_the_place_and_the_keyword() {
    let error = build(tool(with_parameter(&json!({"maximun": 10})))).unwrap_err();
    assert_eq!(error.kind(), CatalogErrorKind::InvalidSchema);
    assert_eq!(
        error.to_string(),
        "tool `count`: at `n`: the keyword `maximun` is unknown, and does nothing; \
         did you mean `maximum`? If it is your own, start its name with `x-`"
    );
}

#[test]
fn a_near_miss_is_found_at_any_depth() {
    let draft_7 = "http://json-schema.org/draft-07/schema#";
    for (schema, meant) in [
        (json!({"Maximum": 10}), "maximum"),
        (json!({"max": 10}), "maximum"),
        (json!({"maxLenght": 10}), "maxLength"),
        (json!({"minLenth": 10}), "minLength"),
        (
            json!({"$schema": draft_7, "$id": "n", "max_length": 10}),
            "maxLength",
        ),
        (json!({"items": {"enums": [1]}}), "enum"),
        (json!({"anyOf": [{"require": ["a"]}]}), "required"),
        (json!({"additionalProperty": false}), "additionalProperties"),
        (
            json!({"$ref": "#/properties/n/$defs/a", "$defs": {"a": {"patern": "a"}}}),
            "pattern",
        ),
        (json!({"format": "datetime"}), "date-time"),
        (json!({"format": "UUID"}), "uuid"),
    ] {
        let hint = format!("did you mean `{meant}`?");
        let error = build(tool(with_parameter(&schema))).expect_err(meant);
        assert!(error.to_string().contains(&hint), "{error}");
        let found = findings(with_parameter(&schema));
        assert!(
            matches!(&found[..], [only] if only.contains(&hint)),
            "{found:?}"
        );
    }
}

#[test]
fn a_near_miss_in_an_output_schema_fails_the_build() {
    let tool = tool(json!({"type": "object"})).with_output_schema(json!({"maximun": 10}));
    let error = build(tool).unwrap_err();
    assert_eq!(error.kind(), CatalogErrorKind::InvalidSchema);
    assert!(
        error
            .to_string()
            .contains("in its result, the keyword `maximun`"),
        "{error}"
    );
}

#[test]
fn annotations_and_data_are_left_alone() {
    for schema in [
        json!({"title": "N", "$comment": "", "readOnly": true, "example": 1, "xml": {}}),
        json!({"enumNames": [], "errorMessage": "", "propertyOrdering": [], "note": "", "id": "n"}),
        json!({"x-maximun": 10, "x-type": "a", "contentMediaType": "text/plain"}),
        json!({"max_length": 10}),
        json!({"properties": {"maximun": {}}, "default": {"maximun": 1}}),
        json!({"format": "uuid4"}),
        json!({"format": "iri-reference"}),
    ] {
        build(tool(with_parameter(&schema))).unwrap();
        assert_eq!(findings(with_parameter(&schema)), [""; 0]);
    }
}
