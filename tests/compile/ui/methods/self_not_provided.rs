use tool_runtime::{catalog, tools};

struct Desk;

#[tools]
impl Desk {
    /// Gets an order.
    #[tool]
    fn get_order(&self) {}
}

fn main() {
    _ = catalog![get_order];
}
