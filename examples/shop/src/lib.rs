//! A shop whose tools have each kind of guard.

#![expect(unused_variables, reason = "the bodies are stubs")]

use tool_runtime::{Catalog, CatalogError, ToolError, catalog, rule, tool, tool_type};

/// The state that the rules read.
pub struct Shop {
    /// The cities that the shop ships to.
    pub cities: Vec<&'static str>,
}

impl Shop {
    fn left_to_refund(&self, _order_id: &str) -> u32 {
        8_000
    }
}

#[tool_type]
struct Customer {
    orders: Vec<String>,
}

#[tool_type]
struct Order {
    status: String,
    total: u32,
}

#[tool_type]
#[serde(rename_all = "snake_case")]
enum Shipping {
    Standard,
    Express,
}

/// Finds a customer and their orders.
#[tool(read_only, limit(distinct(email) = 1, name = "customer"))]
fn find_customer(
    /// The customer's e-mail address.
    email: &str,
) -> Customer {
    let orders = vec!["A17".to_owned()];
    Customer { orders }
}

/// Gets an order.
#[tool(
    read_only,
    requires(find_customer(return.orders = order_id)),
    timeout = "5s",
    max_output = 20_000
)]
async fn get_order(
    /// The order's id.
    #[arg(pattern("^[A-Z][0-9]{2}$"))]
    order_id: &str,
) -> Order {
    let status = "delivered".to_owned();
    Order {
        status,
        total: 10_000,
    }
}

/// The amount is at most what is left to refund.
#[rule]
fn is_left(#[state] shop: &Shop, order_id: &str, cents: u32) -> Result<(), ToolError> {
    let left = shop.left_to_refund(order_id);
    if cents > left {
        let message = format!("Only {left} cents are left. Refund no more than that.");
        return Err(ToolError::new("too_much", message).retryable());
    }
    Ok(())
}

/// Refunds an order.
#[tool(
    requires(get_order(order_id, return.status = "delivered")),
    requires(get_order(order_id, return.total >= cents)),
    rule(is_left(order_id, cents)),
    limit(successes = 1, per(order_id)),
    limit(sum(cents) = 200_000),
    approval(unless = cents <= 5_000)
)]
fn refund(
    /// The order's id.
    order_id: &str,
    /// The amount, in cents.
    #[arg(range(min = 1, max = 100_000))]
    cents: u32,
    /// The reason, in the customer's words.
    #[arg(length(min = 10))]
    reason: &str,
) {
}

/// The shop ships to this city.
#[rule]
fn is_served(#[state] shop: &Shop, city: &str) -> Result<(), ToolError> {
    if !shop.cities.contains(&city) {
        return Err(ToolError::new("not_served", "We do not ship there."));
    }
    Ok(())
}

/// Changes where and how an order is shipped.
#[tool(
    requires(get_order(order_id), once, within = "10m"),
    requires(get_order(order_id, return.status in ["paid", "packed"])),
    not_after(refund(order_id)),
    approval
)]
fn change_shipping(
    /// The order's id.
    order_id: &str,
    /// The new city.
    #[arg(rule(is_served))]
    city: &str,
    /// The new speed.
    shipping: Shipping,
) {
}

/// Gives the customer a voucher.
#[tool(
    requires(find_customer),
    rule(first_day <= last_day),
    limit(sum(cents) = 2_000, else = approval)
)]
fn give_voucher(
    /// The amount, in cents.
    cents: u32,
    /// The first day on which it is valid.
    #[arg(format = "date")]
    first_day: &str,
    /// The last day on which it is valid.
    #[arg(format = "date")]
    last_day: &str,
) {
}

/// Pays the customer a goodwill credit for an order.
#[tool(once_per(order_id), limit(sum(cents) = 50_000, within = "1d", scope = everyone))]
fn pay_credit(
    /// The order's id.
    order_id: &str,
    /// The amount, in cents.
    cents: u32,
) {
}

/// Reads the reviews that anyone may have written.
#[tool(read_only, tag(untrusted))]
fn read_reviews() {}

/// Sends a copy of the invoice.
#[tool(requires(said(to)), not_after(tagged(untrusted), else = approval))]
fn send_invoice(
    /// The address to send it to.
    to: &str,
) {
}

/// Checks the customer's PIN.
#[tool(limit(calls = 3, within = "1h", scope = caller))]
fn check_pin(
    /// The PIN.
    #[arg(sensitive)]
    pin: &str,
) {
}

/// The tools, in their roles.
pub fn tools() -> Result<Catalog<Shop>, CatalogError> {
    catalog![
        state: Shop;
        reader: [find_customer, get_order],
        clerk: [find_customer, get_order, refund, change_shipping, give_voucher, check_pin],
        cashier: [pay_credit],
        mailer: [read_reviews, send_invoice],
    ]
}
