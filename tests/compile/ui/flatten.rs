mod no_json_schema {
    use tool_runtime::tool;

    #[derive(serde::Deserialize)]
    struct Query {}

    /// Searches.
    #[tool]
    fn search(#[arg(flatten)] query: Query) {
        _ = query;
    }
}

mod not_a_struct {
    use tool_runtime::tool;

    /// Searches.
    #[tool]
    fn search(#[arg(flatten)] query: String) {
        _ = query;
    }
}

mod rule_for_another_struct {
    use tool_runtime::tool;

    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Query {
        rows: u32,
    }

    /// It is small.
    #[tool_runtime::rule]
    fn small(_rows: u32) -> Result<(), String> {
        Ok(())
    }

    /// Searches.
    #[tool(rule(small(query)))]
    fn search(#[arg(flatten)] query: Query) {
        _ = query;
    }
}

mod rule_with_too_few_fields {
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
}

mod with_a_constraint {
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
}

mod with_a_default {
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
}

fn main() {}
