//! The tools that touch no record.

use tool_runtime::{ToolError, tool};

use crate::backend::evaluate;

/// Works out a sum, to two decimal places.
#[tool(read_only)]
pub fn calculate(
    /// Numbers joined by `+`, `-`, `*` and `/`, with brackets if needed.
    // The length also bounds how deeply the parser recurses.
    #[arg(length(max = 1000))]
    expression: &str,
) -> Result<f64, ToolError> {
    let message =
        "That has no value. Use only numbers, + - * / and brackets, and do not divide by 0.";
    evaluate(expression).ok_or_else(|| ToolError::new("invalid_expression", message).retryable())
}

/// Gives room to reason before a hard step. It returns nothing.
#[tool(read_only)]
pub fn think(
    /// The reasoning.
    thought: &str,
) -> &'static str {
    let _ = thought;
    ""
}

/// Hands the conversation over to a person.
///
/// # Use when
/// No other tool can deal with the request.
#[tool]
pub fn transfer_to_human_agents(
    /// What the user needs, for the person who takes over.
    summary: &str,
) -> &'static str {
    // A real airline would put the summary in its agents' queue.
    let _ = summary;
    "Transfer successful"
}
