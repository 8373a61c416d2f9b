use tool_runtime::{catalog, tool};

/// Does it.
#[tool]
fn act<T>(#[doc = "A value."] _value: T) {}

fn main() {
    let _ = catalog![act];
}
