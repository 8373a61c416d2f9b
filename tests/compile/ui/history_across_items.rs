mod key_of_another_type {
    use tool_runtime::tool;

    /// Gets an order.
    #[tool]
    fn get_order(/** The order. */ order_id: &str) -> String {
        order_id.to_owned()
    }

    /// Refunds.
    #[tool(requires(get_order, reset_by(get_order(order_id = cents))))]
    fn refund(/** The order. */ order_id: &str, /** How much. */ cents: i64) -> String {
        format!("{order_id} {cents}")
    }
}

mod question_returns_a_number {
    use tool_runtime::{question, tool};

    /// Gets an order.
    #[tool]
    fn get_order(/** The order. */ order_id: &str) -> String {
        order_id.to_owned()
    }

    #[question]
    fn ask() -> u32 {
        Default::default()
    }

    /// Refunds.
    #[tool(approval, question = ask)]
    fn refund(/** The order. */ order_id: &str, /** How much. */ cents: i64) -> String {
        format!("{order_id} {cents}")
    }
}

mod rule_as_a_question {
    use tool_runtime::{catalog, rule, tool};

    /// Gets an order.
    #[tool]
    fn get_order(/** The order. */ order_id: &str) -> String {
        order_id.to_owned()
    }

    /// It holds.
    #[rule]
    fn ask() -> Result<(), String> {
        Ok(())
    }

    /// Refunds.
    #[tool(approval, question = ask)]
    fn refund(/** The order. */ order_id: &str, /** How much. */ cents: i64) -> String {
        format!("{order_id} {cents}")
    }

    fn run() {
        let _ = catalog![refund];
    }
}

mod sum_of_a_signed_number {
    use tool_runtime::tool;

    /// Gets an order.
    #[tool]
    fn get_order(/** The order. */ order_id: &str) -> String {
        order_id.to_owned()
    }

    /// Refunds.
    #[tool(limit(sum(cents) = 5))]
    fn refund(/** The order. */ order_id: &str, /** How much. */ cents: i64) -> String {
        format!("{order_id} {cents}")
    }
}

mod sum_of_text {
    use tool_runtime::tool;

    /// Gets an order.
    #[tool]
    fn get_order(/** The order. */ order_id: &str) -> String {
        order_id.to_owned()
    }

    /// Refunds.
    #[tool(limit(sum(order_id) = 5))]
    fn refund(/** The order. */ order_id: &str, /** How much. */ cents: i64) -> String {
        format!("{order_id} {cents}")
    }
}

mod unknown_parameter_of_theirs {
    use tool_runtime::tool;

    /// Gets an order.
    #[tool]
    fn get_order(/** The order. */ order_id: &str) -> String {
        order_id.to_owned()
    }

    /// Refunds.
    #[tool(not_after(get_order(id = order_id)))]
    fn refund(/** The order. */ order_id: &str, /** How much. */ cents: i64) -> String {
        format!("{order_id} {cents}")
    }
}

mod watched_tool_not_in_catalog {
    use tool_runtime::{catalog, tool};

    /// Gets an order.
    #[tool]
    fn get_order(/** The order. */ order_id: &str) -> String {
        order_id.to_owned()
    }

    /// Refunds.
    #[tool(not_after(get_order))]
    fn refund(/** The order. */ order_id: &str, /** How much. */ cents: i64) -> String {
        format!("{order_id} {cents}")
    }

    fn run() {
        let _ = catalog![refund];
    }
}

fn main() {}
