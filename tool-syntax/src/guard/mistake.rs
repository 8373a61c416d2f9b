//! Places in a declaration's text, and the mistakes that are shown at them.

use std::cell::RefCell;

use crate::options::Report;

/// A range of bytes in a declaration's text. What a builder made has no text, and an empty span.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub(super) fn to(self, last: Self) -> Self {
        Self {
            start: self.start,
            end: last.end,
        }
    }

    pub(super) fn mistake(self, message: impl Into<String>) -> Mistake {
        Mistake {
            span: self,
            message: message.into(),
        }
    }

    pub(super) fn refuse<T>(self, message: impl Into<String>) -> Result<T, Mistake> {
        Err(self.mistake(message))
    }

    pub(super) fn of<T>(self, value: T) -> Spanned<T> {
        Spanned { value, span: self }
    }
}

/// A value, and where it is written.
#[derive(Clone, Debug)]
pub struct Spanned<T> {
    /// The value.
    pub value: T,
    /// Where the value is written.
    pub span: Span,
}

/// For a value that a builder made.
impl<T> From<T> for Spanned<T> {
    fn from(value: T) -> Self {
        Span::default().of(value)
    }
}

/// One thing that is wrong with a declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// The part of the text that is at fault.
    pub span: Span,
    /// What is wrong, and what to write instead.
    pub message: String,
}

/// The mistakes so far. It is a `RefCell` because nested lists of options add to it at once.
#[derive(Default)]
pub(super) struct Mistakes(RefCell<Vec<Mistake>>);

impl Mistakes {
    pub(super) fn at(&self, span: Span, message: impl Into<String>) {
        self.report(span.mistake(message));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub(super) fn into_vec(self) -> Vec<Mistake> {
        self.0.into_inner()
    }
}

impl Report for Mistakes {
    type Mistake = Mistake;

    fn report(&self, mistake: Mistake) {
        self.0.borrow_mut().push(mistake);
    }
}
