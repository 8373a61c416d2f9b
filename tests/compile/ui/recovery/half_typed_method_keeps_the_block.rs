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

fn main() {
    _ = catalog![state: Desk; get_order, refund];
    Desk.refund();
}
