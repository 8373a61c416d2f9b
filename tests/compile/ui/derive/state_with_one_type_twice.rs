use tool_runtime::State;

#[derive(State)]
struct App {
    first: String,
    second: String,
}

fn main() {}
