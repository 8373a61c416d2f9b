//! The settings of a lint: its maximums, what else it looks at, and which rules are off.

use super::finding::Finding;
use super::rules::LintRule;
use crate::catalog::CatalogError;
use crate::provider::Provider;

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
    pub(super) max_tools: usize,
    pub(super) max_description: usize,
    pub(super) providers: Vec<Provider>,
    pub(super) prompt: String,
    allowed: Vec<Allowed>,
}

/// A rule that is turned off.
#[derive(Clone, Debug)]
struct Allowed {
    rule: &'static str,
    /// `None` stands for every tool.
    tool: Option<String>,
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
    /// Every rule, with the default settings.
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
        self.allowed.push(Allowed {
            rule: LintRule::find(rule)?.id,
            tool: None,
        });
        Ok(self)
    }

    /// Turns a rule off for one tool.
    ///
    /// # Errors
    /// If there is no such rule.
    pub fn allow_for(mut self, rule: &str, tool: impl Into<String>) -> Result<Self, CatalogError> {
        self.allowed.push(Allowed {
            rule: LintRule::find(rule)?.id,
            tool: Some(tool.into()),
        });
        Ok(self)
    }

    pub(super) fn allows(&self, finding: &Finding) -> bool {
        self.allowed.iter().any(|allowed| {
            let covers_the_tool = allowed
                .tool
                .as_ref()
                .is_none_or(|tool| *tool == finding.tool);
            allowed.rule == finding.rule && covers_the_tool
        })
    }
}
