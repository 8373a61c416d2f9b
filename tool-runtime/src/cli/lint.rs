//! The `lint` command prints a catalog's findings, grouped by rule.

use std::io;
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::input;
use super::status::{CommandError, Status};
use super::terminal::{BOLD, DIM, YELLOW, inline, paint, print_json, print_line, tell};
use crate::catalog::Catalog;
use crate::messages::english::count;
use crate::provider::{Api, Provider};
use crate::tooling::{Finding, Lint, LintRule};

/// The most findings of one rule that are listed without `--all`.
const MAX_LISTED: usize = 10;
/// What `--deny` stands for without a rule.
const EVERY_RULE: &str = "all";

#[derive(Args)]
#[group(id = "lint")]
pub(super) struct Options {
    /// Also find the sentences of this system prompt that name a tool
    #[arg(long, value_name = "FILE")]
    prompt: Option<PathBuf>,
    /// Also find what this API would reject
    #[arg(long, value_name = "API")]
    provider: Vec<Api>,
    /// Turn a rule off, for all tools or for one
    #[arg(long, value_name = "RULE[:TOOL]")]
    allow: Vec<String>,
    /// Exit with 1 on any finding, or on one of this rule
    #[arg(long, value_name = "RULE", num_args = 0..=1, default_missing_value = EVERY_RULE)]
    deny: Vec<String>,
    /// The most tools in a role [default: 8]
    #[arg(long, value_name = "N")]
    max_tools: Option<usize>,
    /// The most characters in a description [default: 1500]
    #[arg(long, value_name = "N")]
    max_description: Option<usize>,
    /// List every finding, not only the first ten of each rule
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Options {
    pub(super) fn run<S>(self, catalog: &Catalog<S>, lint: Lint) -> Result<Status, CommandError> {
        // A misspelt rule would otherwise deny nothing, and pass.
        for rule in &self.deny {
            if rule != EVERY_RULE {
                LintRule::find(rule)?;
            }
        }
        let findings = self.apply(lint)?.run(catalog);

        if self.json {
            print_json(format_args!("{:#}", json!({"findings": findings})))?;
        } else {
            for rule in LintRule::ALL {
                self.print_group(rule, &findings)?;
            }
            let found = count(findings.len(), "finding");
            let tools = count(catalog.tools().len(), "tool");
            tell(BOLD, "lint", format_args!("{found} in {tools}"));
        }

        if findings.iter().any(|finding| self.denies(finding)) {
            Ok(Status::Objection)
        } else {
            Ok(Status::Success)
        }
    }

    /// Adds the flags to the settings that the application gave.
    fn apply(&self, mut lint: Lint) -> Result<Lint, CommandError> {
        for allowed in &self.allow {
            lint = match allowed.split_once(':') {
                Some((rule, tool)) => lint.allow_for(rule, tool)?,
                None => lint.allow(allowed)?,
            };
        }
        for &api in &self.provider {
            lint = lint.with_provider(Provider::new(api));
        }
        if let Some(max_tools) = self.max_tools {
            lint = lint.with_max_tools(max_tools);
        }
        if let Some(max_description) = self.max_description {
            lint = lint.with_max_description(max_description);
        }
        if let Some(path) = &self.prompt {
            lint = lint.with_prompt(input::read(path)?);
        }
        Ok(lint)
    }

    fn denies(&self, finding: &Finding) -> bool {
        self.deny.iter().any(|rule| {
            rule == EVERY_RULE || rule == finding.rule || LintRule::hides_others(finding.rule)
        })
    }

    /// Prints those of the findings that belong to `rule`, under its reason and its mend.
    fn print_group(&self, rule: &LintRule, findings: &[Finding]) -> io::Result<()> {
        let group: Vec<&Finding> = findings
            .iter()
            .filter(|finding| finding.rule == rule.id)
            .collect();
        if group.is_empty() {
            return Ok(());
        }
        let id = paint(YELLOW, rule.id);
        print_line(format_args!("{id} ({}): {}", group.len(), rule.reason))?;
        print_line(paint(DIM, format_args!("Mend: {}", rule.mend)))?;

        let listed = if self.all {
            group.len()
        } else {
            group.len().min(MAX_LISTED)
        };
        for finding in &group[..listed] {
            print_finding(finding)?;
        }
        let unlisted = group.len() - listed;
        if unlisted > 0 {
            print_line(format_args!("  and {unlisted} more, which --all lists"))?;
        }
        print_line("")
    }
}

fn print_finding(finding: &Finding) -> io::Result<()> {
    let place = inline(format!("{} {}", finding.tool, finding.path).trim());
    let separator = if place.is_empty() { "" } else { ": " };
    let place = paint(BOLD, place);
    let message = inline(&finding.message);
    print_line(format_args!("  {place}{separator}{message}"))
}
