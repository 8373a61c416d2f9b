//! Changing who flies.

use tool_runtime::{Context, ToolError, rule};

use crate::backend::{Copies, Passenger};

/// The number of passengers stays the same.
#[rule]
pub fn party_keeps_its_size(
    #[state] copies: &Copies,
    #[context] cx: &Context,
    reservation_id: &str,
    passengers: &[Passenger],
) -> Result<(), ToolError> {
    let booked = copies
        .read(cx)
        .reservation(reservation_id)?
        .passengers
        .len();
    if passengers.len() != booked {
        let message = format!(
            "The reservation is for {booked}. Nobody can change that number, so do not transfer \
             the user for it."
        );
        return Err(ToolError::new("passenger_count_is_fixed", message));
    }
    Ok(())
}
