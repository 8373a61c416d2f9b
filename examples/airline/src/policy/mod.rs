//! The parts of the policy that need the records, as rules.

pub mod bags;
pub mod cancellation;
pub mod compensation;
pub mod itinerary;
pub mod passengers;
pub mod payment;
