mod half_typed_body_keeps_the_tool {
    use tool_runtime::{catalog, tool};

    /// Does it.
    #[tool]
    fn act(#[doc = "A value."] value: u8) -> u8 {
        value.
    }

    fn run() {
        let _ = (act(1), catalog![act]);
    }
}

mod half_typed_method_keeps_the_block {
    use tool_runtime::{catalog, tools};

    struct Desk;

    #[tools]
    impl Desk {
        const MOST: u32 = 5;

        /// Gets an order.
        #[tool]
        fn get_order(&self) -> u32 {
            Self::MOS
        }

        /// Refunds it.
        #[tool(requires(get_order))]
        fn refund(&self) -> u32 {
            self.get_order()
        }
    }

    fn run() {
        _ = catalog![state: Desk; get_order, refund];
        Desk.refund();
    }
}

mod wrong_attribute_keeps_the_function {
    use tool_runtime::{catalog, tool};

    /// Does it.
    #[tool(name = 5)]
    fn act(#[doc = "A value."] value: u8) -> u8 {
        value
    }

    fn run() {
        let _ = (act(1), catalog![act]);
    }
}

mod wrong_method_keeps_the_block {
    use tool_runtime::{catalog, tools};

    struct Desk;

    #[tools]
    impl Desk {
        const MOST: u32 = 5;

        /// Gets an order.
        #[tool(read_onyl)]
        fn get_order(&self) -> u32 {
            Self::MOST
        }

        /// Refunds it.
        #[tool(requires(get_order))]
        fn refund(&self) -> u32 {
            self.get_order()
        }
    }

    fn run() {
        _ = catalog![state: Desk; get_order, refund];
        Desk.refund();
    }
}

fn main() {}
