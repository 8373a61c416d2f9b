//! What one tool records for a later rule or tool of the same conversation to read.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::ToolError;
use crate::store::old_formats;
use crate::util::sync::BoxFuture;
use crate::util::token::digest;

const MAX_BYTES: usize = 64 << 10;

/// A value that a tool [records](crate::Context::record) and a rule [reads](crate::Context::fact),
/// for a condition that no guard can declare.
///
/// ```
/// use tool_runtime::serde::{Deserialize, Serialize};
/// use tool_runtime::{Context, Fact, ToolError, catalog, rule, tool};
///
/// #[derive(Serialize, Deserialize)]
/// # #[serde(crate = "tool_runtime::serde")]
/// struct Quote {
///     cents: u64,
/// }
///
/// impl Fact for Quote {
///     const NAME: &str = "quote";
/// }
///
/// /// Quotes a price.
/// #[tool(read_only)]
/// fn quote(
///     #[context] cx: &Context,
///     /// The item.
///     sku: &str,
/// ) -> Result<u64, ToolError> {
///     cx.record(sku, &Quote { cents: 500 })?;
///     Ok(500)
/// }
///
/// /// The price is at least what was quoted.
/// #[rule]
/// async fn as_quoted(#[context] cx: &Context, sku: &str, cents: u64) -> Result<(), ToolError> {
///     match cx.fact::<Quote>(sku).await? {
///         Some(quote) if cents >= quote.cents => Ok(()),
///         _ => Err("Get a quote, and charge at least that.".into()),
///     }
/// }
///
/// /// Sells an item.
/// #[tool(rule(as_quoted(sku, cents)))]
/// fn sell(
///     /// The item.
///     sku: &str,
///     /// The price.
///     cents: u64,
/// ) {
/// }
///
/// let session = catalog![quote, sell]?.bind(()).session();
/// assert!(session.call_blocking("quote", r#"{"sku": "a"}"#).is_ok());
/// assert!(!session.call_blocking("sell", r#"{"sku": "a", "cents": 499}"#).is_ok());
/// assert!(session.call_blocking("sell", r#"{"sku": "a", "cents": 500}"#).is_ok());
/// # Ok::<(), tool_runtime::CatalogError>(())
/// ```
pub trait Fact: Serialize + DeserializeOwned {
    /// What the store keeps facts of this type under. Change it when the type can no longer read
    /// what an earlier release of your program wrote.
    const NAME: &'static str;
}

/// The facts of one conversation, as JSON text.
pub(crate) trait Facts: Send + Sync {
    fn put(&self, key: String, json: String);

    /// The fact under the first of these keys that has one.
    fn get<'a>(&'a self, keys: &'a [String]) -> BoxFuture<'a, Result<Option<String>, ToolError>>;
}

/// A tool's way to the facts of its conversation.
#[derive(Clone)]
pub(crate) struct FactAccess {
    pub facts: Arc<dyn Facts>,
    /// That of the tool's catalog. Two prefixed copies of a catalog each have their own facts.
    pub prefix: Option<Arc<str>>,
}

impl FactAccess {
    fn key<T: Fact>(&self, key: &str) -> String {
        digest([T::NAME, key, self.prefix.as_deref().unwrap_or_default()])
    }
}

pub(crate) fn record<T: Fact>(access: &FactAccess, key: &str, fact: &T) -> Result<(), ToolError> {
    let json = serde_json::to_string(fact).map_err(ToolError::internal)?;
    if json.len() > MAX_BYTES {
        return Err(ToolError::internal(format_args!(
            "the fact `{}` is larger than 64 KiB",
            T::NAME
        )));
    }
    access.facts.put(access.key::<T>(key), json);
    Ok(())
}

pub(crate) async fn read<T: Fact>(access: &FactAccess, key: &str) -> Result<Option<T>, ToolError> {
    let keys = [access.key::<T>(key), old_formats::fact_key(T::NAME, key)];
    let Some(json) = access.facts.get(&keys).await? else {
        return Ok(None);
    };
    let unreadable = |error| {
        ToolError::internal(format_args!(
            "the fact `{}` cannot be read: {error}",
            T::NAME
        ))
    };
    serde_json::from_str(&json).map(Some).map_err(unreadable)
}
