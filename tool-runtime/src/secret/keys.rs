//! The host's keys. Stores hold what they make, so each recipe is part of the stored format.

use std::fmt::{self, Debug};
use std::str::FromStr;

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use chacha20poly1305::aead::Aead;
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use hmac_sha256::HMAC;

use super::sealer::Sealer;
use crate::store::{StoreError, StoreErrorKind};
use crate::util::token::random_bytes;

const MIN_KEY_BYTES: usize = 32;
const NONCE_BYTES: usize = 24;

/// The keys with which `sensitive` values are stored and saved.
///
/// Pending calls and saved texts are sealed with XChaCha20-Poly1305. The lookups and counts that
/// go by a secret are kept under HMAC-SHA-256 digests.
///
/// ```
/// use tool_runtime::{SecretKeys, catalog, tool};
///
/// /// Charges a card.
/// #[tool(approval)]
/// fn charge(
///     /// The card's number.
///     #[arg(sensitive)]
///     card: &str,
/// ) {
/// }
///
/// # pollster::block_on(async {
/// # let from_your_vault = "5f0c1b6e4a8d92377e51c0aa3b9f6d24";
/// let keys = SecretKeys::new([from_your_vault])?;
/// let dispatcher = catalog![charge]?.bind(()).with_secret_keys(keys);
/// let session = dispatcher.session();
/// session.call("charge", r#"{"card": "4111 1111 1111 1111"}"#).await;
///
/// let saved = session.save().await?;
/// assert!(!saved.contains("4111 1111"));
/// assert_eq!(dispatcher.restore(&saved).await?.pending().await?.len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(()) }).unwrap();
/// ```
#[derive(Clone)]
pub struct SecretKeys(Vec<Key>);

/// Each use has a key of its own, derived from the host's.
#[derive(Clone)]
struct Key {
    cipher: XChaCha20Poly1305,
    for_digests: [u8; 32],
}

impl SecretKeys {
    /// The first key seals. Each of them opens what it has sealed, and counts are kept under all of
    /// them, so keep an old key in the list for as long as what it stored must last.
    ///
    /// A key must be random, as the output of `openssl rand -hex 32` is. A password will not do.
    ///
    /// # Errors
    /// If there is no key, or one is shorter than 32 bytes.
    pub fn new(keys: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<Self, StoreError> {
        let mut derived: Vec<Key> = Vec::new();
        for key in keys {
            let key = Key::derive(key.as_ref()).ok_or_else(too_short)?;
            // A key that is listed twice would count each call twice.
            if derived.iter().all(|own| own.for_digests != key.for_digests) {
                derived.push(key);
            }
        }
        if derived.is_empty() {
            return Err(too_short());
        }
        Ok(Self(derived))
    }
}

/// Reads keys with commas between them, as an environment variable holds them.
impl FromStr for SecretKeys {
    type Err = StoreError;

    fn from_str(text: &str) -> Result<Self, StoreError> {
        Self::new(text.split(',').map(str::trim))
    }
}

impl Debug for SecretKeys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKeys").finish_non_exhaustive()
    }
}

impl Key {
    fn derive(key: &[u8]) -> Option<Self> {
        (key.len() >= MIN_KEY_BYTES).then(|| Self {
            cipher: XChaCha20Poly1305::new(&HMAC::mac("tool-runtime seal", key).into()),
            for_digests: HMAC::mac("tool-runtime digest", key),
        })
    }
}

impl Sealer for SecretKeys {
    fn key_count(&self) -> usize {
        self.0.len()
    }

    fn keyed(&self, digest: &str, place: usize) -> String {
        URL_SAFE_NO_PAD.encode(HMAC::mac(digest, self.0[place].for_digests))
    }

    fn seal(&self, text: &str) -> String {
        let nonce = random_bytes::<NONCE_BYTES>();
        let sealed = self.0[0]
            .cipher
            .encrypt(&nonce.into(), text.as_bytes())
            .expect("the cipher takes up to 256 GiB");
        URL_SAFE_NO_PAD.encode([&nonce[..], &sealed].concat())
    }

    fn open(&self, sealed: &str) -> Option<String> {
        let bytes = URL_SAFE_NO_PAD.decode(sealed).ok()?;
        let (nonce, sealed) = bytes.split_first_chunk::<NONCE_BYTES>()?;
        let open = |key: &Key| key.cipher.decrypt(nonce.into(), sealed).ok();
        String::from_utf8(self.0.iter().find_map(open)?).ok()
    }
}

fn too_short() -> StoreError {
    let message = format!(
        "a secret key needs at least {MIN_KEY_BYTES} random bytes; \
         `openssl rand -hex 32` makes one"
    );
    StoreError::new(StoreErrorKind::Configuration, message)
}
