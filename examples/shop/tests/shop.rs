//! A refund keeps to its guards, and the manual's table is made of its declarations.

use shop::Shop;
use tool_runtime::CatalogError;

#[test]
fn a_refund_needs_its_lookups_and_runs_once() -> Result<(), CatalogError> {
    let dispatcher = shop::tools()?.bind(Shop {
        cities: vec!["Lyon"],
    });
    let session = dispatcher.role("clerk")?.for_caller("ana").session();
    let call = |name, arguments| session.call_blocking(name, arguments).code().to_owned();

    let small = r#"{"order_id": "A17", "cents": 900, "reason": "It came broken."}"#;
    let too_much = r#"{"order_id": "A17", "cents": 9900, "reason": "It came broken."}"#;
    assert_eq!(call("refund", small), "precondition_failed");
    assert_eq!(
        call("find_customer", r#"{"email": "ana@example.com"}"#),
        "ok"
    );
    assert_eq!(call("get_order", r#"{"order_id": "A17"}"#), "ok");
    assert_eq!(call("refund", too_much), "too_much");
    assert_eq!(call("refund", small), "ok");
    assert_eq!(call("refund", small), "limit_reached");
    Ok(())
}

#[test]
fn each_declaration_in_the_manuals_table_is_in_the_program() {
    let page = include_str!("../../../docs/guards.md");
    let (_, rest) = page.split_once("| The policy says |").unwrap();
    let (table, _) = rest.split_once("\n\n").unwrap();
    let rows: Vec<&str> = table.lines().skip(2).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let declaration = row.split('`').nth(1).unwrap();
        // `approval` must not be found as the start of `approval(unless = ..)`.
        let mut followers = include_str!("../src/lib.rs").split(declaration).skip(1);
        assert!(
            followers.any(|rest| !rest.starts_with('(')),
            "{declaration}"
        );
    }
}
