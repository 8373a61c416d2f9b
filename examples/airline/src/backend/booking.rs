//! Making a reservation.

use serde::Deserialize;

use super::database::Database;
use super::error::BackendError;
use super::flight::{Cabin, Leg};
use super::reservation::{Insurance, Passenger, Payment, Reservation, Trip, fare};
use super::{BAG_PRICE, INSURANCE_PRICE, NOW};

/// A request for a reservation.
#[derive(Deserialize)]
#[expect(
    missing_docs,
    reason = "the fields are the parameters of `book_reservation`"
)]
pub struct Booking {
    pub user_id: String,
    pub origin: String,
    pub destination: String,
    pub flight_type: Trip,
    pub cabin: Cabin,
    pub flights: Vec<Leg>,
    pub passengers: Vec<Passenger>,
    pub payment_methods: Vec<Payment>,
    pub total_baggages: u32,
    pub nonfree_baggages: u32,
    pub insurance: Insurance,
}

impl Database {
    /// Takes the payments, which must come to the price exactly, and makes the reservation.
    pub fn book(&mut self, booking: Booking) -> Result<Reservation, BackendError> {
        let mut user = self.user(&booking.user_id)?.clone();
        let mut flights = Vec::new();
        for leg in &booking.flights {
            flights.push(self.sell(leg, booking.cabin, booking.passengers.len())?);
        }

        let mut price = fare(&flights, &booking.passengers);
        price += BAG_PRICE * i64::from(booking.nonfree_baggages);
        if booking.insurance == Insurance::Yes {
            price += INSURANCE_PRICE * booking.passengers.len() as i64;
        }
        let mut paid: i64 = 0;
        for payment in &booking.payment_methods {
            if payment.amount < 0 {
                return Err(BackendError::NegativePayment);
            }
            user.charge(&payment.payment_id, payment.amount)?;
            paid = paid.saturating_add(payment.amount);
        }
        if paid != price {
            return Err(BackendError::WrongTotal { price, paid });
        }

        let reservation = Reservation {
            reservation_id: self.unused_reservation_id(),
            user_id: booking.user_id,
            origin: booking.origin,
            destination: booking.destination,
            flight_type: booking.flight_type,
            cabin: booking.cabin,
            new_cabin: None,
            flights,
            passengers: booking.passengers,
            payment_history: booking.payment_methods,
            created_at: NOW,
            total_baggages: booking.total_baggages,
            nonfree_baggages: booking.nonfree_baggages,
            insurance: booking.insurance,
            status: None,
        };
        user.reservations.push(reservation.reservation_id.clone());
        self.save_user(&reservation.user_id, user);
        self.save_reservation(&reservation);
        Ok(reservation)
    }

    /// The first three ids are those that tau-bench gives, so its recordings can be replayed.
    fn unused_reservation_id(&self) -> String {
        for id in ["HATHAT", "HATHAU", "HATHAV"] {
            if self.reservation(id).is_err() {
                return id.to_owned();
            }
        }
        let mut numbered = (4..).map(|number| format!("NEW{number:03}"));
        let unused = numbered.find(|id| self.reservation(id).is_err());
        unused.expect("the numbers never end")
    }
}
