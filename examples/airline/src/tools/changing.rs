//! Changing a reservation's flights, bags and passengers.

use tool_runtime::{Context, ToolError, tool};

use super::booking::book_reservation;
use super::cancelling::cancel_reservation;
use super::lookups::get_reservation_details;
use super::questions::{confirm_bags, confirm_flights, confirm_passengers};
use crate::backend::{Cabin, Copies, Leg, Passenger, Reservation};
use crate::policy::bags::{added_bags_are_priced, no_bag_is_removed};
use crate::policy::compensation::Rearranged;
use crate::policy::itinerary::{
    basic_economy_keeps_its_flights, route_is_kept, used_flights_are_kept,
};
use crate::policy::passengers::party_keeps_its_size;

/// Moves a reservation to other flights or another cabin, and settles the difference in price.
///
/// # Use when
/// The user has chosen the new flights or cabin, and a way to pay.
#[tool(
    destructive,
    requires(
        get_reservation_details(reservation_id)
            | book_reservation(return.reservation_id = reservation_id),
        message = "Call get_reservation_details for this reservation first, then try again."
    ),
    not_after(cancel_reservation(reservation_id), error = "reservation_cancelled"),
    rule(basic_economy_keeps_its_flights(reservation_id, flights)),
    rule(used_flights_are_kept(reservation_id, flights)),
    rule(route_is_kept(reservation_id, flights)),
    approval,
    question = confirm_flights(reservation_id, cabin, flights, payment_id)
)]
pub fn update_reservation_flights(
    #[state] copies: &Copies,
    #[context] cx: &Context,
    /// The reservation to change.
    reservation_id: &str,
    /// The cabin for the whole trip.
    cabin: Cabin,
    /// Every flight of the new trip in order, with those that stay.
    #[arg(length(min = 1, max = 20))]
    flights: &[Leg],
    /// The gift card or credit card that the user chose for the charge or the refund.
    payment_id: &str,
) -> Result<Reservation, ToolError> {
    let reservation = copies.write(cx, |db| {
        db.change_flights(reservation_id, cabin, flights, payment_id)
    })?;
    cx.record(reservation_id, &Rearranged)?;
    Ok(reservation)
}

/// Adds checked bags to a reservation.
#[tool(
    requires(
        get_reservation_details(reservation_id)
            | book_reservation(return.reservation_id = reservation_id),
        message = "Call get_reservation_details for this reservation first, then try again."
    ),
    not_after(cancel_reservation(reservation_id), error = "reservation_cancelled"),
    rule(no_bag_is_removed(reservation_id, total_baggages)),
    rule(added_bags_are_priced(reservation_id, total_baggages, nonfree_baggages)),
    approval,
    question = confirm_bags(reservation_id, total_baggages, nonfree_baggages, payment_id)
)]
pub fn update_reservation_baggages(
    #[state] copies: &Copies,
    #[context] cx: &Context,
    /// The reservation to change.
    reservation_id: &str,
    /// The checked bags of all passengers together, with those already booked.
    total_baggages: u32,
    /// How many of those bags are paid for, at $50 each.
    nonfree_baggages: u32,
    /// The gift card or credit card that the user chose.
    payment_id: &str,
) -> Result<Reservation, ToolError> {
    let reservation = copies.write(cx, |db| {
        db.change_bags(reservation_id, total_baggages, nonfree_baggages, payment_id)
    })?;
    Ok(reservation)
}

/// Replaces the names and dates of birth of those who fly.
///
/// # Use when
/// The user wants to correct a passenger, or to give a seat to someone else.
#[tool(
    destructive,
    requires(
        get_reservation_details(reservation_id)
            | book_reservation(return.reservation_id = reservation_id),
        message = "Call get_reservation_details for this reservation first, then try again."
    ),
    not_after(cancel_reservation(reservation_id), error = "reservation_cancelled"),
    rule(party_keeps_its_size(reservation_id, passengers)),
    approval,
    question = confirm_passengers(reservation_id, passengers)
)]
pub fn update_reservation_passengers(
    #[state] copies: &Copies,
    #[context] cx: &Context,
    /// The reservation to change.
    reservation_id: &str,
    /// Every passenger, with those who stay.
    passengers: &[Passenger],
) -> Result<Reservation, ToolError> {
    Ok(copies.write(cx, |db| db.change_passengers(reservation_id, passengers))?)
}
