//! Reads the number of a stored format.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// The number that `value` is. A program that passes JSON on may have written 2 as `2.0`.
pub(crate) fn of(value: &Value) -> Option<u32> {
    let number = value.as_f64()?;
    let whole = number as u32;
    (f64::from(whole) == number).then_some(whole)
}

/// [`of`], for `deserialize_with`.
pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    of(&Value::deserialize(deserializer)?)
        .ok_or_else(|| D::Error::custom("the version is not a whole number"))
}
