//! What is wrong with a call's arguments, what they should be, and what was mended in them.

use std::fmt::{self, Display, Write};

use serde_json::Value;

use super::conditions::condition_unmet;
use super::words::{count, list};
use crate::json::{Json, Mistake, abridged};
use crate::messages::fault::{Fault, FormatFlaw, Got, Mended, RustType};
use crate::messages::shape::{Expected, JsonType, RequiredKey, Requirement};
use crate::util::text::{percent_encoded, quote, shorten};

pub(super) fn fault(message: &Fault<'_>) -> String {
    match message {
        Fault::NotAllowed => "is not allowed here; leave it out".into(),
        Fault::WrongType { expected, got } => format!("must be {}{}", noun(expected), but_got(got)),
        Fault::NotDigits { expected, got } => format!(
            "must be {}{}. Write plain digits, with no quotes, units or thousands separators",
            noun(expected),
            but_got(got)
        ),
        Fault::DecimalComma { got } => format!(
            "must be a number{}. Write it with a decimal point and no other separator, \
             such as 1234.56",
            but_got(got)
        ),
        Fault::SwallowedParameter { parameter } => format!(
            "holds markup for the parameter {0}, which was not sent. \
             End this text before the markup, and send {0} as a parameter of its own",
            quote(parameter)
        ),
        Fault::Unmet { requirement, got } => {
            // Most faults are these, and making room at once gains 9% of a small refusal.
            let mut text = String::with_capacity(96);
            _ = write!(text, "must {}{}", predicate(requirement), but_got(got));
            text
        }
        Fault::Forbidden { forbidden, got } => {
            format!("must not be {}{}", noun(forbidden), but_got(got))
        }
        Fault::Ambiguous { expected, got } => format!(
            "fits more than one form, but it must be {}{}",
            noun(expected),
            but_got(got)
        ),
        Fault::Missing { expected } => format!("is missing; send {}", noun(expected)),
        Fault::MissingTag { tags } => {
            format!(
                "is missing; send one of {}",
                list(tags.iter().map(abridged))
            )
        }
        Fault::RepeatedItem { first } => format!("repeats item {first}; send each item once"),
        Fault::RepeatedKey => "is repeated; send each key once".into(),
        Fault::RespeltKey { key } => format!("repeats {}; send that key once", quote(key)),
        Fault::ReservedKey => "is a reserved key; use another".into(),
        Fault::MisspeltKey { nearest } => {
            format!("is not a known key. Did you mean {}?", quote(nearest))
        }
        Fault::UnknownKey { known } => {
            let known = list(known.iter().map(|key| quote(key)));
            format!("is not a known key; remove it. The keys are {known}")
        }
        Fault::FixedKey => "is not yours to set; remove it".into(),
        Fault::NoKeysAllowed => "is not a known key; send an empty object".into(),
        Fault::KeyNotAllowed { expected } => {
            format!("is not an allowed key; a key must be {}", noun(expected))
        }
        Fault::KeyMatchesNoPattern { patterns } => {
            format!("is not an allowed key; keys must match {}", list(patterns))
        }
        Fault::MatchingItems { schema, min, max } => {
            let number = match max {
                Some(max) => format!("from {min} to {max} items"),
                None => format!("at least {}", count(*min as usize, "item")),
            };
            format!(
                "must have {number} matching {}",
                shorten(&schema.to_string(), 500)
            )
        }
        Fault::UnexpectedItems => "has items that are not allowed; leave them out".into(),
        Fault::Unmatched {
            keyword,
            operand,
            got,
        } => {
            let rule = format!("{{\"{keyword}\":{operand}}}");
            format!("must match {}{}", shorten(&rule, 500), but_got(got))
        }
        Fault::InexactNumber => {
            "is too large to be exact with a point or an exponent; send plain digits".into()
        }
        Fault::DecimalNeedsQuotes => {
            "has too many digits to be exact as a number; send it as a string, in quotes".into()
        }
        Fault::DecimalTooLong => {
            "must be a plain decimal with at most 28 digits, such as 49.90".into()
        }
        Fault::NoValue => "must not be empty; send at least one value".into(),
        Fault::RelativePath => "must be an absolute path".into(),
        Fault::NumberTooLarge => "is too large a number; send a smaller one".into(),
        Fault::ConditionUnmet { condition, got } => condition_unmet(condition, *got),
        Fault::TooIntricate => "is too intricate to check".into(),
        Fault::SecretRejected => "is not a valid value; check it and send it again".into(),
        Fault::WrongRustType { expected, got } => {
            format!("must be {}; got {}", rust_type(expected), shorten(got, 80))
        }
        Fault::FitsNoVariant => "fits none of the allowed forms; send another".into(),
        Fault::Rejected { reason } => {
            let reason = shorten(reason, 200);
            format!("is not accepted ({reason}); send another value")
        }
    }
}

pub(super) fn mended(message: &Mended) -> String {
    match message {
        Mended::ToolName => "removed a prefix or suffix from the tool's name".into(),
        Mended::Fence => "removed a Markdown fence".into(),
        Mended::EncodedTwice => "decoded arguments that were encoded twice".into(),
        Mended::RepeatedArguments => "dropped a repeated copy of the arguments".into(),
        Mended::Wrapper => "took the arguments out of a wrapper".into(),
        Mended::IgnoredKey => "ignored a key that the client adds".into(),
        Mended::KeySpelling => "corrected the spelling of a key".into(),
        Mended::ChoiceSpelling => "corrected the spelling of a choice".into(),
        Mended::EmptyValue => "treated an empty value as left out".into(),
        Mended::ValueInString => "read a string as the value written in it".into(),
        Mended::NumberAsText => "read a number as text".into(),
        Mended::SingleItem => "read a single value as a list of one".into(),
        Mended::More { count } => format!("made {count} more repairs"),
    }
}

pub(super) fn invalid_json(cause: &serde_json::Error, mistake: Option<Mistake>) -> String {
    let advice = match mistake {
        None => "Send one JSON object, and nothing else.",
        Some(Mistake::Quotes) => "Send one JSON object, with keys and strings in double quotes.",
        Some(Mistake::TrailingComma) => "Remove the comma before the closing bracket or brace.",
        Some(Mistake::MissingComma) => "Put a comma between one item or key and the next.",
        Some(Mistake::MissingColon) => "Put a colon between each key and its value.",
        Some(Mistake::EscapedApostrophe) => "Write an apostrophe with no backslash before it.",
        Some(Mistake::QuoteInString) => r#"Write a quote inside a string as \"."#,
        Some(Mistake::Backslash) => r"Write each backslash in a string twice, as in C:\\Users.",
        Some(Mistake::ControlCharacter) => {
            r"Write a line break in a string as \n, and a tab as \t."
        }
        Some(Mistake::Literal) => "Write true, false and null like this, in lower case.",
        Some(Mistake::Number) => {
            "Write a number in plain digits, such as 7 or 0.5, and text in quotes."
        }
        Some(Mistake::DecimalComma) => "Write a number with a decimal point, and with no comma.",
        Some(Mistake::Comment) => "Remove the comment; JSON has none.",
        Some(Mistake::Bracket) => "Close each [ with ] and each { with }.",
    };
    match mistake {
        None | Some(Mistake::Quotes | Mistake::MissingComma) => {
            format!("The arguments are not valid JSON ({cause}). {advice}")
        }
        // The parser's own words would point another way.
        Some(_) => format!(
            "The arguments are not valid JSON at line {} column {}. {advice}",
            cause.line(),
            cause.column()
        ),
    }
}

fn format_flaw(flaw: &FormatFlaw) -> String {
    match flaw {
        FormatFlaw::DurationFraction => {
            "Each part must be a whole number, so round it or use a smaller unit".into()
        }
        FormatFlaw::DurationSign => "It cannot have a sign".into(),
        FormatFlaw::DurationWeeksWithOthers => {
            "Weeks must stand alone, so write them as days".into()
        }
        FormatFlaw::DurationWithoutT => "Put a T before hours, minutes and seconds".into(),
        FormatFlaw::DurationSkipsAUnit => {
            "Write a zero for the unit in between, as in PT1H0M30S or P1Y0M2D".into()
        }
        FormatFlaw::UrlWithoutScheme => "It must start with a scheme, such as https://".into(),
        FormatFlaw::UrlHostNotAscii => "Write its host in the form that starts with xn--".into(),
        FormatFlaw::UrlCharacter(character) => {
            let text = character.to_string();
            format!("Write {} as {}", quote(&text), percent_encoded(&text))
        }
    }
}

/// The words that follow "must". `diff` uses them too, since its report is in English.
pub(crate) fn predicate(requirement: &Requirement<'_>) -> impl Display {
    fmt::from_fn(move |f| match requirement {
        Requirement::OneOf(choices) => write!(f, "be {}", one_of(choices)),
        Requirement::AtLeast(bound) => write!(f, "be at least {bound}"),
        Requirement::AtMost(bound) => write!(f, "be at most {bound}"),
        Requirement::MoreThan(bound) => write!(f, "be more than {bound}"),
        Requirement::LessThan(bound) => write!(f, "be less than {bound}"),
        Requirement::MultipleOf(step) => write!(f, "be a multiple of {step}"),
        Requirement::MinCharacters(min) => write!(f, "have at least {}", count(*min, "character")),
        Requirement::MaxCharacters(max) => write!(f, "have at most {}", count(*max, "character")),
        Requirement::Pattern(pattern) => write!(f, "match the pattern {pattern}"),
        // The English for each format is kept with the format, since compile errors use it too.
        Requirement::Format(format) => write!(f, "be {}", format.form),
        Requirement::MinItems(min) => write!(f, "have at least {}", count(*min, "item")),
        Requirement::MaxItems(max) => write!(f, "have at most {}", count(*max, "item")),
        Requirement::MinKeys(min) => write!(f, "have at least {}", count(*min, "key")),
        Requirement::MaxKeys(max) => write!(f, "have at most {}", count(*max, "key")),
    })
}

fn noun(expected: &Expected<'_>) -> String {
    match expected {
        Expected::Anything => "a value".into(),
        Expected::Either(branches) => {
            let nouns: Vec<String> = branches.iter().map(noun).collect();
            shorten(&nouns.join(", or "), 1000).into_owned()
        }
        Expected::OneOf(choices) => one_of(choices),
        Expected::Format(format) => format.form.into(),
        Expected::Typed {
            types,
            requirements,
        } => {
            let nouns: Vec<String> = types.iter().map(json_type).collect();
            let nouns = nouns.join(" or ");
            if requirements.is_empty() {
                return nouns;
            }
            let predicates: Vec<String> = requirements
                .iter()
                .map(|one| predicate(one).to_string())
                .collect();
            format!("{nouns} (it must {})", predicates.join(" and "))
        }
    }
}

fn one_of(choices: &[Value]) -> String {
    match choices {
        [only] => abridged(only),
        _ => format!("one of {}", list(choices.iter().map(abridged))),
    }
}

fn json_type(json_type: &JsonType<'_>) -> String {
    match json_type {
        JsonType::Null => "null".into(),
        JsonType::Boolean => "true or false".into(),
        JsonType::String => "a string".into(),
        JsonType::Number => "a number".into(),
        JsonType::Integer => "an integer".into(),
        JsonType::Array { items: None } => "an array".into(),
        JsonType::Array { items: Some(items) } => {
            format!("an array with each item {}", noun(items))
        }
        JsonType::Object { required } if required.is_empty() => "an object".into(),
        JsonType::Object { required } => {
            format!(
                "an object with {}",
                list(required.iter().map(RequiredKey::spelt))
            )
        }
    }
}

fn rust_type(expected: &RustType<'_>) -> String {
    match expected {
        RustType::Integer { min, max } => format!("an integer from {min} to {max}"),
        RustType::Number => "a number".into(),
        RustType::Array => "an array".into(),
        RustType::Object => "an object".into(),
        RustType::Other(words) => shorten(words, 200).into_owned(),
    }
}

fn but_got(got: &Got<'_>) -> impl Display {
    fmt::from_fn(move |f| match got {
        Got::Secret => Ok(()),
        Got::Value(Json::String(text)) => write!(f, "; got {}", quote(text)),
        Got::Value(Json::Number(digits)) => write!(f, "; got {}", shorten(digits, 45)),
        Got::Value(Json::Array(items)) => {
            write!(f, "; got an array of {}", count(items.len(), "item"))
        }
        Got::Value(Json::Object(_)) => f.write_str("; got an object"),
        Got::Value(literal @ (Json::Null | Json::Bool(_))) => write!(f, "; got {literal}"),
        Got::TextOfLength { text, characters } => {
            write!(
                f,
                "; got {} ({})",
                quote(text),
                count(*characters, "character")
            )
        }
        Got::Keys { count } => write!(f, "; got {count}"),
        Got::Decomposed { text } => write!(
            f,
            "; got {}, whose accents are separate characters. Copy the choice exactly",
            quote(text)
        ),
        Got::Flawed { text, flaw } => write!(f, "; got {}. {}", quote(text), format_flaw(flaw)),
        Got::Misspelling { text, nearest } => {
            write!(f, "; got {}. Did you mean {}?", quote(text), quote(nearest))
        }
    })
}
