//! Lists the string formats that are enforced, and tests a text against each.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::LazyLock;

use email_address::EmailAddress;
use fluent_uri::pct_enc::{EStr, encoder};
use toml_datetime::{Datetime, Offset};

use crate::matcher::Matcher;

/// A value of the `format` keyword.
#[derive(Debug)]
pub struct Format {
    /// Which one it is.
    pub kind: FormatKind,
    /// Its name in a schema.
    pub name: &'static str,
    /// What to send, as the end of a sentence that starts with "must be".
    pub form: &'static str,
    test: fn(&str) -> bool,
}

/// The formats, for a translation to match on.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is named as in a schema")]
pub enum FormatKind {
    Date,
    Time,
    DateTime,
    Duration,
    Email,
    Hostname,
    Uri,
    UriReference,
    Ipv4,
    Ipv6,
    Uuid,
    Path,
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

/// Marks a file path for the guards. Any text has this format, and no schema publishes it.
pub static PATH: Format = Format {
    kind: FormatKind::Path,
    name: "path",
    form: "a file path",
    test: |_| true,
};

static ALL: &[Format] = &[
    Format {
        kind: FormatKind::Date,
        name: "date",
        form: "a real date in the form YYYY-MM-DD",
        test: is_date,
    },
    Format {
        kind: FormatKind::Time,
        name: "time",
        form: "a time in the form HH:MM:SS with an offset, such as 14:30:00Z or 14:30:00-03:00",
        test: is_time,
    },
    Format {
        kind: FormatKind::DateTime,
        name: "date-time",
        form: "a date and time with an offset, such as 2030-01-31T14:30:00Z",
        test: is_date_time,
    },
    Format {
        kind: FormatKind::Duration,
        name: "duration",
        form: "an ISO 8601 duration, such as PT1H30M or P2D",
        test: is_duration,
    },
    Format {
        kind: FormatKind::Email,
        name: "email",
        form: "an e-mail address, such as name@example.com",
        test: is_email,
    },
    Format {
        kind: FormatKind::Hostname,
        name: "hostname",
        form: "a host name, such as www.example.com",
        test: is_hostname,
    },
    Format {
        kind: FormatKind::Uri,
        name: "uri",
        form: "an absolute URL in ASCII, such as https://example.com/a%20page",
        test: is_uri,
    },
    Format {
        kind: FormatKind::UriReference,
        name: "uri-reference",
        form: "a URL or a relative reference in ASCII, such as /a%20page",
        test: is_uri_reference,
    },
    Format {
        kind: FormatKind::Ipv4,
        name: "ipv4",
        form: "an IPv4 address, such as 192.0.2.1",
        test: is_ipv4,
    },
    Format {
        kind: FormatKind::Ipv6,
        name: "ipv6",
        form: "an IPv6 address, such as 2001:db8::1",
        test: is_ipv6,
    },
    Format {
        kind: FormatKind::Uuid,
        name: "uuid",
        form: "a UUID with hyphens, such as 123e4567-e89b-42d3-a456-426614174000",
        test: is_uuid,
    },
];

/// A matcher for the texts that match `regex` from start to end.
fn whole_text(regex: &str) -> Matcher {
    Matcher::new(&format!("^(?:{regex})$"), &mut 0).expect("a constant pattern compiles")
}

// TOML's dates are RFC 3339 with some liberties. The length here and the pattern in `is_date_time`
// rule those out, and the parser knows the calendar.
fn is_date(text: &str) -> bool {
    if text.len() != "YYYY-MM-DD".len() {
        return false;
    }
    text.parse::<Datetime>()
        .is_ok_and(|parsed| parsed.date.is_some())
}

fn is_time(text: &str) -> bool {
    // Any date will do, since a leap second is accepted on every day.
    is_date_time(&format!("2000-01-01T{text}"))
}

fn is_date_time(text: &str) -> bool {
    const MINUTES_IN_A_DAY: i32 = 24 * 60;
    static SHAPE: LazyLock<Matcher> = LazyLock::new(|| {
        whole_text(concat!(
            "[0-9-]{10}[Tt]",
            r"[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?",
            "([Zz]|[+-][0-9]{2}:[0-9]{2})",
        ))
    });
    if !SHAPE.is_match(text) {
        return false;
    }
    let Ok(parsed) = text.parse::<Datetime>() else {
        return false;
    };
    let (Some(time), Some(offset)) = (parsed.time, parsed.offset) else {
        return false;
    };
    if time.second != Some(60) {
        return true;
    }

    // A leap second ends the day in UTC.
    let offset = match offset {
        Offset::Z => 0,
        Offset::Custom { minutes } => i32::from(minutes),
    };
    let local_minute = i32::from(time.hour) * 60 + i32::from(time.minute);
    (local_minute - offset).rem_euclid(MINUTES_IN_A_DAY) == MINUTES_IN_A_DAY - 1
}

fn is_duration(text: &str) -> bool {
    static SHAPE: LazyLock<Matcher> = LazyLock::new(|| {
        whole_text(concat!(
            "P[0-9]+W|P",
            "([0-9]+D|[0-9]+M([0-9]+D)?|[0-9]+Y([0-9]+M([0-9]+D)?)?)?",
            "(T([0-9]+S|[0-9]+M([0-9]+S)?|[0-9]+H([0-9]+M([0-9]+S)?)?))?",
        ))
    });
    // The date and the time are each optional, but one of them must be there.
    SHAPE.is_match(text) && text != "P"
}

fn is_email(text: &str) -> bool {
    // A quoted local part may hold an `@` of its own.
    let Some((local, domain)) = text.rsplit_once('@') else {
        return false;
    };
    is_email_domain(domain) && local.is_ascii() && EmailAddress::is_valid_local_part(local)
}

/// A host name, or an address in brackets such as `[192.0.2.1]` or `[IPv6:2001:db8::1]`.
fn is_email_domain(domain: &str) -> bool {
    if let Some(rest) = domain.strip_prefix('[')
        && let Some(address) = rest.strip_suffix(']')
    {
        return match address.strip_prefix("IPv6:") {
            Some(address) => is_ipv6(address),
            None => is_ipv4(address),
        };
    }
    is_hostname(domain)
}

fn is_hostname(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_hostname_label)
}

fn is_hostname_label(label: &str) -> bool {
    (1..=63).contains(&label.len())
        && !label.starts_with('-')
        && !label.ends_with('-')
        && label
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

fn is_uri(text: &str) -> bool {
    fluent_uri::Uri::parse(text).is_ok()
}

fn is_uri_reference(text: &str) -> bool {
    fluent_uri::UriRef::parse(text).is_ok()
}

fn is_ipv4(text: &str) -> bool {
    text.parse::<Ipv4Addr>().is_ok()
}

fn is_ipv6(text: &str) -> bool {
    text.parse::<Ipv6Addr>().is_ok()
}

/// Whether MCP's clients may load an icon from `url`.
pub fn is_icon_url(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("data:")
}

/// Whether `text` is a UUID with hyphens, in either case.
pub fn is_uuid(text: &str) -> bool {
    static SHAPE: LazyLock<Matcher> =
        LazyLock::new(|| whole_text("[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"));
    SHAPE.is_match(text)
}

/// A URI or a relative reference in the normal form of RFC 3986.
pub fn normalised_uri(text: &str) -> Option<String> {
    let parsed = fluent_uri::UriRef::parse(text).ok()?;
    Some(parsed.normalize().into_string())
}

/// The text that a URI's fragment stands for.
pub fn percent_decode(fragment: &str) -> Option<String> {
    let fragment = EStr::<encoder::IFragment>::new(fragment)?;
    let decoded = fragment.decode().to_string().ok()?;
    Some(decoded.into())
}
