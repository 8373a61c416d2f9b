use tool_runtime::{catalog, tools};

struct Desk;

trait Orders {
    fn get_order(&self);
}

#[tools]
impl Orders for Desk {
    /// Gets an order.
    #[tool]
    fn get_order(&self) {}
}

fn main() {
    _ = catalog![state: Desk; get_order];
}
