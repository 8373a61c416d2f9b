//! The official JSON Schema Test Suite, draft 2020-12.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tool_runtime::Schema;
use tool_tests::outside_data;

/// The suite serves its other documents from here. A reference is never fetched.
const REMOTE: [&str; 2] = [
    "http://localhost:1234/",
    r#""$ref":"https://json-schema.org/"#,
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
    /// Cases under a schema that needs another document.
    remote: usize,
    /// Cases under any other schema that we refuse.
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

fn suite(path: &str) -> PathBuf {
    outside_data("json-schema-test-suite/tests/draft2020-12").join(path)
}

fn needs_a_remote(schema: &Value, error: &str) -> bool {
    let schema = schema.to_string();
    (error.contains("is not a pointer into this schema") || error.contains("`$schema`"))
        && REMOTE.iter().any(|address| schema.contains(address))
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
            if needs_a_remote(source, &error) {
                tally.remote += cases.len();
            } else {
                println!("{file}: {title}: {error}");
                tally.refused += cases.len();
            }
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

fn run(files: Vec<PathBuf>) -> Tally {
    let mut tally = Tally::default();
    for path in files {
        let file = path.file_name().unwrap().to_str().unwrap();
        let groups: Vec<Value> = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        for group in &groups {
            run_group(file, group, &mut tally);
        }
    }
    assert!(tally.wrong.is_empty(), "{:#?}", tally.wrong);
    tally
}

// The counts are exact, so that a case which slips from right to refused fails. `docs/figures.md`
// gives the same figures.

#[test]
#[ignore = "needs the outside test data"]
fn every_required_case_gets_the_right_verdict_unless_it_needs_a_remote_reference() {
    let mut files = files_in(&suite(""));
    // It treats formats as annotations. We enforce them, as `optional/format` expects.
    files.retain(|path| !path.ends_with("format.json"));
    let tally = run(files);
    assert_eq!((tally.right, tally.remote, tally.refused), (1113, 53, 0));
}

#[test]
#[ignore = "needs the outside test data"]
fn the_optional_cases_on_patterns_numbers_and_our_formats_get_the_right_verdict() {
    let formats =
        "date time date-time duration email hostname uri uri-reference ipv4 ipv6 uuid unknown";
    let formats = formats.split(' ').map(|name| format!("format/{name}"));
    let others = ["bignum", "ecmascript-regex", "non-bmp-regex"].map(String::from);
    let files = formats
        .chain(others)
        .map(|name| suite(&format!("optional/{name}.json")));
    let tally = run(files.collect());
    assert_eq!((tally.right, tally.different, tally.refused), (568, 23, 0));
}
