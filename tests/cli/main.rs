//! The commands, run as a user runs them. One binary, since each costs a link.

mod generate;
mod model;
mod reading;
mod support;
mod variants;
