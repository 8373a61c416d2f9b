use tool_runtime::tool;

/// Does it.
#[tool]
async fn act() {
    let counted = std::rc::Rc::new(1);
    std::future::ready(()).await;
    drop(counted);
}

fn main() {}
