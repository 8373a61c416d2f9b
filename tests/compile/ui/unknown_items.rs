mod unknown_rule {
    use tool_runtime::tool;

    /// Refunds.
    #[tool(rule(valid(id)))]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod unknown_tool {
    use tool_runtime::tool;

    /// Looks up.
    #[tool]
    fn get_order(#[doc = "The order."] id: &str) -> usize {
        id.len()
    }

    /// Refunds.
    #[tool(requires(get_ordre(id)))]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod unknown_tool_in_not_after {
    use tool_runtime::tool;

    /// Gets an order.
    #[tool]
    fn get_order(/** The order. */ order_id: &str) -> String {
        order_id.to_owned()
    }

    /// Refunds.
    #[tool(not_after(get_ordr(order_id)))]
    fn refund(/** The order. */ order_id: &str, /** How much. */ cents: i64) -> String {
        format!("{order_id} {cents}")
    }
}

mod not_a_tool {
    use tool_runtime::catalog;

    fn act() {}

    fn run() {
        let _ = catalog![act];
    }
}

fn main() {}
