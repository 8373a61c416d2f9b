//! Finds what makes a model choose the wrong tool or send the wrong arguments.

mod catalog;
mod parameters;
mod phrases;
mod rules;
mod tool;

use serde::Serialize;

pub use self::rules::LintRule;
use crate::catalog::{Catalog, CatalogError};
use crate::provider::Provider;
use crate::text::{list, quote};

/// One thing to mend.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The [rule](LintRule)'s id.
    pub rule: &'static str,
    /// The tool, or empty for the catalog as a whole.
    pub tool: String,
    /// The parameter, the role or the prompt's line, or empty for the tool itself.
    pub path: String,
    /// What was seen.
    pub message: String,
}

/// The lint, with its settings.
///
/// ```
/// use tool_runtime::tooling::{Lint, load};
///
/// let file = load(r#"[{"name": "process", "description": "Does it."}]"#)?;
/// let findings = Lint::new().allow_for("vague-name", "process")?.run(&file.catalog);
/// assert_eq!(findings[0].rule, "vague-description");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Lint {
    max_tools: usize,
    max_description: usize,
    providers: Vec<Provider>,
    prompt: String,
    allowed: Vec<(&'static str, Option<String>)>,
}

impl Default for Lint {
    fn default() -> Self {
        Self {
            max_tools: 8,
            max_description: 1500,
            providers: Vec::new(),
            prompt: String::new(),
            allowed: Vec::new(),
        }
    }
}

impl Lint {
    /// Every rule, with the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most tools in one role, or in a catalog without roles. 8 by default.
    pub fn with_max_tools(self, max_tools: usize) -> Self {
        Self { max_tools, ..self }
    }

    /// The most characters in one description. 1,500 by default.
    pub fn with_max_description(self, max_description: usize) -> Self {
        Self {
            max_description,
            ..self
        }
    }

    /// Also reports what this provider would reject. Repeat it for several.
    pub fn with_provider(mut self, provider: Provider) -> Self {
        self.providers.push(provider);
        self
    }

    /// Also reports each sentence of this system prompt that names a tool.
    pub fn with_prompt(self, prompt: impl Into<String>) -> Self {
        Self {
            prompt: prompt.into(),
            ..self
        }
    }

    /// Turns a rule off.
    ///
    /// # Errors
    /// If there is no such rule.
    pub fn allow(mut self, rule: &str) -> Result<Self, CatalogError> {
        self.allowed.push((known(rule)?, None));
        Ok(self)
    }

    /// Turns a rule off for one tool.
    ///
    /// # Errors
    /// If there is no such rule.
    pub fn allow_for(mut self, rule: &str, tool: impl Into<String>) -> Result<Self, CatalogError> {
        self.allowed.push((known(rule)?, Some(tool.into())));
        Ok(self)
    }

    /// The findings, grouped by rule, worst first.
    pub fn run<S>(&self, catalog: &Catalog<S>) -> Vec<Finding> {
        let mut findings = Findings(Vec::new());
        for one in catalog.tools() {
            tool::check(one, self, &mut findings);
            parameters::check(one, &mut findings);
        }
        catalog::check(&catalog.tools, self, &mut findings);
        let is_allowed = |finding: &Finding| {
            self.allowed.iter().any(|(rule, tool)| {
                *rule == finding.rule && tool.as_ref().is_none_or(|tool| *tool == finding.tool)
            })
        };
        let mut seen = std::collections::HashSet::new();
        findings
            .0
            .retain(|finding| !is_allowed(finding) && seen.insert(finding.clone()));
        findings.0.sort_by_key(|finding| {
            LintRule::ALL
                .iter()
                .position(|rule| rule.id == finding.rule)
        });
        findings.0
    }
}

pub(crate) fn known(id: &str) -> Result<&'static str, CatalogError> {
    let ids = || LintRule::ALL.iter().map(|rule| rule.id);
    ids().find(|known| *known == id).ok_or_else(|| {
        CatalogError::new(format!(
            "there is no lint rule {}; the rules are {}",
            quote(id),
            list(ids())
        ))
    })
}

struct Findings(Vec<Finding>);

impl Findings {
    fn add(&mut self, rule: &LintRule, tool: &str, path: &str, message: impl Into<String>) {
        self.0.push(Finding {
            rule: rule.id,
            tool: tool.to_owned(),
            path: path.to_owned(),
            message: message.into(),
        });
    }
}
