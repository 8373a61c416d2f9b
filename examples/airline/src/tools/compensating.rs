//! Making up for a cancelled or delayed flight.

use tool_runtime::{Context, ToolError, tool};

use super::lookups::get_reservation_details;
use super::questions::confirm_certificate;
use crate::backend::Copies;
use crate::policy::compensation::{Compensated, compensation_is_due, reservation_to_compensate};

/// Gives a user a travel certificate, to make up for a cancelled or delayed flight.
///
/// # Use when
/// The user has complained about the flight, and has asked to be compensated.
#[tool(
    requires(get_reservation_details(return.user_id = user_id)),
    rule(compensation_is_due(user_id, amount)),
    limit(distinct(user_id) = 1, name = "user", error = "another_user"),
    approval,
    question = confirm_certificate(user_id, amount)
)]
pub async fn send_certificate(
    #[state] copies: &Copies,
    #[context] cx: &Context,
    /// The user who gets it.
    user_id: &str,
    /// Its value, in whole dollars.
    amount: u32,
) -> Result<String, ToolError> {
    let reservation_id = reservation_to_compensate(&copies.read(cx), cx, user_id, amount).await?;
    let id = copies.write(cx, |db| db.add_certificate(user_id, amount))?;
    cx.record(&reservation_id, &Compensated)?;
    Ok(format!(
        "Certificate {id} added to user {user_id} with amount {amount}."
    ))
}
