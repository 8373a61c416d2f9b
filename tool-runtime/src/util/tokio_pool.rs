//! The default pool of the hosts that run on tokio: its blocking threads, so that a body still
//! finds the runtime that it was called on.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use super::sync::lock;

/// Half of tokio's default, which also serves files and name resolution.
const MAX_THREADS: usize = 256;
const MAX_THREADS_OF_ONE_CALLER: usize = 192;

// The bounds are for the process, since a host may have an agent for each conversation.
static THREADS: Semaphore = Semaphore::const_new(MAX_THREADS);
static SHARES: Mutex<BTreeMap<String, Arc<Semaphore>>> = Mutex::new(BTreeMap::new());

pub(crate) fn spawn(task: Box<dyn FnOnce() + Send>, caller: Option<&str>) {
    let Ok(runtime) = Handle::try_current() else {
        return task();
    };
    let share = caller.map(CallerThreads::of);
    runtime.spawn(async move {
        let _own_turn = match &share {
            Some(share) => Some(share.threads.acquire().await),
            None => None,
        };
        let _turn = THREADS.acquire().await;
        _ = tokio::task::spawn_blocking(task).await;
    });
}

/// One caller's threads. They are forgotten with the caller's last task.
struct CallerThreads {
    caller: String,
    threads: Arc<Semaphore>,
}

impl CallerThreads {
    fn of(caller: &str) -> Self {
        let mut shares = lock(&SHARES);
        let new = || Arc::new(Semaphore::new(MAX_THREADS_OF_ONE_CALLER));
        Self {
            caller: caller.to_owned(),
            threads: shares.entry(caller.to_owned()).or_insert_with(new).clone(),
        }
    }
}

impl Drop for CallerThreads {
    fn drop(&mut self) {
        let mut shares = lock(&SHARES);
        // The reference is given up under the lock, so that exactly one task sees itself as the last.
        self.threads = Arc::new(Semaphore::new(0));
        if shares
            .get(&self.caller)
            .is_some_and(|threads| Arc::strong_count(threads) == 1)
        {
            shares.remove(&self.caller);
        }
    }
}
