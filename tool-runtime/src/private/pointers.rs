//! Finds `&self`, or a trait object such as `&dyn Repository`, in the state.
//!
//! The state may provide the value itself, or hold it behind a pointer, or both. Rust has no "or"
//! between bounds, so each way has a marker type, and `catalog!` passes the literal `0` for rustc
//! to infer the marker from. Where both ways are open, a literal falls back to `i32`, so a
//! hand-written `Provides` wins. A tool has one marker for its trait objects, and one for `self`.

use std::sync::Arc;

use crate::context::Provides;

/// A state that can lend a `T`, in the way that `Marker` stands for.
#[diagnostic::on_unimplemented(
    message = "the catalog's state, `{Self}`, does not provide `{T}`",
    label = "this tool or one of its rules takes a `&{T}`",
    note = "make the catalog's state a `{T}` or an `Arc` of one, or give it a field of either type, \
            written without an alias, and `#[derive(State)]`"
)]
pub trait LendsTarget<T: ?Sized, Marker> {
    /// Lends the value.
    fn lend(&self) -> &T;
}

#[diagnostic::do_not_recommend]
impl<S: Provides<T>, T: ?Sized> LendsTarget<T, i32> for S {
    fn lend(&self) -> &T {
        self.provide()
    }
}

#[diagnostic::do_not_recommend]
impl<S: Holds<T>, T: ?Sized> LendsTarget<T, u8> for S {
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
