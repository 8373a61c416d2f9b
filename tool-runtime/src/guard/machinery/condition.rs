//! Two sides and an operator: a key of a lookup, or the condition of a rule.

use std::cmp::Ordering;
use std::fmt::{self, Display};

use serde_json::Value;
use tool_syntax::guard::{self as syntax, Operator};
use tool_syntax::pattern::Pattern;

use super::cell::{Cell, Form};
use super::path::Path;
use super::within::lies_under;
use crate::messages::{KeyValue, Relation};
use crate::schema::meaning::{Meaning, Rank, Scale};

/// In a key, the left side is a place in the other tool's call.
#[derive(Clone, Debug)]
pub(in crate::guard) struct Condition {
    pub left: Path,
    pub operator: Operator,
    pub right: Operand,
    /// The right side of `matches`, unless that does not compile.
    pattern: Option<Pattern>,
    /// Whether it puts dates or times in order, for which a sentence has other words.
    pub orders_time: bool,
    /// It is made once from the two sides and the operator, which therefore must not change.
    label: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::guard) enum Operand {
    /// A place in this call.
    Path(Path),
    /// After `in`, it is an array.
    Literal(Value),
}

/// What a condition gives where a value can be read in two ways. It is always what refuses a call.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::guard) enum InDoubt {
    /// The condition permits a call.
    Fails,
    /// The condition bans a call, or ends a lookup.
    Holds,
}

impl PartialEq for Condition {
    fn eq(&self, other: &Self) -> bool {
        (&self.left, self.operator, &self.right) == (&other.left, other.operator, &other.right)
    }
}

impl Eq for Condition {}

impl Condition {
    pub(in crate::guard) fn new(left: Path, operator: Operator, right: Operand) -> Self {
        let text = match &right {
            Operand::Literal(literal) => literal.as_str(),
            Operand::Path(_) => None,
        };
        let source = text.filter(|_| operator == Operator::Matches);
        let rank = text.and_then(Rank::of);
        let mut condition = Self {
            label: String::new(),
            pattern: source.and_then(|source| Pattern::new(source).ok()),
            orders_time: rank.is_some_and(|rank| rank.scale != Scale::Number),
            left,
            operator,
            right,
        };
        condition.label = match (condition.left.as_bare(), operator) {
            (Some(parameter), _) if condition.is_whole() => parameter.to_owned(),
            (_, Operator::Equal) => format!("[]{}", condition.left),
            _ => format!("[]{} {operator}", condition.left),
        };
        condition
    }

    /// Its name in a key of the store.
    pub(in crate::guard) fn label(&self) -> &str {
        &self.label
    }

    pub(in crate::guard) fn right_path(&self) -> Option<&Path> {
        match &self.right {
            Operand::Path(path) => Some(path),
            Operand::Literal(_) => None,
        }
    }

    pub(in crate::guard) fn literal(&self) -> Option<&Value> {
        match &self.right {
            Operand::Literal(value) => Some(value),
            Operand::Path(_) => None,
        }
    }

    /// Each value that the left side is compared with. After `in` there are several.
    pub(in crate::guard) fn literals(&self) -> &[Value] {
        match self.literal() {
            Some(Value::Array(all)) if self.operator == Operator::In => all,
            Some(one) => std::slice::from_ref(one),
            None => &[],
        }
    }

    /// Whether it holds between the value `left` and its literal.
    pub(in crate::guard) fn admits(&self, left: &Cell, in_doubt: InDoubt) -> bool {
        self.literals().iter().any(|literal| {
            let right = Cell::of_literal(literal, left.meaning());
            self.holds(left, &right, in_doubt)
        })
    }

    /// Whether it holds between these two values.
    pub(in crate::guard) fn holds(&self, left: &Cell, right: &Cell, in_doubt: InDoubt) -> bool {
        let verdict = match self.operator {
            // No value is other than any literal, but nobody has seen that it is.
            Operator::NotEqual if matches!(left, Cell::Absent) => None,
            _ if !left.is_a_value() || !right.is_a_value() => Some(false),
            Operator::Equal | Operator::In => are_equal(left, right),
            Operator::NotEqual => are_equal(left, right).map(|are_equal| !are_equal),
            Operator::Less => order(left, right).map(Ordering::is_lt),
            Operator::AtMost => order(left, right).map(Ordering::is_le),
            Operator::Greater => order(left, right).map(Ordering::is_gt),
            Operator::AtLeast => order(left, right).map(Ordering::is_ge),
            Operator::Matches => self.matches(left, in_doubt),
            Operator::Under => is_under(left, right),
        };
        verdict.unwrap_or(in_doubt == InDoubt::Holds)
    }

    fn matches(&self, value: &Cell, in_doubt: InDoubt) -> Option<bool> {
        let pattern = self.pattern.as_ref()?;
        let is_match = |form| Some(pattern.is_match(&value.string(form)?));
        let as_sent = is_match(Form::Sent)?;
        // A body may get a URL in its normal form, and no other spelling may get round a ban.
        let has_a_second_reading =
            value.meaning() == Some(Meaning::Url) || in_doubt == InDoubt::Holds;
        if has_a_second_reading && is_match(Form::Merged) != Some(as_sent) {
            return None;
        }
        Some(as_sent)
    }

    pub(in crate::guard) fn relation(&self) -> Relation {
        match (self.operator, self.orders_time) {
            (Operator::Equal | Operator::In, _) => Relation::Equal,
            (Operator::NotEqual, _) => Relation::NotEqual,
            (Operator::Less, false) => Relation::Less,
            (Operator::AtMost, false) => Relation::AtMost,
            (Operator::Greater, false) => Relation::Greater,
            (Operator::AtLeast, false) => Relation::AtLeast,
            (Operator::Less, true) => Relation::Before,
            (Operator::AtMost, true) => Relation::NoLater,
            (Operator::Greater, true) => Relation::After,
            (Operator::AtLeast, true) => Relation::NoEarlier,
            (Operator::Matches, _) => Relation::Matches,
            (Operator::Under, _) => Relation::Under,
        }
    }

    /// The right side as a description has it.
    pub(in crate::guard) fn described(&self) -> KeyValue {
        match self.right_path() {
            Some(path) => KeyValue::Own(path.spoken()),
            None => KeyValue::Literals(self.literals().iter().map(Value::to_string).collect()),
        }
    }

    pub(in crate::guard) fn from_syntax(condition: syntax::Condition) -> Self {
        let right = match condition.right {
            syntax::Operand::Path(path) => Operand::Path(Path::from_syntax(path)),
            syntax::Operand::Literal(literal) => Operand::Literal(json_of(literal.value)),
            syntax::Operand::List(all) => Operand::Literal(all.into_iter().map(json_of).collect()),
        };
        let left = Path::from_syntax(condition.left);
        Self::new(left, condition.operator.value, right)
    }

    pub(in crate::guard) fn to_syntax(&self) -> syntax::Condition {
        let right = match &self.right {
            Operand::Path(path) => syntax::Operand::Path(path.to_syntax()),
            // A builder takes any JSON as a literal, and only a schema can say whether it fits.
            Operand::Literal(value) => {
                let text = value.as_str().map_or(value.to_string(), str::to_owned);
                syntax::Operand::Literal(syntax::Literal::Text(text).into())
            }
        };
        syntax::Condition {
            left: self.left.to_syntax(),
            operator: self.operator.into(),
            right,
        }
    }
}

/// `None` if the two only may be one value.
fn are_equal(left: &Cell, right: &Cell) -> Option<bool> {
    let are_equal = |form| left.short(form) == right.short(form);
    if are_equal(Form::Exact) {
        return Some(true);
    }
    (!are_equal(Form::Merged)).then_some(false)
}

fn order(left: &Cell, right: &Cell) -> Option<Ordering> {
    left.rank()?.partial_cmp(&right.rank()?)
}

fn is_under(value: &Cell, root: &Cell) -> Option<bool> {
    lies_under(&value.string(Form::Sent)?, &root.string(Form::Sent)?)
}

fn json_of(literal: syntax::Literal) -> Value {
    match literal {
        syntax::Literal::Text(text) => text.into(),
        syntax::Literal::Integer(number) => match serde_json::Number::from_i128(number) {
            Some(exact) => exact.into(),
            None => (number as f64).into(),
        },
        syntax::Literal::Float(number) => number.into(),
        syntax::Literal::Bool(value) => value.into(),
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.fmt(f),
            Self::Literal(value) => value.fmt(f),
        }
    }
}

/// As `#[tool(..)]` spells it.
impl Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.left, self.operator, self.right)
    }
}
