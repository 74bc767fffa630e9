//! The one place where the forms of the variants enter the reader.

use crate::formats::Notation;
use crate::formats::error::Fault;
use crate::puzzle::Puzzle;

/// Reads a game ID, or gives `None` if `field` does not begin like one. A field is a stretch of
/// a line without spaces or quotes, and begins at `column`. What follows the ID in its field,
/// such as the next column of a CSV row, is this function's to allow or refuse.
pub(super) fn game_id(_field: &str, _line: u64, _column: usize) -> Option<Result<Puzzle, Fault>> {
    None
}

/// A puzzle typed over several lines, while they are gathered.
pub(super) enum Typed {}

impl Typed {
    /// Begins a puzzle if this line opens one. Comments never come here.
    pub fn open(_text: &str, _line: u64) -> Option<Self> {
        None
    }

    /// Takes the next line, which may be empty. False if the puzzle ended before it.
    pub fn take(&mut self, _text: &str, _line: u64) -> bool {
        match *self {}
    }

    /// The puzzle. `None` if the opening line stood alone, and so was only a title.
    pub fn finish(self) -> Option<Result<Puzzle, Fault>> {
        match self {}
    }
}

/// How the answers to a variant are written.
pub(super) fn notation(_puzzle: &Puzzle) -> Notation {
    Notation::Numbers
}
