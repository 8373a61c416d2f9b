use tool_runtime::{catalog, tools};

struct Desk;

#[tools]
impl Desk {
    /// Gets an order.
    #[tool]
    #[rule]
    fn get_order(&self) {}
}

fn main() {
    _ = catalog![state: Desk; get_order];
}
