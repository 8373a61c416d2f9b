use tool_runtime::{rule, tool};

struct Desk;

impl Desk {
    /// Opens the desk.
    #[tool]
    fn open() {}

    /// The desk is open.
    #[rule]
    fn is_open() -> Result<(), String> {
        // A tool inside a method is a free function.
        /// Pings.
        #[tool]
        fn ping() {}
        ping();
        Ok(())
    }
}

fn main() {
    Desk::open();
    _ = Desk::is_open();
}
