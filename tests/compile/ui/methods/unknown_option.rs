use tool_runtime::{catalog, tools};

struct Desk;

#[tools(read_only)]
impl Desk {
    /// Gets an order.
    #[tool]
    fn get_order(&self) {}
}

fn main() {
    _ = catalog![state: Desk; get_order];
}
