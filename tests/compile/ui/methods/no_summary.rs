use tool_runtime::{catalog, tools};

struct Desk;

#[tools]
impl Desk {
    #[tool]
    fn get_order(&self) {}
}

fn main() {
    _ = catalog![state: Desk; get_order];
}
