//! The public face of a store, with a constructor for each kind.

use std::fmt::{self, Debug};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::backend::{Backend, Ledger};
use super::error::StoreError;
use super::memory::Memory;
use super::scope::{Scope, Time};

/// Where sessions keep what they remember. Cheap to clone; clones are the same store.
///
/// A `Store` is a [`Backend`] too, so that a backend of your own can wrap one.
///
/// ```
/// use tool_runtime::{Store, catalog, tool};
///
/// /// Pages the engineer on call.
/// #[tool(max_calls = 1)]
/// fn page() {}
///
/// let store = Store::memory();
/// let first = catalog![page]?.bind(()).with_store(store.clone());
/// let second = catalog![page]?.bind(()).with_store(store);
///
/// // The second dispatcher knows of the call that the first one ran.
/// assert!(first.conversation("chat-7").call_blocking("page", "{}").is_ok());
/// assert!(!second.conversation("chat-7").call_blocking("page", "{}").is_ok());
/// # Ok::<(), tool_runtime::CatalogError>(())
/// ```
#[derive(Clone)]
pub struct Store {
    backend: Arc<dyn Backend>,
    /// Only a store in memory has it, since any other may be older than this process.
    has_old_tallies: Option<Arc<AtomicBool>>,
}

impl Store {
    /// On a backend of your own. The [`store`](crate::store) module says what it must do.
    pub fn new(backend: impl Backend + 'static) -> Self {
        Self {
            backend: Arc::new(backend),
            has_old_tallies: None,
        }
    }

    /// In this process, for up to 100,000 named or saved conversations and 1 GiB.
    pub fn memory() -> Self {
        Self::memory_with_capacity(100_000)
    }

    /// In this process, for up to this many named or saved conversations. An unnamed session that
    /// was never saved takes no place, and is freed when it is dropped. No
    /// [caller](crate::Dispatcher::for_caller) gets more than nine tenths of the places that the
    /// others leave.
    pub fn memory_with_capacity(conversations: usize) -> Self {
        Self::memory_with_bounds(conversations, 1 << 30)
    }

    /// Like [`memory_with_capacity`](Self::memory_with_capacity), where those conversations and their
    /// callers may take about this many bytes. One caller gets three quarters of them. What is common to
    /// everyone, such as the records of `once_per`, may take as many again.
    ///
    /// To make room, the store forgets the lookups of the idlest conversations. If that is not
    /// enough, a call that needs the store to keep more is refused.
    pub fn memory_with_bounds(conversations: usize, bytes: usize) -> Self {
        let memory = Memory::new(conversations, bytes);
        Self {
            has_old_tallies: Some(memory.has_old_tallies.clone()),
            backend: Arc::new(memory),
        }
    }

    /// In the SQLite file at `path`, shared by every process on this machine that opens the file.
    ///
    /// The file is created if it is not there, and only its owner may then read it. A call's counts
    /// are on the disk before its body starts. The store has a thread of its own, so it holds up no
    /// executor and needs none. The file must not be on a network file system.
    ///
    /// # Errors
    /// If the file cannot be opened, is no store, or was written by a later release.
    #[cfg(feature = "sqlite")]
    pub fn sqlite(path: impl AsRef<std::path::Path>) -> Result<Self, StoreError> {
        Ok(Self::new(super::sqlite::Sqlite::open(path.as_ref())?))
    }

    /// On the Redis or Valkey server at `url`, shared by every process that uses it. For a cluster,
    /// `url` is that of any of its nodes. Calls need a tokio runtime. It connects on first use, and
    /// again by itself after an outage or a failover. Windows go by the server's clock, unless the
    /// dispatcher has [a clock of its own](crate::Dispatcher::with_clock).
    ///
    /// A server that may evict keys, or that denies `INFO` to scripts, is refused at each call and by
    /// [`check_store`](crate::Dispatcher::check_store).
    ///
    /// # Errors
    /// If `url` is not a Redis URL, or is a `rediss://` one and the feature `redis-tls` is off.
    #[cfg(feature = "redis")]
    pub fn redis(url: &str) -> Result<Self, StoreError> {
        Ok(Self::new(super::redis::Redis::new(url, None)?))
    }

    /// Like [`redis`](Self::redis), for one of several applications on a server. Stores with
    /// different namespaces share nothing, even where their callers and conversations have one name.
    ///
    /// # Errors
    /// As for `redis`, or if `namespace` is not made of ASCII letters, digits, `_`, `-` and `.`.
    #[cfg(feature = "redis")]
    pub fn redis_with_namespace(url: &str, namespace: &str) -> Result<Self, StoreError> {
        Ok(Self::new(super::redis::Redis::new(url, Some(namespace))?))
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.backend, &other.backend)
    }

    /// Whether it may hold tallies that release 0.1.0 made, which guards must then ask for too. They
    /// get into memory only with a saved session.
    pub(crate) fn may_have_old_tallies(&self) -> bool {
        let has_old_tallies = self.has_old_tallies.as_ref();
        has_old_tallies.is_none_or(|flag| flag.load(Ordering::SeqCst))
    }
}

impl Backend for Store {
    fn name(&self) -> &str {
        self.backend.name()
    }

    fn open(&self, scope: &Scope, time: Time) -> Result<Box<dyn Ledger>, StoreError> {
        self.backend.open(scope, time)
    }

    fn is_in_process(&self) -> bool {
        self.backend.is_in_process()
    }
}

impl Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").finish_non_exhaustive()
    }
}
