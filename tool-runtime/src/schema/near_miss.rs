//! Finds the part at fault in text that is nearly a number, a duration or a URL.

use crate::messages::FormatFlaw;

/// Whether `text` is a number such as "49,90" or "R$ 1.234,5". In "1,000" the comma may be either.
pub(super) fn has_a_decimal_comma(text: &str) -> bool {
    let is_a_digit = |c: char| c.is_ascii_digit();
    let number = text.trim_matches(|c| !is_a_digit(c));
    let Some((whole, fraction)) = number.split_once(',') else {
        return false;
    };
    let may_be_thousands = fraction.len() == 3 && whole.len() <= 3 && whole != "0";
    whole
        .chars()
        .all(|c| is_a_digit(c) || matches!(c, '.' | ' '))
        && fraction.chars().all(is_a_digit)
        && !may_be_thousands
}

/// `text` does not have the format called `name`.
pub(super) fn format_flaw(name: &str, text: &str) -> Option<FormatFlaw> {
    match name {
        "duration" => in_a_duration(text),
        "uri" if !has_a_scheme(text) => Some(FormatFlaw::UrlWithoutScheme),
        "uri" | "uri-reference" => in_a_url(text),
        _ => None,
    }
}

fn in_a_duration(text: &str) -> Option<FormatFlaw> {
    let parts = text.trim_start_matches(['-', '+']).strip_prefix('P')?;
    let units: String = parts.chars().filter(char::is_ascii_alphabetic).collect();
    let (date, time) = units.split_once('T').unwrap_or((&units, ""));
    if text.contains(['-', '+']) {
        Some(FormatFlaw::DurationSign)
    } else if text.contains(['.', ',']) {
        Some(FormatFlaw::DurationFraction)
    } else if date.contains('W') && units != "W" {
        Some(FormatFlaw::DurationWeeksWithOthers)
    } else if date.contains(['H', 'S']) {
        Some(FormatFlaw::DurationWithoutT)
    } else if date == "YD" || time == "HS" {
        Some(FormatFlaw::DurationSkipsAUnit)
    } else {
        None
    }
}

fn has_a_scheme(text: &str) -> bool {
    text.split_once(':')
        .is_some_and(|(scheme, _)| !scheme.contains('/'))
}

fn in_a_url(text: &str) -> Option<FormatFlaw> {
    let after_scheme = text.split_once("//").map_or(text, |(_, rest)| rest);
    let host = after_scheme
        .split(['/', '?', '#'])
        .next()
        .unwrap_or_default();
    if text.contains("//") && !host.is_ascii() {
        return Some(FormatFlaw::UrlHostNotAscii);
    }
    // Brackets are in place only round an IPv6 address.
    let rest = if host.contains('[') {
        &after_scheme[host.len()..]
    } else {
        text
    };
    let mut is_in_the_fragment = false;
    for (index, character) in rest.char_indices() {
        let is_allowed = match character {
            '%' => rest
                .as_bytes()
                .get(index + 1..index + 3)
                .is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit)),
            '#' => !std::mem::replace(&mut is_in_the_fragment, true),
            other => other.is_ascii_alphanumeric() || "-._~:/?@!$&'()*+,;=".contains(other),
        };
        if !is_allowed {
            return Some(FormatFlaw::UrlCharacter(character));
        }
    }
    None
}
