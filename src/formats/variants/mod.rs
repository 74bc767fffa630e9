//! The text of puzzles with other rules than the classic ones.

mod declared;
mod ids;
mod ipuz;
mod plain;
mod tatham;
#[cfg(test)]
mod tests;

pub(super) use declared::{declared, may_declare, sign};
pub(super) use ids::import;
pub(super) use ipuz::Ipuz;
pub(super) use plain::{is_heading, read};
