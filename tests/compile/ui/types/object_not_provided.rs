use tool_runtime::{catalog, tool};

trait Repository: Send + Sync {}

/// Gets an order.
#[tool]
fn get_order(#[state] _repository: &dyn Repository) {}

fn main() {
    _ = catalog![state: String; get_order];
}
