//! A help desk that declares each kind of guard on history.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tool_runtime::{Catalog, Dispatcher, Store, ToolError, catalog, question, tool};

#[derive(Serialize, JsonSchema)]
pub struct Customer {
    orders: Vec<String>,
    cards: BTreeMap<String, Card>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Card {
    id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Order {
    status: Status,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    Pending,
    Delivered,
}

/// Finds a user, whose id is the part before the at sign.
#[tool(read_only)]
pub fn by_email(
    /** The address. */
    email: &str,
) -> String {
    email.split('@').next().unwrap_or_default().to_owned()
}

/// Finds a user.
#[tool(read_only)]
pub fn by_name(
    /** The name. */
    name: &str,
) -> String {
    name.to_lowercase()
}

/// Gets a customer, who has two orders and a card.
#[tool(
    read_only,
    requires(by_email(return = user_id) | by_name(return = user_id)),
    limit(distinct(user_id) = 1, scope = caller, error = "other_user")
)]
pub fn get_customer(
    /** The user. */
    user_id: &str,
) -> Customer {
    let card = Card {
        id: format!("{user_id}-card"),
    };
    Customer {
        orders: vec![format!("{user_id}-1"), format!("{user_id}-2")],
        cards: [("visa".to_owned(), card)].into(),
    }
}

/// Gets an order. Those that end in 1 are delivered.
#[tool(read_only, requires(get_customer(return.orders = order_id)))]
pub fn get_order(
    /** The order. */
    order_id: &str,
) -> Order {
    let status = if order_id.ends_with('1') {
        Status::Delivered
    } else {
        Status::Pending
    };
    Order { status }
}

/// Edits an order, and fails.
#[tool]
pub fn edit_order(
    /** The order. */
    order_id: &str,
) -> Result<(), String> {
    Err(format!("{order_id} is locked."))
}

/// Cancels an order.
#[tool(
    requires(get_order(order_id), reset_by(edit_order(order_id))),
    not_after(refund(order_id), within = "1h", scope = caller)
)]
pub fn cancel(
    /** The order. */
    order_id: &str,
) -> &str {
    order_id
}

#[question]
fn ask_refund(order_id: &str, cents: u64) -> String {
    format!("Refund {cents} cents of {order_id}?")
}

/// Refunds an order. An amount of 13 is refused by the bank, and one of 66 breaks it.
#[tool(
    requires(get_order(order_id, return.status = "delivered")),
    requires(get_customer(return.cards.*.id = cards.id), if_present),
    limit(successes = 2, per(order_id), scope = caller),
    limit(sum(cents) = 100, within = "1d", scope = caller, name = "money", else = approval),
    question = ask_refund(order_id, cents)
)]
pub fn refund(
    /// The order.
    order_id: &str,
    /// How much.
    cents: u64,
    /// Where to.
    cards: Option<Vec<Card>>,
) -> Result<String, ToolError> {
    match cents {
        13 => Err(ToolError::new("declined", "The bank says no.")),
        66 => Err(ToolError::internal("the bank is on fire")),
        _ => Ok(format!(
            "{order_id} to {} cards",
            cards.unwrap_or_default().len()
        )),
    }
}

/// Credits the customer.
#[tool(limit(sum(amount) = 100, within = "1d", scope = caller, name = "money"))]
pub fn credit(
    /** How much. */
    amount: u32,
) -> u32 {
    amount
}

pub fn catalog() -> Catalog {
    catalog![
        by_email,
        by_name,
        get_customer,
        get_order,
        edit_order,
        cancel,
        refund,
        credit
    ]
    .unwrap()
}

pub fn dispatcher() -> Dispatcher {
    catalog().bind(()).with_store(Store::memory())
}
