use tool_runtime::tool;

/// Does it.
#[tool]
fn act(#[doc = "A."] a: u8, #[doc = "B."] #[arg(rename = "a")] b: u8) -> u8 {
    a + b
}

fn main() {}
