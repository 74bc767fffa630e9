//! What the reader gives: records, errors and notes.

use std::fmt::Display;

use super::alphabet::Notation;
use super::input::Input;
use crate::puzzle::{Puzzle, Sudoku};

/// The errors shown of an input that has no puzzle. They have one cause, which more would bury.
const ERRORS_SHOWN: usize = 3;
/// The others are kept in case a puzzle comes after all. At this many the input is given up.
const ERRORS_KEPT: usize = 10_000;

const NO_PUZZLE: &str = "no puzzle found; expected a puzzle on each line, such as 81 digits \
    with . for a blank, or the rows of a grid";
const CUT_SHORT: &str =
    "no puzzle could be read from this input, and only its first errors are shown";
const ADVICE: &str = "if this input holds a variant, name the kind of a bare grid with \
    --kind (diagonal, hyper, jigsaw or takuzu), or type the puzzle in the plain form, such as\n  \
    calcudoku 3; 1-: r1c1 r1c2; 3/: r1c3 r2c3; 6x: r2c1 r3c1; 6+: r2c2 r3c2 r3c3";

/// A record, a bad record, or a fault of a whole input.
pub(crate) type Entry = Result<Record, ReadError>;

/// A puzzle, and how and where it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub puzzle: Puzzle,
    pub notation: Notation,
    /// An index into the files being read.
    pub file: usize,
    pub line: u64,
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

/// Why an input, or one record of it, could not be read.
///
/// As text it is `file:line:column: what was expected; what to do`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{input}{}: {message}", position.map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default())]
pub struct ReadError {
    /// The parser leaves this for the [`Sink`] to fill in.
    input: String,
    position: Option<(u64, usize)>,
    message: String,
}

impl ReadError {
    pub(super) fn of_input(input: impl Display, message: impl Display) -> Self {
        Self {
            input: input.to_string(),
            position: None,
            message: message.to_string(),
        }
    }

    pub(super) fn at(line: u64, column: usize, message: impl Display) -> Self {
        let mut error = Self::of_input("", message);
        error.position = Some((line, column));
        error
    }

    pub(super) fn with_advice(mut self) -> Self {
        self.message.extend(["\nnote: ", ADVICE]);
        self
    }

    /// The line and column of a bad record, counted from 1; `None` if a whole input is at fault.
    pub fn position(&self) -> Option<(u64, usize)> {
        self.position
    }
}

/// Where the parser puts what it finds in each of some files.
#[derive(Default)]
pub(super) struct Sink<'a> {
    pub files: &'a [Input],
    /// The one being read.
    pub file: usize,
    pub keeps_labels: bool,
    pub entries: Vec<Entry>,
    pub notes: Vec<(&'static str, String)>,
    pub has_puzzle: bool,
    /// The errors of this file, until it has a puzzle.
    pub errors: Vec<ReadError>,
}

impl Sink<'_> {
    pub fn puzzle(&mut self, puzzle: Puzzle, notation: Notation, line: u64, label: Label) {
        self.has_puzzle = true;
        let withheld = self.errors.drain(..).skip(ERRORS_SHOWN);
        self.entries.extend(withheld.map(Err));
        self.entries.push(Ok(Record {
            puzzle,
            notation,
            file: self.file,
            line,
            label: (label != Label::default()).then(|| Box::new(label)),
        }));
    }

    /// A further puzzle, in digits and with no label. Unlike `push`, `extend` builds the record in
    /// its place, which saves copying it.
    #[inline(always)]
    pub fn bare(&mut self, sudoku: impl FnOnce() -> Sudoku, line: u64) {
        let record = || Record {
            puzzle: sudoku().into(),
            notation: Notation::Numbers,
            file: self.file,
            line,
            label: None,
        };
        self.entries.extend(std::iter::once_with(record).map(Ok));
    }

    pub fn error(&mut self, mut error: ReadError) {
        error.input = self.files[self.file].name();
        self.errors
            .extend((!self.has_puzzle).then(|| error.clone()));
        if self.errors.len() <= ERRORS_SHOWN {
            self.entries.push(Err(error));
        }
    }

    /// Whether this file has given so many errors, and nothing else, that no more should be read.
    pub fn is_hopeless(&self) -> bool {
        self.errors.len() >= ERRORS_KEPT
    }

    /// Makes a note of a line or of the whole file, unless it has been made before.
    pub fn note(&mut self, level: &'static str, line: Option<u64>, message: &str) {
        if !self.notes.iter().any(|(_, note)| note.ends_with(message)) {
            let (name, line) = (
                self.files[self.file].name(),
                line.map(|line| format!(":{line}")),
            );
            let note = format!("{name}{}: {message}", line.unwrap_or_default());
            self.notes.push((level, note));
        }
    }

    /// Goes on to the next file. What `stopped` this one is always shown, as the likely cause of
    /// any other errors.
    pub fn end_file(&mut self, stopped: Option<ReadError>) {
        let errors = std::mem::take(&mut self.errors).len();
        let is_readable = stopped
            .as_ref()
            .is_none_or(|error| error.position.is_some());
        if !self.has_puzzle && is_readable {
            if errors > ERRORS_SHOWN {
                self.note("note", None, CUT_SHORT);
            }
            self.note("note", None, ADVICE);
        }
        let is_empty = !self.has_puzzle && errors == 0;
        if let Some(error) = stopped.or(is_empty.then(|| ReadError::of_input("", NO_PUZZLE))) {
            self.error(error);
        }
        (self.file, self.has_puzzle, self.errors) = (self.file + 1, false, Vec::new());
    }
}
