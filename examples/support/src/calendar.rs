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
            Self::System => Timestamp::now()
                .to_zoned(TimeZone::fixed(offset(-3)))
                .date(),
            Self::Fixed(day) => *day,
        }
    }
}

/// The national, state and city holidays with a fixed month and day.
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
    !matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday)
        && !FIXED_HOLIDAYS.contains(&(day.month(), day.day()))
        && !MOVING_HOLIDAYS.contains(&(day.day_of_year() - easter(day.year()).day_of_year()))
}

pub(crate) fn business_days_after(day: Date) -> impl Iterator<Item = Date> {
    day.series(1.day())
        .skip(1)
        .filter(|&day| is_business_day(day))
}

/// The Sunday after the Gregorian calendar's Paschal full moon.
fn easter(year: i16) -> Date {
    let (golden, century) = (i32::from(year % 19), i32::from(year / 100));
    let moon = (19 * golden + 15 + century - century / 4 - (8 * century + 13) / 25).rem_euclid(30);
    let moon = moon - i32::from(moon == 29 || (moon == 28 && golden > 10));
    let full_moon = date(year, 3, 21).saturating_add(moon.days());
    full_moon.saturating_add((7 - full_moon.weekday().to_sunday_zero_offset()).days())
}
