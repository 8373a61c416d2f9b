//! Changing and cancelling reservations, and giving certificates.

use super::BAG_PRICE;
use super::database::Database;
use super::error::BackendError;
use super::flight::{Cabin, Leg};
use super::reservation::{Passenger, Payment, Reservation, Status, fare};
use super::user::PaymentMethod;

/// The number that tau-bench gives to a new certificate.
const FIRST_CERTIFICATE: u32 = 3_221_322;

impl Database {
    /// Replaces the flights and settles the difference. A flight that is kept in the same cabin
    /// keeps its price.
    pub fn change_flights(
        &mut self,
        id: &str,
        cabin: Cabin,
        legs: &[Leg],
        payment_id: &str,
    ) -> Result<Reservation, BackendError> {
        let mut reservation = self.reservation(id)?.clone();
        let mut flights = Vec::new();
        for leg in legs {
            let kept = reservation.flights.iter().find(|old| old.leg() == *leg);
            match kept {
                Some(kept) if cabin == reservation.cabin => flights.push(kept.clone()),
                _ => flights.push(self.sell(leg, cabin, reservation.passengers.len())?),
            }
        }
        let old_fare = fare(&reservation.flights, &reservation.passengers);
        let new_fare = fare(&flights, &reservation.passengers);
        self.settle(&mut reservation, payment_id, new_fare - old_fare)?;
        reservation.flights = flights;
        reservation.new_cabin = Some(cabin);
        self.save_reservation(&reservation);
        Ok(reservation)
    }

    /// Sets the counts of bags, and charges for those that were not yet paid for.
    pub fn change_bags(
        &mut self,
        id: &str,
        total: u32,
        nonfree: u32,
        payment_id: &str,
    ) -> Result<Reservation, BackendError> {
        let mut reservation = self.reservation(id)?.clone();
        let unpaid = nonfree.saturating_sub(reservation.nonfree_baggages);
        self.settle(&mut reservation, payment_id, BAG_PRICE * i64::from(unpaid))?;
        reservation.total_baggages = total;
        reservation.nonfree_baggages = nonfree;
        self.save_reservation(&reservation);
        Ok(reservation)
    }

    /// Replaces the passengers.
    pub fn change_passengers(
        &mut self,
        id: &str,
        passengers: &[Passenger],
    ) -> Result<Reservation, BackendError> {
        let mut reservation = self.reservation(id)?.clone();
        reservation.passengers = passengers.to_vec();
        self.save_reservation(&reservation);
        Ok(reservation)
    }

    /// Cancels a reservation, and enters a refund for each of its payments. A refund takes days,
    /// so no balance changes yet.
    pub fn cancel(&mut self, id: &str) -> Result<Reservation, BackendError> {
        let mut reservation = self.reservation(id)?.clone();
        for payment in reservation.payment_history.clone() {
            reservation.payment_history.push(Payment {
                payment_id: payment.payment_id,
                amount: -payment.amount,
            });
        }
        reservation.status = Some(Status::Cancelled);
        self.save_reservation(&reservation);
        Ok(reservation)
    }

    /// Adds a certificate to a user's payment methods, and gives its id.
    pub fn add_certificate(&mut self, user_id: &str, amount: u32) -> Result<String, BackendError> {
        let mut user = self.user(user_id)?.clone();
        let mut ids = (FIRST_CERTIFICATE..).map(|number| format!("certificate_{number}"));
        let unused = ids.find(|id| !user.payment_methods.contains_key(id));
        let id = unused.expect("the numbers never end");
        let certificate = PaymentMethod::Certificate {
            id: id.clone(),
            amount: amount.into(),
        };
        user.payment_methods.insert(id.clone(), certificate);
        self.save_user(user_id, user);
        Ok(id)
    }

    /// Charges for a change, or refunds it if `amount` is negative.
    fn settle(
        &mut self,
        reservation: &mut Reservation,
        payment_id: &str,
        amount: i64,
    ) -> Result<(), BackendError> {
        let mut user = self.user(&reservation.user_id)?.clone();
        if let PaymentMethod::Certificate { .. } = user.payment_method(payment_id)? {
            return Err(BackendError::CertificateNotAccepted);
        }
        user.charge(payment_id, amount)?;
        self.save_user(&reservation.user_id, user);
        if amount != 0 {
            reservation.payment_history.push(Payment {
                payment_id: payment_id.to_owned(),
                amount,
            });
        }
        Ok(())
    }
}
