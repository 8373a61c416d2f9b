use tool_runtime::tools;

#[tools]
fn get_order() {}

fn main() {
    get_order();
}
