//! Tells what the script did not do, and whether trying again can help with an error.

use std::error::Error;
use std::io;
use std::sync::Arc;

use redis::{ErrorKind, RedisError};

use crate::store::error::{StoreError, StoreErrorKind};

/// The scope is not there, and the request was only for one that is.
pub(super) const ABSENT: &str = "absent";
/// One run has not ended all the timed entries that are over, so the request must be sent again.
pub(super) const BEHIND: &str = "behind";

const RIGHTS: &str = "allow the account `+@read +@write +@scripting +info +time +select +ping \
                      +asking +cluster|slots` on `~tool-runtime:*`";

/// The script's answer, unless that says why the server cannot be used.
pub(super) fn accepted(answer: String) -> Result<String, StoreError> {
    let (kind, message) = match answer.as_str() {
        "no INFO" => (
            StoreErrorKind::Configuration,
            "Redis does not give scripts the `INFO` by which the store tells a restart or a \
             failover; allow it with `ACL SETUSER <account> +info`, or use a server that has it",
        ),
        "may evict" => (
            StoreErrorKind::Configuration,
            "Redis may evict keys, which would let a spent budget be spent again; \
             set its `maxmemory-policy` to `noeviction`",
        ),
        "out of memory" => (
            StoreErrorKind::Unavailable,
            "Redis has reached its `maxmemory`, and takes no new count or lookup",
        ),
        _ => return Ok(answer),
    };
    Err(StoreError::new(kind, message))
}

pub(super) fn store_error(error: RedisError) -> StoreError {
    let (kind, message) = match setting_to_change(&error) {
        Some(advice) => (
            StoreErrorKind::Configuration,
            format!("Redis: {error}; {advice}"),
        ),
        None => (StoreErrorKind::Unavailable, format!("Redis: {error}")),
    };
    StoreError::new(kind, message).caused_by(error)
}

fn setting_to_change(error: &RedisError) -> Option<&'static str> {
    // Each version of the server has its own words, and none has a code, for a script's refusal.
    const REFUSALS: [&str; 5] = [
        "no permissions",
        "unknown command",
        "ACL failure",
        "The user executing the script",
        "not allowed from script",
    ];
    let text = error.to_string();
    if error.kind() == ErrorKind::AuthenticationFailed
        || matches!(error.code(), Some("NOAUTH" | "WRONGPASS"))
    {
        Some("correct the account and the password in the URL")
    } else if error.code() == Some("NOPERM") || REFUSALS.iter().any(|words| text.contains(words)) {
        Some(RIGHTS)
    } else if error.kind() == ErrorKind::InvalidClientConfig || text.contains("switch database") {
        Some("correct the URL")
    } else if is_a_failed_handshake(error) {
        Some("check the server's certificate, and name a private authority in SSL_CERT_FILE")
    } else {
        None
    }
}

/// rustls reports what it refuses as invalid data.
fn is_a_failed_handshake(error: &RedisError) -> bool {
    // The client shares the cause between the clones of its error.
    let shared = error
        .source()
        .and_then(|source| source.downcast_ref::<Arc<dyn Error + Send + Sync>>());
    let cause = shared.and_then(|shared| shared.downcast_ref::<io::Error>());
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::InvalidData)
}
