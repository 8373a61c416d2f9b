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

mod swapped_in_a_rule {
    use tool_runtime::{rule, tool};

    /// The line is not blocked.
    #[rule]
    fn not_blocked(_customer_id: &str, _line_id: &str) -> Result<(), String> {
        Ok(())
    }

    /// Resumes.
    #[tool(rule(not_blocked(line_id, customer_id)))]
    fn resume(#[doc = "Who."] customer_id: String, #[doc = "The line."] line_id: String) {
        drop((customer_id, line_id));
    }
}

mod one_misplaced_in_unless {
    use tool_runtime::{Context, rule, tool};

    /// The money stays with its owner.
    #[rule]
    fn stays(#[context] _cx: &Context, from: &str, to: &str) -> Result<(), String> {
        (from == to).then_some(()).ok_or_else(String::new)
    }

    /// Transfers.
    #[tool(approval(unless = stays(to, owner)))]
    fn transfer(#[doc = "Who."] owner: String, #[doc = "To whom."] to: String) {
        drop((owner, to));
    }
}

mod swapped_in_a_question {
    use tool_runtime::{question, tool};

    #[question]
    fn confirm(from: &str, to: &str) -> String {
        format!("Transfer from {from} to {to}?")
    }

    /// Transfers.
    #[tool(approval, question = confirm(to, from))]
    fn transfer(#[doc = "From whom."] from: String, #[doc = "To whom."] to: String) {
        drop((from, to));
    }
}

mod swapped_flattened_fields {
    use tool_runtime::{rule, tool};

    #[derive(serde::Deserialize, schemars::JsonSchema)]
    #[serde(rename_all = "camelCase")]
    struct Line {
        customer_id: String,
        line_id: String,
    }

    /// The line is not blocked.
    #[rule]
    fn not_blocked(_customer_id: &str, _line_id: &str) -> Result<(), String> {
        Ok(())
    }

    /// Resumes.
    #[tool(rule(not_blocked(lineId, customerId)))]
    fn resume(#[arg(flatten)] line: Line) {
        drop((line.customer_id, line.line_id));
    }
}

fn main() {}
