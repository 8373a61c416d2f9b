//! Serving over Streamable HTTP.

mod listener;
mod options;
mod service;
mod sessions;

pub use self::options::HttpOptions;
