//! From doc comments to what the model reads.

use tool_runtime::{catalog, tool};
use tool_tests::schema;

#[test]
fn sections_reach_the_model_and_notes_for_programmers_do_not() {
    /// Refunds a delivered
    /// order, as [the policy](crate::policy) and [our site](https://example.com/a) say.
    ///
    /// Reads `items[0]`, not [1, 2].
    ///
    /// ```
    /// # Hidden
    /// let secret = 1;
    /// ```
    ///
    /// # Use when
    /// - the customer wants
    ///   their money back
    /// - it broke
    ///
    /// # Do not use
    /// For an order in transit; use [`crate::cancel_order()`] or [track].
    ///
    /// # Examples
    /// Not shown.
    /// ## Nor this
    /// Not shown.
    ///
    /// # Observações
    /// Só em dias úteis.
    /// ```json
    /// {"a": [b]}
    /// ```
    ///
    /// # Panics
    /// Not shown.
    ///
    /// # Arguments
    /// * `order_id` - The order,
    ///   as printed.
    /// * `note`: Any note.
    ///
    /// [track]: crate::track
    #[tool(name = "refund-order", title = "Refund", destructive, idempotent)]
    fn refund(order_id: &str, note: &str) -> String {
        [order_id, note].concat()
    }
    let catalog = catalog![refund].unwrap();
    let tool = catalog.tool("refund-order").unwrap();
    assert_eq!(
        tool.description(),
        "Refunds a delivered order, as the policy and [our site](https://example.com/a) say.\n\n\
         Reads `items[0]`, not [1, 2].\n\n\
         Use when:\n- the customer wants their money back\n- it broke\n\n\
         Do not use: For an order in transit; use cancel_order or track.\n\n\
         Observações: Só em dias úteis.\n```json\n{\"a\": [b]}\n```"
    );
    assert_eq!(
        schema(&catalog)["properties"]["order_id"]["description"],
        "The order, as printed."
    );
    assert_eq!(
        schema(&catalog)["properties"]["note"]["description"],
        "Any note."
    );
    assert_eq!(tool.title(), Some("Refund"));
    assert!(tool.is_destructive());
    assert!(tool.is_idempotent());
    assert!(!tool.is_read_only());
    assert_eq!(refund("a", "b"), "ab", "the function stays callable");
}

#[test]
fn docs_that_the_macro_cannot_read_are_checked_by_the_build() {
    #[doc = concat!("Adds.", "\n\n# Arguments\n- `b`: Wrong.")]
    #[tool]
    fn add(a: u8) -> u8 {
        a
    }
    #[doc = concat!("# Use when\n", "Always.")]
    #[tool]
    fn blank() {}
    assert_eq!(
        catalog![add, blank].unwrap_err().to_string(),
        "tool `add`: `# Arguments` lists `b`, which is no parameter\n\
         tool `blank`: its doc comment has no summary"
    );
}

#[test]
fn brackets_and_escapes_read_as_rustdoc_shows_them() {
    /// Prefix it with [draft], [WIP], [first_name] or \[late\], and not `\[a\]`. See [publish].
    #[tool]
    fn save(
        /// Such as \[draft\] 2\*3, or \\\\host.
        _title: String,
    ) {
    }
    /// Publishes.
    #[tool]
    fn publish() {}

    let catalog = catalog![save, publish].unwrap();
    assert_eq!(
        catalog.tool("save").unwrap().description(),
        r"Prefix it with [draft], [WIP], [first_name] or [late], and not `\[a\]`. See publish."
    );
    assert_eq!(
        tool_tests::schema(&catalog)["properties"]["_title"]["description"],
        r"Such as [draft] 2*3, or \\host."
    );
}

#[test]
fn a_tool_can_say_which_errors_it_gives() {
    #[derive(Debug, thiserror::Error, tool_runtime::ToolError)]
    #[expect(dead_code)]
    enum ShopError {
        /// There is no such order.
        #[error("Unknown.")]
        NotFound { id: u32 },
        /// The order has left.
        #[error("Shipped.")]
        Shipped,
        #[error("Down.")]
        #[tool(internal)]
        Database(u8),
    }
    /// Finds.
    #[tool(errors(ShopError::NotFound))]
    fn find() -> Result<(), ShopError> {
        Err(ShopError::Shipped)
    }
    /// Counts.
    #[tool(errors())]
    fn count() -> Result<(), ShopError> {
        Ok(())
    }
    /// Hides.
    #[tool(errors(ShopError::Database))]
    fn hide() -> Result<(), ShopError> {
        Ok(())
    }

    let catalog = catalog![find, count].unwrap();
    let descriptions: Vec<&str> = catalog.tools().map(|tool| tool.description()).collect();
    assert_eq!(
        descriptions,
        [
            "Finds.\n\nErrors:\n- not_found: There is no such order.",
            "Counts."
        ]
    );
    assert_eq!(tool_tests::call(&catalog, "").code(), "shipped");
    assert!(
        catalog![hide]
            .unwrap_err()
            .to_string()
            .contains("never reaches the model")
    );
}
