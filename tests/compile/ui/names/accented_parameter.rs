use tool_runtime::tool;

/// Does it.
#[tool]
fn act(#[doc = "O preço."] preço: u8) -> u8 {
    preço
}

fn main() {}
