//! The commands, run as a user runs them. One binary, since each costs a link.

mod answers;
mod experiment;
mod figures;
mod generate;
mod lab;
mod layers;
mod library;
mod model;
#[cfg(unix)]
mod programs;
mod reading;
mod report;
mod resume;
mod solve;
mod store;
mod studies;
mod support;
mod tune;
mod variants;
mod verdicts;
mod verify;
