mod context_of_another_type {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(#[context] _name: &String) {}
}

mod default_expression_of_another_type {
    use tool_runtime::tool;

    const NAME: &str = "five";

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(default = NAME)]
        _value: u8,
    ) {
    }
}

mod default_without_serialize {
    use tool_runtime::tool;

    #[derive(Default, serde::Deserialize, schemars::JsonSchema)]
    struct Plain {}

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        #[arg(default)]
        _value: Plain,
    ) {
    }
}

mod error_not_derived {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act() -> Result<(), std::io::Error> {
        Ok(())
    }
}

mod future_not_send {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    async fn act() {
        let counted = std::rc::Rc::new(1);
        std::future::ready(()).await;
        drop(counted);
    }
}

mod generic {
    use tool_runtime::{catalog, tool};

    /// Does it.
    #[tool]
    fn act<T>(#[doc = "A value."] _value: T) {}

    fn run() {
        let _ = catalog![act];
    }
}

mod impl_trait {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        _value: impl Into<String>,
    ) {
    }
}

mod impl_trait_result {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act() -> impl Sized {}
}

mod layer_runs_the_body_twice {
    use tool_runtime::{Catalog, CheckedCall, Next, Output, ToolError};

    async fn twice(_: CheckedCall, next: Next) -> Result<Output, ToolError> {
        next.run().await?;
        next.run().await
    }

    fn run() {
        _ = Catalog::new().bind(()).with_layer(twice);
    }
}

mod method {
    struct Desk;

    impl Desk {
        /// Does it.
        #[tool_runtime::tool]
        fn act(&self) {}
    }
}

mod mutable_reference {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        _value: &mut String,
    ) {
    }
}

mod nested_borrow {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        _value: Vec<&str>,
    ) {
    }
}

mod no_deserialize {
    use tool_runtime::tool;

    #[derive(schemars::JsonSchema)]
    struct Plain;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        _value: Plain,
    ) {
    }
}

mod no_json_schema {
    use tool_runtime::tool;

    #[derive(serde::Deserialize)]
    struct Plain;

    /// Does it.
    #[tool]
    fn act(
        /// A value.
        _value: Plain,
    ) {
    }
}

mod not_a_function {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    struct Act;
}

mod object_not_provided {
    use tool_runtime::{catalog, tool};

    trait Repository: Send + Sync {}

    /// Gets an order.
    #[tool]
    fn get_order(#[state] _repository: &dyn Repository) {}

    fn run() {
        _ = catalog![state: String; get_order];
    }
}

mod pattern {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(#[doc = "A point."] (_x, _y): (u8, u8)) {}
}

mod result_not_serialisable {
    use tool_runtime::tool;

    struct Plain;

    /// Does it.
    #[tool]
    fn act() -> Plain {
        Plain
    }
}

mod state_by_value {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(#[state] _name: String) {}
}

mod state_not_a_field {
    use tool_runtime::{State, catalog, tool};

    struct Db;

    #[derive(State)]
    struct App {
        name: String,
    }

    /// Does it.
    #[tool]
    fn act(#[state] _db: &Db) {}

    fn run() {
        let _ = catalog![state: App; act];
    }
}

mod state_not_provided {
    use tool_runtime::{catalog, tool};

    struct Db;

    /// Does it.
    #[tool]
    fn act(#[state] _db: &Db) {}

    fn run() {
        let _ = catalog![act];
    }
}

fn main() {}
