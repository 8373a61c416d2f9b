//! How times are rounded and lists are shortened, in any language.

use std::fmt::Display;

/// A length of time.
pub(super) struct TimeSpan {
    pub number: u64,
    pub unit: Unit,
}

pub(super) enum Unit {
    Day,
    Hour,
    Minute,
    Second,
    Millisecond,
}

impl TimeSpan {
    /// In the largest unit that gives a whole number.
    pub(super) fn exactly(millis: u64) -> Self {
        let units = [
            (86_400_000, Unit::Day),
            (3_600_000, Unit::Hour),
            (60_000, Unit::Minute),
            (1000, Unit::Second),
        ];
        for (size, unit) in units {
            if millis >= size && millis.is_multiple_of(size) {
                let number = millis / size;
                return Self { number, unit };
            }
        }
        Self {
            number: millis,
            unit: Unit::Millisecond,
        }
    }

    /// Rounded up to a unit that suits its length, so that waiting this long is enough.
    pub(super) fn to_wait(millis: u64) -> Self {
        let size = match millis {
            ..=120_000 => 1000,
            120_001..=7_200_000 => 60_000,
            _ => 3_600_000,
        };
        Self::exactly(millis.max(1).div_ceil(size).saturating_mul(size))
    }
}

/// The first twenty items of a list, with commas between them, and a count of the rest.
pub(super) struct Listed {
    pub shown: String,
    pub more: usize,
}

impl Listed {
    pub(super) fn of<T: Display>(items: impl IntoIterator<Item = T>) -> Self {
        let mut items = items.into_iter();
        let first = items.by_ref().take(20);
        let shown: Vec<String> = first.map(|item| item.to_string()).collect();
        Self {
            shown: shown.join(", "),
            more: items.count(),
        }
    }
}
