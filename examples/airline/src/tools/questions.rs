//! What a person is asked before each write. A question also raises what no guard can see.

use std::fmt::Display;

use tool_runtime::{Context, ToolError, question};

use crate::backend::{BAG_PRICE, Cabin, Copies, Insurance, Leg, Passenger, Payment};
use crate::policy::cancellation::needs_insurance;

#[question]
pub fn confirm_booking(
    cabin: Cabin,
    flights: &[Leg],
    passengers: &[Passenger],
    payments: &[Payment],
    bags: u32,
    insurance: Insurance,
) -> String {
    let flights = list(flights);
    let passengers = list(passengers);
    let payments = list(payments);
    let cover = match insurance {
        Insurance::Yes => "with",
        Insurance::No => "without",
    };
    format!(
        "Book {flights} in {cabin} for {passengers}, {cover} insurance, paying {payments}? \
         Checked bags: {bags}."
    )
}

#[question]
pub fn confirm_flights(
    #[state] copies: &Copies,
    #[context] cx: &Context,
    reservation_id: &str,
    cabin: Cabin,
    flights: &[Leg],
    payment_id: &str,
) -> Result<String, ToolError> {
    let db = copies.read(cx);
    let reservation = db.reservation(reservation_id)?;
    let old_flights = list(&reservation.legs());
    let old_cabin = reservation.current_cabin();
    let flights = list(flights);
    Ok(format!(
        "Move {reservation_id} from {old_flights} in {old_cabin} to {flights} in {cabin}, \
         and settle the difference with {payment_id}?"
    ))
}

#[question]
pub fn confirm_bags(
    #[state] copies: &Copies,
    #[context] cx: &Context,
    reservation_id: &str,
    total: u32,
    nonfree: u32,
    payment_id: &str,
) -> Result<String, ToolError> {
    let paid_for = copies
        .read(cx)
        .reservation(reservation_id)?
        .nonfree_baggages;
    let price = BAG_PRICE * i64::from(nonfree.saturating_sub(paid_for));
    Ok(format!(
        "Bring the bags of {reservation_id} to {total}, for ${price} from {payment_id}?"
    ))
}

#[question]
pub fn confirm_passengers(reservation_id: &str, passengers: &[Passenger]) -> String {
    format!(
        "Change the passengers of {reservation_id} to {}?",
        list(passengers)
    )
}

#[question]
pub fn confirm_cancellation(
    #[state] copies: &Copies,
    #[context] cx: &Context,
    reservation_id: &str,
) -> Result<String, ToolError> {
    let db = copies.read(cx);
    let reservation = db.reservation(reservation_id)?;
    let mut question = format!(
        "Cancel {reservation_id}, with {}?",
        list(&reservation.legs())
    );
    if needs_insurance(&db, reservation) {
        question.push_str(" Its insurance allows that only for reasons of health or weather.");
    }
    Ok(question)
}

#[question]
pub fn confirm_certificate(user_id: &str, amount: u32) -> String {
    format!("Send {user_id} a ${amount} certificate? Agree only if they asked to be compensated.")
}

fn list(items: &[impl Display]) -> String {
    let items: Vec<String> = items.iter().map(ToString::to_string).collect();
    items.join(" and ")
}
