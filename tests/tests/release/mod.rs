//! What a release promises beyond its signatures: that the files and entries which it stored can
//! still be read, and that its types and futures can still cross threads.
//!
//! The samples in `v1/` were written by the code of commit 11f6bd6, with the tools in `shop.rs`.
//! Those in `v2/` were written by release 0.1.0, commit 0f2790c, with the tools in `hotel.rs`,
//! `ledger.rs` and `locker.rs`. Those in `v3/` were written by release 0.2.0. Never write them again with newer code: a new format gets a new folder.

mod auto_traits;
mod conversation;
mod files;
mod hotel;
mod ledger;
mod locker;
mod mcp_client;
mod redis;
mod redis_dump;
mod secrets;
mod shop;
mod spellings;
mod stay;
mod stay_formats;
