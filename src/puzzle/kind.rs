//! The kinds of puzzle, by name.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Parsed, PuzzleError, refuse};

/// The rules that a puzzle goes by. One that combines rules has the last kind here that fits it,
/// so a killer with diagonals is a killer.
///
/// ```
/// use sudoku_bench::puzzle::Kind;
///
/// assert_eq!("KenKen".parse(), Ok(Kind::Calcudoku));
/// assert_eq!(Kind::Calcudoku.to_string(), "calcudoku");
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase", try_from = "String")]
#[non_exhaustive]
pub enum Kind {
    /// Each digit once in every row, column and box.
    #[default]
    Sudoku,
    /// A Sudoku whose two diagonals also hold each digit once.
    Diagonal,
    /// A Sudoku with windows between its boxes that also hold each digit once.
    Hyper,
    /// A Sudoku with regions of any shape in place of boxes.
    Jigsaw,
    /// A Sudoku with cages, each with a sum and no repeated digit.
    Killer,
    /// A Latin square with cages, each with a sum, product, difference or quotient.
    Calcudoku,
    /// A grid of 0s and 1s, balanced in each line, with no three alike in a row.
    Takuzu,
    /// A puzzle with any other rule, such as thermometers or knights' moves.
    Composed,
}

impl Kind {
    /// Every kind that fixes the rules, which is all but [`Kind::Composed`].
    pub const ALL: &[Self] = &[
        Self::Sudoku,
        Self::Diagonal,
        Self::Hyper,
        Self::Jigsaw,
        Self::Killer,
        Self::Calcudoku,
        Self::Takuzu,
    ];

    /// Its name in commands, files and results.
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// Its name, and then the others that people know it by.
    pub(crate) fn names(self) -> &'static [&'static str] {
        match self {
            Self::Sudoku => &["sudoku", "classic", "standard"],
            Self::Diagonal => &["diagonal"],
            Self::Hyper => &["hyper", "windoku"],
            Self::Jigsaw => &["jigsaw", "irregular", "squiggly", "nonomino"],
            Self::Killer => &["killer"],
            Self::Calcudoku => &["calcudoku", "kenken", "keen"],
            Self::Takuzu => &["takuzu", "binairo", "unruly"],
            Self::Composed => &["composed"],
        }
    }

    /// The kind that goes by this name, in any letter case.
    pub(crate) fn named(word: &str) -> Option<Self> {
        let is_called = |name: &&str| name.eq_ignore_ascii_case(word);
        let mut kinds = Self::ALL.iter().copied();
        kinds.find(|kind| kind.names().iter().any(is_called))
    }

    /// Every name, for a message.
    pub(crate) fn listed() -> String {
        Self::ALL.iter().join(", ")
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kind {
    type Err = PuzzleError;

    fn from_str(name: &str) -> Parsed<Self> {
        let Some(kind) = Self::named(name) else {
            let kinds = Self::listed();
            refuse!("{name:?} is not a kind of puzzle that the bench takes; the kinds are {kinds}");
        };
        Ok(kind)
    }
}

impl TryFrom<String> for Kind {
    type Error = PuzzleError;

    fn try_from(name: String) -> Result<Self, PuzzleError> {
        name.parse()
    }
}
