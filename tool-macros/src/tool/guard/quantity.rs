//! Reads the durations and checks the counts that several kinds of guard take.

use syn::{Expr, Lit};

use crate::errors::{Errors, refuse};
use crate::opt::Opt;

/// The duration in an option such as `timeout = "5s"`.
pub(super) fn milliseconds(option: &Opt) -> syn::Result<u64> {
    let text = option.string()?;
    match parse_duration(&text.value()) {
        Some(milliseconds) if milliseconds > 0 => Ok(milliseconds),
        _ => refuse(
            text,
            "a duration is a whole number above zero and one of ms, s, m, h or d, such as \"5s\"",
        ),
    }
}

fn parse_duration(text: &str) -> Option<u64> {
    let (count, unit) = text.split_at(text.find(char::is_alphabetic)?);
    let unit_ms = match unit {
        "ms" => 1,
        "s" => 1000,
        "m" => 60_000,
        "h" => 3_600_000,
        "d" => 86_400_000,
        _ => return None,
    };
    let count: u64 = count.parse().ok()?;
    count.checked_mul(unit_ms)
}

/// Reports a maximum that is a literal 0. A macro cannot read a constant, so one of 0 gets past.
pub(super) fn check_not_zero(maximum: &Expr, errors: &Errors) {
    if let Expr::Lit(literal) = maximum
        && let Lit::Int(int) = &literal.lit
        && int.base10_digits() == "0"
    {
        errors.at(
            maximum,
            "a limit of 0 lets nothing through; raise it, or leave the tool out of the catalog",
        );
    }
}
