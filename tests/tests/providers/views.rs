//! What each provider is shown of a schema.
#![allow(dead_code)]

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tool_runtime::provider::{Api, Export, Provider, to_markdown, to_mcp};
use tool_runtime::{Catalog, DynamicTool, catalog, tool};
use tool_tests::{call, echo};

#[derive(Debug, Deserialize, JsonSchema)]
struct Tree {
    children: Vec<Tree>,
}

fn sample() -> Catalog {
    echo!(
        #[arg(range(max = 5), example = 3)] minimum: i32,
        #[arg(pattern(r"\d+"), length(max = 2000), default = "1")] format: String,
        #[arg(url)] link: Option<String>,
    )
}

/// A catalog with one tool for each set of properties, named `t0`, `t1` and so on.
fn with_schemas(schemas: impl IntoIterator<Item = Value>) -> Catalog {
    let mut catalog = Catalog::new();
    for (index, properties) in schemas.into_iter().enumerate() {
        let name = format!("t{index}");
        let schema = json!({"type": "object", "properties": properties});
        let tool = DynamicTool::new(name, "A tool.", schema, |_, _| async { Ok("".into()) });
        catalog = catalog.with_tool(tool).unwrap();
    }
    catalog
}

fn strict(api: Api, catalog: &Catalog) -> Export {
    Provider::new(api).with_strict(true).export(catalog)
}

fn notes(api: Api, catalog: &Catalog) -> Vec<String> {
    let export = strict(api, catalog);
    export.notes.iter().map(ToString::to_string).collect()
}

#[test]
fn anthropics_strict_view_describes_bounds_and_keeps_patterns() {
    let tool = &strict(Api::Anthropic, &sample()).tools[0];
    assert_eq!(tool["strict"], json!(true));
    assert_eq!(tool["input_examples"], json!([{"minimum": 3}]));
    assert_eq!(
        tool["input_schema"]["properties"],
        json!({
            "minimum": {
                "type": "integer",
                "description": "A value. Examples: [3]. Must be at most 5."
            },
            "format": {
                "type": "string",
                "description": "A value. Must have at most 2000 characters.",
                "default": "1",
                "pattern": "[0-9]+"
            },
            "link": {"type": "string", "description": "A value.", "format": "uri"}
        })
    );
    let outcome = call(&sample(), r#"{"minimum":6}"#);
    assert_eq!(outcome.code(), "invalid_arguments");
}

#[test]
fn openais_strict_view_requires_everything_and_its_nulls_decode() {
    let tool = &strict(Api::OpenAiResponses, &sample()).tools[0];
    assert_eq!(
        tool["parameters"]["required"],
        json!(["minimum", "format", "link"])
    );
    assert_eq!(tool["parameters"]["properties"]["minimum"]["maximum"], 5);
    let link = &tool["parameters"]["properties"]["link"];
    assert_eq!(link["anyOf"], json!([{"type": "string"}, {"type": "null"}]));
    let description = link["description"].as_str().unwrap();
    assert!(description.contains("absolute URL"));
    let outcome = call(&sample(), r#"{"minimum":1,"format":null,"link":null}"#);
    assert_eq!(outcome.to_text(), r#"1, "1", None"#);
    assert_eq!(
        Provider::new(Api::OpenAiResponses).export(&sample()).tools[0]["strict"],
        false
    );
}

#[test]
fn ollama_and_llama_cpp_get_only_what_survives() {
    for provider in [
        Provider::new(Api::Ollama),
        Provider::new(Api::OpenAiChat).with_llama_cpp(true),
    ] {
        let tool = &provider.export(&sample()).tools[0]["function"];
        let format = &tool["parameters"]["properties"]["format"];
        assert!(format.get("pattern").is_none());
        assert!(format.get("maxLength").is_none());
        let description = format["description"].as_str().unwrap();
        let expected = "Must have at most 2000 characters. Must match the pattern [0-9]+";
        assert!(description.contains(expected), "{format}");
    }
}

#[test]
fn recursion_is_described_where_references_are_lost() {
    for api in [Api::Ollama, Api::Gemini, Api::GeminiInteractions] {
        let text = json!(Provider::new(api).export(&echo!(tree: Tree)).tools).to_string();
        assert!(!text.contains(r#""$ref":"#), "{text}");
        assert!(text.contains("The schema of a Tree is"), "{text}");
        assert!(text.contains("A Tree."), "{text}");
    }
}

#[test]
fn a_tool_that_cannot_be_strict_is_exported_plainly_with_the_reason() {
    let map = echo!(labels: BTreeMap<String, u8>);
    assert_eq!(
        notes(Api::OpenAiChat, &map),
        ["`echo` is not strict: `labels` is a map, and strict objects have fixed keys"]
    );
    assert_eq!(
        strict(Api::OpenAiChat, &map).tools,
        Provider::new(Api::OpenAiChat).export(&map).tools
    );
    assert_eq!(
        notes(Api::Bedrock, &echo!(tree: Tree)),
        ["`echo` is not strict: `tree.children[]` is recursive"]
    );
    assert_eq!(
        notes(Api::OpenAiChat, &echo!(tree: Tree, n: std::num::NonZeroI8)),
        [""; 0]
    );
    assert!(notes(Api::Anthropic, &echo!(any: Value))[0].ends_with("has no single type"));
    let tuple = echo!(pair: (u8, bool));
    assert!(notes(Api::OpenAiChat, &tuple)[0].ends_with("is a tuple or an untyped array"));

    let mut schema = json!({"type": "string"});
    for _ in 0..10 {
        schema = json!({"type": "array", "items": schema});
    }
    let deep = with_schemas([json!({"p": schema})]);
    assert!(notes(Api::OpenAiChat, &deep)[0].ends_with("10 levels in one schema"));
}

#[test]
fn anthropics_limits_hold_for_the_whole_request() {
    let many = |count: usize, schema: Value| {
        (0..count)
            .map(|index| (format!("p{index}"), schema.clone()))
            .collect::<Value>()
    };
    let text = json!({"type": "string"});
    let union = json!({"type": ["string", "integer"]});
    assert_eq!(
        notes(Api::Anthropic, &with_schemas(vec![json!({}); 21])),
        ["`t20` is not strict: it would exceed 20 strict tools in one request"]
    );
    let optionals = with_schemas([many(20, text.clone()), many(5, text.clone()), many(4, text)]);
    assert_eq!(
        notes(Api::Anthropic, &optionals),
        ["`t1` is not strict: it would exceed 24 optional parameters in one request"]
    );
    let unions = with_schemas([many(16, union.clone()), many(1, union)]);
    assert_eq!(
        notes(Api::Bedrock, &unions),
        ["`t1` is not strict: it would exceed 16 unions in one request"]
    );
    assert_eq!(notes(Api::OpenAiChat, &optionals), [""; 0]);
}

#[test]
fn mcp_gets_annotations_and_an_object_for_every_result() {
    /// Lists.
    #[tool(read_only, title = "List")]
    fn list() -> Vec<bool> {
        Vec::new()
    }
    assert_eq!(
        to_mcp(&catalog![list].unwrap()),
        json!({"tools": [{
            "name": "list",
            "title": "List",
            "description": "Lists.",
            "inputSchema": {"type": "object", "properties": {}, "additionalProperties": false},
            "outputSchema": {
                "type": "object",
                "properties": {"result": {"type": "array", "items": {"type": "boolean"}}},
                "required": ["result"]
            },
            "annotations": {"readOnlyHint": true, "destructiveHint": false, "idempotentHint": true}
        }]})
    );
}

#[test]
fn text_stays_text_in_markdown() {
    let hostile = "<script>x</script> | [a](b) ![i](u)\n# Heading\n```\n\u{1b}[31m";
    let schema = json!({
        "type": "object",
        "properties": {"a|b": {"type": "string", "description": hostile}}
    });
    let tool = DynamicTool::new("get_it", hostile, schema, |_, _| async { Ok("".into()) });
    let page = to_markdown(&Catalog::<()>::new().with_tool(tool).unwrap());
    assert!(page.contains("## get_it\n"), "{page}");
    assert!(
        page.contains("&lt;script&gt;x&lt;/script&gt; \\| \\[a\\](b)"),
        "{page}"
    );
    assert!(!page.contains('\u{1b}'));
    assert!(!page.contains("\n# Heading"));
    assert!(!page.contains("```"));

    // A row of four cells has five bars, so any more would be a cell that the text had opened.
    let row = page.lines().last().unwrap();
    assert_eq!(row.replace("\\|", "").matches('|').count(), 5);
}
