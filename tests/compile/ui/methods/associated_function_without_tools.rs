use tool_runtime::tool;

struct Desk;

impl Desk {
    /// Opens the desk.
    #[tool]
    fn open() {
        // A tool inside a method is a free function.
        /// Pings.
        #[tool]
        fn ping() {}
        ping();
    }
}

fn main() {
    Desk::open();
}
