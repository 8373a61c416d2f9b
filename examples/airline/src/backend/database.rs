//! One conversation's database, which holds only the records that the conversation has changed.

use std::collections::HashMap;
use std::sync::Arc;

use super::error::BackendError;
use super::flight::{Cabin, Day, Flight, Leg};
use super::records::Records;
use super::reservation::{Reservation, Segment};
use super::user::User;

/// The shared records, with one conversation's changes on top.
#[derive(Clone)]
pub struct Database {
    pub(super) records: Arc<Records>,
    users: HashMap<String, User>,
    reservations: HashMap<String, Reservation>,
}

impl Database {
    /// A database with no changes yet.
    pub fn new(records: Arc<Records>) -> Self {
        Self {
            records,
            users: HashMap::new(),
            reservations: HashMap::new(),
        }
    }

    /// A user's profile.
    pub fn user(&self, id: &str) -> Result<&User, BackendError> {
        let user = self.users.get(id).or(self.records.users.get(id));
        user.ok_or(BackendError::UserNotFound)
    }

    /// A reservation as it is now.
    pub fn reservation(&self, id: &str) -> Result<&Reservation, BackendError> {
        let reservation = self.reservations.get(id).or(self.original(id));
        reservation.ok_or(BackendError::ReservationNotFound)
    }

    /// A reservation as it was when the conversation began, if it existed then.
    pub fn original(&self, id: &str) -> Option<&Reservation> {
        self.records.reservations.get(id)
    }

    /// A flight's route and schedule.
    pub fn flight(&self, leg: &Leg) -> Result<&Flight, BackendError> {
        let flight = self.records.flights.get(&leg.flight_number);
        flight.ok_or_else(|| BackendError::FlightNotFound(leg.to_string()))
    }

    /// The state of a flight on its date, if it is scheduled then.
    pub fn day(&self, leg: &Leg) -> Option<Day> {
        let flight = self.records.flights.get(&leg.flight_number)?;
        flight.dates.get(&leg.date).copied()
    }

    /// Whether a flight is in the air or has landed.
    pub fn has_taken_off(&self, leg: &Leg) -> bool {
        matches!(self.day(leg), Some(Day::Flying | Day::Landed))
    }

    /// Whether any flight of a reservation is in this state.
    pub fn has_flight(&self, reservation: &Reservation, state: Day) -> bool {
        let legs = reservation.legs();
        legs.iter().any(|leg| self.day(leg) == Some(state))
    }

    /// Prices seats on a flight. As in tau-bench, a sale leaves the count of seats as it was.
    pub(super) fn sell(
        &self,
        leg: &Leg,
        cabin: Cabin,
        seats: usize,
    ) -> Result<Segment, BackendError> {
        let flight = self.flight(leg)?;
        let Some(Day::Available {
            available_seats,
            prices,
        }) = self.day(leg)
        else {
            return Err(BackendError::FlightNotAvailable(leg.to_string()));
        };
        if (available_seats.get(cabin) as usize) < seats {
            return Err(BackendError::NotEnoughSeats(leg.to_string()));
        }
        Ok(Segment {
            origin: flight.origin.clone(),
            destination: flight.destination.clone(),
            flight_number: leg.flight_number.clone(),
            date: leg.date,
            price: prices.get(cabin),
        })
    }

    pub(super) fn save_user(&mut self, id: &str, user: User) {
        self.users.insert(id.to_owned(), user);
    }

    pub(super) fn save_reservation(&mut self, reservation: &Reservation) {
        let id = reservation.reservation_id.clone();
        self.reservations.insert(id, reservation.clone());
    }
}
