//! Measures whether a model's next reply is right after a wrong call.

mod case;
mod catalogs;
mod loopback;
mod relay;
mod rmcp_server;
mod run;
mod summary;

pub use crate::case::Half;
pub use crate::run::{Model, Way, run};
pub use crate::summary::summary;
