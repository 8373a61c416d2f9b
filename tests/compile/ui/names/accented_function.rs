use tool_runtime::tool;

/// Does it.
#[tool]
fn reembolsar_pedido_já() {}

fn main() {}
