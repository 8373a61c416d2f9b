//! Today's date, and São Paulo's business days.

use jiff::civil::{Date, Weekday, date};
use jiff::tz::{TimeZone, offset};
use jiff::{Timestamp, ToSpan};

/// Where today's date comes from.
#[derive(Clone, Copy, Debug)]
pub enum Clock {
    /// The system's, in São Paulo.
    System,
    /// Always this day.
    Fixed(Date),
}

impl Clock {
    /// Today's date.
    pub fn today(&self) -> Date {
        match self {
            Self::System => {
                // São Paulo has no daylight saving time, so no time zone database is needed.
                let sao_paulo = TimeZone::fixed(offset(-3));
                Timestamp::now().to_zoned(sao_paulo).date()
            }
            Self::Fixed(day) => *day,
        }
    }
}

/// The national, state and city holidays that never move, as `(month, day)`.
const FIXED_HOLIDAYS: [(i8, i8); 11] = [
    (1, 1),
    (1, 25),
    (4, 21),
    (5, 1),
    (7, 9),
    (9, 7),
    (10, 12),
    (11, 2),
    (11, 15),
    (11, 20),
    (12, 25),
];
/// Carnival's two days, Good Friday and Corpus Christi, in days from Easter.
const MOVING_HOLIDAYS: [i16; 4] = [-48, -47, -2, 60];

pub(crate) fn is_business_day(day: Date) -> bool {
    let days_from_easter = day.day_of_year() - easter(day.year()).day_of_year();
    let is_weekend = matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday);
    let is_holiday = FIXED_HOLIDAYS.contains(&(day.month(), day.day()))
        || MOVING_HOLIDAYS.contains(&days_from_easter);
    !is_weekend && !is_holiday
}

pub(crate) fn business_days_after(day: Date) -> impl Iterator<Item = Date> {
    day.series(1.day())
        .skip(1)
        .filter(|&day| is_business_day(day))
}

/// The Sunday after the Gregorian calendar's Paschal full moon.
fn easter(year: i16) -> Date {
    // The moon's phases repeat every 19 years, with two corrections for the century.
    let cycle_year = i32::from(year % 19);
    let century = i32::from(year / 100);
    let skipped_leap_days = century - century / 4;
    let lunar_drift = (8 * century + 13) / 25;
    let mut days_to_full_moon =
        (19 * cycle_year + 15 + skipped_leap_days - lunar_drift).rem_euclid(30);
    // The full moon is never after 18 April, nor on that date twice in one cycle.
    if days_to_full_moon == 29 || (days_to_full_moon == 28 && cycle_year > 10) {
        days_to_full_moon -= 1;
    }
    let full_moon = date(year, 3, 21).saturating_add(days_to_full_moon.days());
    let days_to_sunday = 7 - full_moon.weekday().to_sunday_zero_offset();
    full_moon.saturating_add(days_to_sunday.days())
}
