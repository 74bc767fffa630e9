//! The characters that stand for digits.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use itertools::Itertools;

use crate::puzzle::{Parsed, PuzzleError, refuse};

/// The order that ranges follow, so that `0-F` runs on from the digits into the letters.
const ORDER: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
pub(super) const RANKS: usize = ORDER.len();
/// The numerals 1 to 9 write any grid up to this side. A larger one needs letters or numbers.
pub(super) const NUMERALS: usize = 9;
/// People count from 1, from 0 or from A, and in that order of likelihood.
pub(super) const FIRST_RANKS: [usize; 3] = [1, 0, 10];
/// What large grids use when they run out of letters.
const MARKS: &[u8] = b"?@$&*";

/// One character for each digit of a grid, the smallest first. It is parsed from characters and
/// ranges, such as `1-9A-C`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alphabet(Arc<str>);

impl Alphabet {
    /// `side` characters in a row from the rank `first`, if there are that many.
    pub(super) fn counting_from(first: usize, side: usize) -> Option<Self> {
        Some(Self(ORDER[first..].get(..side)?.into()))
    }

    pub(super) fn symbols(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// The alphabet in ranges, such as `1-9A-G`.
    pub(super) fn abridged(&self) -> String {
        let runs = self.symbols().chunk_by(|left, right| left + 1 == *right);
        let range = |run: &[u8]| match run {
            [first, _, .., last] => vec![*first, b'-', *last],
            _ => run.to_vec(),
        };
        runs.flat_map(range).map(char::from).collect()
    }

    /// The digit that a character stands for. Case matters only where the alphabet has both.
    pub(super) fn digit(&self, symbol: u8) -> Option<u8> {
        let symbol = char::from(symbol);
        let loose = || self.0.find(|own: char| own.eq_ignore_ascii_case(&symbol));
        self.0
            .find(symbol)
            .or_else(loose)
            .map(|index| index as u8 + 1)
    }

    /// This alphabet in one letter case, unless it needs both.
    pub(super) fn in_case(&self, lower: bool) -> Self {
        let changed = if lower {
            self.0.to_ascii_lowercase()
        } else {
            self.0.to_ascii_uppercase()
        };
        changed.parse().unwrap_or_else(|_| self.clone())
    }
}

/// The place of a digit or a letter of either case in `0-9A-Z`.
pub(super) fn rank(symbol: u8) -> Option<usize> {
    let rank = char::from(symbol).to_digit(RANKS as u32)?;
    Some(rank as usize)
}

/// The characters that some characters and ranges stand for.
fn expand(mut text: &[u8]) -> Option<String> {
    let mut symbols = String::new();
    while let [first, b'-', last, rest @ ..] | [first @ last, rest @ ..] = text {
        match (rank(*first), rank(*last)) {
            _ if first == last && MARKS.contains(first) => symbols.push(char::from(*first)),
            (Some(from), Some(to)) if from <= to => match last.is_ascii_lowercase() {
                true => symbols += &ORDER[from..=to].to_ascii_lowercase(),
                false => symbols += &ORDER[from..=to],
            },
            _ => return None,
        }
        text = rest;
    }
    Some(symbols)
}

impl FromStr for Alphabet {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Parsed<Self> {
        match expand(text.trim().as_bytes()) {
            Some(all) if all.len() > 1 && all.chars().all_unique() => Ok(Self(all.into())),
            _ => refuse!(
                "{text:?} is not an alphabet; give each digit's character once, as ASCII letters, \
                 digits, the marks ?@$&* or ranges such as 0-F, 1-9A-G or A-P"
            ),
        }
    }
}

impl fmt::Display for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// How the digits of a puzzle were written, and so how those of its answer are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    /// Numbers from 1, with spaces between them above side 9.
    Numbers,
    /// Numbers from 0, with spaces between them.
    NumbersFromZero,
    /// One character a cell.
    Characters(Alphabet),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_expanded() {
        for (text, symbols) in [
            ("0-F", "0123456789ABCDEF"),
            ("1-9a-c", "123456789abc"),
            ("WORD", "WORD"),
            ("A-Ba-b", "ABab"),
        ] {
            assert_eq!(&*text.parse::<Alphabet>().unwrap().0, symbols);
        }
        for text in ["", "F-0", "B-A", "1-9-", "ABCA", "12.4", "äöüß"] {
            assert!(text.parse::<Alphabet>().is_err(), "{text}");
        }
    }
}
