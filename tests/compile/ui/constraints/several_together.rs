use tool_runtime::{catalog, tool};

#[tool(distructive)]
fn act(#[arg(pattern("("))] _a: String, #[doc = "B."] #[arg(format = "e-mail")] _b: String) {}

fn main() {
    let _ = catalog![act];
}
