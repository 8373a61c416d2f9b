//! Keeps `sensitive` values, and the digests that would give them away, from leaving the process.
//!
//! A guard marks each digest that it makes from a secret. Before the store sees such a digest, the
//! host's keys are applied to it. A text that holds a secret is sealed. Without keys, both may only
//! go to a store that is in this process.

pub(crate) mod digests;
mod keyed;
#[cfg(feature = "seal")]
mod keys;
mod sealer;

pub(crate) use self::keyed::KeyedTransaction;
#[cfg(feature = "seal")]
pub use self::keys::SecretKeys;
pub(crate) use self::sealer::{SealedText, Sealer, no_keys, open};
