//! What these tests share: the bank's folder, clients, processes, and ways to wait.

pub mod folder;
pub mod hosts;
pub mod http;
pub mod legacy;
pub mod messages;
#[cfg(unix)]
pub mod process;
#[path = "../../../src/bin/bank/tools.rs"]
mod tools;

use std::time::Duration;

/// Only a test that fails waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Waits for `work`, and fails the test if it hangs.
pub async fn soon<T>(what: &str, work: impl Future<Output = T>) -> T {
    match tokio::time::timeout(PATIENCE, work).await {
        Ok(value) => value,
        Err(_) => panic!("gave up waiting for {what}"),
    }
}

/// Waits until `is_met` says so.
pub async fn until(what: &str, mut is_met: impl FnMut() -> bool) {
    soon(what, async {
        while !is_met() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    })
    .await;
}
