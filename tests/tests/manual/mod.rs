//! What the doctests cannot check of the manual.

mod pages;
mod samples;
