//! What the three programs share: a shop's tools, the command line, and a question to the user.

use std::error::Error;
use std::{env, io};

use tool_runtime::{Catalog, CatalogError, Pending, catalog, tool};

/// Gets an order.
#[tool(read_only)]
fn get_order(
    /// The order's number.
    order_id: u32,
) -> String {
    format!("Order {order_id} is a kettle, and cost 4000 cents.")
}

/// Gives the customer a voucher for a late order.
#[tool(requires(get_order(order_id)))]
fn give_voucher(
    /// The order's number.
    order_id: u32,
    /// The voucher's value.
    #[arg(range(min = 1, max = 500))]
    cents: u32,
) -> String {
    format!("Gave a voucher of {cents} cents for order {order_id}.")
}

/// Cancels an order.
#[tool(destructive, approval)]
fn cancel_order(
    /// The order's number.
    order_id: u32,
) -> String {
    format!("Cancelled order {order_id}.")
}

/// The shop's tools.
pub fn shop() -> Result<Catalog<()>, CatalogError> {
    catalog![get_order, give_voucher, cancel_order]
}

/// A program's command line, and its key.
pub struct Options {
    /// Of a server that speaks OpenAI's Chat Completions, without a slash at the end.
    pub base_url: String,
    pub model: String,
    pub prompt: String,
    /// From `API_KEY`. A local server needs none.
    pub key: String,
}

impl Options {
    pub fn read() -> Result<Self, Box<dyn Error>> {
        let arguments: Vec<String> = env::args().skip(1).collect();
        let [base_url, model, prompt] = arguments.as_slice() else {
            return Err("expected three arguments: BASE_URL MODEL PROMPT".into());
        };
        Ok(Self {
            base_url: base_url.trim_end_matches('/').to_owned(),
            model: model.clone(),
            prompt: prompt.clone(),
            key: env::var("API_KEY").unwrap_or_else(|_| "none".to_owned()),
        })
    }
}

/// Asks on the terminal whether a call may run. Anything but `y` is a no.
pub fn user_approves(pending: &Pending) -> bool {
    eprint!("Run {} {}? [y/N] ", pending.tool(), pending.arguments());
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).is_ok() && answer.trim() == "y"
}
