//! Every macro under another crate name and edition, with tools and rules from another crate.
#![cfg(test)]
#![deny(warnings)]

use std::fmt;

use kit::{catalog, rule, tool, State, ToolError};

#[derive(State)]
#[state(crate = kit)]
struct App {
    limit: usize,
    #[state(skip)]
    _other: usize,
}

#[derive(ToolError)]
#[tool(crate = kit)]
enum Failure {
    TooLong,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Too long.")
    }
}

/// It is within the limit.
#[rule(crate = kit)]
fn within(#[state] limit: &usize, text: &str) -> Result<(), Failure> {
    if text.len() > *limit {
        return Err(Failure::TooLong);
    }
    Ok(())
}

/// Ships.
#[tool(
    crate = kit,
    requires(compile_library::get_order(id = order)),
    rule(compile_library::short(order))
)]
async fn ship(
    #[doc = "The order."]
    #[arg(rule(within), length(min = 1))]
    order: &str,
) {
    let _ = order;
}

#[test]
fn it_runs_with_its_guards() {
    let catalog = catalog![
        state: App;
        compile_library::get_order,
        compile_library::Refund,
        compile_library::takes_private,
        ship,
    ];
    let app = App {
        limit: 1,
        _other: 0,
    };
    let session = catalog.unwrap().bind(app).session();
    let code =
        |name: &str, arguments: &str| session.call_blocking(name, arguments).code().to_owned();
    assert_eq!(code("ship", r#"{"order":"A"}"#), "precondition_failed");
    assert_eq!(code("get_order", r#"{"id":"A"}"#), "ok");
    assert_eq!(code("get_order", r#"{"id":"AB"}"#), "ok");
    assert_eq!(code("ship", r#"{"order":"A"}"#), "ok");
    assert_eq!(code("ship", r#"{"order":"AB"}"#), "too_long");
}

struct Courier;

#[kit::tools(crate = kit)]
impl Courier {
    /// Collects an order.
    #[tool(requires(compile_library::list(from = order)))]
    fn collect(&self, #[doc = "The order."] order: &str) {
        let _ = order;
    }
}

#[test]
fn a_method_can_require_a_flattened_field_of_another_crates_method() {
    #[derive(State)]
    #[state(crate = kit)]
    struct Shop(compile_library::Desk, Courier);

    let catalog = catalog![state: Shop; compile_library::list, collect].unwrap();
    let session = catalog
        .bind(Shop(compile_library::Desk(0), Courier))
        .session();
    let collect = || session.call_blocking("collect", r#"{"order":"A"}"#);
    assert!(!collect().is_ok());
    assert!(session
        .call_blocking("list", r#"{"from":"A","skip":1}"#)
        .is_ok());
    assert!(collect().is_ok());
}
