use tool_runtime::{Catalog, CheckedCall, Next, Output, ToolError};

async fn twice(_: CheckedCall, next: Next) -> Result<Output, ToolError> {
    next.run().await?;
    next.run().await
}

fn main() {
    _ = Catalog::new().bind(()).with_layer(twice);
}
