mod optional_argument {
    use tool_runtime::{rule, tool};

    /// The amount is within the order's total.
    #[rule]
    fn within_total(_order_id: &str, _cents: u32) -> Result<(), String> {
        Ok(())
    }

    /// Refunds.
    #[tool(rule(within_total(order_id, cents)))]
    fn refund(#[doc = "The order."] order_id: String, #[doc = "The amount."] cents: Option<u32>) {
        drop((order_id, cents));
    }
}

mod optional_argument_beside_a_flattened_field {
    use tool_runtime::{rule, tool};

    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Order {
        order_id: String,
    }

    /// The reason suits the order.
    #[rule]
    fn suits(_order_id: &str, _reason: &str) -> Result<(), String> {
        Ok(())
    }

    /// Refunds.
    #[tool(rule(suits(order_id, reason)))]
    fn refund(#[arg(flatten)] order: Order, #[doc = "Why."] reason: Option<&str>) {
        drop((order.order_id, reason));
    }
}

mod patch_taken_as_its_value {
    use tool_runtime::{Patch, rule, tool};

    /// The day is a working day.
    #[rule]
    fn working_day(_due: u8) -> Result<(), String> {
        Ok(())
    }

    /// Updates.
    #[tool(rule(working_day(due)))]
    fn update(#[doc = "The day."] due: Patch<u8>) {
        due.apply(&mut None);
    }
}

fn main() {}
