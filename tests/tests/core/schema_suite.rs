//! The official JSON Schema Test Suite, draft 2020-12.

use std::path::{Path, PathBuf};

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

/// A group of cases where our verdict on a format differs. Only its invalid cases may differ.
struct Difference {
    file: &'static str,
    group: &'static str,
}

const FORMAT_DIFFERENCES: &[Difference] = &[
    // A host name is checked by RFC 1123. Decoding `xn--` labels needs the IDNA tables, which the
    // default build leaves out.
    Difference {
        file: "hostname.json",
        group: "validation of A-label (punycode) host names",
    },
];

/// How the cases came out.
#[derive(Default)]
struct Tally {
    right: usize,
    /// Cases under a schema that we refuse.
    refused: usize,
    /// Cases that `FORMAT_DIFFERENCES` excuses.
    different: usize,
    wrong: Vec<String>,
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
        .collect()
}

fn suite_files() -> Vec<PathBuf> {
    let root = outside_data("json-schema-test-suite/tests/draft2020-12");
    let mut files = files_in(&root);
    // `format.json` treats formats as annotations. We enforce them, as `optional/format` expects.
    files.retain(|path| !path.ends_with("format.json"));
    files.extend(files_in(&root.join("optional/format")));
    for name in ["bignum", "ecmascript-regex", "non-bmp-regex"] {
        files.push(root.join(format!("optional/{name}.json")));
    }
    files
}

fn is_refused_by_name(schema: &Value, error: &str) -> bool {
    let schema = schema.to_string();
    NOT_ENFORCED
        .iter()
        .any(|name| error.contains(&format!("`{name}`")) && schema.contains(name))
}

/// Runs one schema's cases.
fn run_group(file: &str, group: &Value, tally: &mut Tally) {
    let title = &group["description"];
    let source = &group["schema"];
    let cases = group["tests"].as_array().unwrap();
    let schema = match Schema::parse(source) {
        Ok(schema) => schema,
        Err(error) => {
            let error = error.to_string();
            assert!(
                is_refused_by_name(source, &error),
                "{file}: {title}: {error}"
            );
            tally.refused += cases.len();
            return;
        }
    };
    let republished = Schema::parse(&schema.to_json()).unwrap();
    let is_excused = FORMAT_DIFFERENCES
        .iter()
        .any(|difference| difference.file == file && title == difference.group);
    for case in cases {
        let data = &case["data"];
        let is_accepted = schema.problems(data).is_empty();
        let is_still_accepted = republished.problems(data).is_empty();
        assert_eq!(
            is_accepted, is_still_accepted,
            "publishing changed {source}"
        );
        if case["valid"] == is_accepted {
            tally.right += 1;
        } else if is_excused && is_accepted {
            tally.different += 1;
        } else {
            let description = &case["description"];
            tally
                .wrong
                .push(format!("{file}: {title}: {description} {data}"));
        }
    }
}

#[test]
#[ignore = "needs the outside test data"]
fn every_case_gets_the_right_verdict_or_its_schema_is_refused_by_name() {
    let mut tally = Tally::default();
    for path in suite_files() {
        let file = path.file_name().unwrap().to_str().unwrap();
        let groups: Vec<Value> = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        for group in &groups {
            run_group(file, group, &mut tally);
        }
    }
    println!(
        "{} right, {} listed differences, {} under a refused schema",
        tally.right, tally.different, tally.refused
    );
    assert!(tally.wrong.is_empty(), "{:#?}", tally.wrong);
    // The counts are exact, so that a case which slips from right to refused fails.
    // `docs/checks.md` gives the same figures.
    assert_eq!(tally.right, 1246);
    assert_eq!(tally.refused, 756);
    assert_eq!(tally.different, 23);
}
