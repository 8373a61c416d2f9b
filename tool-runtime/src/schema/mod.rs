//! The one tree: schemas are parsed into it, published from it, and calls are checked against it.

mod check;
mod choices;
pub(crate) mod constraint;
pub(crate) mod derive;
mod explain;
pub(crate) mod node;
mod parse;
pub(crate) mod path;
mod print;
mod references;
mod repair;
mod spellings;
pub(crate) mod stream;
mod subschemas;
mod union;

use std::fmt::{self, Display};
use std::sync::Arc;

use serde_json::Value;

pub(crate) use self::check::{Problems, Walk};
use self::node::Node;
pub(crate) use self::repair::Repairs;
pub(crate) use self::subschemas::subschemas;
use crate::error::Problem;
use crate::json::Json;

/// A JSON Schema of which every keyword is enforced.
///
/// ```
/// use tool_runtime::Schema;
/// use tool_runtime::serde_json::json;
///
/// let schema = Schema::parse(&json!({"type": "integer", "maximum": 5}))?;
/// assert_eq!(schema.problems(&json!(9))[0].message(), "must be at most 5; got 9");
/// assert!(Schema::parse(&json!({"if": {}})).is_err());
/// # Ok::<(), tool_runtime::SchemaError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Schema(Arc<Tree>);

#[derive(Debug)]
struct Tree {
    root: Node,
    /// The recursive definitions. All others are inlined.
    definitions: Vec<(String, Node)>,
    #[cfg_attr(not(feature = "tooling"), expect(dead_code))]
    size: usize,
}

impl Schema {
    /// Reads a schema with JSON Schema's own meaning, except that formats are enforced.
    ///
    /// # Errors
    /// If the schema is malformed, too large, or has a keyword or format that is not enforced.
    pub fn parse(schema: &Value) -> Result<Self, SchemaError> {
        Self::parse_counting(schema, &mut 0)
    }

    /// Adds the work done, in nodes, to `spent`, so that a caller can bound the sum over many schemas.
    pub(crate) fn parse_counting(schema: &Value, spent: &mut usize) -> Result<Self, SchemaError> {
        parse::parse(schema, spent).map(|tree| Self(Arc::new(tree)))
    }

    /// The published form.
    pub fn to_json(&self) -> Value {
        print::print(self, false)
    }

    /// The published form, with the width of each number type as its `format`.
    #[cfg(feature = "tooling")]
    pub(crate) fn to_exact_json(&self) -> Value {
        print::print(self, true)
    }

    /// The first twenty ways in which `value` breaks the schema. Nothing is repaired.
    pub fn problems(&self, value: &Value) -> Vec<Problem> {
        let value = Json::from(value);
        let mut walk = Walk::new(self, value.to_string().len());
        walk.check_root(&value);
        walk.finish().map_or_else(
            || vec![Problem::new("size", "", "is too intricate to check")],
            |problems| problems.listed,
        )
    }

    /// In nodes, with text and patterns counted as the nodes that would take their room.
    #[cfg(feature = "tooling")]
    pub(crate) fn size(&self) -> usize {
        self.0.size
    }

    pub(crate) fn root(&self) -> &Node {
        &self.0.root
    }

    pub(crate) fn definition(&self, index: usize) -> &Node {
        &self.0.definitions[index].1
    }

    /// The definition that `node` stands for, if it is nothing but a reference.
    #[inline]
    pub(crate) fn resolve<'s>(&'s self, node: &'s Node) -> &'s Node {
        node.reference.map_or(node, |index| self.definition(index))
    }

    /// Visits every node, with its path in a value.
    pub(crate) fn visit<'s>(&'s self, visitor: &mut dyn FnMut(&str, &'s Node)) {
        self.0.root.visit("", visitor);
        self.0
            .definitions
            .iter()
            .for_each(|(name, node)| node.visit(name, visitor));
    }
}

/// Why a schema cannot be enforced.
#[derive(Clone, Debug)]
pub struct SchemaError {
    place: String,
    reason: String,
}

impl SchemaError {
    pub(crate) fn new(place: &str, reason: impl Into<String>) -> Self {
        Self {
            place: path::abridge(place.to_owned()),
            reason: reason.into(),
        }
    }
}

impl Display for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place.as_str() {
            "" => f.write_str(&self.reason),
            place => write!(f, "at `{place}`: {}", self.reason),
        }
    }
}

impl std::error::Error for SchemaError {}
