//! Keeps credentials out of errors, even where a server or the HTTP client repeats them.

use std::cmp::Reverse;
use std::error::Error;
use std::io;

use super::error::{ClientError, ClientErrorKind};
use crate::util::cause::chain;
use crate::util::text::{on_one_line, shorten};

/// A shorter value, such as a version, would be found in ordinary words and numbers.
const MIN_BYTES: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Secrets {
    longest_first: Vec<String>,
}

impl Secrets {
    /// Its parts count too, since a server may repeat a token without the `Bearer` before it.
    pub(super) fn add(&mut self, value: &str) {
        let parts = value.split([' ', ';', '&', '=']);
        for secret in parts.chain([value]) {
            if secret.len() >= MIN_BYTES {
                self.longest_first.push(secret.to_owned());
            }
        }
        self.longest_first
            .sort_by_key(|secret| Reverse(secret.len()));
    }

    pub(super) fn hide(&self, text: &str) -> String {
        let mut hidden = text.to_owned();
        for secret in &self.longest_first {
            hidden = hidden.replace(secret, "[hidden]");
        }
        hidden
    }

    /// The error and its sources, as one short line.
    pub(super) fn describe(&self, error: &(dyn Error + 'static)) -> String {
        on_one_line(&shorten(&self.hide(&chain(error)), 500))
    }

    /// A source that holds a secret is replaced with its description.
    pub(super) fn unavailable(
        &self,
        what: &str,
        source: impl Error + Send + Sync + 'static,
    ) -> ClientError {
        let description = self.describe(&source);
        let message = format!("{what}: {description}");
        let error = ClientError::new(ClientErrorKind::Unavailable, message);
        let shown = format!("{} {source:?}", chain(&source));
        if self.hide(&shown) == shown {
            error.caused_by(source)
        } else {
            error.caused_by(io::Error::other(description))
        }
    }
}
