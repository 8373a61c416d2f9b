//! The cases, in one file for each part of the contract.

mod all;
mod bounds;
mod callers;
mod giving_back;
mod marks;
mod parcels;
mod races;
mod retention;
mod saving;
mod tallies;
mod transactions;
mod windows;

pub(super) use self::all::all;
