//! Booking a technician.

use jiff::civil::Date;
use tool_runtime::{ToolError, rule, tool};

use crate::calendar::{Clock, business_days_after, is_business_day};
use crate::db::{Reader, Writer};
use crate::orders::Filed;

fn not_open() -> ToolError {
    ToolError::new(
        "ticket_not_open",
        "There is no open ticket with that id. Use one of the customer's open tickets from find_customer.",
    )
    .retryable()
}

/// It must be open.
#[rule]
fn open_ticket(#[state] db: &Reader, id: &str) -> Result<(), ToolError> {
    let open = db
        .one("SELECT open FROM desk_tickets WHERE id = ?1", [id], |row| {
            row.get(0)
        })
        .map_err(ToolError::internal)?;
    if open == Some(true) {
        Ok(())
    } else {
        Err(not_open())
    }
}

/// It must be a business day after today.
#[rule]
fn business_day(#[state] clock: &Clock, date: &Date) -> Result<(), ToolError> {
    let why = match *date {
        date if date <= clock.today() => "is not in the future",
        date if !is_business_day(date) => "is a weekend or a holiday",
        _ => return Ok(()),
    };
    let next: Vec<String> = business_days_after(clock.today().max(*date))
        .take(3)
        .map(|day| day.to_string())
        .collect();
    Err(ToolError::new(
        "date_unavailable",
        format!(
            "{date} {why}. Offer the customer the next available dates: {}.",
            next.join(", ")
        ),
    )
    .retryable())
}

/// It must be in the city of São Paulo.
#[rule]
fn in_the_city(cep: &str) -> Result<(), ToolError> {
    match cep.get(..5).and_then(|prefix| prefix.parse::<u32>().ok()) {
        Some(1000..=5999 | 8000..=8499) => Ok(()),
        _ => Err(ToolError::new(
            "outside_service_area",
            "Visits cover only the CEPs 01000-000 to 05999-999 and 08000-000 to 08499-999. Tell the customer.",
        )),
    }
}

/// Books a technician's visit for a support ticket.
#[tool]
pub fn schedule_visit(
    #[state] db: &Writer,
    /// The ticket.
    #[arg(pattern("^TKT-[0-9]{6}$"), rule(open_ticket))]
    ticket_id: &str,
    /// The day of the visit.
    #[arg(rule(business_day))]
    date: Date,
    /// The address's postal code.
    #[arg(pattern("^[0-9]{5}-?[0-9]{3}$"), rule(in_the_city))]
    cep: &str,
) -> Result<Filed, ToolError> {
    let update = "UPDATE tickets SET visit_date = ?2, visit_cep = ?3 WHERE id = ?1 AND open";
    let protocol = db
        .file(
            update,
            (ticket_id, date.to_string(), cep),
            ticket_id,
            "visit",
        )
        .map_err(ToolError::internal)?;
    protocol
        .map(|protocol| Filed { protocol })
        .ok_or_else(not_open)
}
