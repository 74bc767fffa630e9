//! The commands, run as a user runs them. One binary, since each costs a link.

mod experiment;
mod figures;
mod generate;
mod lab;
mod model;
mod reading;
mod report;
mod resume;
mod solve;
mod studies;
mod support;
mod variants;
