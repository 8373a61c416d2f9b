//! Finds a trait object in the state, for a parameter such as `#[state] repo: &dyn Repository`.
//!
//! The state may provide the object itself, or hold it behind a pointer, or both. Rust has no "or"
//! between bounds, so each way has a marker type, and `catalog!` passes the literal `0` for rustc
//! to infer the marker from. Where both ways are open, a literal falls back to `i32`, so a
//! hand-written `Provides` wins.

use std::sync::Arc;

use crate::context::Provides;

/// A state that can lend the trait object `T`, in the way that `Marker` stands for.
#[diagnostic::on_unimplemented(
    message = "the catalog's state, `{Self}`, does not provide `{T}`",
    label = "this tool or one of its rules takes `#[state] _: &{T}`",
    note = "write `catalog![state: Arc<{T}>; ..]`, or give the state a field of that type and \
            `#[derive(State)]`"
)]
pub trait LendsObject<T: ?Sized, Marker> {
    /// Lends the object.
    fn lend(&self) -> &T;
}

#[diagnostic::do_not_recommend]
impl<S: Provides<T>, T: ?Sized> LendsObject<T, i32> for S {
    fn lend(&self) -> &T {
        self.provide()
    }
}

#[diagnostic::do_not_recommend]
impl<S: Holds<T>, T: ?Sized> LendsObject<T, u8> for S {
    fn lend(&self) -> &T {
        self.held()
    }
}

/// A pointer to `T`, or a `#[derive(State)]` struct with such a field.
pub trait Holds<T: ?Sized> {
    /// Follows the pointer.
    fn held(&self) -> &T;
}

impl<T: ?Sized> Holds<T> for Arc<T> {
    fn held(&self) -> &T {
        self
    }
}

impl<T: ?Sized> Holds<T> for Box<T> {
    fn held(&self) -> &T {
        self
    }
}
