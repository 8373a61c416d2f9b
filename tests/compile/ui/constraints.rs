mod bad_duration {
    use tool_runtime::tool;

    /// Refunds.
    #[tool(timeout = "5 secs")]
    async fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod example_breaks_format {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(format = "date", example = "03/04/2030")]
        _value: String,
    ) {
    }
}

mod example_breaks_pattern {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(pattern("^ORD-"), example = "17")]
        _value: String,
    ) {
    }
}

mod flag_with_a_value {
    use tool_runtime::tool;

    /// Refunds.
    #[tool(read_only = true)]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod icon_from_a_file {
    use tool_runtime::tool;

    /// Pings.
    #[tool(icon = "file:///ping.png")]
    fn ping() {}
}

mod no_bounds {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(range())]
        _value: u8,
    ) {
    }
}

mod open_world_as_text {
    use tool_runtime::tool;

    /// Pings.
    #[tool(open_world = "no")]
    fn ping() {}
}

mod regex_class_operation {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(pattern("[a-z&&b]"))]
        _value: String,
    ) {
    }
}

mod regex_does_not_parse {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(pattern("^[a-z"))]
        _value: String,
    ) {
    }
}

mod regex_flags {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(pattern("(?i)abc"))]
        _value: String,
    ) {
    }
}

mod regex_lookahead {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(pattern("^(?=a)"))]
        _value: String,
    ) {
    }
}

mod regex_posix_class {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(pattern("[[:alpha:]]"))]
        _value: String,
    ) {
    }
}

mod regex_rust_anchor {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(pattern(r"\Aabc"))]
        _value: String,
    ) {
    }
}

mod repeated_arg_option {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(range(min = 1), range(max = 5))]
        _value: u8,
    ) {
    }
}

mod repeated_option {
    use tool_runtime::tool;

    /// Refunds.
    #[tool(read_only, read_only)]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod several_together {
    use tool_runtime::{catalog, tool};

    #[tool(distructive)]
    fn act(#[arg(pattern("("))] _a: String, #[doc = "B."] #[arg(format = "e-mail")] _b: String) {}

    fn run() {
        let _ = catalog![act];
    }
}

mod two_formats {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(email, url)]
        _value: String,
    ) {
    }
}

mod unknown_arg_option {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(lenght(max = 5))]
        _value: String,
    ) {
    }
}

mod unknown_bound {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(range(maximum = 5))]
        _value: u8,
    ) {
    }
}

mod unknown_format {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(format = "datetime")]
        _value: String,
    ) {
    }
}

mod unknown_option {
    use tool_runtime::tool;

    /// Refunds.
    #[tool(readonly)]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod zero_calls {
    use tool_runtime::tool;

    /// Refunds.
    #[tool(max_calls = 0)]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod zero_duration {
    use tool_runtime::tool;

    /// Refunds.
    #[tool(timeout = "0s")]
    async fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

fn main() {}
