//! The languages that the library speaks.

use super::english::English;
use super::phrasebook::Message;

/// The language of the sentences that the library writes for a model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// English.
    #[default]
    English,
}

impl Language {
    pub(crate) const ALL: [Self; 1] = [Self::English];

    /// The message as text in this language.
    pub(crate) fn say(self, message: impl Message) -> String {
        match self {
            Self::English => message.look_up(&English),
        }
    }

    /// `other`, unless this language was chosen over the default.
    pub(crate) fn or(self, other: Self) -> Self {
        if self == Self::default() { other } else { self }
    }
}
