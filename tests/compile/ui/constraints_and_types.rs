mod bound_fraction {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(range(max = 1.5))]
        _value: i32,
    ) {
    }
}

mod bound_in_inner {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(inner(range(max = 300)))]
        _value: Vec<u8>,
    ) {
    }
}

mod bound_negative {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(range(min = -1))]
        _value: u32,
    ) {
    }
}

mod bound_through_an_alias {
    use tool_runtime::tool;

    type Small = Option<u8>;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(range(max = 300))]
        _value: Small,
    ) {
    }
}

mod bound_too_large {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(range(max = 300))]
        _value: u8,
    ) {
    }
}

mod bound_too_large_for_f32 {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(range(max = 1e300))]
        _value: f32,
    ) {
    }
}

mod default_of_another_type {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(default = "five")]
        _value: u8,
    ) {
    }
}

mod default_out_of_range {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(range(max = 5), default = 9)]
        _value: u8,
    ) {
    }
}

mod default_too_large {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(default = 300)]
        _value: u8,
    ) {
    }
}

mod default_too_short {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(length(min = 3), default = "ab")]
        _value: String,
    ) {
    }
}

mod email_on_list {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(email)]
        _value: Vec<String>,
    ) {
    }
}

mod empty_length {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(length(min = 5, max = 1))]
        _value: String,
    ) {
    }
}

mod empty_range {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(range(min = 5, max = 1))]
        _value: u8,
    ) {
    }
}

mod empty_range_of_constants {
    use tool_runtime::tool;

    const LOW: u8 = 5;
    const HIGH: u8 = 1;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(range(min = LOW, max = HIGH))]
        _value: u8,
    ) {
    }
}

mod inner_on_string {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(inner(length(max = 5)))]
        _value: String,
    ) {
    }
}

mod length_on_integer {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(length(max = 5))]
        _value: u32,
    ) {
    }
}

mod negative_length {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(length(min = -1))]
        _value: String,
    ) {
    }
}

mod pattern_on_integer {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(pattern("^1"))]
        _value: u32,
    ) {
    }
}

mod range_on_string {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(range(max = 5))]
        _value: &str,
    ) {
    }
}

fn main() {}
