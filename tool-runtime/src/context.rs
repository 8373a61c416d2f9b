//! What a tool gets from the host and never from the model: state, caller values, progress, cancellation.

use std::any::{Any, type_name};
use std::collections::HashMap;
use std::fmt::{self, Debug};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};

use crate::error::ToolError;
use crate::sync::lock;

pub(crate) type Erased = dyn Any + Send + Sync;

/// A catalog's state that can lend a `T` to `#[state]` parameters.
///
/// Every type provides itself, and [`#[derive(State)]`](macro@crate::State) provides each field.
#[diagnostic::on_unimplemented(
    message = "the catalog's state, `{Self}`, does not provide `{T}`",
    label = "this tool or one of its rules takes `#[state] _: &{T}`",
    note = "write `catalog![state: {T}; ..]`, or give the state a field of that type and `#[derive(State)]`"
)]
pub trait Provides<T: ?Sized> {
    /// Lends the value.
    fn provide(&self) -> &T;
}

#[diagnostic::do_not_recommend]
impl<T> Provides<T> for T {
    fn provide(&self) -> &T {
        self
    }
}

/// What a `#[context]` parameter gets: the session's values, and this call's progress and cancellation.
#[derive(Clone, Default)]
pub struct Context {
    pub(crate) session: Arc<str>,
    pub(crate) values: Values,
    pub(crate) control: Control,
}

impl Context {
    /// The [session's id](crate::Session::id), for state that a tool keeps for each conversation.
    /// Over MCP without conversations, it names the caller.
    pub fn session_id(&self) -> &str {
        &self.session
    }

    /// The value of this type that the host put on the session.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.values
            .0
            .iter()
            .rev()
            .find_map(|value| value.downcast_ref())
    }

    /// Like [`get`](Self::get), for a value without which the tool must not run.
    ///
    /// # Errors
    /// An `internal_error` if the host put no such value on the session.
    pub fn require<T: Any>(&self) -> Result<&T, ToolError> {
        self.get().ok_or_else(|| {
            ToolError::internal(format_args!("the session has no `{}`", type_name::<T>()))
        })
    }

    /// Tells the host how far the call has come, if it listens.
    pub fn progress(&self, progress: Progress) {
        self.control
            .on_progress
            .iter()
            .for_each(|listener| listener(&progress));
    }

    /// Whether the host has cancelled the call. An async body is dropped at its next `.await`
    /// anyway, so this is for long stretches without one.
    pub fn is_cancelled(&self) -> bool {
        self.control
            .cancellation
            .as_ref()
            .is_some_and(Cancellation::is_cancelled)
    }
}

impl Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").finish_non_exhaustive()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Values(Arc<[Arc<Erased>]>);

impl Values {
    pub(crate) fn with(&self, value: Arc<Erased>) -> Self {
        let others = self
            .0
            .iter()
            .filter(|other| (***other).type_id() != (*value).type_id());
        Self(others.cloned().chain([value.clone()]).collect())
    }
}

/// How far a call has come.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The work done, in any unit. It should only grow.
    pub done: f64,
    /// All the work, if known.
    pub total: Option<f64>,
    /// What is going on, for a person.
    pub message: Option<String>,
}

impl Progress {
    /// This much work is done.
    pub fn new(done: impl Into<f64>) -> Self {
        Self {
            done: done.into(),
            total: None,
            message: None,
        }
    }

    /// Sets the total.
    #[must_use]
    pub fn of(self, total: impl Into<f64>) -> Self {
        Self {
            total: Some(total.into()),
            ..self
        }
    }

    /// Sets the message.
    #[must_use]
    pub fn with_message(self, message: impl Into<String>) -> Self {
        Self {
            message: Some(message.into()),
            ..self
        }
    }
}

type Listener = dyn Fn(&Progress) + Send + Sync;

/// The host's side of progress and cancellation.
#[derive(Clone, Default)]
pub(crate) struct Control {
    pub cancellation: Option<Cancellation>,
    pub on_progress: Option<Arc<Listener>>,
}

/// Cancels calls from elsewhere. See [`Session::with_cancellation`](crate::Session::with_cancellation).
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<Signal>);

#[derive(Debug, Default)]
struct Signal {
    cancelled: AtomicBool,
    next_waiter: AtomicU64,
    waiters: Mutex<HashMap<u64, Waker>>,
}

impl Cancellation {
    /// One that is not cancelled yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Cancels the calls that watch this value or a clone of it, now and from now on.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::SeqCst);
        let waiters = std::mem::take(&mut *lock(&self.0.waiters));
        waiters.into_values().for_each(Waker::wake);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::SeqCst)
    }

    pub(crate) fn waiter(&self) -> Waiter<'_> {
        Waiter {
            cancellation: self,
            id: self.0.next_waiter.fetch_add(1, Ordering::Relaxed),
        }
    }
}

pub(crate) struct Waiter<'a> {
    cancellation: &'a Cancellation,
    id: u64,
}

impl Waiter<'_> {
    pub(crate) fn poll(&self, waker: &Waker) -> Poll<()> {
        lock(&self.cancellation.0.waiters).insert(self.id, waker.clone());
        if self.cancellation.is_cancelled() {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        lock(&self.cancellation.0.waiters).remove(&self.id);
    }
}
