//! What the reader gives: records, errors and notes.

use std::fmt::{self, Display};

use super::alphabet::Notation;
use super::error::{Fault, ReadError};
use crate::puzzle::{Puzzle, Sudoku};

/// A puzzle, and how and where it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub puzzle: Puzzle,
    pub notation: Notation,
    /// An index into the sources.
    pub(super) source: usize,
    pub(super) line: u64,
    /// Boxed, and absent if empty, since most puzzles of a large file have none.
    pub(super) label: Option<Box<Label>>,
}

/// What the input says about a puzzle.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Label {
    /// A name beside the puzzle, so surely its own.
    pub id: Option<String>,
    /// A name above the puzzle, so perhaps the heading of a list.
    pub title: Option<String>,
    /// The other columns or keys of its record.
    pub attributes: Vec<(String, String)>,
}

/// A record, a bad record, or a fault of a whole input.
pub(crate) type Entry = Result<Record, ReadError>;

/// A note or a warning, with the first place that called for it.
pub(crate) struct Note {
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub level: &'static str,
    place: String,
    message: &'static str,
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}

/// Where a parser puts what it finds.
pub(super) struct Sink<'a> {
    pub entries: &'a mut Vec<Entry>,
    pub notes: &'a mut Vec<Note>,
    pub source: usize,
    pub name: &'a str,
}

impl Sink<'_> {
    pub fn puzzle(&mut self, puzzle: Puzzle, notation: Notation, line: u64, label: Label) {
        let (source, label) = (
            self.source,
            (label != Label::default()).then(|| Box::new(label)),
        );
        self.entries.push(Ok(Record {
            puzzle,
            notation,
            source,
            line,
            label,
        }));
    }

    /// Makes a note of a line or of the whole input, unless it has been made before.
    pub fn note(&mut self, level: &'static str, line: Option<u64>, message: &'static str) {
        if self.notes.iter().all(|note| note.message != message) {
            let place = line.map_or(self.name.to_owned(), |line| format!("{}:{line}", self.name));
            self.notes.push(Note {
                level,
                place,
                message,
            });
        }
    }

    /// A puzzle in digits with no label. Unlike `push`, `extend` builds the record in its place,
    /// which saves copying it.
    #[inline(always)]
    pub fn bare(&mut self, sudoku: impl FnOnce() -> Sudoku, line: u64) {
        let source = self.source;
        self.entries.extend(std::iter::once_with(|| {
            Ok(Record {
                puzzle: sudoku().into(),
                notation: Notation::Numbers,
                source,
                line,
                label: None,
            })
        }));
    }

    pub fn fault(&mut self, fault: Fault) {
        let error = ReadError::of_record(self.name, fault);
        self.entries.push(Err(error));
    }
}
