//! The report of an eval, as one HTML page that needs no other file.
//!
//! maud escapes all that is put into a page. The page also forbids scripts and requests, so a
//! model's text can do nothing there.

mod document;
mod mistakes;
mod rates;
mod trace;

pub(super) use self::document::{of_comparison, of_run};
