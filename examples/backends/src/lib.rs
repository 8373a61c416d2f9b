//! Tools as envelopes round what already exists. Each public module has a wrapper and, but for
//! Redis, its server.

pub mod graphql;
pub mod grpc;
mod loopback;
pub mod rest;
pub mod stock;
