//! A caller who wants a few things again and again, and spells them anew each time.

use fastrand::Rng;
use serde_json::{Value, json};
use uuid::Uuid;

use super::shop::{Deed, Ending};

/// The last of these orders does not exist.
pub const ORDERS: [Uuid; 3] = [
    Uuid::from_u128(0xaaaa_0000_0000_4000_8000_0000_0000_000a),
    Uuid::from_u128(0xbbbb_0000_0000_4000_8000_0000_0000_000b),
    Uuid::from_u128(0xcccc_0000_0000_4000_8000_0000_0000_000c),
];

/// In each of these tables, a row holds the spellings of one value.
const TIMES: [&[&str]; 2] = [
    &[
        "2030-01-01T00:00:00Z",
        "2030-01-01T00:00:00.000+00:00",
        "2029-12-31T21:00:00-03:00",
    ],
    &["2030-01-01T03:00:00Z", "2030-01-01T00:00:00-03:00"],
];
const PRICES: [&[&str]; 2] = [&["1.5", "1.50", "01.5"], &["15", "15.0"]];
const SITES: [&[&str]; 1] = [&[
    "https://example.com/",
    "HTTPS://Example.com:443",
    "https://example.com/a/..",
]];
const GUESTS: [&[&str]; 3] = [
    &["ana@x.com", "ana@X.com", "Ana@x.com"],
    &["bia@x.com"],
    &["eva@x.com"],
];

/// A call, and what its body would record.
#[derive(Clone, Debug)]
pub struct Wish {
    pub tool: &'static str,
    pub arguments: Value,
    pub deed: Deed,
}

pub fn wish(rng: &mut Rng) -> Wish {
    let order = ORDERS[[0, 0, 0, 1, 2][rng.usize(..5)]];
    let mut of_the_order = json!({"order": spelt(order, rng)});
    let (tool, arguments, deed) = match rng.u8(..20) {
        0..7 => {
            if rng.bool() {
                of_the_order["detail"] = json!(rng.u8(..3));
            }
            (
                "get",
                of_the_order,
                Deed::Get {
                    order,
                    status: None,
                },
            )
        }
        7..10 => ("refund", of_the_order, Deed::Refund { order }),
        10..12 => ("cancel", of_the_order, Deed::Cancel { order }),
        12 => {
            let (orders, arguments) = some_orders(rng);
            ("ship", arguments, Deed::Ship { orders })
        }
        13 | 14 => {
            let (orders, arguments) = some_orders(rng);
            ("recall", arguments, Deed::Recall { orders })
        }
        15 | 16 => return booking(rng),
        17 => {
            let guests: Vec<String> = (0..rng.u8(1..4))
                .map(|_| pick(&GUESTS, rng).to_owned())
                .collect();
            ("invite", json!({"guests": guests}), Deed::Invite { guests })
        }
        _ => return payment(rng),
    };
    Wish {
        tool,
        arguments,
        deed,
    }
}

fn booking(rng: &mut Rng) -> Wish {
    let (at, price, site) = (pick(&TIMES, rng), pick(&PRICES, rng), pick(&SITES, rng));
    Wish {
        tool: "book",
        arguments: json!({"at": at, "price": price, "site": site}),
        deed: Deed::Book {
            at: at.parse().unwrap(),
            price: price.parse().unwrap(),
            site: site.parse().unwrap(),
        },
    }
}

fn payment(rng: &mut Rng) -> Wish {
    let ending = [
        Ending::Paid,
        Ending::Paid,
        Ending::Declined,
        Ending::TimedOut,
    ][rng.usize(..4)];
    let mut arguments = json!({"ending": ending});
    // A payment that leaves the amount out is for the default.
    let mut cents = 40;
    if rng.bool() {
        cents = rng.u64(1..60);
        arguments["cents"] = json!(cents);
    }
    Wish {
        tool: "pay",
        arguments,
        deed: Deed::Pay { cents, ending },
    }
}

/// The orders come in any order, and some more than once.
fn some_orders(rng: &mut Rng) -> (Vec<Uuid>, Value) {
    let orders: Vec<Uuid> = (0..rng.u8(1..3)).map(|_| ORDERS[rng.usize(..3)]).collect();
    let spellings: Vec<String> = orders.iter().map(|&order| spelt(order, rng)).collect();
    (orders, json!({"orders": spellings}))
}

fn spelt(order: Uuid, rng: &mut Rng) -> String {
    if rng.bool() {
        return order.to_string().to_uppercase();
    }
    order.to_string()
}

fn pick(table: &[&[&'static str]], rng: &mut Rng) -> &'static str {
    let spellings = table[rng.usize(..table.len())];
    spellings[rng.usize(..spellings.len())]
}
