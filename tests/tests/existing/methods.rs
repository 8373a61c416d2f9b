//! `#[tools]` on an `impl` block.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tool_runtime::{Context, State, ToolError, catalog, provider, tools};

use crate::existing::call;

#[derive(Default)]
struct Desk {
    refunded: AtomicU32,
}

#[tools]
impl Desk {
    const MOST: u32 = 100;

    fn total(&self) -> u32 {
        self.refunded.load(Ordering::SeqCst)
    }

    /// Gets an order.
    #[tool(read_only, open_world = false, icon = "https://example.com/order.png")]
    async fn get_order(&self, #[doc = "The order."] order_id: &str) -> String {
        format!("{order_id}, with {} refunded", self.total())
    }

    /// The total stays under 150.
    #[rule]
    fn affordable(&self, cents: u32) -> Result<(), ToolError> {
        if self.total() + cents < 150 {
            Ok(())
        } else {
            Err(ToolError::new("too_much", "Refund less."))
        }
    }

    #[question]
    fn confirm(&self, cents: u32) -> String {
        format!("Make it {}?", self.total() + cents)
    }

    /// Refunds an order.
    #[must_use]
    #[tool(
        requires(Self::get_order(order_id)),
        rule(affordable(cents)),
        limit(calls = 2, else = approval),
        question = confirm(cents)
    )]
    pub fn refund(
        &self,
        /// The order.
        order_id: &str,
        /// How much.
        #[arg(range(max = Self::MOST))]
        cents: u32,
    ) -> String {
        self.refunded.fetch_add(cents, Ordering::SeqCst);
        format!("Refunded {order_id}.")
    }

    /// Names the conversation.
    #[cfg_attr(test, tool(name = "whoami", handle = WhoAmI))]
    fn conversation(#[context] cx: &Context) -> String {
        cx.session_id().to_owned()
    }

    /// Is no tool in a test.
    #[cfg_attr(not(test), tool(handle = get_order))]
    #[expect(dead_code)]
    fn elsewhere(&self) {}

    /// Is never compiled.
    #[cfg(any())]
    #[tool]
    fn absent(&self, #[doc = "Nothing."] value: NoSuchType) {}
}

#[test]
fn methods_are_tools_rules_and_questions_on_the_state() {
    let catalog = catalog![state: Desk; get_order, refund].unwrap();
    let session = catalog.bind(Desk::default()).session();
    let refund = |cents| call(&session, "refund", json!({"order_id": "A", "cents": cents}));
    assert_eq!(refund(90).code(), "precondition_failed");
    assert!(call(&session, "get_order", json!({"order_id": "A"})).is_ok());
    assert_eq!(refund(101).code(), "invalid_arguments");
    assert_eq!(refund(90).to_text(), "Refunded A.");
    assert_eq!(refund(90).code(), "too_much");
    assert!(refund(10).is_ok());
    assert_eq!(
        refund(5).pending().unwrap().question(),
        Some("Make it 105?")
    );
}

#[test]
fn a_method_stays_an_ordinary_method() {
    let desk = Desk::default();
    assert_eq!(desk.refund("A", 500), "Refunded A.");
    assert_eq!(desk.total(), 500);
}

#[test]
fn an_associated_function_needs_no_state() {
    let session = catalog![WhoAmI].unwrap().bind(()).conversation("c1");
    assert_eq!(call(&session, "whoami", json!({})).to_text(), "c1");
}

#[test]
fn self_can_be_a_field_of_the_state() {
    #[derive(State)]
    struct App {
        desk: Desk,
    }
    let app = App {
        desk: Desk::default(),
    };
    let session = catalog![state: App; get_order].unwrap().bind(app).session();
    let found = call(&session, "get_order", json!({"order_id": "A"}));
    assert_eq!(found.to_text(), "A, with 0 refunded");
}

#[test]
fn the_rest_of_the_program_can_share_the_state() {
    let desk = Arc::new(Desk::default());
    #[derive(State)]
    struct App {
        desk: Arc<Desk>,
    }
    let whole = catalog![state: Arc<Desk>; get_order]
        .unwrap()
        .bind(desk.clone());
    let field = catalog![state: App; get_order]
        .unwrap()
        .bind(App { desk: desk.clone() });
    _ = desk.refund("A", 7);
    for dispatcher in [whole, field] {
        let found = call(&dispatcher.session(), "get_order", json!({"order_id": "A"}));
        assert_eq!(found.to_text(), "A, with 7 refunded");
    }
}

#[test]
fn self_can_be_named_in_types_and_taken_as_an_arc() {
    #[derive(Deserialize, Serialize, JsonSchema)]
    struct Point {
        x: i32,
    }
    #[tools]
    impl Point {
        /// Adds a point to this one.
        #[tool]
        fn add(self: &Arc<Self>, #[doc = "The other."] other: Option<Self>) -> Self {
            Self {
                x: self.x + other.map_or(0, |other| other.x),
            }
        }
    }
    let catalog = catalog![state: Arc<Point>; add].unwrap();
    let session = catalog.bind(Arc::new(Point { x: 1 })).session();
    let sum = call(&session, "add", json!({"other": {"x": 2}}));
    assert_eq!(sum.to_text(), r#"{"x":3}"#);
}

#[test]
fn an_icon_and_the_open_world_hint_are_listed_only_where_they_are_declared() {
    let listed = provider::to_mcp(&catalog![state: Desk; get_order, refund].unwrap());
    let [get_order, refund] = [&listed["tools"][0], &listed["tools"][1]];
    assert_eq!(
        get_order["icons"],
        json!([{"src": "https://example.com/order.png"}])
    );
    assert_eq!(get_order["annotations"]["openWorldHint"], false);
    assert_eq!(refund.get("icons"), None);
    assert_eq!(refund["annotations"].get("openWorldHint"), None);
}

#[test]
fn self_names_the_blocks_own_rule_when_another_has_its_name() {
    struct Strict;
    #[tools]
    impl Strict {
        /// Nothing is.
        #[rule(handle = NeverAffordable)]
        fn affordable(&self, _cents: u32) -> Result<(), ToolError> {
            Err(ToolError::new("never", "No."))
        }

        /// Pays.
        #[tool(rule(Self::affordable(cents)))]
        fn pay(&self, #[doc = "How much."] cents: u32) -> u32 {
            cents
        }
    }
    #[derive(State)]
    struct App(Desk, Strict);
    let session = catalog![state: App; pay]
        .unwrap()
        .bind(App(Desk::default(), Strict))
        .session();
    assert_eq!(call(&session, "pay", json!({"cents": 1})).code(), "never");
}
