//! Serving on standard input and output.

mod backlog;
mod serve;
mod streams;
mod transport;
