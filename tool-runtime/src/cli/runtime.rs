//! Starts the tokio runtime on which tools, requests to a model and servers run.

use std::io;

use tokio::runtime::{Builder, Runtime};

pub(super) fn start() -> io::Result<Runtime> {
    Builder::new_multi_thread().enable_all().build()
}
