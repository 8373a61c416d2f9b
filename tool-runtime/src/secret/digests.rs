//! Digests of secrets. A PIN has so few values that its plain digest gives it away.

use crate::util::token::{DIGEST_LENGTH, digest};

/// It stands before such a digest wherever that is in a key. No other part of a key holds it.
const MARK: char = '*';

/// The digest of `parts`, which is marked if one of them `is_secret`.
pub(crate) fn digest_of<T: AsRef<str>>(
    parts: impl IntoIterator<Item = T>,
    is_secret: bool,
) -> String {
    let mut digest = digest(parts);
    if is_secret {
        digest.insert(0, MARK);
    }
    digest
}

/// Whether a key of the store holds a marked digest.
pub(crate) fn is_secret(key: &str) -> bool {
    key.contains(MARK)
}

/// `key`, with `keyed` applied to each marked digest in it.
pub(super) fn with_each_keyed(key: &str, keyed: impl Fn(&str) -> String) -> String {
    let mut pieces = key.split(MARK);
    let mut whole = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (digest, rest) = piece.split_at_checked(DIGEST_LENGTH).unwrap_or((piece, ""));
        whole += &keyed(digest);
        whole += rest;
    }
    whole
}
