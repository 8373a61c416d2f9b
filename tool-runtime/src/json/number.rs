//! Numbers compared by value, with no rounding of integers.

use std::cmp::Ordering;
use std::fmt::{self, Display};

use serde_json::Value;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Num {
    /// A whole number, however it was written: `5`, `5.0` or `0.5e1`.
    Int(i128),
    Float(f64),
}

/// Up to here, every whole number is a double of its own.
const EXACT_IN_A_DOUBLE: u64 = 1 << 53;

impl Num {
    /// Reads a JSON number.
    pub(crate) fn parse(text: &str) -> Self {
        let whole = || {
            let (digits, exponent) = decimal(text)?;
            digits.checked_mul(10_i128.checked_pow(exponent.try_into().ok()?)?)
        };
        // serde_json's reading is the one that the tool gets, so it is the one to judge.
        let float = || {
            serde_json::from_str(text).unwrap_or(if text.starts_with('-') {
                f64::NEG_INFINITY
            } else {
                f64::INFINITY
            })
        };
        text.parse()
            .ok()
            .or_else(whole)
            .map_or_else(|| Self::Float(float()), Self::Int)
    }

    pub(crate) fn of(value: &Value) -> Option<Self> {
        value
            .as_number()
            .map(|number| Self::parse(&number.to_string()))
    }

    pub(crate) fn canonical(text: &str) -> String {
        match Self::parse(text) {
            Self::Float(float) if float.abs() >= 1e38 && !text.contains(['.', 'e', 'E']) => {
                text.to_owned()
            }
            number => number.to_string(),
        }
    }

    pub(crate) fn is_integer(self) -> bool {
        match self {
            Self::Int(_) => true,
            Self::Float(float) => float.abs() >= 1e38,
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
        let (Some((digits, exponent)), Some((step, step_exponent))) =
            (decimal(&self.to_string()), decimal(&step.to_string()))
        else {
            return false;
        };
        // More tens than the step has factors change nothing.
        let tens = (step_exponent..exponent).take(step.checked_ilog2().unwrap_or(0) as usize);
        let shifted = || {
            tens.clone()
                .try_fold(digits, |rest, _| rest.checked_rem(step)?.checked_mul(10))
        };
        digits == 0
            || (exponent >= step_exponent
                && shifted().and_then(|rest| rest.checked_rem(step)) == Some(0))
    }

    pub(crate) fn to_value(self) -> Value {
        match self {
            Self::Int(int) => serde_json::Number::from_i128(int)
                .map_or_else(|| (int as f64).into(), Value::Number),
            Self::Float(float) => float.into(),
        }
    }
}

/// A number as digits with no trailing zero, and a power of ten.
fn decimal(text: &str) -> Option<(i128, i64)> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = format!("{whole}{fraction}");
    let digits = all.trim_end_matches('0');
    if matches!(digits, "" | "-") {
        return Some((0, 0));
    }
    let shift =
        i64::try_from(all.len() - digits.len()).ok()? - i64::try_from(fraction.len()).ok()?;
    Some((
        digits.parse().ok()?,
        exponent.parse::<i64>().ok()?.checked_add(shift)?,
    ))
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

/// Out of line, or the optimiser hoists its slow 128-bit conversions above every comparison.
#[inline(never)]
fn mixed(int: i128, float: f64) -> Option<Ordering> {
    match i32::try_from(int) {
        Ok(small) => f64::from(small).partial_cmp(&float),
        Err(_) => Some(
            (int as f64)
                .partial_cmp(&float)?
                .then_with(|| int.cmp(&(float as i128))),
        ),
    }
}

impl Display for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(int) => int.fmt(f),
            Self::Float(float) => write!(f, "{float:?}"),
        }
    }
}
