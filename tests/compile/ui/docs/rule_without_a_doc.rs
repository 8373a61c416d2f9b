use tool_runtime::{rule, tool};

#[rule]
fn even(_n: u8) -> Result<(), String> {
    Ok(())
}

/// Does it.
#[tool]
fn act(#[doc = "A value."] #[arg(rule(even))] _n: u8) {}

fn main() {}
