//! Serving on standard input and output.

mod serve;
mod streams;
mod transport;
