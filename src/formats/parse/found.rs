//! A grid as the input has it, before its neighbours are known.

use crate::formats::alphabet::{Alphabet, Notation};
use crate::formats::error::Fault;
use crate::formats::record::Label;
use crate::puzzle::{Kind, Puzzle, ShapeError, Sudoku};

#[derive(Clone, Debug)]
pub(super) struct Found {
    pub puzzle: Puzzle,
    pub notation: Notation,
    pub line: u64,
    pub label: Label,
    pub part: Part,
    /// The rules that the file or the options declare for a grid that looks classic.
    pub kinds: Option<Vec<Kind>>,
    /// The jigsaw map that goes with it.
    pub map: Option<Box<Puzzle>>,
    pub is_one_line: bool,
    /// Whether a column or a key says that it is a puzzle.
    pub is_declared: bool,
}

/// How much of a puzzle a grid is.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Part {
    Whole,
    /// Givens whose side has no boxes, which is this error unless they have a map.
    Boxless(ShapeError),
    /// A jigsaw's regions, with no givens.
    Map,
}

pub(super) type Outcome = Result<Found, Fault>;

impl Found {
    pub fn new(puzzle: impl Into<Puzzle>, line: u64) -> Self {
        let puzzle = puzzle.into();
        // Takuzu's digits start from 0, so its answers need an alphabet.
        let bits = (puzzle.of_kind() == Kind::Takuzu).then(|| Alphabet::counting_from(b'0', 2));
        Self {
            notation: bits
                .flatten()
                .map_or(Notation::Numbers, Notation::Characters),
            puzzle,
            line,
            label: Label::default(),
            part: Part::Whole,
            kinds: None,
            map: None,
            is_one_line: false,
            is_declared: false,
        }
    }

    pub fn side(&self) -> usize {
        self.puzzle.givens().width()
    }

    pub fn has_blanks(&self) -> bool {
        self.puzzle.givens().cells().contains(&0)
    }

    pub fn clashes(&self) -> bool {
        self.puzzle.as_sudoku().and_then(Sudoku::clash).is_some()
    }

    pub fn is_map(&self) -> bool {
        self.part == Part::Map
    }

    /// Whether it may be one half of a jigsaw.
    pub fn takes_map(&self) -> bool {
        self.is_map() || (self.puzzle.as_sudoku().is_some() && self.map.is_none())
    }

    /// Whether it is a puzzle without a map.
    pub fn stands_alone(&self) -> bool {
        self.part == Part::Whole
            && !self
                .kinds
                .iter()
                .flatten()
                .any(|&kind| kind == Kind::Jigsaw)
    }

    /// The jigsaw that givens and a map make, in either order. It goes by the name of the first.
    pub fn joined(self, second: Self) -> Self {
        let (line, label) = (self.line, self.label.clone());
        let (givens, map) = if self.is_map() {
            (second, self)
        } else {
            (self, second)
        };
        Self {
            line,
            label,
            map: Some(Box::new(map.puzzle)),
            ..givens
        }
    }
}

/// Whether a reading gives a puzzle that breaks no rule, the sign of a right guess.
pub(super) fn is_sound(outcome: &Outcome) -> bool {
    outcome.as_ref().is_ok_and(|found| !found.clashes())
}
