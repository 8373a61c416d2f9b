mod accented_function {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn reembolsar_pedido_já() {}
}

mod accented_parameter {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(#[doc = "O preço."] preço: u8) -> u8 {
        preço
    }
}

mod leading_digit {
    use tool_runtime::tool;

    /// Refunds.
    #[tool(name = "2fa")]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod listed_twice {
    use tool_runtime::{catalog, tool};

    /// Does it.
    #[tool]
    fn act() {}

    fn run() {
        let _ = catalog![act, act];
    }
}

mod one_wire_name {
    use tool_runtime::tool;

    /// Does it.
    #[tool]
    fn act(#[doc = "A."] a: u8, #[doc = "B."] #[arg(rename = "a")] b: u8) -> u8 {
        a + b
    }
}

mod space {
    use tool_runtime::tool;

    /// Refunds.
    #[tool(name = "refund order")]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod too_long {
    use tool_runtime::tool;

    /// Refunds.
    #[tool(name = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa")]
    fn refund(#[doc = "The order."] id: String) {
        drop(id);
    }
}

mod two_tools {
    use tool_runtime::{catalog, tool};

    /// Does it.
    #[tool]
    fn act() {}

    /// Does it too.
    #[tool(name = "act")]
    fn other() {}

    fn run() {
        let _ = catalog![act, other];
    }
}

mod two_tools_in_two_roles {
    use tool_runtime::{catalog, tool};

    /// Does it.
    #[tool]
    fn act() {}

    /// Does it too.
    #[tool(name = "act")]
    fn other() {}

    fn run() {
        let _ = catalog![first: [act], second: [other]];
    }
}

fn main() {}
