//! Cancelling a trip.

use tool_runtime::{Context, ToolError, tool};

use super::booking::book_reservation;
use super::lookups::get_reservation_details;
use super::questions::confirm_cancellation;
use crate::backend::{Copies, Reservation};
use crate::policy::cancellation::{not_yet_flown, refundable};
use crate::policy::compensation::Rearranged;

/// Cancels a whole trip. Each payment is refunded to its method in 5 to 7 working days.
///
/// # Use when
/// The user wants to cancel, and has said why.
#[tool(
    destructive,
    requires(
        get_reservation_details(reservation_id)
            | book_reservation(return.reservation_id = reservation_id),
        message = "Call get_reservation_details for this reservation first, then try again."
    ),
    limit(successes = 1, per(reservation_id), error = "reservation_cancelled"),
    approval,
    question = confirm_cancellation(reservation_id)
)]
pub fn cancel_reservation(
    #[state] copies: &Copies,
    #[context] cx: &Context,
    /// The reservation to cancel.
    #[arg(rule(not_yet_flown), rule(refundable))]
    reservation_id: &str,
) -> Result<Reservation, ToolError> {
    let reservation = copies.write(cx, |db| db.cancel(reservation_id))?;
    cx.record(reservation_id, &Rearranged)?;
    Ok(reservation)
}
