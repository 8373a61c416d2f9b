//! An argument for which `null` and no value mean different things.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{Deserialize, Deserializer, Error, Visitor};

/// The name under which a `Patch` asks a deserializer for its value.
pub(crate) const NAME: &str = "tool_runtime::Patch";
/// Marks its schema. It is not published.
pub(crate) const CLEARS: &str = "x-null-clears";
/// A keyword that checks nothing, but keeps schemars from merging the schema with that of an
/// `Option` around it. It is not published.
pub(crate) const KEEPS_APART: &str = "if";

/// A change to an optional value, for a tool that updates something.
///
/// An `Option` reads `null` and a missing argument alike. A `Patch` tells them apart, and its
/// description tells the model how to ask for each.
///
/// ```
/// use tool_runtime::{Patch, catalog, tool};
///
/// /// Changes a task.
/// #[tool]
/// fn update_task(
///     /// The day on which it is due.
///     due: Patch<String>,
/// ) -> String {
///     let mut stored = Some("Monday".to_owned());
///     due.apply(&mut stored);
///     format!("{stored:?}")
/// }
///
/// let session = catalog![update_task]?.bind(()).session();
/// let result = |arguments| session.call_blocking("update_task", arguments).to_text();
/// assert_eq!(result("{}"), r#"Some("Monday")"#);
/// assert_eq!(result(r#"{"due": null}"#), "None");
/// assert_eq!(result(r#"{"due": "Friday"}"#), r#"Some("Friday")"#);
/// # Ok::<(), tool_runtime::CatalogError>(())
/// ```
///
/// As a field of a struct, it needs `#[serde(default)]`. It cannot stand inside an `Option`, which
/// would take the `null` for itself. In OpenAI's strict mode `null` is the only way to leave a value
/// out, so a tool that takes a `Patch` is not strict there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Patch<T> {
    /// The argument was left out.
    #[default]
    Keep,
    /// The argument was `null`.
    Clear,
    /// The argument had this value.
    Set(T),
}

impl<T> Patch<T> {
    /// Makes the change to `value`.
    pub fn apply(self, value: &mut Option<T>) {
        match self {
            Self::Keep => {}
            Self::Clear => *value = None,
            Self::Set(new) => *value = Some(new),
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Patch<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Asked for an option, serde would answer for a missing field as it does for `null`.
        deserializer.deserialize_newtype_struct(NAME, PatchVisitor(PhantomData))
    }
}

struct PatchVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for PatchVisitor<T> {
    type Value = Patch<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value or null")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, value: D) -> Result<Patch<T>, D::Error> {
        Ok(Option::deserialize(value)?.map_or(Patch::Clear, Patch::Set))
    }

    /// This is how a parameter that was left out arrives.
    fn visit_none<E: Error>(self) -> Result<Patch<T>, E> {
        Ok(Patch::Keep)
    }
}

impl<T: JsonSchema> JsonSchema for Patch<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Patch_of_{}", T::schema_name()).into()
    }

    fn schema_id() -> Cow<'static, str> {
        format!("{NAME}<{}>", T::schema_id()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = Option::<T>::json_schema(generator);
        schema.insert(CLEARS.to_owned(), true.into());
        schema.insert(KEEPS_APART.to_owned(), true.into());
        schema
    }
}
