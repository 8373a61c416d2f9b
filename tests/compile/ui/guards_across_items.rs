mod cycle {
    use tool_runtime::{catalog, tool};

    /// Looks up.
    #[tool(requires(refund))]
    fn get_order(#[doc = "The order."] id: &str) -> usize {
        id.len()
    }

    /// Refunds.
    #[tool(requires(get_order(id)))]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }

    fn run() {
        let _ = catalog![get_order, refund];
    }
}

mod key_of_another_type {
    use tool_runtime::tool;

    /// Looks up.
    #[tool]
    fn get_order(#[doc = "The order."] id: u32) -> u32 {
        id
    }

    /// Refunds.
    #[tool(requires(get_order(id)))]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod prerequisite_not_in_catalog {
    use tool_runtime::{catalog, tool};

    /// Looks up.
    #[tool]
    fn get_order(#[doc = "The order."] id: &str) -> usize {
        id.len()
    }

    /// Refunds.
    #[tool(requires(get_order(id)))]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }

    fn run() {
        let _ = catalog![refund];
    }
}

mod prerequisite_not_in_role {
    use tool_runtime::{catalog, tool};

    /// Looks up.
    #[tool]
    fn get_order(#[doc = "The order."] id: &str) -> usize {
        id.len()
    }

    /// Refunds.
    #[tool(requires(get_order(id)))]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }

    fn run() {
        let _ = catalog![reader: [get_order], clerk: [refund]];
    }
}

mod rule_of_another_type {
    use tool_runtime::{rule, tool};

    /// It is even.
    #[rule]
    fn even(_n: u8) -> Result<(), String> {
        Ok(())
    }

    /// Refunds.
    #[tool(rule(even(id)))]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod rule_returns_bool {
    use tool_runtime::rule;

    /// It is even.
    #[rule]
    fn even(n: u8) -> bool {
        n % 2 == 0
    }
}

mod rule_state_not_provided {
    use tool_runtime::{catalog, rule, tool};

    struct Db;

    /// It is known.
    #[rule]
    fn known(#[state] _db: &Db, _id: &str) -> Result<(), String> {
        Ok(())
    }

    /// Refunds.
    #[tool(rule(known(id)))]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }

    fn run() {
        let _ = catalog![refund];
    }
}

mod rule_with_too_few_arguments {
    use tool_runtime::{rule, tool};

    /// It is even.
    #[rule]
    fn even(_n: u8) -> Result<(), String> {
        Ok(())
    }

    /// Refunds.
    #[tool(rule(even()))]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod unknown_parameter_there {
    use tool_runtime::tool;

    /// Looks up.
    #[tool]
    fn get_order(#[doc = "The order."] id: &str) -> usize {
        id.len()
    }

    /// Refunds.
    #[tool(requires(get_order(order = id)))]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

fn main() {}
