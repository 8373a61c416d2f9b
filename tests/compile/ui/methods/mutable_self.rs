use tool_runtime::{catalog, tools};

struct Desk;

#[tools]
impl Desk {
    /// Gets an order.
    #[tool]
    fn get_order(&mut self) {}
}

fn main() {
    _ = catalog![state: Desk; get_order];
}
