mod error_on_a_struct {
    use tool_runtime::ToolError;

    #[derive(ToolError)]
    struct Failure;
}

mod error_without_display {
    use tool_runtime::ToolError;

    #[derive(ToolError)]
    enum Failure {
        Late,
    }
}

mod errors_unknown_variant {
    use tool_runtime::{ToolError, tool};

    #[derive(Debug, ToolError)]
    enum ShopError {
        /// The shop is closed.
        Closed,
    }

    impl std::fmt::Display for ShopError {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("Closed.")
        }
    }

    /// Buys.
    #[tool(errors(ShopError::Shut))]
    fn buy() -> Result<(), ShopError> {
        Err(ShopError::Closed)
    }
}

mod errors_without_a_result {
    use tool_runtime::{ToolError, tool};

    #[derive(Debug, ToolError)]
    enum ShopError {
        /// The shop is closed.
        Closed,
    }

    impl std::fmt::Display for ShopError {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("Closed.")
        }
    }

    /// Buys.
    #[tool(errors(ShopError::Closed))]
    fn buy() -> String {
        ShopError::Closed.to_string()
    }
}

mod errors_without_the_enum {
    use tool_runtime::{ToolError, tool};

    #[derive(Debug, ToolError)]
    enum ShopError {
        /// The shop is closed.
        Closed,
    }

    impl std::fmt::Display for ShopError {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("Closed.")
        }
    }

    /// Buys.
    #[tool(errors(Closed))]
    fn buy() -> Result<(), ShopError> {
        Err(ShopError::Closed)
    }
}

mod state_with_one_type_twice {
    use tool_runtime::State;

    #[derive(State)]
    struct App {
        first: String,
        second: String,
    }
}

mod variant_visible_and_internal {
    use tool_runtime::ToolError;

    #[derive(Debug, ToolError)]
    enum Failure {
        #[tool(internal, visible)]
        Late,
    }

    impl std::fmt::Display for Failure {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("Late.")
        }
    }
}

fn main() {}
