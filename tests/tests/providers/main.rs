//! Each API's shapes, tool choice, and the loop.

mod agent;
mod chat;
mod choice;
mod interrupted;
mod recorded;
mod views;
mod wire;
