//! A guard as it was declared, with the place of each part that a mistake may be shown at.

use std::fmt::{self, Display};

use super::literal::Literal;
use super::mistake::{Span, Spanned};

/// One guard. Durations are in milliseconds.
#[derive(Clone, Debug)]
pub enum Declaration {
    /// `requires(..)`
    Requires(Prerequisite),
    /// `not_after(..)`
    NotAfter(NotAfter),
    /// `limit(..)`
    Limit(Limit),
    /// `rule(..)`
    Rule(RuleUse),
    /// `question = ..`
    Question(RuleUse),
    /// `approval`
    Approval {
        /// The rule that lets a call run without approval.
        unless: Option<RuleUse>,
    },
    /// `max_calls = ..`
    MaxCalls(Quantity),
    /// `timeout = ".."`
    Timeout(Spanned<u64>),
    /// `max_output = ..`
    MaxOutput(Quantity),
}

impl Declaration {
    /// Whether the guard calls for a person where it does not let a call through.
    pub fn may_ask(&self) -> bool {
        match self {
            Self::Approval { .. } => true,
            Self::NotAfter(guard) => guard.restriction.asks,
            Self::Limit(limit) => limit.restriction.asks,
            _ => false,
        }
    }
}

/// A maximum. The value is `None` for anything but a whole number, such as a constant in Rust.
pub type Quantity = Spanned<Option<u64>>;

/// `requires(LOOKUP | LOOKUP, ..)`
#[derive(Clone, Debug)]
pub struct Prerequisite {
    /// Any one of these calls meets the prerequisite.
    pub lookups: Vec<CallPattern>,
    /// The calls in `reset_by(..)`.
    pub resets: Vec<CallPattern>,
    /// `once`
    pub once: bool,
    /// `if_present`
    pub if_present: bool,
    /// `even_if_empty`
    pub even_if_empty: bool,
    /// `within = ".."`
    pub within: Option<Spanned<u64>>,
    /// The refusal's own words.
    pub wording: Wording,
}

/// `not_after(CALL, ..)`
#[derive(Clone, Debug)]
pub struct NotAfter {
    /// The call after which the tool is refused.
    pub earlier: CallPattern,
    /// The guard's options.
    pub restriction: Restriction,
}

/// `limit(MEASURE = MAX, ..)`
#[derive(Clone, Debug)]
pub struct Limit {
    /// What the limit counts.
    pub measure: Measure,
    /// The most that the count may become.
    pub max: Quantity,
    /// `per(..)`
    pub per: Vec<Path>,
    /// `name = ".."`
    pub name: Option<String>,
    /// `if_present`
    pub if_present: bool,
    /// The limit's other options.
    pub restriction: Restriction,
}

impl Limit {
    /// The paths that the limit divides by, and then the path that it measures.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let measured = match &self.measure {
            Measure::Calls | Measure::Successes => None,
            Measure::Sum(path) | Measure::Distinct(path) => Some(path),
        };
        self.per.iter().chain(measured)
    }
}

/// What a limit counts.
#[derive(Clone, Debug)]
pub enum Measure {
    /// `calls`
    Calls,
    /// `successes`
    Successes,
    /// `sum(PATH)`
    Sum(Path),
    /// `distinct(PATH)`
    Distinct(Path),
}

/// The options that `not_after` and `limit` share.
#[derive(Clone, Debug)]
pub struct Restriction {
    /// `within = ".."`
    pub within: Option<Spanned<u64>>,
    /// `scope = caller`
    pub per_caller: bool,
    /// `else = approval`
    pub asks: bool,
    /// The refusal's own words.
    pub wording: Wording,
}

/// The application's own words for a refusal.
#[derive(Clone, Debug)]
pub struct Wording {
    /// `error = ".."`
    pub error: Option<Spanned<String>>,
    /// `message = ".."`
    pub message: Option<String>,
}

/// `TOOL(key, ..)`: a call of another tool.
#[derive(Clone, Debug)]
pub struct CallPattern {
    /// The other tool.
    pub tool: Name,
    /// What ties that call to this one.
    pub keys: Vec<Key>,
}

/// `theirs = mine`. A path that stands alone is both sides, which then have one span.
#[derive(Clone, Debug)]
pub struct Key {
    /// A place in the other call.
    pub theirs: Path,
    /// What that place must hold.
    pub mine: Mine,
}

impl Key {
    /// Whether the key is between two bare parameters, and so compares whole values.
    pub fn is_whole(&self) -> bool {
        self.theirs.is_bare() && matches!(&self.mine, Mine::Path(mine) if mine.is_bare())
    }
}

/// The right side of a key.
#[derive(Clone, Debug)]
pub enum Mine {
    /// A place in this call.
    Path(Path),
    /// A fixed value.
    Literal(Literal),
}

/// A place in a call's arguments or in its result, such as `payments.id` or `return.cards.*`.
#[derive(Clone, Debug)]
pub struct Path {
    /// A parameter, or `return`.
    pub root: Name,
    /// Whether the root is the keyword `return`, and not a parameter of that name.
    pub is_result: bool,
    /// JSON names, or `*`.
    pub steps: Vec<String>,
    /// The whole path.
    pub span: Span,
}

impl Path {
    /// Whether the path is a parameter and nothing more.
    pub fn is_bare(&self) -> bool {
        self.steps.is_empty() && !self.is_result
    }
}

/// As a message names the path.
impl Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.root.text)?;
        for step in &self.steps {
            write!(f, ".{step}")?;
        }
        Ok(())
    }
}

/// The name of a tool, a rule or a parameter.
#[derive(Clone, Debug)]
pub struct Name {
    /// The name without quotes or `r#`. A Rust path keeps its `::`.
    pub text: String,
    /// A name in quotes is the one that the model sees, and is never the name of a Rust item.
    pub is_quoted: bool,
    /// Where the name is written.
    pub span: Span,
}

/// For a name that a builder was given.
impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            is_quoted: true,
            span: Span::default(),
        }
    }
}

/// `FUNCTION(parameter, ..)`: a rule or a question, and the tool's parameters that it is given.
#[derive(Clone, Debug)]
pub struct RuleUse {
    /// The Rust function.
    pub function: Name,
    /// The tool's parameters.
    pub parameters: Vec<Name>,
}
