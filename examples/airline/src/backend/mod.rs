//! The booking system. It checks seats and payments, and leaves the policy to the guards.

mod airports;
mod arithmetic;
mod booking;
mod changes;
mod copies;
mod database;
mod error;
mod flight;
mod records;
mod reservation;
mod search;
mod user;

use jiff::civil::{DateTime, datetime};

pub use self::airports::airports;
pub use self::arithmetic::evaluate;
pub use self::booking::Booking;
pub use self::copies::Copies;
pub use self::database::Database;
pub use self::error::BackendError;
pub use self::flight::{Cabin, Day, Leg};
pub use self::records::{LoadError, Records};
pub use self::reservation::{Insurance, Passenger, Payment, Reservation, Trip};
pub use self::search::Offer;
pub use self::user::{Membership, PaymentMethod, User};

/// The moment that the records describe, in EST. The clock never moves.
pub const NOW: DateTime = datetime(2024, 5, 15, 15, 0, 0, 0);

/// The price of a checked bag that is not free, in dollars.
pub const BAG_PRICE: i64 = 50;

/// The price of insurance for one passenger, in dollars.
pub const INSURANCE_PRICE: i64 = 30;
