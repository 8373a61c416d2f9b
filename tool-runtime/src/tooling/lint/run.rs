//! Applies every rule to a catalog, and puts the findings in order.

use std::collections::HashSet;

use super::finding::{Finding, Findings};
use super::rules::LintRule;
use super::settings::Lint;
use super::{catalog, parameters, prompt, references, tool};
use crate::catalog::Catalog;

impl Lint {
    /// The findings, grouped by rule, worst first.
    pub fn run<S>(&self, catalog: &Catalog<S>) -> Vec<Finding> {
        let tools = &catalog.tools;
        let mut findings = Findings::default();
        for tool in tools.iter() {
            tool::lint(tool, self.max_description, &mut findings);
            tool::lint_lookups(tool, tools, &mut findings);
            parameters::lint(tool, &mut findings);
        }
        catalog::lint_unread(tools, &mut findings);
        catalog::lint_roles(tools, self.max_tools, &mut findings);
        references::lint(tools, &mut findings);
        catalog::lint_exports(tools, &self.providers, &mut findings);
        prompt::lint(&self.prompt, tools, &mut findings);

        // Two providers, or two branches of a union, can give the same finding.
        let mut seen = HashSet::new();
        let mut reported = Vec::new();
        for finding in findings.into_vec() {
            if !self.allows(&finding) && seen.insert(finding.clone()) {
                reported.push(finding);
            }
        }
        reported.sort_by_key(|finding| {
            LintRule::ALL
                .iter()
                .position(|rule| rule.id == finding.rule)
        });
        reported
    }
}
