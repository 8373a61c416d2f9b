//! An open object does not let a key through that a lenient decoder would take for a declared one.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tool_runtime::{Catalog, DynamicTool, Outcome, Schema};
use tool_tests::{call, echo, problems};

fn tool(schema: Value) -> DynamicTool {
    DynamicTool::new("pay", "Pays.", schema, |arguments, _| async move {
        Ok(arguments.to_string().into())
    })
}

fn catalog(schema: Value) -> Catalog {
    Catalog::new().with_tool(tool(schema)).unwrap()
}

fn payment() -> Value {
    json!({"type": "object", "properties": {
        "cents": {"type": "integer", "minimum": 0, "maximum": 500},
        "bank_id": {"type": "string"},
    }})
}

fn without_repair(catalog: &Catalog, arguments: &str) -> Outcome {
    let name = catalog.tools().next().unwrap().name();
    let dispatcher = catalog.bind(()).with_repair(false);
    dispatcher.session().call_blocking(name, arguments)
}

#[test]
fn a_budget_counts_a_key_in_another_case() {
    let mut schema = payment();
    schema["properties"]["cents"]["default"] = 0.into();
    let pay = tool(schema).guard("limit(sum(cents) = 100)");
    let catalog = Catalog::new().with_tool(pay).unwrap();
    assert_eq!(call(&catalog, r#"{"Cents": 400}"#).code(), "limit_reached");
    assert_eq!(
        problems(&call(&catalog, r#"{"cents": 1, "Cents": 400}"#)),
        [r#"Cents repeats "cents"; send that key once"#]
    );
}

#[test]
fn a_lookalike_is_repaired_only_if_it_stands_alone_and_repair_is_on() {
    let catalog = catalog(payment());
    for (key, declared, value) in [
        ("Cents", "cents", "5"),
        ("cent\u{17f}", "cents", "5"),
        ("ban\u{212a}_id", "bank_id", r#""b""#),
        ("bankId", "bank_id", r#""b""#),
    ] {
        let alone = format!(r#"{{"{key}":{value}}}"#);
        let repaired = call(&catalog, &alone);
        assert_eq!(repaired.to_text(), format!(r#"{{"{declared}":{value}}}"#));
        assert_eq!(repaired.repairs().len(), 1);
        assert_eq!(
            problems(&without_repair(&catalog, &alone)),
            [format!(
                r#"{key} is not a known key. Did you mean "{declared}"?"#
            )]
        );
        for rival in [declared, &declared.to_uppercase()] {
            let both = format!(r#"{{"{rival}":{value},"{key}":{value}}}"#);
            assert_eq!(call(&catalog, &both).code(), "invalid_arguments", "{both}");
            assert_eq!(
                without_repair(&catalog, &both).code(),
                "invalid_arguments",
                "{both}"
            );
        }
    }
    assert_eq!(
        call(&catalog, r#"{"cents":null,"Cents":900}"#).code(),
        "invalid_arguments"
    );
    assert_eq!(
        problems(&call(&catalog, r#"{"Cents":900}"#)),
        ["cents must be at most 500; got 900"]
    );
}

#[test]
fn a_lookalike_is_found_wherever_the_key_is_declared() {
    let sent = json!({"cents": 1, "Cents": 900});
    let matching_anything = json!({"properties": {"cents": {}}, "patternProperties": {"": {}}, "additionalProperties": false});
    for (schema, value) in [
        (payment(), sent.clone()),
        (payment(), sent.to_string().into()),
        (json!({"items": payment()}), json!([{}, sent])),
        (json!({"prefixItems": [payment()]}), json!([sent])),
        (json!({"contains": payment()}), json!([sent])),
        (
            json!({"additionalProperties": payment()}),
            json!({"a": sent}),
        ),
        (json!({"allOf": [{}, payment()]}), sent.clone()),
        (json!({"anyOf": [{}, payment()]}), sent.clone()),
        (
            json!({"oneOf": [{"type": "null"}, payment()]}),
            sent.clone(),
        ),
        (json!({"if": true, "then": payment()}), sent.clone()),
        (json!({"required": ["cents"]}), sent.clone()),
        (
            json!({"dependentRequired": {"refund": ["cents"]}}),
            sent.clone(),
        ),
        (
            json!({"not": {"required": ["cents"]}}),
            json!({"Cents": 900}),
        ),
        (matching_anything, sent.clone()),
        (json!({"$ref": "#"}), json!({"v": {"v": {}, "V": {}}})),
    ] {
        let catalog = catalog(json!({"type": "object", "properties": {"v": schema}}));
        let arguments = json!({"v": value}).to_string();
        assert_eq!(
            call(&catalog, &arguments).code(),
            "invalid_arguments",
            "{schema}"
        );
        assert_eq!(
            without_repair(&catalog, &arguments).code(),
            "invalid_arguments",
            "{schema}"
        );
    }
}

#[test]
fn a_struct_with_a_flattened_map_has_no_lookalikes_either() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[expect(dead_code)]
    struct Payment {
        cents: u32,
        #[serde(flatten)]
        rest: BTreeMap<String, u32>,
    }
    let catalog = echo!(v: Payment);
    let arguments = r#"{"v":{"cents":1,"Cents":900}}"#;
    let expected = [r#"v.Cents repeats "cents"; send that key once"#];
    assert_eq!(problems(&call(&catalog, arguments)), expected);
    assert_eq!(problems(&without_repair(&catalog, arguments)), expected);
}

#[test]
fn other_keys_pass_as_they_are() {
    let variant = |kind: &str, key: &str| json!({"properties": {"kind": {"const": kind}, key: {}}, "required": ["kind"]});
    for (mut schema, arguments) in [
        (payment(), r#"{"cents":1,"note":2,"Note":3}"#),
        (
            json!({"properties": {"a": {}, "A": {}}}),
            r#"{"a":1,"A":2}"#,
        ),
        (
            json!({"allOf": [{"properties": {"a": {}}}, {"properties": {"A": {}}}]}),
            r#"{"A":2}"#,
        ),
        (
            json!({"oneOf": [variant("x", "a"), variant("y", "b")]}),
            r#"{"kind":"y","A":2}"#,
        ),
    ] {
        schema["type"] = "object".into();
        assert_eq!(call(&catalog(schema), arguments).to_text(), arguments);
    }
}

#[test]
fn a_key_that_looks_like_two_declared_ones_is_refused() {
    let catalog = catalog(json!({"type": "object", "properties": {"id": {}, "ID": {}}}));
    assert_eq!(call(&catalog, r#"{"Id":1}"#).code(), "invalid_arguments");
}

#[test]
fn a_schema_by_itself_keeps_its_standard_meaning() {
    let schema = Schema::parse(&payment()).unwrap();
    assert_eq!(schema.problems(&json!({"cents": 1, "Cents": 900})), []);
}

#[test]
fn a_definition_that_several_branches_lead_to_is_searched_once() {
    let next = json!({"anyOf": [{"$ref": "#/$defs/link"}, {"type": "null"}]});
    let branch = |own: &str| json!({"type": "object", "properties": {"next": next, own: {}}});
    let schema = json!({
        "type": "object",
        "properties": {"next": next},
        "$defs": {"link": {"anyOf": [branch("left"), branch("right")]}},
    });
    let chain = format!("{}{{}}{}", r#"{"next":"#.repeat(24), "}".repeat(24));
    assert_eq!(call(&catalog(schema), &chain).to_text(), chain);
}
