//! An earlier call, as a guard describes it: a tool, and keys that tie it to the present call.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tool_syntax::guard::{self as syntax, Operator};
use tool_syntax::name::suggest;

use super::cell::{self, Cell};
use super::condition::{Condition, Operand};
use super::path::Path;
use super::reach::Signature;
use super::rows::{Column, Crossing};
use super::stored_condition::StoredCondition;
use crate::messages::{EarlierCall, KeyValue, NamedKey};
use crate::schema::Schema;
use crate::schema::node::Property;

/// A call of another tool, such as `get_order(order_id, return.status = "delivered")`.
///
/// ```
/// use tool_runtime::guard::{CallPattern, Prerequisite};
///
/// let delivered = CallPattern::new("get_order")
///     .with_key("order_id", "order_id")
///     .with_literal("return.status", "delivered");
/// let prerequisite = Prerequisite::matching(delivered).once();
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct CallPattern {
    pub(crate) tool: String,
    /// By their labels, which is the order of the parts of a key in the store.
    pub(in crate::guard) keys: Vec<Key>,
}

/// What ties the other call, on the left, to this one.
pub(in crate::guard) type Key = Condition;

impl CallPattern {
    /// Any call of `tool`.
    pub fn new(tool: impl Into<String>) -> Self {
        Self {
            tool: tool.into(),
            keys: Vec::new(),
        }
    }

    /// That call's parameter `theirs` had the whole value of this call's parameter `mine`.
    pub fn with_key(self, theirs: impl Into<String>, mine: impl Into<String>) -> Self {
        self.with(Path::bare(theirs), Operand::Path(Path::bare(mine)))
    }

    /// Like [`with_key`](Self::with_key), where each side is a path of JSON names with dots between
    /// them. `theirs` may start with `return`, and `*` stands for each value of a map.
    pub fn with_path(self, theirs: &str, mine: &str) -> Self {
        self.with(Path::parse(theirs), Operand::Path(Path::parse(mine)))
    }

    /// That call had `value` at the path `theirs`.
    pub fn with_literal(self, theirs: &str, value: impl Into<Value>) -> Self {
        self.with(Path::parse(theirs), Operand::Literal(value.into()))
    }

    /// The other tool's name.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    fn with(mut self, theirs: Path, mine: Operand) -> Self {
        self.keys.push(Key::new(theirs, Operator::Equal, mine));
        Self::sorted(self.tool, self.keys)
    }

    fn sorted(tool: String, mut keys: Vec<Key>) -> Self {
        keys.sort_by(|a, b| a.label().cmp(b.label()));
        Self { tool, keys }
    }

    pub(in crate::guard) fn from_syntax(call: syntax::CallPattern) -> Self {
        let keys = call.keys.into_iter().map(Key::from_syntax);
        Self::sorted(call.tool.text, keys.collect())
    }

    pub(in crate::guard) fn to_syntax(&self) -> syntax::CallPattern {
        syntax::CallPattern {
            tool: self.tool.as_str().into(),
            keys: self.keys.iter().map(Key::to_syntax).collect(),
        }
    }

    pub(crate) fn my_paths(&self) -> impl Iterator<Item = &Path> {
        self.keys.iter().filter_map(Key::right_path)
    }

    pub(in crate::guard) fn check(
        &self,
        own: Signature<'_>,
        other: Signature<'_>,
    ) -> Result<(), String> {
        for key in &self.keys {
            if let Some(mine) = key.right_path().filter(|_| key.is_whole()) {
                check_whole_types(other, &key.left, own, mine)?;
            } else {
                key.check(own, other)?;
            }
        }
        Ok(())
    }

    pub(in crate::guard) fn settle(&mut self, own: Signature<'_>) {
        for key in &mut self.keys {
            key.settle(own);
        }
    }

    /// As a description names it.
    pub(in crate::guard) fn described(&self) -> EarlierCall<'_> {
        let named = |key: &Key| key.named(key.described());
        EarlierCall {
            tool: &self.tool,
            keys: self.keys.iter().map(named).collect(),
        }
    }

    /// As a refusal names it, with the values that the model sent, unless they are sensitive.
    pub(in crate::guard) fn advised(
        &self,
        bound: &[BoundKey<'_>],
        own: &Schema,
        other: Option<Signature<'_>>,
    ) -> EarlierCall<'_> {
        let mut keys = Vec::new();
        for BoundKey { key, cell } in bound {
            let is_their_secret = other.is_some_and(|other| is_sensitive_in(other, &key.left));
            keys.push(key.named(match (&key.right, cell) {
                (Operand::Path(mine), _) if is_their_secret || is_sensitive(own, mine) => {
                    KeyValue::Own(mine.spoken())
                }
                (Operand::Literal(_), _) => key.described(),
                (_, Cell::Value(_)) => KeyValue::Sent(cell.text(cell::Form::Sent).to_owned()),
                (_, Cell::Absent | Cell::Empty) => KeyValue::Absent,
            }));
        }
        EarlierCall {
            tool: &self.tool,
            keys,
        }
    }
}

fn parameter<'a>(tool: Signature<'a>, path: &Path) -> Result<&'a Property, String> {
    let name = path.spoken();
    tool.input.parameter(&name).ok_or_else(|| {
        let known = tool.input.root().properties.iter();
        let hint = suggest(&name, known.map(|property| property.name.as_str()));
        format!("`{}` has no parameter `{name}`; {hint}", tool.name)
    })
}

fn check_whole_types(
    other: Signature<'_>,
    theirs: &Path,
    own: Signature<'_>,
    mine: &Path,
) -> Result<(), String> {
    let their_parameter = parameter(other, theirs)?;
    let my_parameter = parameter(own, mine)?;
    other.reach(theirs)?;
    own.reach(mine)?;
    if !their_parameter.node.types.overlaps(my_parameter.node.types) {
        let name = other.name;
        return Err(format!(
            "`{mine}` and the `{theirs}` of `{name}` have different types"
        ));
    }
    Ok(())
}

pub(in crate::guard) fn is_sensitive(schema: &Schema, path: &Path) -> bool {
    let parameter = path.parameter.as_deref();
    parameter.is_some_and(|name| schema.holds_a_secret(name))
}

/// Whether `path` leads into the arguments or the result of `tool`, to what may be a secret.
pub(in crate::guard) fn is_sensitive_in(tool: Signature<'_>, path: &Path) -> bool {
    let Some(result) = tool.result.schema().filter(|_| path.is_result()) else {
        return is_sensitive(tool.input, path);
    };
    result.has_secrets()
        && path
            .steps
            .first()
            .is_none_or(|field| result.may_be_secret(field))
}

impl Key {
    /// Whether it is `=` between two bare parameters, and so compares whole values.
    pub(in crate::guard) fn is_whole(&self) -> bool {
        self.operator == Operator::Equal
            && self.left.as_bare().is_some()
            && self
                .right_path()
                .is_some_and(|mine| mine.as_bare().is_some())
    }

    /// Whether it compares this call's value by anything but `=`, which takes a
    /// [gauge](super::gauge).
    pub(in crate::guard) fn is_gauged(&self) -> bool {
        self.operator != Operator::Equal && self.right_path().is_some()
    }

    /// Whether a call could get round it by leaving its own side out.
    pub(in crate::guard) fn needs_a_value(&self) -> bool {
        self.right_path().is_some() && (self.left.is_result() || self.is_gauged())
    }

    /// Whether it compares an argument of `guarded` with a value of `watched`, and either of them
    /// is `sensitive`.
    pub(super) fn is_secret(&self, guarded: Signature<'_>, watched: Signature<'_>) -> bool {
        self.right_path().is_some_and(|mine| {
            is_sensitive(guarded.input, mine) || is_sensitive_in(watched, &self.left)
        })
    }

    pub(in crate::guard) fn their_column(&self, whole: Crossing) -> Column<'_> {
        Column::new(&self.left, self.crossing(whole))
    }

    pub(super) fn crossing(&self, whole: Crossing) -> Crossing {
        if self.is_whole() {
            whole
        } else {
            Crossing::Always
        }
    }

    fn named(&self, value: KeyValue) -> NamedKey {
        NamedKey {
            is_returned: self.left.is_result(),
            name: self.left.spoken(),
            relation: self.relation(),
            value,
        }
    }
}

/// A key, with the value that this call has for it.
#[derive(Clone)]
pub(in crate::guard) struct BoundKey<'a> {
    pub key: &'a Key,
    pub cell: Cell,
}

/// As `#[tool(..)]` spells it.
impl Display for CallPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spelt = |key: &Key| match key.right_path() {
            Some(mine) if *mine == key.left && !key.is_gauged() => mine.to_string(),
            _ => key.to_string(),
        };
        let keys: Vec<String> = self.keys.iter().map(spelt).collect();
        match self.tool.as_str() {
            keyword @ ("said" | "tagged") => write!(f, "{keyword:?}")?,
            tool => f.write_str(tool)?,
        }
        if keys.is_empty() {
            return Ok(());
        }
        write!(f, "({})", keys.join(", "))
    }
}

#[derive(Serialize, Deserialize)]
pub(in crate::guard) struct Form {
    tool: String,
    keys: Vec<StoredCondition>,
}

impl From<&CallPattern> for Form {
    fn from(pattern: &CallPattern) -> Self {
        Self {
            tool: pattern.tool.clone(),
            keys: pattern.keys.iter().map(Into::into).collect(),
        }
    }
}

impl From<Form> for CallPattern {
    fn from(form: Form) -> Self {
        Self::sorted(form.tool, form.keys.into_iter().map(Into::into).collect())
    }
}
