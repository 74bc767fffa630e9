//! The text of puzzles with other rules than the classic ones.

mod declared;
pub(super) mod fpuzzles;
mod ids;
pub(super) mod ipuz;
mod plain;
mod tatham;
#[cfg(test)]
mod tests;

pub(super) use declared::{declared, may_declare, sign};
pub(super) use ids::game_id;
pub(super) use plain::{is_heading, read};

/// A number in plain digits.
fn number<T: std::str::FromStr>(text: &str) -> Option<T> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| is_plain)
}

/// The digits at the start of `text`, and the rest.
fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}
