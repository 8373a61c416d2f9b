//! The string formats that are enforced.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::LazyLock;

use email_address::EmailAddress;
use fluent_uri::pct_enc::{EStr, encoder};

use toml_datetime::{Datetime, Offset};

use crate::matcher::Matcher;

/// A value of the `format` keyword.
#[derive(Debug)]
pub struct Format {
    /// Its name in a schema.
    pub name: &'static str,
    /// What to send, as the end of a sentence that starts with "must be".
    pub form: &'static str,
    test: fn(&str) -> bool,
}

impl Format {
    /// The format called `name`, if it is enforced.
    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|format| format.name == name)
    }

    /// The names of all enforced formats.
    pub fn names() -> impl Iterator<Item = &'static str> {
        ALL.iter().map(|format| format.name)
    }

    /// Whether `text` has this format.
    pub fn accepts(&self, text: &str) -> bool {
        (self.test)(text)
    }
}

const fn format(name: &'static str, form: &'static str, test: fn(&str) -> bool) -> Format {
    Format { name, form, test }
}

static ALL: &[Format] = &[
    format("date", "a real date in the form YYYY-MM-DD", is_date),
    format(
        "time",
        "a time in the form HH:MM:SS with an offset, such as 14:30:00Z or 14:30:00-03:00",
        is_time,
    ),
    format(
        "date-time",
        "a date and time with an offset, such as 2030-01-31T14:30:00Z",
        is_date_time,
    ),
    format(
        "duration",
        "an ISO 8601 duration, such as PT1H30M or P2D",
        is_duration,
    ),
    format(
        "email",
        "an e-mail address, such as name@example.com",
        is_email,
    ),
    format(
        "hostname",
        "a host name, such as www.example.com",
        is_hostname,
    ),
    format(
        "uri",
        "an absolute URL in ASCII, such as https://example.com/a%20page",
        |text| fluent_uri::Uri::parse(text).is_ok(),
    ),
    format(
        "uri-reference",
        "a URL or a relative reference in ASCII, such as /a%20page",
        |text| fluent_uri::UriRef::parse(text).is_ok(),
    ),
    format("ipv4", "an IPv4 address, such as 192.0.2.1", |text| {
        text.parse::<Ipv4Addr>().is_ok()
    }),
    format("ipv6", "an IPv6 address, such as 2001:db8::1", |text| {
        text.parse::<Ipv6Addr>().is_ok()
    }),
    format(
        "uuid",
        "a UUID with hyphens, such as 123e4567-e89b-42d3-a456-426614174000",
        is_uuid,
    ),
];

macro_rules! matches_regex {
    ($text:expr, $($part:literal),+) => {{
        static REGEX: LazyLock<Matcher> =
            LazyLock::new(|| Matcher::new(concat!("^(?:", $($part),+, ")$"), &mut 0).expect("a constant pattern compiles"));
        REGEX.is_match($text)
    }};
}

// TOML's dates are RFC 3339 with some liberties. The patterns rule those out; the parser knows the calendar.
fn is_date(text: &str) -> bool {
    text.len() == 10
        && text
            .parse::<Datetime>()
            .is_ok_and(|parsed| parsed.date.is_some())
}

fn is_time(text: &str) -> bool {
    is_date_time(&format!("2000-01-01T{text}"))
}

fn is_date_time(text: &str) -> bool {
    const DAY: i32 = 24 * 60;
    if !matches_regex!(
        text,
        r"[0-9-]{10}[Tt][0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?([Zz]|[+-][0-9]{2}:[0-9]{2})"
    ) {
        return false;
    }
    let Ok(Datetime {
        time: Some(time),
        offset: Some(offset),
        ..
    }) = text.parse()
    else {
        return false;
    };
    let offset = match offset {
        Offset::Z => 0,
        Offset::Custom { minutes } => i32::from(minutes),
    };
    // A leap second ends the day in UTC.
    let minute_in_utc =
        (i32::from(time.hour) * 60 + i32::from(time.minute) - offset).rem_euclid(DAY);
    time.second != Some(60) || minute_in_utc == DAY - 1
}

fn is_duration(text: &str) -> bool {
    let well_formed = matches_regex!(
        text,
        "P[0-9]+W|P",
        "([0-9]+D|[0-9]+M([0-9]+D)?|[0-9]+Y([0-9]+M([0-9]+D)?)?)?",
        "(T([0-9]+S|[0-9]+M([0-9]+S)?|[0-9]+H([0-9]+M([0-9]+S)?)?))?"
    );
    well_formed && text != "P"
}

fn is_email(text: &str) -> bool {
    let Some((local, domain)) = text.rsplit_once('@') else {
        return false;
    };
    let domain_is_valid = match domain
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
    {
        Some(address) => match address.strip_prefix("IPv6:") {
            Some(address) => address.parse::<Ipv6Addr>().is_ok(),
            None => address.parse::<Ipv4Addr>().is_ok(),
        },
        None => is_hostname(domain),
    };
    domain_is_valid && local.is_ascii() && EmailAddress::is_valid_local_part(local)
}

fn is_hostname(text: &str) -> bool {
    text.len() <= 253
        && text.split('.').all(|label| {
            (1..=63).contains(&label.len())
                && !label.starts_with('-')
                && !label.ends_with('-')
                && label
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        })
}

fn is_uuid(text: &str) -> bool {
    matches_regex!(text, "[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
}

/// The text that a URI's fragment stands for.
pub fn percent_decode(fragment: &str) -> Option<String> {
    let fragment = EStr::<encoder::IFragment>::new(fragment)?;
    fragment.decode().to_string().ok().map(Into::into)
}
