use tool_runtime::rule;

struct Desk;

impl Desk {
    /// The desk is open.
    #[rule]
    fn is_open() -> Result<(), String> {
        Ok(())
    }
}

fn main() {
    _ = Desk::is_open();
}
