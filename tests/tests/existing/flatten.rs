//! `#[arg(flatten)]`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tool_runtime::{CatalogError, ToolError, catalog, rule, tool};
use tool_tests::{Buffer, problems, schema};

use crate::existing::call;

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Query {
    /// What to look for.
    #[schemars(length(min = 2))]
    query: String,
    /// The most rows.
    #[serde(default = "ten")]
    #[schemars(range(max = 50))]
    max_rows: u32,
    /// A page.
    link: Option<url::Url>,
}

fn ten() -> u32 {
    10
}

/// Searches.
#[tool(read_only)]
fn search(#[doc = "The shop."] shop: &str, #[arg(flatten)] query: &Query) -> String {
    format!("{shop} {} {}", query.query, query.max_rows)
}

#[derive(Deserialize, JsonSchema)]
struct Payment {
    order_id: String,
    cents: u32,
    #[serde(rename = "card-id")]
    card: Option<String>,
}

#[test]
fn the_fields_stand_at_the_top_with_their_docs_names_defaults_and_constraints() {
    let expected = json!({
        "type": "object",
        "properties": {
            "shop": {"type": "string", "description": "The shop."},
            "query": {"type": "string", "description": "What to look for.", "minLength": 2},
            "maxRows": {
                "type": "integer", "description": "The most rows.",
                "minimum": 0, "maximum": 50, "default": 10,
            },
            "link": {"type": "string", "description": "A page.", "format": "uri"},
        },
        "required": ["shop", "query"],
        "additionalProperties": false,
    });
    assert_eq!(schema(&catalog![search].unwrap()), expected);
}

#[test]
fn the_fields_are_defaulted_repaired_and_checked() {
    let session = catalog![search].unwrap().bind(()).session();
    let search = |arguments| call(&session, "search", arguments);
    let sent_null = json!({"shop": "n", "query": "tv", "maxRows": null});
    assert_eq!(search(sent_null).to_text(), "n tv 10");
    let respelt = json!({"shop": "n", "query": "tv", "max_rows": "7"});
    assert_eq!(search(respelt).to_text(), "n tv 7");
    assert_eq!(
        problems(&search(json!({"shop": "n", "query": "tv", "maxRows": 51}))),
        ["maxRows must be at most 50; got 51"]
    );
    let nested = json!({"shop": "n", "query": {"query": "tv"}});
    assert_eq!(search(nested).code(), "invalid_arguments");
}

#[test]
fn a_fault_that_only_the_type_finds_has_the_path_that_was_sent() {
    let session = catalog![search].unwrap().bind(()).session();
    let refused = call(
        &session,
        "search",
        json!({"shop": "n", "query": "tv", "link": "http://"}),
    );
    assert_eq!(refused.error().unwrap().problems()[0].path(), "link");
}

#[test]
fn guards_on_history_name_the_fields_on_either_side() {
    /// Gets an order.
    #[tool(read_only, not_after(pay(order_id)), not_after(pay("card-id" = order_id)))]
    fn get_order(#[doc = "The order."] order_id: &str) -> &str {
        order_id
    }
    /// Pays.
    #[tool(
        requires(get_order(order_id)),
        requires(search(query = order_id, shop)),
        limit(sum(cents) = 100, per("card-id"))
    )]
    fn pay(#[arg(flatten)] payment: Payment, #[doc = "The shop."] shop: &str) -> String {
        format!(
            "{shop} {} {} {:?}",
            payment.order_id, payment.cents, payment.card
        )
    }
    let session = catalog![get_order, search, pay].unwrap().bind(()).session();
    let pay = |cents, card| {
        let arguments = json!({"order_id": "A1", "cents": cents, "card-id": card, "shop": "n"});
        call(&session, "pay", arguments)
    };
    let get_order = |id| call(&session, "get_order", json!({"order_id": id}));
    assert!(get_order("A1").is_ok());
    assert_eq!(pay(60, "c").code(), "precondition_failed");
    assert!(call(&session, "search", json!({"shop": "n", "query": "A1"})).is_ok());
    assert_eq!(pay(60, "c").to_text(), r#"n A1 60 Some("c")"#);
    assert_eq!(pay(60, "c").code(), "limit_reached");
    assert!(pay(60, "d").is_ok());
    assert_eq!(get_order("A1").code(), "precondition_failed");
    assert_eq!(get_order("d").code(), "precondition_failed");
}

/// The number is below ten.
#[rule]
fn small(number: u32) -> Result<(), ToolError> {
    if number < 10 {
        Ok(())
    } else {
        Err(ToolError::new("large", "Too large."))
    }
}

#[test]
fn a_rule_takes_a_field_with_its_default_or_the_whole_struct() {
    /// The page is secure.
    #[rule]
    fn secure(link: Option<&url::Url>) -> Result<(), ToolError> {
        match link.map(url::Url::scheme) {
            None | Some("https") => Ok(()),
            _ => Err(ToolError::new("insecure", "Use https.")),
        }
    }
    /// The text is not "no".
    #[rule]
    fn polite(query: &Query) -> Result<(), ToolError> {
        match query.query.as_str() {
            "no" => Err(ToolError::new("rude", "Be polite.")),
            _ => Ok(()),
        }
    }
    /// Searches.
    #[tool(rule(small(maxRows)), rule(secure(link)))]
    fn careful(#[arg(flatten, rule(polite))] query: Query) -> Query {
        query
    }
    let session = catalog![careful].unwrap().bind(()).session();
    let code_of = |arguments| call(&session, "careful", arguments).code().to_owned();
    assert_eq!(code_of(json!({"query": "tv", "maxRows": 9})), "ok");
    assert_eq!(code_of(json!({"query": "tv"})), "large");
    assert_eq!(code_of(json!({"query": "no", "maxRows": 9})), "rude");
    let insecure = json!({"query": "tv", "maxRows": 9, "link": "http://a.example"});
    assert_eq!(code_of(insecure), "insecure");
}

#[test]
fn an_approved_call_runs_with_the_fields_that_were_shown() {
    /// Searches.
    #[tool(approval)]
    fn asked(#[arg(flatten)] query: Query) -> u32 {
        query.max_rows
    }
    let session = catalog![asked].unwrap().bind(()).session();
    let outcome = call(&session, "asked", json!({"query": "tv"}));
    let pending = outcome.pending().unwrap();
    assert_eq!(pending.arguments(), r#"{"query":"tv","maxRows":10}"#);
    assert_eq!(
        pollster::block_on(session.approve(pending.id())).to_text(),
        "10"
    );
}

#[test]
fn each_field_of_a_sensitive_struct_is_kept_out_of_errors_and_the_audit() {
    /// Searches.
    #[tool]
    fn secret(#[arg(flatten, sensitive)] query: Query) -> u32 {
        query.max_rows
    }
    let log = Buffer::default();
    let dispatcher = catalog![secret].unwrap().bind(()).with_audit(log.clone());
    let refused = call(
        &dispatcher.session(),
        "secret",
        json!({"query": "tv", "maxRows": 777_777}),
    );
    assert!(
        !refused.to_text().contains("777777"),
        "{}",
        refused.to_text()
    );
    assert_eq!(log.lines()[0]["redacted"], json!(["query", "maxRows"]));
}

/// Why the catalog of one tool with these options and parameters is not built.
macro_rules! refusal {
    (($($options:tt)*) $($parameters:tt)*) => {{
        /// Acts.
        #[tool($($options)*)]
        #[allow(unused_variables)]
        fn act($($parameters)*) {}
        let error: CatalogError = catalog![act].unwrap_err();
        error.to_string()
    }};
}

#[test]
fn what_the_compiler_cannot_see_is_refused_when_the_catalog_is_built() {
    #[derive(Deserialize, JsonSchema)]
    #[allow(dead_code)]
    struct Open {
        #[serde(flatten)]
        rest: BTreeMap<String, String>,
    }
    #[derive(Deserialize, JsonSchema)]
    #[allow(dead_code)]
    struct Quiet {
        #[serde(default = "ten", skip_serializing_if = "is_ten")]
        rows: u32,
    }
    fn is_ten(rows: &u32) -> bool {
        *rows == 10
    }
    let cases = [
        (
            refusal!(() #[arg(flatten)] q: Option<Query>),
            "only a struct with named fields",
        ),
        (
            refusal!(() #[arg(flatten)] q: Open),
            "only a struct with named fields",
        ),
        (
            refusal!(() #[arg(flatten)] q: Query, #[doc = "A."] link: u8),
            "both called `link`",
        ),
        (
            refusal!((limit(sum(max_rows) = 1)) #[arg(flatten)] q: Query),
            "`maxRows`",
        ),
        (
            refusal!((rule(small(rows))) #[arg(flatten)] q: Query),
            "fields are `query`, `maxRows`",
        ),
        (
            refusal!((rule(small(link))) #[arg(flatten)] q: Query),
            "different types",
        ),
        (
            refusal!((rule(small(rows))) #[arg(flatten)] q: Quiet),
            "would not see the default",
        ),
        (
            refusal!((limit(sum(rows) = 9)) #[arg(flatten)] q: Quiet),
            "would not see the default",
        ),
        (
            refusal!((not_after(act(rows))) #[arg(flatten)] q: Quiet),
            "would not see the default",
        ),
        (
            refusal!((limit(sum(q.rows) = 9)) #[doc = "A."] q: Quiet),
            "would not see the default",
        ),
    ];
    for (message, expected) in cases {
        assert!(message.contains(expected), "{message}");
    }
}
