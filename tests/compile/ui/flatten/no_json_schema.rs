use tool_runtime::tool;

#[derive(serde::Deserialize)]
struct Query {}

/// Searches.
#[tool]
fn search(#[arg(flatten)] query: Query) {
    _ = query;
}

fn main() {}
