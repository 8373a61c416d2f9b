use tool_runtime::tool;

/// Searches.
#[tool]
fn search(#[arg(flatten)] query: String) {
    _ = query;
}

fn main() {}
