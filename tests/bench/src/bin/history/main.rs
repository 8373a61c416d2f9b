//! What a guarded call costs after a long history, as a multiple of its cost after a short one.
//! The argument `sqlite` takes a SQLite file in place of the store in memory.
//!
//! With the feature `dogwood`, the interpreter of `dogwood-language` is measured beside it, and the
//! argument `compare` plays random histories against both and reports each difference.

mod case;
#[cfg(feature = "dogwood")]
mod compare;
mod cost;
#[cfg(feature = "dogwood")]
mod dogwood;
mod ours;

use std::process::ExitCode;

use crate::ours::Ours;

fn main() -> ExitCode {
    match std::env::args().nth(1).as_deref() {
        None => cost::run(Ours::in_memory),
        Some("sqlite") => cost::run(Ours::on_sqlite),
        #[cfg(feature = "dogwood")]
        Some("compare") => compare::run(),
        Some(_) => {
            eprintln!(
                "The arguments are `sqlite`, and `compare`, which needs the feature `dogwood`."
            );
            ExitCode::FAILURE
        }
    }
}
