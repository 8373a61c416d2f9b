struct Desk;

impl Desk {
    /// Does it.
    #[tool_runtime::tool]
    fn act(&self) {}
}

fn main() {}
