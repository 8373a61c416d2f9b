use tool_runtime::catalog;

fn act() {}

fn main() {
    let _ = catalog![act];
}
