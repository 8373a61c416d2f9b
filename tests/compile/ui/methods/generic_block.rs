use tool_runtime::{catalog, tools};

struct Desk<T = ()>(T);

#[tools]
impl<T> Desk<T> {
    /// Gets an order.
    #[tool]
    fn get_order(&self) {}
}

fn main() {
    _ = catalog![state: Desk; get_order];
}
