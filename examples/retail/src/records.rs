//! What the tools take and return.

use std::collections::BTreeMap;

use tool_runtime::tool_type;

#[tool_type(output_only)]
pub(crate) struct User {
    pub orders: Vec<&'static str>,
    pub payment_methods: BTreeMap<&'static str, PaymentMethod>,
}

#[tool_type(output_only)]
pub(crate) struct PaymentMethod {
    pub id: &'static str,
    pub source: &'static str,
}

#[tool_type(output_only)]
pub(crate) struct Order {
    pub status: &'static str,
    pub items: Vec<Item>,
    pub payment_history: Vec<Payment>,
}

#[tool_type(output_only)]
pub(crate) struct Item {
    pub product_id: &'static str,
    pub item_id: &'static str,
}

#[tool_type(output_only)]
pub(crate) struct Payment {
    pub payment_method_id: &'static str,
}

#[tool_type(output_only)]
pub(crate) struct Product {
    pub variants: BTreeMap<&'static str, Variant>,
}

#[tool_type(output_only)]
pub(crate) struct Variant {
    pub item_id: &'static str,
    pub available: bool,
}

#[tool_type]
pub(crate) enum Reason {
    #[serde(rename = "no longer needed")]
    NoLongerNeeded,
    #[serde(rename = "ordered by mistake")]
    OrderedByMistake,
}
