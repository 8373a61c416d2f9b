//! The tools, whose bodies record the typed values that they really receive.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use jiff::Timestamp;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;
use tokio::sync::watch;
use tool_runtime::{Catalog, ToolError, catalog, tool};
use tool_tests::Clock;
use url::Url;
use uuid::Uuid;

/// What a body did.
#[derive(Clone, Debug, PartialEq)]
pub enum Deed {
    /// The status is `None` if there is no such order.
    Get {
        order: Uuid,
        status: Option<Status>,
    },
    Refund {
        order: Uuid,
    },
    RefundEnded {
        order: Uuid,
    },
    Cancel {
        order: Uuid,
    },
    Ship {
        orders: Vec<Uuid>,
    },
    Recall {
        orders: Vec<Uuid>,
    },
    Book {
        at: Timestamp,
        price: Decimal,
        site: Url,
    },
    Invite {
        guests: Vec<String>,
    },
    Pay {
        cents: u64,
        ending: Ending,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pending,
    Shipped,
}

/// How the bank answers a payment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, serde::Deserialize, JsonSchema)]
pub enum Ending {
    Paid,
    Declined,
    /// The money may have gone.
    TimedOut,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub deed: Deed,
    pub at: SystemTime,
}

#[derive(Clone)]
pub struct Shop {
    pub clock: Clock,
    pub orders: Arc<Mutex<HashMap<Uuid, Status>>>,
    pub log: watch::Sender<Vec<Entry>>,
    /// While it is true, no refund ends.
    pub is_bank_slow: watch::Sender<bool>,
}

impl Shop {
    fn record(&self, deed: Deed) {
        let at = self.clock.reader()();
        self.log.send_modify(|log| log.push(Entry { deed, at }));
    }
}

#[derive(Serialize, JsonSchema)]
struct Order {
    status: Status,
}

/// Gets an order.
#[tool(read_only)]
async fn get(
    #[state] shop: &Shop,
    #[doc = "The order."] order: Uuid,
    #[doc = "How much to show."] detail: Option<u8>,
) -> Option<Order> {
    let _ = detail;
    let status = shop.orders.lock().unwrap().get(&order).copied();
    shop.record(Deed::Get { order, status });
    Some(Order { status: status? })
}

/// Refunds an order.
#[tool(requires(get(order), once))]
async fn refund(#[state] shop: &Shop, #[doc = "The order."] order: Uuid) {
    shop.record(Deed::Refund { order });
    let mut is_slow = shop.is_bank_slow.subscribe();
    is_slow.wait_for(|is_slow| !is_slow).await.unwrap();
    shop.record(Deed::RefundEnded { order });
}

/// Cancels an order.
#[tool(requires(get(order, return.status = "pending")))]
async fn cancel(#[state] shop: &Shop, #[doc = "The order."] order: Uuid) {
    shop.record(Deed::Cancel { order });
}

/// Ships orders.
#[tool]
async fn ship(#[state] shop: &Shop, #[doc = "The orders."] orders: Vec<Uuid>) {
    shop.record(Deed::Ship { orders });
}

/// Takes orders back from the warehouse.
#[tool]
async fn recall(#[state] shop: &Shop, #[doc = "The orders."] orders: Vec<Uuid>) {
    shop.record(Deed::Recall { orders });
}

/// Books an advertisement.
#[tool(limit(successes = 1, per(at, price, site), scope = caller))]
async fn book(
    #[state] shop: &Shop,
    #[doc = "When."] at: Timestamp,
    #[doc = "For how much."] price: Decimal,
    #[doc = "Where."] site: Url,
) {
    shop.record(Deed::Book { at, price, site });
}

/// Invites guests.
#[tool(limit(calls = 3, per(guests), scope = caller))]
async fn invite(
    #[state] shop: &Shop,
    /// Their addresses.
    #[arg(inner(email))]
    guests: Vec<String>,
) {
    shop.record(Deed::Invite { guests });
}

/// Pays.
#[tool]
async fn pay(
    #[state] shop: &Shop,
    /// How much.
    #[arg(default = 40)]
    cents: u64,
    #[doc = "What the bank says."] ending: Ending,
) -> Result<(), ToolError> {
    shop.record(Deed::Pay { cents, ending });
    match ending {
        Ending::Paid => Ok(()),
        Ending::Declined => Err(ToolError::new("declined", "The bank says no.")),
        Ending::TimedOut => Err("The bank did not answer.".into()),
    }
}

/// The part of the policy that gets tighter from one release to the next.
#[derive(Clone, Copy, Debug)]
pub struct Policy {
    pub budget: u64,
    /// For the budget, and for the ban on recalling what was shipped.
    pub hours: Option<u64>,
}

pub fn catalog(policy: Policy) -> Catalog<Shop> {
    let window = policy.hours.map(|hours| format!(", within = \"{hours}h\""));
    let options = format!("scope = caller{}", window.unwrap_or_default());
    catalog![state: Shop; get, refund, cancel, ship, recall, book, invite, pay]
        .unwrap()
        .with_guard(
            "pay",
            format!("limit(sum(cents) = {}, {options})", policy.budget),
        )
        .unwrap()
        .with_guard("recall", format!("not_after(ship(orders), {options})"))
        .unwrap()
}
