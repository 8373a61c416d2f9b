//! The error for a catalog, calls, cases or results file that cannot be used.

use std::error::Error;
use std::fmt::Display;
#[cfg(feature = "agent")]
use std::io;

use crate::util::cause::Cause;

/// Why a file cannot be read as what it was given for.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct FileError {
    kind: FileErrorKind,
    message: String,
    source: Option<Cause>,
}

/// The kinds of [`FileError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileErrorKind {
    /// The file cannot be opened, read or written.
    Io,
    /// It does not hold what it should.
    Malformed,
    /// It is over one of the stated limits.
    TooLarge,
    /// It is in a format that this release does not know.
    UnknownVersion,
    /// An eval's results are from other tools, settings or cases.
    OtherRun,
    /// An eval's request to the model failed. The source says why.
    Request,
}

impl FileError {
    pub(super) fn new(kind: FileErrorKind, message: impl Display) -> Self {
        Self {
            kind,
            message: message.to_string(),
            source: None,
        }
    }

    pub(super) fn malformed(message: impl Display) -> Self {
        Self::new(FileErrorKind::Malformed, message)
    }

    pub(super) fn too_large(message: impl Display) -> Self {
        Self::new(FileErrorKind::TooLarge, message)
    }

    /// An error that says what `source` says.
    pub(super) fn from_source(
        kind: FileErrorKind,
        source: impl Error + Send + Sync + 'static,
    ) -> Self {
        Self::new(kind, &source).caused_by(source)
    }

    #[cfg(feature = "agent")]
    pub(super) fn io(source: io::Error) -> Self {
        Self::from_source(FileErrorKind::Io, source)
    }

    pub(super) fn caused_by(self, source: impl Error + Send + Sync + 'static) -> Self {
        Self {
            source: Some(Cause::new(source)),
            ..self
        }
    }

    /// The same error, with the file or the case that it is about.
    #[cfg(feature = "agent")]
    pub(super) fn about(self, subject: impl Display) -> Self {
        Self {
            message: format!("{subject}: {}", self.message),
            ..self
        }
    }

    /// What kind of failure it is.
    pub fn kind(&self) -> FileErrorKind {
        self.kind
    }
}
