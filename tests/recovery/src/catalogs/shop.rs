//! A shop's help desk.
#![expect(dead_code, reason = "the bodies give fixed results")]

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    InTransit,
    Delivered,
    Cancelled,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Reason {
    Damaged,
    Late,
    Unwanted,
}

#[derive(Deserialize, JsonSchema)]
struct ListOrders {
    /// The customer's e-mail address.
    email: String,
    /// Which orders to list.
    status: Status,
    /// The most orders to list.
    #[schemars(range(min = 1, max = 20))]
    limit: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
struct Order {
    /// The order, such as ORD-000123.
    #[schemars(pattern("^ORD-[0-9]{6}$"))]
    order_id: String,
}

#[derive(Deserialize, JsonSchema)]
struct Refund {
    /// The order.
    order_id: String,
    /// The amount, in cents.
    cents: u32,
    /// Why it is refunded.
    reason: Reason,
}

in_both_libraries! {
    /// Lists a customer's orders.
    #[tool(read_only)]
    fn list_orders(_call: ListOrders) -> Value {
        json!(["ORD-000017", "ORD-000018"])
    }

    /// Gets an order's status and price.
    #[tool(read_only)]
    fn get_order(call: Order) -> Value {
        json!({"order_id": call.order_id, "status": "delivered", "cents": 9900})
    }

    /// Pays money back for an order.
    #[tool(requires(get_order(order_id)), limit(successes = 1, per(order_id)))]
    fn refund(call: Refund) -> Value {
        json!({"refunded_cents": call.cents})
    }

    /// Sends the items of an order again.
    #[tool(requires(get_order(order_id)), not_after(refund(order_id)))]
    fn resend(call: Order) -> Value {
        json!({"resent": call.order_id})
    }
}
