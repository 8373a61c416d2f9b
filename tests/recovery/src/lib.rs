//! Measures whether a model's next reply is right after a wrong call.

mod case;
mod catalogs;
mod loopback;
mod ours;
mod relay;
mod rmcp_server;
mod run;
mod summary;
mod way;

pub use crate::case::Half;
pub use crate::run::{Model, run};
pub use crate::summary::summary;
pub use crate::way::Way;
