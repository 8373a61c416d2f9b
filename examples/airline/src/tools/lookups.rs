//! Looking up users, reservations and flights.

use std::collections::BTreeMap;

use jiff::civil::Date;
use tool_runtime::{Context, ToolError, tool};

use crate::backend::{Copies, Offer, Reservation, User, airports};
use crate::policy::compensation::LookedUp;

/// Gets a user's profile, with their membership, payment methods and reservation ids.
#[tool(read_only)]
pub fn get_user_details(
    #[state] copies: &Copies,
    #[context] cx: &Context,
    /// The id that the user gave.
    user_id: &str,
) -> Result<User, ToolError> {
    Ok(copies.read(cx).user(user_id)?.clone())
}

/// Gets a reservation's flights, passengers, bags and payments.
#[tool(read_only)]
pub fn get_reservation_details(
    #[state] copies: &Copies,
    #[context] cx: &Context,
    /// The six characters that identify it.
    reservation_id: &str,
) -> Result<Reservation, ToolError> {
    let reservation = copies.read(cx).reservation(reservation_id)?.clone();
    cx.record(reservation_id, &LookedUp)?;
    Ok(reservation)
}

/// Gives the IATA code and the city of each airport that the airline serves.
#[tool(read_only)]
pub fn list_all_airports() -> BTreeMap<&'static str, &'static str> {
    airports()
}

/// Finds the nonstop flights that can be booked on a day.
#[tool(read_only)]
pub fn search_direct_flight(
    #[state] copies: &Copies,
    #[context] cx: &Context,
    /// The IATA code of the airport to leave from.
    origin: &str,
    /// The IATA code of the airport to arrive at.
    destination: &str,
    /// The day of departure.
    date: Date,
) -> Vec<Offer> {
    copies.read(cx).direct(origin, destination, date)
}

/// Finds pairs of connecting flights, for a journey with one change of plane.
#[tool(read_only)]
pub fn search_onestop_flight(
    #[state] copies: &Copies,
    #[context] cx: &Context,
    /// The IATA code of the airport to leave from.
    origin: &str,
    /// The IATA code of the airport to arrive at.
    destination: &str,
    /// The day on which the first flight leaves.
    date: Date,
) -> Vec<[Offer; 2]> {
    copies.read(cx).one_stop(origin, destination, date)
}
