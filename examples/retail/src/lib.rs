//! The tools of tau-bench's shop, with the rules of its policy that need only a declaration.

#![expect(unused_variables, reason = "the bodies are stubs")]

mod records;

use std::collections::BTreeMap;

use tool_runtime::{Catalog, CatalogError, catalog, tool};

use crate::records::{Item, Order, Payment, PaymentMethod, Product, Reason, User, Variant};

/// Finds a user's id by their e-mail.
#[tool(read_only)]
fn find_user_id_by_email(
    /// The e-mail.
    email: &str,
) -> String {
    email.replace("@example.com", "")
}

/// Finds a user's id by their name and postcode.
#[tool(read_only)]
fn find_user_id_by_name_zip(
    /// The given name.
    first_name: &str,
    /// The family name.
    last_name: &str,
    /// The postcode.
    zip: &str,
) -> String {
    first_name.to_lowercase()
}

/// Gets a user's orders and payment methods.
#[tool(
    read_only,
    requires(find_user_id_by_email(return = user_id) | find_user_id_by_name_zip(return = user_id)),
    limit(distinct(user_id) = 1, name = "user")
)]
fn get_user_details(
    /// The user.
    user_id: &str,
) -> User {
    let mut payment_methods = BTreeMap::new();
    for (id, source) in [
        ("visa", "credit_card"),
        ("amex", "credit_card"),
        ("gift", "gift_card"),
    ] {
        payment_methods.insert(id, PaymentMethod { id, source });
    }
    User {
        orders: vec!["P1", "P2", "D1", "D2"],
        payment_methods,
    }
}

/// Gets an order.
#[tool(read_only, requires(get_user_details(return.orders = order_id)))]
fn get_order_details(
    /// The order.
    order_id: &str,
) -> Order {
    Order {
        status: if order_id.starts_with('P') {
            "pending"
        } else {
            "delivered"
        },
        items: vec![Item {
            product_id: "lamp",
            item_id: "white",
        }],
        payment_history: vec![Payment {
            payment_method_id: "visa",
        }],
    }
}

/// Gives the id of each product, by its name.
#[tool(read_only, requires(find_user_id_by_email | find_user_id_by_name_zip))]
fn list_all_product_types() -> BTreeMap<&'static str, &'static str> {
    BTreeMap::from([("Desk lamp", "lamp")])
}

/// Gets a product's variants.
#[tool(
    read_only,
    requires(
        list_all_product_types(return.* = product_id)
            | get_order_details(return.items.product_id = product_id)
    )
)]
fn get_product_details(
    /// The product.
    product_id: &str,
) -> Product {
    let mut variants = BTreeMap::new();
    for (item_id, available) in [("green", true), ("red", false)] {
        variants.insert(item_id, Variant { item_id, available });
    }
    Product { variants }
}

/// Changes a user's default address.
#[tool(
    requires(find_user_id_by_email(return = user_id) | find_user_id_by_name_zip(return = user_id)),
    limit(distinct(user_id) = 1, name = "user"),
    approval
)]
fn modify_user_address(
    /// The user.
    user_id: &str,
    /// The new address.
    address: &str,
) {
}

/// Cancels an order.
#[tool(
    requires(get_order_details(order_id, return.status = "pending"), once),
    not_after(modify_pending_order_items(order_id), error = "items_changed"),
    approval
)]
fn cancel_pending_order(
    /// The order.
    order_id: &str,
    /// The user's reason.
    reason: Reason,
) {
}

/// Changes where an order goes.
#[tool(
    requires(
        get_order_details(order_id, return.status = "pending"),
        reset_by(cancel_pending_order(order_id))
    ),
    not_after(modify_pending_order_items(order_id), error = "items_changed"),
    approval
)]
fn modify_pending_order_address(
    /// The order.
    order_id: &str,
    /// The new address.
    address: &str,
) {
}

/// Changes how an order is paid for.
#[tool(
    requires(
        get_order_details(order_id, return.status = "pending"),
        reset_by(cancel_pending_order(order_id))
    ),
    requires(get_user_details(return.payment_methods.*.id = payment_method_id)),
    requires(get_order_details(order_id, return.payment_history.payment_method_id != payment_method_id), once),
    not_after(modify_pending_order_items(order_id), error = "items_changed"),
    approval
)]
fn modify_pending_order_payment(
    /// The order.
    order_id: &str,
    /// The payment method.
    payment_method_id: &str,
) {
}

/// Changes an order's items before it is sent.
#[tool(
    requires(
        get_order_details(order_id, return.status = "pending", return.items.item_id = item_ids),
        reset_by(cancel_pending_order(order_id))
    ),
    requires(get_product_details(
        return.variants.*.item_id = new_item_ids,
        return.variants.*.available = true
    )),
    requires(get_user_details(return.payment_methods.*.id = payment_method_id)),
    limit(successes = 1, per(order_id)),
    approval
)]
fn modify_pending_order_items(
    /// The order.
    order_id: &str,
    /// The items to give up.
    item_ids: &[String],
    /// The item that replaces each one.
    new_item_ids: &[String],
    /// The payment method.
    payment_method_id: &str,
) {
}

/// Takes items back for a refund.
#[tool(
    requires(get_order_details(order_id, return.status = "delivered", return.items.item_id = item_ids), once),
    requires(
        get_order_details(order_id, return.payment_history.payment_method_id = payment_method_id)
            | get_user_details(
                return.payment_methods.*.id = payment_method_id,
                return.payment_methods.*.source = "gift_card"
            )
    ),
    approval
)]
fn return_delivered_order_items(
    /// The order.
    order_id: &str,
    /// The items to give up.
    item_ids: &[String],
    /// The payment method.
    payment_method_id: &str,
) {
}

/// Exchanges items that were delivered.
#[tool(
    requires(get_order_details(order_id, return.status = "delivered", return.items.item_id = item_ids), once),
    requires(get_product_details(
        return.variants.*.item_id = new_item_ids,
        return.variants.*.available = true
    )),
    requires(get_user_details(return.payment_methods.*.id = payment_method_id)),
    limit(successes = 1, per(order_id)),
    approval
)]
fn exchange_delivered_order_items(
    /// The order.
    order_id: &str,
    /// The items to give up.
    item_ids: &[String],
    /// The item that replaces each one.
    new_item_ids: &[String],
    /// The payment method.
    payment_method_id: &str,
) {
}

/// The tools that have guards, and the lookups that those require.
pub fn tools() -> Result<Catalog, CatalogError> {
    catalog![
        find_user_id_by_email,
        find_user_id_by_name_zip,
        get_user_details,
        get_order_details,
        list_all_product_types,
        get_product_details,
        modify_user_address,
        cancel_pending_order,
        modify_pending_order_address,
        modify_pending_order_payment,
        modify_pending_order_items,
        return_delivered_order_items,
        exchange_delivered_order_items,
    ]
}
