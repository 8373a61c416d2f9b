//! The tests that every store must pass, for whoever writes one.
//!
//! ```
//! use tool_runtime::Store;
//! use tool_runtime::store::suite;
//!
//! # pollster::block_on(async {
//! let store = Store::memory();
//! suite::run(|| async { Ok(store.clone()) }).await?;
//! # Ok::<(), suite::SuiteError>(())
//! # }).unwrap();
//! ```

mod build;
mod case;
mod cases;
mod error;
mod expect;
mod run;
mod stage;

pub use self::error::SuiteError;
pub use self::run::run;
