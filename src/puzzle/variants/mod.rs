//! Puzzles with other rules than the classic ones: how they are built, read, written and drawn.

mod declared;
mod draw;
pub(super) mod error;
mod ids;
mod ipuz;
mod plain;
mod tatham;
#[cfg(test)]
mod tests;
pub(super) mod variant;

pub(crate) use declared::{declared, may_declare, sign};
pub(crate) use ids::import;
pub(crate) use ipuz::Ipuz;
pub(crate) use plain::{is_heading, read};
