//! Which calls the fast path takes. The others run too, so only this shows that it is in use.
#![allow(dead_code)]

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tool_runtime::{__private, Catalog};
use tool_tests::{call, echo, problems};

fn is_fast(catalog: &Catalog, arguments: &str) -> bool {
    __private::decodes(catalog.tools().next().unwrap(), arguments)
}

#[derive(Debug, Deserialize, JsonSchema)]
enum Size {
    Small,
    Large,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Code(#[schemars(pattern("^[A-Z]{3}$"))] String);

#[derive(Debug, Deserialize, JsonSchema)]
struct Line {
    code: Code,
    size: Option<Size>,
    parts: Vec<Line>,
}

#[test]
fn scalars_lists_structs_and_recursive_types_take_it_in_any_order() {
    let catalog = echo!(flag: bool, n: i64, share: f64, gaps: Vec<Option<u8>>, line: Line);
    let line = r#"{"parts":[{"code":"DEF","parts":[]}],"code":"A\u0042C","size":"Large"}"#;
    for sent in [
        format!(r#"{{"flag":true,"n":-1,"share":0.5,"gaps":[1,null],"line":{line}}}"#),
        format!(r#" {{ "line":{line}, "gaps":[], "share":1, "\u006e":1, "flag":false }} "#),
    ] {
        assert!(is_fast(&catalog, &sent), "{sent}");
    }
}

#[test]
fn null_for_an_optional_parameter_takes_it_and_means_left_out() {
    let catalog = echo!(
        text: Option<String>,
        #[arg(default = 7)] n: u8,
        #[arg(default = 3)] m: Option<u8>,
        id: u8,
    );
    for sent in [r#"{"text":null,"n":null,"m":null,"id":1}"#, r#"{"id":1}"#] {
        assert!(is_fast(&catalog, sent));
        assert_eq!(call(&catalog, sent).to_text(), "None, 7, Some(3), 1");
    }
    assert!(problems(&call(&catalog, r#"{"id":null}"#))[0].ends_with("got null"));
}

#[test]
fn a_key_that_differs_in_any_one_byte_is_another_key() {
    let catalog = echo!(a: u8, abc: u8, abcdefg: u8, abcdefghijklmnop: u8, abcdefghijklmnopq: u8);
    let sent =
        json!({"a": 1, "abc": 1, "abcdefg": 1, "abcdefghijklmnop": 1, "abcdefghijklmnopq": 1})
            .to_string();
    assert!(is_fast(&catalog, &sent));
    for (index, letter) in sent.match_indices(char::is_alphabetic) {
        let changed = [&sent[..index], "z", &sent[index + letter.len()..]].concat();
        assert!(!call(&catalog, &changed).is_ok(), "{changed}");
    }
}

#[test]
fn it_refuses_each_fault_alone() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Agreed(#[schemars(extend("const" = true))] bool);

    #[derive(Debug, Deserialize, JsonSchema)]
    struct Odd(#[schemars(extend("not" = {"multipleOf": 2}))] u8);

    let catalog = echo!(
        agreed: Option<Agreed>,
        #[arg(range(max = 1))] share: Option<f64>,
        #[arg(length(min = 1, max = 2))] list: Option<Vec<u8>>,
        odd: Option<Odd>,
        set: Option<std::collections::BTreeSet<u8>>,
    );
    let faultless = r#"{"agreed":true,"share":0.5,"list":[1,2]}"#;
    assert!(is_fast(&catalog, faultless));
    for sent in [
        r#"{"agreed":false}"#,
        r#"{"share":1.5}"#,
        r#"{"list":[]}"#,
        r#"{"list":[1,2,3]}"#,
        r#"{"odd":2}"#,
        r#"{"set":[1,1]}"#,
        r#"{"share":1,"share":1}"#,
    ] {
        assert_eq!(problems(&call(&catalog, sent)).len(), 1, "{sent}");
    }
}
