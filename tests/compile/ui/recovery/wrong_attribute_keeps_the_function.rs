use tool_runtime::{catalog, tool};

/// Does it.
#[tool(name = 5)]
fn act(#[doc = "A value."] value: u8) -> u8 {
    value
}

fn main() {
    let _ = (act(1), catalog![act]);
}
