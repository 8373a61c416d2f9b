//! Invoices of the last twelve months.

use jiff::ToSpan;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;
use tool_runtime::{ToolError, rule, tool};

use crate::calendar::Clock;
use crate::customers::find_customer;
use crate::db::Reader;

const PORTAL: &str = "https://portal.garoafibra.example/faturas";

#[derive(Serialize, JsonSchema)]
pub struct Invoice {
    issued: Date,
    /// The amount, in centavos.
    cents: u32,
    paid: bool,
}

fn load(db: &Reader, id: &str) -> Result<Invoice, ToolError> {
    let row = db
        .one(
            "SELECT issued, cents, paid FROM desk_invoices WHERE id = ?1",
            [id],
            |row| row.try_into(),
        )
        .map_err(ToolError::internal)?;
    let missing = || {
        ToolError::new(
            "invoice_not_found",
            "There is no such invoice. Use one of the customer's invoices from find_customer.",
        )
        .retryable()
    };
    let (issued, cents, paid): (String, u32, bool) = row.ok_or_else(missing)?;
    Ok(Invoice {
        issued: issued.parse().map_err(ToolError::internal)?,
        cents,
        paid,
    })
}

/// It must be from the last 12 months.
#[rule]
fn recent(#[state] db: &Reader, #[state] clock: &Clock, id: &str) -> Result<(), ToolError> {
    if load(db, id)?.issued < clock.today().saturating_sub(12.months()) {
        return Err(ToolError::new(
            "invoice_too_old",
            format!("The invoice is over 12 months old. Send the customer to {PORTAL}"),
        ));
    }
    Ok(())
}

/// Gets an invoice's date, amount and whether it is paid.
#[tool(read_only, requires(find_customer))]
pub fn get_invoice(
    #[state] db: &Reader,
    /// The invoice.
    #[arg(pattern("^INV-[0-9]{6}$"), rule(recent))]
    invoice_id: &str,
) -> Result<Invoice, ToolError> {
    load(db, invoice_id)
}
