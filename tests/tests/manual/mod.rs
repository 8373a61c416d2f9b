//! What the doctests cannot check of the manual.

mod commands;
mod pages;
mod policies;
mod samples;
