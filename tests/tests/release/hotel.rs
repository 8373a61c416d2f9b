//! The tools that the samples in `v2/` were written with. They have every kind of guard.
//!
//! The snapshot holds their names, descriptions, schemas and guards, so these must never change.

use std::time::{Duration, SystemTime};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tool_runtime::mcp::{Caller, Server};
use tool_runtime::{
    Catalog, Context, Dispatcher, Fact, Store, ToolError, catalog, question, rule, tool,
};

/// When the samples were written, after the Unix epoch. Their clock stood still.
const START: Duration = Duration::from_secs(1_900_000_000);

#[derive(Serialize, JsonSchema)]
struct Guest {
    bookings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Booking {
    status: String,
}

#[derive(Serialize, Deserialize)]
struct Price {
    cents: u32,
}

impl Fact for Price {
    const NAME: &str = "price";
}

/// Finds a guest by e-mail address.
#[tool(read_only, limit(distinct(email) = 1))]
fn find_by_email(
    /// The guest's address.
    email: &str,
) -> Guest {
    _ = email;
    Guest {
        bookings: vec!["A".into(), "B".into()],
    }
}

/// Finds a guest by phone number.
#[tool(read_only)]
fn find_by_phone(
    /// The guest's number.
    phone: &str,
) -> Guest {
    _ = phone;
    Guest {
        bookings: vec!["C".into()],
    }
}

/// Gets a booking.
#[tool(read_only, timeout = "30s", max_output = 20_000)]
async fn get_booking(
    #[context] cx: &Context,
    /// The booking.
    booking: &str,
) -> Result<Booking, ToolError> {
    cx.record(booking, &Price { cents: 900 })?;
    let status = if booking == "D" { "void" } else { "confirmed" };
    Ok(Booking {
        status: status.into(),
    })
}

/// Moves a booking to other dates.
#[tool(
    requires(
        find_by_email(return.bookings = booking) | find_by_phone(return.bookings = booking),
        error = "not_their_booking"
    ),
    limit(calls = 3)
)]
fn change_dates(
    /// The booking.
    booking: &str,
) {
    _ = booking;
}

/// Checks a guest in.
#[tool(requires(
    get_booking(booking, return.status = "confirmed"),
    reset_by(change_dates(booking)),
    within = "10m"
))]
fn check_in(
    /// The booking.
    booking: &str,
) {
    _ = booking;
}

/// Cancels a booking.
#[tool(
    destructive,
    not_after(check_in(booking), error = "checked_in", message = "The guest has arrived."),
    not_after(refund(booking), within = "1h", scope = caller)
)]
fn cancel(
    /// The booking.
    booking: &str,
) {
    _ = booking;
}

#[question]
fn confirm_refund(booking: &str, cents: u32) -> String {
    format!("Refund {cents} for {booking}?")
}

/// Refunds a part of a booking.
#[tool(
    limit(successes = 1, per(booking)),
    limit(sum(cents) = 1000, name = "goodwill", within = "1h", scope = caller, else = approval),
    question = confirm_refund(booking, cents)
)]
fn refund(
    /// The booking.
    booking: &str,
    /// The amount.
    cents: u32,
) -> String {
    format!("Refunded {cents} for {booking}.")
}

/// Gives the guest a voucher.
#[tool(limit(sum(cents) = 1000, name = "goodwill", within = "1h", scope = caller))]
fn give_voucher(
    /// The amount.
    cents: u32,
) {
    _ = cents;
}

/// It must be in whole tens.
#[rule]
fn round(cents: u32) -> Result<(), ToolError> {
    if !cents.is_multiple_of(10) {
        return Err(ToolError::new("not_round", "Round the amount."));
    }
    Ok(())
}

/// The amount is at most the booking's price.
#[rule]
async fn within_price(#[context] cx: &Context, booking: &str, cents: u32) -> Result<(), ToolError> {
    match cx.fact::<Price>(booking).await? {
        Some(price) if cents <= price.cents => Ok(()),
        _ => Err(ToolError::new("over_the_price", "Charge the price.")),
    }
}

/// The amount is at most 50.
#[rule]
fn small(cents: u32) -> Result<(), ToolError> {
    if cents > 50 {
        return Err(ToolError::new("not_small", "The amount is over 50."));
    }
    Ok(())
}

/// Charges the guest's card.
#[tool(rule(within_price(booking, cents)), approval(unless = small(cents)))]
fn charge(
    /// The booking.
    booking: &str,
    /// The amount.
    #[arg(rule(round))]
    cents: u32,
    /// The card's code.
    #[arg(sensitive)]
    code: &str,
    /// The currency.
    #[arg(default = "BRL")]
    currency: &str,
) -> String {
    format!("Charged {cents} {currency} for {booking} with {code}.")
}

/// Says whether a room is free.
#[tool(read_only)]
fn get_room(
    /// The room.
    room: u32,
) -> String {
    format!("Room {room} is free.")
}

/// Holds a room.
#[tool(requires(get_room(room), once))]
fn hold_room(
    /// The room.
    room: u32,
) {
    _ = room;
}

/// Sends the invoice of a booking.
#[tool(requires(find_by_phone(return.bookings = booking)), approval)]
fn send_invoice(
    /// The booking.
    booking: &str,
) -> String {
    format!("Sent the invoice of {booking}.")
}

/// Orders a wake-up call.
#[tool(max_calls = 2)]
fn wake_up() {}

/// Calls a taxi.
#[tool(limit(calls = 2, scope = caller))]
fn call_taxi() {}

pub fn catalog() -> Catalog {
    catalog![
        web: [find_by_phone, send_invoice, get_room, hold_room],
        find_by_email,
        find_by_phone,
        get_booking,
        change_dates,
        check_in,
        cancel,
        refund,
        give_voucher,
        charge,
        wake_up,
        call_taxi,
    ]
    .unwrap()
}

/// A dispatcher whose clock stands still, `elapsed` after the samples were written.
pub fn dispatcher(store: Store, elapsed: Duration) -> Dispatcher {
    catalog()
        .bind(())
        .with_store(store)
        .with_clock(move || SystemTime::UNIX_EPOCH + START + elapsed)
}

/// An MCP server with receipts, where the bearer token is the caller.
pub fn server_with_receipts(dispatcher: &Dispatcher) -> Server {
    let web = dispatcher.role("web").unwrap();
    Server::new(web).with_callers(|request| request.bearer_token().map(Caller::new))
}
