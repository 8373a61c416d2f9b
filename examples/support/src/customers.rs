//! Finding a customer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tool_runtime::{ToolError, rule, tool};

use crate::db::Reader;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum By {
    Cpf,
    Email,
}

#[derive(Serialize, JsonSchema)]
pub struct Customer {
    name: String,
    orders: Vec<String>,
    invoices: Vec<String>,
    open_tickets: Vec<String>,
}

#[derive(Debug, thiserror::Error, ToolError)]
pub enum CustomerError {
    #[error(
        "No customer has that CPF or e-mail. Ask the customer to confirm it, or for the other one."
    )]
    #[tool(retryable)]
    CustomerNotFound,
    #[error(transparent)]
    #[tool(internal)]
    Database(#[from] rusqlite::Error),
}

/// A CPF must have valid check digits.
#[rule]
fn well_formed(by: By, value: &str) -> Result<(), ToolError> {
    let (code, message) = match by {
        By::Cpf if !is_cpf(&without_punctuation(value)) => (
            "invalid_cpf",
            "That is no valid CPF. Ask the customer for all 11 digits again, or for their e-mail.",
        ),
        By::Email if !value.contains('@') => (
            "invalid_email",
            "That is no e-mail address. Ask the customer for their e-mail or CPF; a name is not enough.",
        ),
        _ => return Ok(()),
    };
    Err(ToolError::new(code, message).retryable())
}

/// Finds a customer's account, with its orders, invoices and open tickets.
///
/// # Use when
/// The customer gives a CPF or an e-mail.
///
/// # Do not use
/// With a name, which is ambiguous; ask for the CPF or e-mail.
#[tool(read_only, rule(well_formed(by, value)))]
pub fn find_customer(
    #[state] db: &Reader,
    /// What `value` is.
    by: By,
    /// The CPF or the e-mail, as the customer gave it.
    #[arg(length(max = 254), sensitive)]
    value: &str,
) -> Result<Customer, CustomerError> {
    let (sql, key) = match by {
        By::Cpf => (
            "SELECT id, name FROM desk_customers WHERE cpf = ?1",
            without_punctuation(value),
        ),
        By::Email => (
            "SELECT id, name FROM desk_customers WHERE email = ?1",
            value.trim().to_lowercase(),
        ),
    };
    let (id, name): (i64, String) = db
        .one(sql, [key], |row| row.try_into())?
        .ok_or(CustomerError::CustomerNotFound)?;
    let ids = |sql: &'static str| db.all(sql, [id], |row| row.get(0));
    Ok(Customer {
        name,
        orders: ids("SELECT id FROM desk_orders WHERE customer = ?1 ORDER BY id")?,
        invoices: ids("SELECT id FROM desk_invoices WHERE customer = ?1 ORDER BY issued DESC")?,
        open_tickets: ids("SELECT id FROM desk_tickets WHERE customer = ?1 AND open ORDER BY id")?,
    })
}

fn without_punctuation(cpf: &str) -> String {
    cpf.replace(['.', '-', ' '], "")
}

fn is_cpf(text: &str) -> bool {
    let Some(digits) = text
        .chars()
        .map(|c| c.to_digit(10))
        .collect::<Option<Vec<u32>>>()
    else {
        return false;
    };
    let check_digit = |count: usize| {
        digits[..count]
            .iter()
            .rev()
            .zip(2..)
            .map(|(digit, weight)| digit * weight)
            .sum::<u32>()
            * 10
            % 11
            % 10
    };
    // One digit repeated passes the sums, and is never issued.
    digits.len() == 11
        && digits.iter().any(|&digit| digit != digits[0])
        && check_digit(9) == digits[9]
        && check_digit(10) == digits[10]
}
