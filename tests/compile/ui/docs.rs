mod documented_twice {
    use tool_runtime::tool;

    /// Does it.
    ///
    /// # Arguments
    /// * `amount` - How much.
    #[tool]
    fn act(#[doc = "How much."] amount: u8) -> u8 {
        amount
    }
}

mod listed_twice {
    use tool_runtime::tool;

    /// Does it.
    ///
    /// # Arguments
    /// * `amount` - How much.
    /// * `amount` - How many.
    #[tool]
    fn act(amount: u8) -> u8 {
        amount
    }
}

mod misspelt_parameter {
    use tool_runtime::tool;

    /// Does it.
    ///
    /// # Arguments
    /// * `amuont` - How much.
    #[tool]
    fn act(amount: u8) -> u8 {
        amount
    }
}

mod no_summary {
    use tool_runtime::{catalog, tool};

    #[tool]
    fn act() {}

    fn run() {
        let _ = catalog![act];
    }
}

mod only_a_section {
    use tool_runtime::tool;

    /// # Use when
    /// Always.
    #[tool]
    fn act() {}
}

mod rule_without_a_doc {
    use tool_runtime::{rule, tool};

    #[rule]
    fn even(_n: u8) -> Result<(), String> {
        Ok(())
    }

    /// Does it.
    #[tool]
    fn act(#[doc = "A value."] #[arg(rule(even))] _n: u8) {}
}

mod undocumented_parameter {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(_value: u8) {}
}

mod unknown_parameter {
    use tool_runtime::tool;

    /// Does it.
    ///
    /// # Arguments
    /// * `colour` - The colour.
    #[tool]
    fn act() {}
}

fn main() {}
