//! The tools that the samples in `v1/` were written with.
//!
//! The snapshot and the eval's fingerprints hold their names, descriptions, schemas and guards, so
//! these must never change.

use std::time::{Duration, SystemTime};

use schemars::JsonSchema;
use serde::Serialize;
use tool_runtime::agent::Endpoint;
use tool_runtime::mcp::{Caller, Server};
use tool_runtime::tooling::eval::Eval;
use tool_runtime::{Catalog, Dispatcher, ToolError, catalog, rule, tool};

/// When the samples were begun, after the Unix epoch. They were finished within a minute.
const START: Duration = Duration::from_secs(1_900_000_000);

/// A time at which nothing in the samples has expired.
pub const A_MINUTE: Duration = Duration::from_secs(60);

/// Signs the customer in.
#[tool(title = "Sign in", idempotent)]
fn sign_in(
    /// The customer's name.
    user: &str,
    /// The customer's PIN.
    #[arg(pattern("^[0-9]{4}$"), sensitive)]
    pin: &str,
) -> String {
    format!("{user} signed in with {} digits.", pin.len())
}

#[derive(Serialize, JsonSchema)]
struct Order {
    id: String,
    /// The price, in cents.
    cents: u32,
}

/// Gets an order.
#[tool(read_only, timeout = "30s", max_output = 20_000)]
async fn get_order(
    /// The order.
    #[arg(length(min = 1, max = 8))]
    order_id: &str,
) -> Order {
    Order {
        id: order_id.to_owned(),
        cents: 4990,
    }
}

/// Gets the customer's balance.
#[tool(read_only, requires(sign_in))]
fn get_balance() -> u32 {
    120
}

/// Says where an order is.
#[tool(read_only, requires(get_order(order_id), within = "10m"))]
fn track(
    /// The order.
    order_id: &str,
) -> String {
    format!("{order_id} is on its way.")
}

/// Refunds an order.
///
/// # Do not use
/// For a part of the price; use [`credit`].
#[tool(
    destructive,
    requires(
        get_order(order_id),
        once,
        error = "order_not_checked",
        message = "Look it up."
    )
)]
fn refund(
    /// The order.
    order_id: &str,
) -> String {
    format!("Refunded {order_id}.")
}

/// It must be in whole tens.
#[rule]
fn round(amount: u32) -> Result<(), ToolError> {
    if !amount.is_multiple_of(10) {
        return Err(ToolError::new("not_round", "Round the amount."));
    }
    Ok(())
}

/// The amount is at most 50.
#[rule]
fn small(amount: u32) -> Result<(), ToolError> {
    if amount > 50 {
        return Err(ToolError::new("not_small", "The amount is over 50."));
    }
    Ok(())
}

/// Credits the customer for an order.
#[tool(requires(get_order(order_id = order)), approval(unless = small(amount)))]
fn credit(
    /// The order.
    order: &str,
    /// The amount, in cents.
    #[arg(range(min = 1, max = 1000), rule(round))]
    amount: u32,
) -> String {
    format!("Credited {amount} for {order}.")
}

/// Gets the price of sending a parcel.
#[tool(read_only)]
fn quote(
    /// The city that it goes to.
    city: &str,
    /// Its weight.
    kilos: f64,
    /// Whether it goes by air.
    #[arg(default)]
    express: bool,
) -> String {
    format!("{kilos} kg to {city}, express {express}: 900 cents.")
}

/// An express parcel weighs at most 10 kg.
#[rule]
fn light_enough(kilos: f64, express: bool) -> Result<(), ToolError> {
    if express && kilos > 10.0 {
        return Err(ToolError::new("too_heavy", "Send it by road."));
    }
    Ok(())
}

/// Sends a parcel.
#[tool(
    requires(sign_in),
    requires(quote(city, kilos, express)),
    rule(light_enough(kilos, express))
)]
fn ship(
    /// The city that it goes to.
    city: &str,
    /// Its weight.
    kilos: f64,
    /// Whether it goes by air.
    #[arg(default)]
    express: bool,
) -> String {
    format!("Sent {kilos} kg to {city}, express {express}.")
}

/// Closes the customer's account.
#[tool(destructive, approval)]
fn close_account(
    /// The customer's PIN.
    #[arg(sensitive)]
    pin: &str,
) -> String {
    format!("Closed with {pin}.")
}

/// Sends the customer a code by text message.
#[tool(max_calls = 3)]
fn send_code() {}

/// Every kind of guard, in two roles and one tool outside them.
pub fn catalog() -> Catalog {
    catalog![
        orders: [get_order, track, refund, credit],
        account: [sign_in, get_balance, quote, ship, close_account],
        send_code,
    ]
    .unwrap()
}

/// A dispatcher whose clock stands still, `elapsed` after the samples were begun.
pub fn dispatcher(elapsed: Duration) -> Dispatcher {
    catalog()
        .bind(())
        .with_clock(move || SystemTime::UNIX_EPOCH + START + elapsed)
}

/// An MCP server with receipts, where the bearer token is the caller.
pub fn server_with_receipts(dispatcher: &Dispatcher) -> Server {
    // `send_code` stays out, since `max_calls` needs a conversation.
    let orders = dispatcher.role("orders").unwrap();
    Server::new(orders).with_callers(|request| request.bearer_token().map(Caller::new))
}

/// An MCP server with conversations, where the bearer token is `caller/conversation`.
pub fn server_with_conversations(dispatcher: &Dispatcher) -> Server {
    Server::new(dispatcher.clone())
        .with_conversations()
        .with_callers(|request| {
            let (caller, conversation) = request.bearer_token()?.split_once('/')?;
            Some(
                Caller::new(caller)
                    .with_all_tools()
                    .with_conversation(conversation),
            )
        })
}

/// The eval of these tools.
pub fn eval(endpoint: Endpoint) -> Eval {
    Eval::new(endpoint, &catalog()).with_system("You work at a shop.")
}
