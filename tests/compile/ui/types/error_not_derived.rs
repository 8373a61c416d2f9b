use tool_runtime::tool;

/// Does it.
#[tool]
fn act() -> Result<(), std::io::Error> {
    Ok(())
}

fn main() {}
