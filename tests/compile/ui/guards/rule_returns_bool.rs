use tool_runtime::rule;

/// It is even.
#[rule]
fn even(n: u8) -> bool {
    n % 2 == 0
}

fn main() {}
