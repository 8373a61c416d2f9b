use tool_runtime::tool;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Query {
    rows: u32,
}

/// It is small.
#[tool_runtime::rule]
fn small(_rows: u32, _page: u32) -> Result<(), String> {
    Ok(())
}

/// Searches.
#[tool(rule(small(rows)))]
fn search(#[arg(flatten)] query: Query) {
    _ = query;
}

fn main() {}
