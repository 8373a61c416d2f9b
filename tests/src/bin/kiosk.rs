//! An application with guards on history, for the tests that need a real process.

use std::process::ExitCode;

use tool_runtime::{ToolError, catalog, cli, question, rule, tool};

/// Lists the orders.
#[tool(read_only)]
fn list_orders() -> Vec<&'static str> {
    vec!["A", "B"]
}

/// Cancels an order.
#[tool(
    requires(list_orders(return = order_id)),
    limit(successes = 1, per(order_id))
)]
fn cancel(#[doc = "The order."] order_id: &str) -> String {
    format!("Cancelled {order_id}.")
}

#[question]
fn ask_credit(cents: u64, to: &str) -> String {
    format!("Credit {cents} cents to {to}?")
}

/// Credits a customer.
#[tool(
    limit(sum(cents) = 100, within = "1d", scope = caller, else = approval),
    question = ask_credit(cents, to)
)]
fn credit(#[doc = "How much."] cents: u64, #[doc = "To whom."] to: &str) -> String {
    format!("Credited {cents} cents to {to}.")
}

/// The kiosk has vouchers.
#[rule]
fn in_stock() -> Result<(), ToolError> {
    Ok(())
}

/// Gives a voucher.
#[tool(limit(calls = 1, within = "1h", scope = caller), rule(in_stock))]
fn give_voucher() -> &'static str {
    "Given."
}

/// Hands out a ticket.
#[tool(limit(successes = 40, within = "30m", scope = caller))]
fn ticket() {}

fn main() -> ExitCode {
    cli::run(catalog![list_orders, cancel, credit, give_voucher, ticket].unwrap())
}
