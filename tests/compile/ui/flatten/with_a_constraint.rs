use tool_runtime::tool;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Query {
    rows: u32,
}

/// Searches.
#[tool]
fn search(#[arg(flatten, range(max = 5))] query: Query) {
    _ = query;
}

fn main() {}
