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
    (text.len() <= *limit).then_some(()).ok_or(Failure::TooLong)
}

/// Ships.
#[tool(crate = kit, requires(compile_library::get_order(id = order)), rule(compile_library::short(order)))]
async fn ship(
    #[doc = "The order."]
    #[arg(rule(within), length(min = 1))]
    order: &str,
) {
    let _ = order;
}

#[test]
fn it_runs_with_its_guards() {
    let catalog = catalog![state: App; compile_library::get_order, compile_library::Refund, compile_library::takes_private, ship];
    let session = catalog
        .unwrap()
        .bind(App {
            limit: 1,
            _other: 0,
        })
        .session();
    let code = |name: &str, arguments: &str| {
        session
            .call_blocking(name, arguments)
            .error()
            .map(|error| error.code().to_owned())
    };
    assert_eq!(
        code("ship", r#"{"order":"A"}"#).unwrap(),
        "precondition_failed"
    );
    assert_eq!(
        [
            code("get_order", r#"{"id":"A"}"#),
            code("get_order", r#"{"id":"AB"}"#),
            code("ship", r#"{"order":"A"}"#)
        ],
        [None, None, None]
    );
    assert_eq!(code("ship", r#"{"order":"AB"}"#).unwrap(), "too_long");
}
