//! Three sizes of arguments, each as a struct for the peers and as a tool's parameters, with the
//! same rules.
#![allow(dead_code)]

use std::hint::black_box;

use garde::Validate;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tool_runtime::tool;

#[derive(Deserialize, Validate)]
pub struct Small {
    #[garde(pattern("^ORD-[0-9]{6}$"))]
    order_id: String,
    #[garde(length(chars, min = 10, max = 500))]
    reason: String,
    #[garde(range(min = 1, max = 50_000))]
    amount: u32,
}

pub const SMALL: &str =
    r#"{"order_id":"ORD-000017","reason":"arrived broken in the box","amount":4990}"#;
pub const THREE_FAULTS: &str = r#"{"order_id":"17","reason":"broken","amount":4000000}"#;

/// Refunds.
#[tool]
pub fn small(
    #[doc = "The order."]
    #[arg(pattern("^ORD-[0-9]{6}$"))]
    order_id: String,
    #[doc = "Why."]
    #[arg(length(min = 10, max = 500))]
    reason: String,
    #[doc = "Cents."]
    #[arg(range(min = 1, max = 50_000))]
    amount: u32,
) {
    black_box((order_id, reason, amount));
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    Low,
    Normal,
    Urgent,
}

// schemars reads garde's attributes, so the nested types state their rules once.
#[derive(Deserialize, JsonSchema, Validate)]
pub struct Address {
    #[garde(length(min = 1, max = 200))]
    street: String,
    #[garde(range(min = 1, max = 99_999))]
    number: u32,
    #[garde(pattern("^[0-9]{5}-[0-9]{3}$"))]
    cep: String,
}

#[derive(Deserialize, Validate)]
#[garde(allow_unvalidated)]
pub struct Medium {
    #[garde(pattern("^TKT-[0-9]{6}$"))]
    ticket_id: String,
    #[garde(length(chars, min = 3, max = 120))]
    title: String,
    #[garde(length(chars, max = 2000))]
    details: String,
    priority: Priority,
    #[garde(range(min = 15, max = 480))]
    minutes: u32,
    #[garde(range(min = 0.0, max = 1.0))]
    discount: f64,
    notify: bool,
    note: Option<String>,
    #[garde(dive)]
    address: Address,
    #[garde(length(max = 10))]
    tags: Vec<String>,
}

pub const MEDIUM: &str = concat!(
    r#"{"ticket_id":"TKT-000301","title":"No signal since Monday","#,
    r#""details":"The router restarts every few minutes and the light stays orange.","#,
    r#""priority":"urgent","minutes":90,"discount":0.25,"notify":true,"note":"Ring twice","#,
    r#""address":{"street":"Avenida Paulista","number":1578,"cep":"01310-200"},"#,
    r#""tags":["router","fibre","repeat"]}"#,
);

/// Books.
#[tool]
#[allow(clippy::too_many_arguments)]
pub fn medium(
    #[doc = "The ticket."]
    #[arg(pattern("^TKT-[0-9]{6}$"))]
    ticket_id: String,
    #[doc = "Title."]
    #[arg(length(min = 3, max = 120))]
    title: String,
    #[doc = "Details."]
    #[arg(length(max = 2000))]
    details: String,
    #[doc = "Priority."] priority: Priority,
    #[doc = "Length."]
    #[arg(range(min = 15, max = 480))]
    minutes: u32,
    #[doc = "Discount."]
    #[arg(range(min = 0.0, max = 1.0))]
    discount: f64,
    #[doc = "Notify."] notify: bool,
    #[doc = "Note."] note: Option<String>,
    #[doc = "Where."] address: Address,
    #[doc = "Tags."]
    #[arg(length(max = 10))]
    tags: Vec<String>,
) {
    black_box((
        ticket_id, title, details, priority, minutes, discount, notify, note, address, tags,
    ));
}

#[derive(Deserialize, JsonSchema, Validate)]
pub struct Item {
    #[garde(pattern("^SKU-[0-9]{5}$"))]
    sku: String,
    #[garde(length(min = 1, max = 80))]
    name: String,
    #[garde(range(min = 1, max = 100))]
    qty: u32,
    #[garde(range(min = 0.0))]
    price: f64,
}

#[derive(Deserialize, Validate)]
pub struct Large {
    #[garde(dive)]
    items: Vec<Item>,
}

pub fn items(count: usize, qty: u32) -> String {
    let item = |index: usize| {
        json!({
            "sku": format!("SKU-{index:05}"),
            "name": format!("Part number {index}"),
            "qty": qty,
            "price": 19.9,
        })
    };
    json!({"items": (0..count).map(item).collect::<Vec<_>>()}).to_string()
}

/// Orders.
#[tool]
pub fn large(#[doc = "The lines."] items: Vec<Item>) {
    black_box(items);
}
