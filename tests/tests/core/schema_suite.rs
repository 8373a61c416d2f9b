//! The official JSON Schema Test Suite, draft 2020-12.

use serde_json::Value;
use tool_runtime::Schema;
use tool_tests::outside_data;

/// A schema may be refused only by the name of one of these, and only if it holds that name.
const NOT_ENFORCED: &[&str] = &[
    "$anchor",
    "$dynamicAnchor",
    "$dynamicRef",
    "$id",
    "$ref",
    "$schema",
    "contains",
    "contentSchema",
    "dependentRequired",
    "dependentSchemas",
    "else",
    "format",
    "if",
    "maxContains",
    "minContains",
    "pattern",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
    "patternProperties",
];

/// Where our verdict on a format differs: the file, the group, and why. Only the group's invalid cases may differ.
const FORMAT_DIFFERENCES: &[(&str, &str, &str)] = &[(
    "hostname.json",
    "validation of A-label (punycode) host names",
    "a host name is checked by RFC 1123; decoding `xn--` labels needs the IDNA tables, which the default build leaves out",
)];

#[test]
#[ignore = "needs the outside test data"]
fn every_case_gets_the_right_verdict_or_its_schema_is_refused_by_name() {
    let root = outside_data("json-schema-test-suite/tests/draft2020-12");
    let listed = |folder: &str| {
        std::fs::read_dir(root.join(folder))
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    // `format.json` treats formats as annotations. We enforce them, as `optional/format` expects.
    let required = listed("").filter(|path| path.is_file() && !path.ends_with("format.json"));
    let optional = ["bignum", "ecmascript-regex", "non-bmp-regex"]
        .map(|name| root.join(format!("optional/{name}.json")));
    let (mut passed, mut refused, mut different, mut wrong) = (0, 0, 0, Vec::new());

    for path in required.chain(listed("optional/format")).chain(optional) {
        let file = path.file_name().unwrap().to_str().unwrap();
        for group in serde_json::from_slice::<Vec<Value>>(&std::fs::read(&path).unwrap()).unwrap() {
            let cases = group["tests"].as_array().unwrap();
            let schema = match Schema::parse(&group["schema"]) {
                Ok(schema) => schema,
                Err(error) => {
                    let is_named = |name: &&str| {
                        error.to_string().contains(&format!("`{name}`"))
                            && group["schema"].to_string().contains(name)
                    };
                    assert!(
                        NOT_ENFORCED.iter().any(is_named),
                        "{file}: {}: {error}",
                        group["description"]
                    );
                    refused += cases.len();
                    continue;
                }
            };
            let republished = Schema::parse(&schema.to_json()).unwrap();
            let excused = FORMAT_DIFFERENCES
                .iter()
                .any(|(name, title, _)| *name == file && group["description"] == *title);
            for case in cases {
                let verdict = schema.problems(&case["data"]).is_empty();
                assert_eq!(
                    verdict,
                    republished.problems(&case["data"]).is_empty(),
                    "publishing changed {}",
                    group["schema"]
                );
                match (case["valid"] == verdict, excused && verdict) {
                    (true, _) => passed += 1,
                    (false, true) => different += 1,
                    (false, false) => wrong.push(format!(
                        "{file}: {}: {} {}",
                        group["description"], case["description"], case["data"]
                    )),
                }
            }
        }
    }
    println!("{passed} right, {different} listed differences, {refused} under a refused schema");
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(passed > 1000 && different > 0);
}
