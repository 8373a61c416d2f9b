use tool_runtime::ToolError;

#[derive(ToolError)]
enum Failure {
    Late,
}

fn main() {}
