//! `export`, `lint`, `diff` and `cost`: the commands that only read a catalog.

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use serde_json::{Value, json};

use super::Verdict;
use super::terminal::{self, BOLD, DIM, GREEN, RED, YELLOW, inline, paint, show, show_json, tell};
use crate::catalog::Catalog;
use crate::provider::{self, Api, Provider};
use crate::text::count;
use crate::tooling::{self, Finding, Lint, LintRule, Severity, lint_rule};

fn formats() -> PossibleValuesParser {
    ["mcp"]
        .into_iter()
        .chain(Api::ALL.iter().map(|api| api.name()))
        .chain(["markdown", "snapshot"])
        .into()
}

#[derive(Args)]
#[group(skip)]
pub(super) struct Export {
    /// The shape to print
    #[arg(long, default_value = "mcp", value_parser = formats())]
    format: String,
    /// Use strict mode for each tool that can have it
    #[arg(long)]
    strict: bool,
    /// Suit the schemas to llama.cpp's grammar
    #[arg(long)]
    llama_cpp: bool,
}

impl Export {
    pub(super) fn run<S>(self, catalog: &Catalog<S>) -> Verdict {
        match self.format.as_str() {
            "mcp" | "markdown" | "snapshot" if self.strict || self.llama_cpp => {
                return Err(
                    "--strict and --llama-cpp need a provider's --format, such as openai-chat"
                        .into(),
                );
            }
            "mcp" => show_json(format_args!("{:#}", provider::to_mcp(catalog)))?,
            "markdown" => show(provider::to_markdown(catalog).trim_end())?,
            "snapshot" => show_json(tooling::snapshot(catalog).trim_end())?,
            api => {
                let export = Provider::new(api.parse()?)
                    .with_strict(self.strict)
                    .with_llama_cpp(self.llama_cpp)
                    .export(catalog);
                export
                    .notes
                    .iter()
                    .for_each(|note| tell(YELLOW, "note", inline(note)));
                show_json(format_args!("{:#}", Value::from(export.tools)))?;
            }
        }
        Ok(true)
    }
}

#[derive(Args)]
pub(super) struct LintOptions {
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
    #[arg(long, value_name = "RULE", num_args = 0..=1, default_missing_value = "all")]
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

impl LintOptions {
    pub(super) fn run<S>(self, catalog: &Catalog<S>, mut lint: Lint) -> Verdict {
        self.deny
            .iter()
            .filter(|rule| *rule != "all")
            .try_for_each(|rule| lint_rule(rule).map(drop))?;
        for allowed in &self.allow {
            lint = match allowed.split_once(':') {
                Some((rule, tool)) => lint.allow_for(rule, tool)?,
                None => lint.allow(allowed)?,
            };
        }
        lint = self
            .provider
            .iter()
            .fold(lint, |lint, &api| lint.with_provider(Provider::new(api)));
        lint = self.max_tools.into_iter().fold(lint, Lint::with_max_tools);
        lint = self
            .max_description
            .into_iter()
            .fold(lint, Lint::with_max_description);
        lint = self
            .prompt
            .as_deref()
            .map(terminal::read)
            .transpose()?
            .into_iter()
            .fold(lint, Lint::with_prompt);

        let findings = lint.run(catalog);
        if self.json {
            show_json(format_args!("{:#}", json!({"findings": findings})))?;
        } else {
            for rule in LintRule::ALL {
                self.show_group(
                    rule,
                    &findings
                        .iter()
                        .filter(|finding| finding.rule == rule.id)
                        .collect::<Vec<_>>(),
                )?;
            }
            tell(
                BOLD,
                "lint",
                format_args!(
                    "{} in {}",
                    count(findings.len(), "finding"),
                    count(catalog.tools().len(), "tool")
                ),
            );
        }
        Ok(!findings.iter().any(|finding| {
            self.deny
                .iter()
                .any(|rule| rule == "all" || rule == finding.rule)
        }))
    }

    fn show_group(&self, rule: &LintRule, findings: &[&Finding]) -> std::io::Result<()> {
        if findings.is_empty() {
            return Ok(());
        }
        show(format_args!(
            "{} ({}): {}\n{}",
            paint(YELLOW, rule.id),
            findings.len(),
            rule.reason,
            paint(DIM, format_args!("Mend: {}", rule.mend))
        ))?;
        let (listed, others) = findings.split_at(if self.all {
            findings.len()
        } else {
            findings.len().min(10)
        });
        for Finding {
            tool,
            path,
            message,
            ..
        } in listed
        {
            let place = inline(format!("{tool} {path}").trim());
            show(format_args!(
                "  {}{}{}",
                paint(BOLD, &place),
                if place.is_empty() { "" } else { ": " },
                inline(message)
            ))?;
        }
        show(if others.is_empty() {
            String::new()
        } else {
            format!("  and {} more, which --all lists\n", others.len())
        })
    }
}

pub(super) fn diff<S>(old: &Catalog, new: &Catalog<S>, as_json: bool) -> Verdict {
    let changes = tooling::diff(old, new);
    let breaking = changes
        .iter()
        .filter(|change| change.severity == Severity::Breaking)
        .count();
    if as_json {
        show_json(format_args!("{:#}", json!({"changes": changes})))?;
        return Ok(breaking == 0);
    }
    for change in &changes {
        let style = match change.severity {
            Severity::Breaking => RED,
            Severity::Compatible => GREEN,
            Severity::Wording => DIM,
        };
        let place = inline(format!("{} {}", change.tool, change.path).trim());
        show(format_args!(
            "{} {}: {}",
            paint(style, format_args!("{:<10}", change.severity)),
            paint(BOLD, place),
            inline(&change.message)
        ))?;
    }
    tell(
        BOLD,
        "diff",
        format_args!("{}, {breaking} breaking", count(changes.len(), "change")),
    );
    Ok(breaking == 0)
}

#[cfg(feature = "tokenizer")]
#[derive(Args)]
pub(super) struct CostOptions {
    /// The API for the figures by tool and by role
    #[arg(long, value_name = "API", default_value = "openai-chat")]
    format: Api,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[cfg(feature = "tokenizer")]
impl CostOptions {
    pub(super) fn run<S>(self, catalog: &Catalog<S>) -> Verdict {
        const NOTE: &str =
            "OpenAI's o200k_base tokens of the definitions' JSON; an estimate for other vendors";
        let cost_in = |api: Api| tooling::cost(catalog, &Provider::new(api));
        let mut cost = cost_in(self.format);
        let formats: Vec<(String, usize)> = Api::ALL
            .iter()
            .map(|&api| (api.to_string(), cost_in(api).total))
            .collect();
        cost.tools
            .sort_by_key(|&(_, tokens)| std::cmp::Reverse(tokens));
        if self.json {
            let [tools, roles, formats] = [cost.tools, cost.roles, formats].map(Value::from_iter);
            show_json(format_args!(
                "{:#}",
                json!({"note": NOTE, "format": self.format.name(), "total": cost.total, "tools": tools, "roles": roles, "formats": formats})
            ))?;
            return Ok(true);
        }
        for (title, rows) in [
            (format!("By tool, as {}", self.format), cost.tools),
            ("By role".to_owned(), cost.roles),
            ("By format".to_owned(), formats),
        ] {
            rows.first().map(|_| show(paint(BOLD, title))).transpose()?;
            rows.iter().try_for_each(|(name, tokens)| {
                show(format_args!("{tokens:>8}  {}", inline(name)))
            })?;
        }
        show(paint(DIM, NOTE))?;
        Ok(true)
    }
}
