//! The `export` command prints a catalog's definitions in the shape that a client takes.

use clap::Args;
use clap::builder::PossibleValuesParser;
use serde_json::Value;

use super::status::{CommandError, Status};
use super::terminal::{YELLOW, inline, print_json, print_line, tell};
use crate::catalog::Catalog;
use crate::provider::{self, Api, Provider};
use crate::tooling;

#[derive(Args)]
#[group(skip)]
pub(super) struct Options {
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

fn formats() -> PossibleValuesParser {
    let mut names = vec!["mcp"];
    names.extend(Api::ALL.iter().map(|api| api.name()));
    names.extend(["markdown", "snapshot"]);
    PossibleValuesParser::new(names)
}

impl Options {
    pub(super) fn run<S>(self, catalog: &Catalog<S>) -> Result<Status, CommandError> {
        let is_for_a_provider = !matches!(self.format.as_str(), "mcp" | "markdown" | "snapshot");
        if (self.strict || self.llama_cpp) && !is_for_a_provider {
            let message =
                "--strict and --llama-cpp need a provider's --format, such as openai-chat";
            return Err(message.into());
        }
        match self.format.as_str() {
            "mcp" => print_json(format_args!("{:#}", provider::to_mcp(catalog)))?,
            "markdown" => print_line(provider::to_markdown(catalog).trim_end())?,
            "snapshot" => print_json(tooling::snapshot(catalog).trim_end())?,
            api => self.print_for_provider(api.parse()?, catalog)?,
        }
        Ok(Status::Success)
    }

    fn print_for_provider<S>(&self, api: Api, catalog: &Catalog<S>) -> std::io::Result<()> {
        let provider = Provider::new(api)
            .with_strict(self.strict)
            .with_llama_cpp(self.llama_cpp);
        let export = provider.export(catalog);
        for note in &export.notes {
            tell(YELLOW, "note", inline(note));
        }
        print_json(format_args!("{:#}", Value::from(export.tools)))
    }
}
