//! The flags that set the dispatcher up, shared by the commands that run tools.

use std::fs::File;
use std::path::PathBuf;

use clap::Args;

use super::input;
use super::status::Failure;
use crate::dispatch::Dispatcher;

#[derive(Args, Default)]
pub(super) struct DispatcherFlags {
    /// Refuse what would be repaired
    #[arg(long)]
    exact: bool,
    /// Append a line of JSON to this file for every call
    #[arg(long, value_name = "FILE")]
    audit: Option<PathBuf>,
    /// Keep lookups, counts and approvals on this Redis server
    #[cfg(feature = "redis")]
    #[arg(long, value_name = "URL")]
    redis: Option<String>,
}

impl DispatcherFlags {
    pub(super) fn apply(self, mut dispatcher: Dispatcher) -> Result<Dispatcher, Failure> {
        if self.exact {
            dispatcher = dispatcher.with_repair(false);
        }
        if let Some(path) = &self.audit {
            let log = File::options()
                .create(true)
                .append(true)
                .open(path)
                .map_err(|error| input::in_file(path, error))?;
            dispatcher = dispatcher.with_audit(log);
        }
        #[cfg(feature = "redis")]
        if let Some(url) = &self.redis {
            dispatcher = dispatcher.with_store(crate::store::Store::redis(url)?);
        }
        Ok(dispatcher)
    }
}
