//! Numbers compared by value, with no rounding of integers.

use std::cmp::Ordering;
use std::fmt::{self, Display};

use serde_json::Value;

use super::exact::Exact;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Num {
    /// A whole number, however it was written: `5`, `5.0` or `0.5e1`.
    Int(i128),
    Float(f64),
}

/// Up to here, every whole number is a double of its own.
const EXACT_IN_A_DOUBLE: u64 = 1 << 53;
/// From about here, a whole number is held as a float.
const BEYOND_AN_I128: f64 = 1e38;

impl Num {
    /// Reads a JSON number.
    pub(crate) fn parse(text: &str) -> Self {
        if let Ok(int) = text.parse() {
            return Self::Int(int);
        }
        if let Some(int) = Exact::parse(text).and_then(Exact::to_integer) {
            return Self::Int(int);
        }
        // serde_json's reading is the one that the tool gets, so it is the one to judge.
        match serde_json::from_str(text) {
            Ok(float) => Self::Float(float),
            Err(_) if text.starts_with('-') => Self::Float(f64::NEG_INFINITY),
            Err(_) => Self::Float(f64::INFINITY),
        }
    }

    pub(crate) fn of(value: &Value) -> Option<Self> {
        value
            .as_number()
            .map(|number| Self::parse(&number.to_string()))
    }

    /// One spelling for each number. Plain digits beyond an `i128` stay as they are, since a
    /// float would round two such numbers into one.
    pub(crate) fn canonical(text: &str) -> String {
        match Self::parse(text) {
            Self::Float(float)
                if float.abs() >= BEYOND_AN_I128 && !text.contains(['.', 'e', 'E']) =>
            {
                text.to_owned()
            }
            number => number.to_string(),
        }
    }

    pub(crate) fn is_integer(self) -> bool {
        match self {
            Self::Int(_) => true,
            Self::Float(float) => float.abs() >= BEYOND_AN_I128,
        }
    }

    /// Whether a sender that holds this number in a double may already have rounded it.
    #[inline]
    pub(crate) fn exceeds_a_double(self) -> bool {
        match self {
            Self::Int(int) => int.unsigned_abs() >= EXACT_IN_A_DOUBLE.into(),
            Self::Float(float) => float.abs() >= EXACT_IN_A_DOUBLE as f64,
        }
    }

    /// Exact in decimal, so that 0.3 is a multiple of 0.1.
    pub(crate) fn is_multiple_of(self, step: Self) -> bool {
        match (self.to_exact(), step.to_exact()) {
            (Some(number), Some(step)) => number.is_multiple_of(step),
            _ => false,
        }
    }

    /// The number as it is printed, so that the float 0.1 is one tenth.
    pub(crate) fn to_exact(self) -> Option<Exact> {
        Exact::parse(&self.to_string())
    }

    pub(crate) fn to_value(self) -> Value {
        match self {
            Self::Int(int) => match serde_json::Number::from_i128(int) {
                Some(number) => Value::Number(number),
                None => (int as f64).into(),
            },
            Self::Float(float) => float.into(),
        }
    }
}

impl PartialEq for Num {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Num {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (*self, *other) {
            (Self::Int(a), Self::Int(b)) => Some(a.cmp(&b)),
            (Self::Float(a), Self::Float(b)) => a.partial_cmp(&b),
            (Self::Int(a), Self::Float(b)) => mixed(a, b),
            (Self::Float(a), Self::Int(b)) => mixed(b, a).map(Ordering::reverse),
        }
    }
}

/// A large integer may round to the float, so a tie is settled among integers.
// Inlined, its slow 128-bit conversions are hoisted above every comparison. Keeping it and
// `characters` out of line shows in the benchmark as 7% of decoding.
#[inline(never)]
fn mixed(int: i128, float: f64) -> Option<Ordering> {
    if let Ok(small) = i32::try_from(int) {
        return f64::from(small).partial_cmp(&float);
    }
    let rounded = (int as f64).partial_cmp(&float)?;
    Some(rounded.then_with(|| int.cmp(&(float as i128))))
}

impl Display for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(int) => int.fmt(f),
            Self::Float(float) => write!(f, "{float:?}"),
        }
    }
}
