//! Booking a trip.

use tool_runtime::{Context, ToolError, tool};

use super::lookups::get_user_details;
use super::questions::confirm_booking;
use crate::backend::{
    Booking, Cabin, Copies, Insurance, Leg, Passenger, Payment, Reservation, Trip,
};
use crate::policy::bags::booked_bags_are_priced;
use crate::policy::itinerary::flights_make_the_trip;
use crate::policy::payment::payments_can_be_combined;

/// Books a new trip, on the same flights and in the same cabin for every passenger.
#[tool(
    requires(get_user_details(user_id)),
    requires(
        get_user_details(user_id, return.payment_methods.*.id = payment_methods.payment_id),
        error = "payment_method_not_in_profile"
    ),
    rule(payments_can_be_combined(user_id, payment_methods)),
    rule(flights_make_the_trip(origin, destination, flight_type, flights)),
    rule(booked_bags_are_priced(user_id, cabin, passengers, total_baggages, nonfree_baggages)),
    limit(distinct(user_id) = 1, name = "user", error = "another_user"),
    approval,
    question = confirm_booking(cabin, flights, passengers, payment_methods, total_baggages, insurance)
)]
#[allow(clippy::too_many_arguments, reason = "they are tau-bench's parameters")]
pub fn book_reservation(
    #[state] copies: &Copies,
    #[context] cx: &Context,
    /// The user who books and pays.
    user_id: &str,
    /// The IATA code of the airport where the trip starts.
    origin: &str,
    /// The IATA code of the airport where the trip ends, or turns back.
    destination: &str,
    /// Whether the trip comes back.
    flight_type: Trip,
    /// The cabin for the whole trip.
    cabin: Cabin,
    /// Every flight of the trip, in order.
    #[arg(length(min = 1, max = 20))]
    flights: &[Leg],
    /// Who flies.
    #[arg(length(min = 1, max = 5))]
    passengers: &[Passenger],
    /// The payments, which must come to the price. What is left of a certificate is lost.
    #[arg(length(min = 1, max = 20))]
    payment_methods: &[Payment],
    /// The checked bags of all passengers together.
    total_baggages: u32,
    /// How many of those bags are paid for, at $50 each.
    nonfree_baggages: u32,
    /// Whether the user wants insurance, at $30 a passenger. It cannot be added later.
    insurance: Insurance,
) -> Result<Reservation, ToolError> {
    let booking = Booking {
        user_id: user_id.to_owned(),
        origin: origin.to_owned(),
        destination: destination.to_owned(),
        flight_type,
        cabin,
        flights: flights.to_vec(),
        passengers: passengers.to_vec(),
        payment_methods: payment_methods.to_vec(),
        total_baggages,
        nonfree_baggages,
        insurance,
    };
    Ok(copies.write(cx, |db| db.book(booking))?)
}
