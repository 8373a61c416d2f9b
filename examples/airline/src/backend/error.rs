//! What the booking system refuses.

use tool_runtime::ToolError;

/// What the booking system refuses.
#[derive(Debug, thiserror::Error, ToolError)]
#[expect(
    missing_docs,
    reason = "each would be listed in every tool's description"
)]
pub enum BackendError {
    #[error("There is no such user. Ask the user for their id again.")]
    #[tool(retryable)]
    UserNotFound,
    #[error("There is no such reservation. get_user_details lists the user's reservations.")]
    #[tool(retryable)]
    ReservationNotFound,
    #[error("There is no flight {0}. Use one that a search gave.")]
    #[tool(retryable)]
    FlightNotFound(String),
    #[error("{0} is not open for booking. Search for another flight.")]
    #[tool(retryable)]
    FlightNotAvailable(String),
    #[error("{0} has too few seats left in that cabin. Offer another flight or cabin.")]
    #[tool(retryable)]
    NotEnoughSeats(String),
    #[error("The profile has no such payment method. get_user_details lists those that it has.")]
    #[tool(retryable)]
    PaymentMethodNotFound,
    #[error("The balance of {0} is too low. Ask how else the user would like to pay.")]
    #[tool(retryable)]
    BalanceTooLow(String),
    #[error("A certificate cannot pay for a change. Ask for a gift card or a credit card.")]
    #[tool(retryable)]
    CertificateNotAccepted,
    #[error("A payment cannot be negative.")]
    #[tool(retryable)]
    NegativePayment,
    #[error("The price is ${price}, and the payments come to ${paid}. Make them equal.")]
    #[tool(retryable)]
    WrongTotal { price: i64, paid: i64 },
    #[error("This conversation has made too many changes. Transfer the user to a person.")]
    TooManyChanges,
}
