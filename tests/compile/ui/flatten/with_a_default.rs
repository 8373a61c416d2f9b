use tool_runtime::tool;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Query {
    rows: u32,
}

/// Searches.
#[tool]
fn search(#[arg(flatten, default)] query: Query) {
    _ = query;
}

fn main() {}
