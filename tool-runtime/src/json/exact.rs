//! Decimal numbers with no rounding.

use std::cmp::Ordering;

/// A number as digits with no trailing zero, and a power of ten.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Exact {
    digits: i128,
    exponent: i64,
}

impl Exact {
    /// `None` if `text` is no number, or has more digits than an `i128`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = format!("{whole}{fraction}");
        let digits = all.trim_end_matches('0');
        if matches!(digits, "" | "-") {
            return Some(Self {
                digits: 0,
                exponent: 0,
            });
        }
        let zeros = i64::try_from(all.len() - digits.len()).ok()?;
        let shift = zeros - i64::try_from(fraction.len()).ok()?;
        Some(Self {
            digits: digits.parse().ok()?,
            exponent: exponent.parse::<i64>().ok()?.checked_add(shift)?,
        })
    }

    pub(super) fn to_integer(self) -> Option<i128> {
        let power = 10_i128.checked_pow(self.exponent.try_into().ok()?)?;
        self.digits.checked_mul(power)
    }

    /// How many digits it has, without the zeros at either end.
    pub(crate) fn precision(self) -> u32 {
        self.digits
            .unsigned_abs()
            .checked_ilog10()
            .map_or(0, |log| log + 1)
    }

    /// Whether `rust_decimal` can hold it: 96 bits of digits, of which 28 may follow the point.
    pub(crate) fn fits_a_decimal(self) -> bool {
        let digits = match self.exponent {
            ..-28 => None,
            -28..0 => Some(self.digits),
            0.. => self.to_integer(),
        };
        digits.is_some_and(|digits| digits.unsigned_abs() < 1 << 96)
    }

    pub(crate) fn is_multiple_of(self, step: Self) -> bool {
        self.digits == 0 || self.remainder(step) == Some(0)
    }

    /// `None` if this number has finer digits than `step`, or the arithmetic overflows.
    fn remainder(self, step: Self) -> Option<i128> {
        if self.exponent < step.exponent {
            return None;
        }
        // More tens than the step has factors change nothing.
        let max_tens = step.digits.checked_ilog2().unwrap_or(0) as usize;
        let mut rest = self.digits;
        for _ in (step.exponent..self.exponent).take(max_tens) {
            rest = rest.checked_rem(step.digits)?.checked_mul(10)?;
        }
        rest.checked_rem(step.digits)
    }
}

impl PartialOrd for Exact {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let by_sign = self.digits.signum().cmp(&other.digits.signum());
        // Digits that start at the same power of ten compare as text does.
        let size = |number: &Self| {
            let first_power = i128::from(number.exponent) + i128::from(number.precision());
            (first_power, number.digits.unsigned_abs().to_string())
        };
        let by_size = size(self).cmp(&size(other));
        Some(by_sign.then(if self.digits < 0 {
            by_size.reverse()
        } else {
            by_size
        }))
    }
}
