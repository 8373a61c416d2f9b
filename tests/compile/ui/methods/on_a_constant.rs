use tool_runtime::tools;

struct Desk;

#[tools]
impl Desk {
    /// Gets an order.
    #[tool]
    const MOST: u32 = 5;
}

fn main() {
    _ = Desk::MOST;
}
