use tool_runtime::ToolError;

#[derive(ToolError)]
struct Failure;

fn main() {}
