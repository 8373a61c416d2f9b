//! Identifiers that cannot be guessed, and digests that keep values out of stored keys.

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

/// `BYTES` random bytes, in hexadecimal, which models copy more reliably than mixed case.
pub(crate) fn random<const BYTES: usize>() -> String {
    let mut text = String::with_capacity(2 * BYTES);
    for byte in random_bytes::<BYTES>() {
        text.extend(char::from_digit(u32::from(byte >> 4), 16));
        text.extend(char::from_digit(u32::from(byte & 15), 16));
    }
    text
}

pub(crate) fn random_number() -> u64 {
    u64::from_le_bytes(random_bytes())
}

pub(crate) fn random_bytes<const BYTES: usize>() -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the operating system provides random numbers");
    bytes
}

pub(crate) const DIGEST_LENGTH: usize = 43;

/// Stored sessions hold these, so the recipe is part of their format.
pub(crate) fn digest<T: AsRef<str>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hash = hmac_sha256::Hash::new();
    for part in parts {
        hash.update((part.as_ref().len() as u64).to_be_bytes());
        hash.update(part.as_ref());
    }
    URL_SAFE_NO_PAD.encode(hash.finalize())
}
