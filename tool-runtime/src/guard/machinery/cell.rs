//! One value that a guard reads, in each of the forms in which it is compared.

use std::sync::Arc;

use serde_json::Value;

use crate::json::Json;
use crate::schema::meaning::{Meaning, Rank, Scale, Strictness};
use crate::store::old_formats;
use crate::util::token::digest;

/// A longer value goes into a key as its digest, so that many rows can share it cheaply.
const MAX_SHORT_BYTES: usize = 64;

#[derive(Clone)]
pub(in crate::guard) enum Cell {
    Value(Arc<Spellings>),
    Absent,
    /// The path met a list or a map with nothing in it.
    Empty,
}

/// The forms in which a value may go into a key.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::guard) enum Form {
    /// As it was spelt.
    Sent,
    /// The same for all spellings of one value. A lookup permits calls by this form.
    Exact,
    /// The same even where two spellings only may be one value. Restrictions go by this form.
    Merged,
    /// The form that release 0.1.0 kept restrictions under.
    Old,
}

pub(in crate::guard) struct Spellings {
    sent: Spelling,
    /// Each of these is `None` if it is the same as `sent`.
    exact: Option<Box<Spelling>>,
    merged: Option<Box<Spelling>>,
    old: Option<Box<Spelling>>,
    is_a_container: bool,
    is_secret: bool,
    meaning: Option<Meaning>,
}

struct Spelling {
    /// Canonical JSON.
    text: String,
    /// What stands for a long text.
    digest: Option<String>,
}

impl Spelling {
    fn of(value: &Json<'_>) -> Self {
        let text = value.canonical();
        let digest = (text.len() > MAX_SHORT_BYTES).then(|| format!("#{}", digest([&text])));
        Self { text, digest }
    }

    fn short(&self) -> &str {
        self.digest.as_ref().unwrap_or(&self.text)
    }
}

impl Cell {
    /// `respell` gives the spelling that stands for the value.
    pub(in crate::guard) fn of<'v>(
        value: &Json<'v>,
        meaning: Option<Meaning>,
        is_secret: bool,
        mut respell: impl FnMut(Strictness) -> Json<'v>,
    ) -> Self {
        if *value == Json::Null {
            return Self::Absent;
        }
        let spelling = |other: Json<'_>| (other != *value).then(|| Box::new(Spelling::of(&other)));
        Self::Value(Arc::new(Spellings {
            exact: spelling(respell(Strictness::KeepApart)),
            merged: spelling(respell(Strictness::Merge)),
            old: spelling(old_formats::folded(value)),
            sent: Spelling::of(value),
            is_a_container: value.is_container(),
            is_secret,
            meaning,
        }))
    }

    /// A literal of a guard, read as a value that has this `meaning`.
    pub(in crate::guard) fn of_literal(literal: &Value, meaning: Option<Meaning>) -> Self {
        let value = Json::from(literal);
        Self::of(&value, meaning, false, |strictness| {
            let respelt = meaning.and_then(|meaning| meaning.respell(&value, strictness));
            respelt.unwrap_or_else(|| value.clone())
        })
    }

    /// What its value stands for.
    pub(in crate::guard) fn meaning(&self) -> Option<Meaning> {
        match self {
            Self::Value(value) => value.meaning,
            Self::Absent | Self::Empty => None,
        }
    }

    /// Its value, if that is a string.
    pub(in crate::guard) fn string(&self, form: Form) -> Option<String> {
        serde_json::from_str(self.text(form)).ok()
    }

    /// Its place among numbers, dates or times.
    pub(in crate::guard) fn rank(&self) -> Option<Rank> {
        // In its exact form, a time of day has lost which side of midnight it is on.
        let rank = |form| Rank::of(self.text(form).trim_matches('"'));
        match rank(Form::Exact)? {
            exact if exact.scale == Scale::Time => rank(Form::Sent),
            exact => Some(exact),
        }
    }

    pub(in crate::guard) fn is_a_value(&self) -> bool {
        matches!(self, Self::Value(_))
    }

    pub(in crate::guard) fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    pub(in crate::guard) fn is_a_container(&self) -> bool {
        matches!(self, Self::Value(value) if value.is_a_container)
    }

    /// Whether it is so long that its [short](Self::short) form is a digest.
    pub(in crate::guard) fn is_long(&self) -> bool {
        matches!(self, Self::Value(value) if value.sent.digest.is_some())
    }

    /// Whether it is `sensitive`, or is compared with a value that is.
    pub(in crate::guard) fn is_secret(&self) -> bool {
        matches!(self, Self::Value(value) if value.is_secret)
    }

    /// Canonical JSON.
    pub(in crate::guard) fn text(&self, form: Form) -> &str {
        self.spelling(form).map_or("null", |one| &one.text)
    }

    /// It is equal for two cells exactly when their text is.
    pub(in crate::guard) fn short(&self, form: Form) -> &str {
        self.spelling(form).map_or("null", Spelling::short)
    }

    fn spelling(&self, form: Form) -> Option<&Spelling> {
        let Self::Value(value) = self else {
            return None;
        };
        let other = match form {
            Form::Sent => None,
            Form::Exact => value.exact.as_deref(),
            Form::Merged => value.merged.as_deref(),
            Form::Old => value.old.as_deref(),
        };
        Some(other.unwrap_or(&value.sent))
    }
}
