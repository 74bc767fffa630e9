//! The characters that stand for digits.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

/// The order that ranges follow, so that `0-F` runs on from the digits into the letters.
const ORDER: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
pub(super) const RANKS: usize = ORDER.len();
/// The numerals 1 to 9 write any grid up to this side. A larger one needs letters or numbers.
pub(super) const NUMERALS: usize = 9;
/// The rank of `A`.
pub(super) const FIRST_LETTER: usize = 10;
/// People count from 1, from 0 or from A, and in that order of likelihood.
pub(super) const FIRST_RANKS: [usize; 3] = [1, 0, FIRST_LETTER];
/// What large grids use when they run out of letters.
const MARKS: &[u8] = b"?@$&*";

/// One character for each digit of a grid, the smallest first.
///
/// ```
/// use sudoku_bench::formats::Alphabet;
///
/// let alphabet: Alphabet = "1-9A-C".parse()?;
/// assert_eq!(alphabet.to_string(), "123456789ABC");
/// # Ok::<(), sudoku_bench::formats::AlphabetError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alphabet(Arc<str>);

/// Why some text is not an alphabet.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not an alphabet; give each digit's character once, as ASCII letters, digits, the marks ?@$&* or \
     ranges such as 0-F, 1-9A-G or A-P"
)]
pub struct AlphabetError(String);

impl Alphabet {
    /// `side` characters in a row from `first`, if there are that many.
    pub(super) fn counting_from(first: u8, side: usize) -> Option<Self> {
        let symbols = ORDER[rank(first)?..].get(..side)?;
        Some(Self(str::from_utf8(symbols).ok()?.into()))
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
        let symbols = self.symbols();
        let exact = symbols.iter().position(|&own| own == symbol);
        let loose = || {
            let mut symbols = symbols.iter();
            symbols.position(|own| own.eq_ignore_ascii_case(&symbol))
        };
        exact.or_else(loose).map(|index| index as u8 + 1)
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

impl FromStr for Alphabet {
    type Err = AlphabetError;

    fn from_str(text: &str) -> Result<Self, AlphabetError> {
        let expand = || {
            let (mut symbols, mut rest) = (Vec::new(), text.trim().as_bytes());
            while let [first, after @ ..] = rest {
                let (last, after) = match after {
                    [b'-', last, after @ ..] => (last, after),
                    _ => (first, after),
                };
                if first == last && MARKS.contains(first) {
                    symbols.push(*first);
                    rest = after;
                    continue;
                }
                let range = ORDER.get(rank(*first)?..=rank(*last)?);
                let range = range.filter(|range| !range.is_empty())?;
                if last.is_ascii_lowercase() {
                    symbols.extend(range.to_ascii_lowercase());
                } else {
                    symbols.extend(range);
                }
                rest = after;
            }
            let repeats = (1..symbols.len()).any(|end| symbols[..end].contains(&symbols[end]));
            (symbols.len() > 1 && !repeats).then(|| String::from_utf8(symbols).ok())?
        };
        let symbols = expand().ok_or_else(|| AlphabetError(text.to_owned()))?;
        Ok(Self(symbols.into()))
    }
}

impl fmt::Display for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// How the digits of a puzzle were written, and so how those of its answer are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Notation {
    /// Numbers from 1, with spaces between them above side 9.
    #[default]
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
            assert_eq!(text.parse::<Alphabet>().unwrap().to_string(), symbols);
        }
        for text in ["", "F-0", "B-A", "1-9-", "ABCA", "12.4", "äöüß"] {
            assert!(text.parse::<Alphabet>().is_err(), "{text}");
        }
    }
}
