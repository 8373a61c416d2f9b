//! Tools whose results do not fit their types' schemas, for clients that validate results.

use std::process::ExitCode;

use rmcp::model::{CallToolResult, ContentBlock};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use tool_runtime::{CatalogError, catalog, cli, tool};

#[derive(Serialize, JsonSchema)]
struct Receipt {
    #[serde(serialize_with = "as_text")]
    cents: u32,
}

fn as_text<S: Serializer>(cents: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(cents)
}

/// Divides by zero.
#[tool]
fn divide(#[doc = "What is divided."] dividend: Option<f64>) -> f64 {
    dividend.unwrap_or_default() / 0.0
}

/// Says how early the train is.
#[tool]
fn delay() -> jiff::SignedDuration {
    jiff::SignedDuration::from_millis(-1500)
}

/// Pays.
#[tool]
fn pay() -> Receipt {
    Receipt { cents: 5 }
}

/// Answers as a tool of rmcp does.
#[tool]
fn ported(#[doc = "Whether it fails."] fails: bool) -> CallToolResult {
    if fails {
        CallToolResult::error(vec![ContentBlock::text("It failed.")])
    } else {
        CallToolResult::success(vec![ContentBlock::text("It worked.")])
    }
}

fn main() -> Result<ExitCode, CatalogError> {
    Ok(cli::run(catalog![divide, delay, pay, ported]?))
}
