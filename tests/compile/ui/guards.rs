mod inline_on_an_async_body {
    use tool_runtime::tool;

    /// Waits.
    #[tool(inline)]
    async fn wait() {}
}

mod read_only_and_destructive {
    use tool_runtime::tool;

    /// Refunds.
    #[tool(read_only, destructive)]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod requires_itself {
    use tool_runtime::tool;

    /// Refunds.
    #[tool(requires(refund))]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod sentence_as_a_code {
    use tool_runtime::tool;

    /// Looks up.
    #[tool]
    fn get_order(#[doc = "The order."] id: &str) -> usize {
        id.len()
    }

    /// Refunds.
    #[tool(requires(get_order, error = "Look it up."))]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod timeout_on_a_sync_body {
    use tool_runtime::tool;

    /// Refunds.
    #[tool(timeout = "5s")]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod two_tools_in_one_requires {
    use tool_runtime::tool;

    /// Looks up.
    #[tool]
    fn get_order(#[doc = "The order."] id: &str) -> usize {
        id.len()
    }

    /// Refunds.
    #[tool(requires(get_order, sign_in))]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod unknown_parameter_here {
    use tool_runtime::tool;

    /// Looks up.
    #[tool]
    fn get_order(#[doc = "The order."] id: &str) -> usize {
        id.len()
    }

    /// Refunds.
    #[tool(requires(get_order(id = order)))]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod unknown_requires_option {
    use tool_runtime::tool;

    /// Looks up.
    #[tool]
    fn get_order(#[doc = "The order."] id: &str) -> usize {
        id.len()
    }

    /// Refunds.
    #[tool(requires(get_order, onse))]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod unknown_rule_parameter {
    use tool_runtime::{rule, tool};

    /// It is even.
    #[rule]
    fn even(_n: u8) -> Result<(), String> {
        Ok(())
    }

    /// Refunds.
    #[tool(rule(even(count)))]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

fn main() {}
