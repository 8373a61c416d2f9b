//! Tools with guards on history. They use nothing that release 0.1.0 lacks.

use std::hint::black_box;

use schemars::JsonSchema;
use serde::Serialize;
use tool_runtime::{Catalog, catalog, tool};

pub const FIND: &str = r#"{"email":"ana@example.com"}"#;
pub const REFUND: &str =
    r#"{"order_id":"ORD-000007","reason":"arrived broken in the box","cents":4990}"#;

#[derive(Serialize, JsonSchema)]
struct Customer {
    name: String,
    orders: Vec<String>,
}

/// Finds a customer.
#[tool(read_only)]
fn find_customer(#[doc = "The address."] email: String) -> Customer {
    Customer {
        name: email,
        orders: (0..10).map(|number| format!("ORD-{number:06}")).collect(),
    }
}

/// A tool with the parameters of the small payload, under these guards.
macro_rules! refund_tool {
    ($name:ident: $($guards:tt)*) => {
        /// Refunds.
        #[tool($($guards)*)]
        fn $name(
            #[doc = "The order."]
            #[arg(pattern("^ORD-[0-9]{6}$"))]
            order_id: String,
            #[doc = "Why."]
            #[arg(length(min = 10, max = 500))]
            reason: String,
            #[doc = "Cents."]
            #[arg(range(min = 1, max = 50_000))]
            cents: u32,
        ) {
            black_box((order_id, reason, cents));
        }
    };
}

refund_tool!(refund_freely:);
refund_tool!(refund:
    requires(find_customer(return.orders = order_id)),
    limit(calls = 1_000_000_000)
);
refund_tool!(refund_from_a_budget:
    requires(find_customer(return.orders = order_id)),
    limit(sum(cents) = 1_000_000_000_000, per(order_id), within = "1h")
);

/// Ships orders.
#[tool(
    requires(find_customer(return.orders = order_ids)),
    limit(successes = 1_000_000_000, per(order_ids))
)]
fn ship(#[doc = "The orders."] order_ids: Vec<String>) {
    black_box(order_ids);
}

pub fn catalog() -> Catalog {
    catalog![
        find_customer,
        refund_freely,
        refund,
        refund_from_a_budget,
        ship
    ]
    .unwrap()
}
