//! Other people's catalogs.

use tool_runtime::Catalog;
use tool_runtime::provider::{Api, Provider, to_markdown, to_mcp};
use tool_runtime::tooling::{Lint, diff, load, snapshot};
use tool_tests::outside_data;

use crate::tooling::catalog_of;

fn read(name: &str) -> Catalog {
    let path = outside_data(&format!("catalogs/{name}.json"));
    let loaded = load(&std::fs::read_to_string(path).unwrap()).unwrap();
    assert_eq!(loaded.skipped, []);
    loaded.catalog
}

#[test]
#[ignore = "needs the outside test data"]
fn every_catalog_loads_lints_and_exports_to_each_format() {
    for (name, count) in [
        ("github/github-v0.31.0", 80),
        ("github/github-v1.10.1", 117),
        ("mcp-servers/everything", 13),
        ("mcp-servers/filesystem", 14),
        ("mcp-servers/memory", 9),
        ("tau-bench/retail-tools", 16),
        ("others/aws-cloudwatch", 19),
        ("others/chrome-devtools", 33),
        ("others/k8s-full-tools", 20),
        ("others/k8s-kiali-tools", 11),
        ("others/notion", 24),
        ("others/okta-mcp-server", 108),
        ("others/playwright", 50),
    ] {
        let catalog = read(name);
        let findings = Lint::new().run(&catalog);
        let rules: Vec<&str> = findings.iter().map(|finding| finding.rule).collect();
        assert!(rules.contains(&"too-many-tools"));
        assert_eq!(
            diff(&catalog, &load(&snapshot(&catalog)).unwrap().catalog),
            []
        );
        assert_eq!(catalog_of(to_mcp(&catalog)).tools().len(), count);
        assert_eq!(to_markdown(&catalog).matches("\n## ").count(), count);
        for &api in Api::ALL {
            for strict in [false, true] {
                let export = Provider::new(api).with_strict(strict).export(&catalog);
                let reloaded = catalog_of(export.tools.into());
                assert_eq!(reloaded.tools().len(), count, "{name} as {api}");
            }
        }
    }
}

#[test]
#[ignore = "needs the outside test data"]
fn the_manual_gives_todays_count_of_findings() {
    let catalogs = [
        "aws-cloudwatch",
        "chrome-devtools",
        "k8s-full-tools",
        "k8s-kiali-tools",
        "notion",
        "okta-mcp-server",
        "playwright",
    ];
    let findings: usize = catalogs
        .iter()
        .map(|name| Lint::new().run(&read(&format!("others/{name}"))).len())
        .sum();
    let page = include_str!("../../../docs/figures.md");
    let claim = format!("All {findings} findings");
    assert!(page.contains(&claim), "{claim}");
}

#[test]
#[ignore = "needs the outside test data"]
fn the_github_diff_finds_the_known_changes() {
    let changes = diff(
        &read("github/github-v0.31.0"),
        &read("github/github-v1.10.1"),
    );
    let with = |message: &str| {
        changes
            .iter()
            .filter(|change| change.message == message)
            .map(|change| format!("{}.{}", change.tool, change.path))
            .collect::<Vec<_>>()
    };
    assert_eq!(with("the tool was added").len(), 37);
    assert_eq!(with("the tool was removed").len(), 0);
    assert_eq!(
        with("the parameter was removed"),
        [
            "create_issue.assignees",
            "create_issue.labels",
            "create_issue.milestone",
            "create_issue.type",
            "get_commit.include_diff"
        ]
    );
}
