//! What a grid means beside its neighbours: a puzzle, the solution of one, or a jigsaw's map.

use super::line::Symbol;
use crate::exact::{Truth, ground_truth};
use crate::formats::ReadError;
use crate::formats::alphabet::Notation;
use crate::formats::record::{Label, Sink};
use crate::puzzle::{BoxShape, Kind, Parsed, Puzzle, PuzzleError, Sudoku, refuse};

const LONE_MAP: &str = "this jigsaw's map has no givens beside it; add them";

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Content {
    Puzzle(Puzzle),
    /// A label of a jigsaw's region for each cell.
    Map(Vec<Symbol>),
    Bad(ReadError),
}

/// A grid as the input has it, before its neighbours are known.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub content: Content,
    pub line: u64,
    pub notation: Notation,
    pub label: Label,
    /// The rules that the input or the options declare for a bare grid.
    pub kinds: Option<Vec<Kind>>,
    pub map: Option<Vec<Symbol>>,
    /// What suggests other rules than the classic ones.
    pub sign: Option<String>,
    /// Whether its form states all its rules, as the plain form does.
    pub states_rules: bool,
    /// Whether its side is prime, so that it needs a map.
    pub is_boxless: bool,
    /// Whether an id, a mask or a list of numbers may look the same.
    pub is_faint: bool,
    /// Whether it is a row of a table, and so no solution of the row above.
    pub is_row: bool,
}

impl Found {
    pub fn new(content: Content, line: u64) -> Self {
        Self {
            content,
            line,
            notation: Notation::Numbers,
            label: Label::default(),
            kinds: None,
            map: None,
            sign: None,
            states_rules: false,
            is_boxless: false,
            is_faint: false,
            is_row: false,
        }
    }

    pub fn bad(error: ReadError) -> Self {
        let (line, _) = error.position().unwrap_or_default();
        Self::new(Content::Bad(error), line)
    }

    pub fn faint(error: ReadError) -> Self {
        let mut found = Self::bad(error);
        found.is_faint = true;
        found
    }

    /// A puzzle in a form that states all its rules.
    pub fn stated(puzzle: Parsed<Puzzle>, line: u64) -> Self {
        let mut found = match puzzle {
            Ok(puzzle) => Self::new(Content::Puzzle(puzzle), line),
            Err(error) => Self::bad(ReadError::at(line, 1, error)),
        };
        // Takuzu's digits start from 0, so its answers need an alphabet.
        if found.puzzle().map(Puzzle::of_kind) == Some(Kind::Takuzu) {
            found.notation = Notation::Characters("01".parse().expect("it is an alphabet"));
        }
        found.states_rules = true;
        found
    }

    /// The same, with its own title.
    pub fn titled(read: Parsed<(Puzzle, Option<String>)>, line: u64) -> Self {
        let title = read.as_ref().ok().and_then(|(_, title)| title.clone());
        let mut found = Self::stated(read.map(|(puzzle, _)| puzzle), line);
        found.label.id = title;
        found
    }

    pub fn puzzle(&self) -> Option<&Puzzle> {
        match &self.content {
            Content::Puzzle(puzzle) => Some(puzzle),
            _ => None,
        }
    }

    pub fn is_bad(&self) -> bool {
        matches!(self.content, Content::Bad(_))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.content, Content::Map(_))
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.puzzle(), Some(puzzle) if !puzzle.givens().cells().contains(&0))
    }

    /// Whether it is surely meant as a grid: it is long, or has givens that do not clash.
    pub fn is_telling(&self) -> bool {
        let is_sound = |puzzle: &Puzzle| puzzle.givens().filled() > 0 && puzzle.flaw().is_none();
        !self.is_faint || self.is_map() || self.puzzle().is_some_and(is_sound)
    }

    /// Takes a map of its size as its own, if it is a bare grid that has none.
    pub fn take_map(&mut self, other: &Self) -> bool {
        let is_bare = !self.states_rules && self.map.is_none();
        if let (Some(puzzle), Content::Map(map)) = (self.puzzle(), &other.content)
            && is_bare
            && puzzle.givens().cells().len() == map.len()
        {
            self.map = Some(map.clone());
        }
        is_bare && self.map.is_some()
    }

    /// Whether it is only half a jigsaw.
    fn is_half(&self) -> bool {
        let is_jigsaw = (self.kinds.as_ref()).is_some_and(|kinds| kinds.contains(&Kind::Jigsaw));
        self.is_map() || (is_jigsaw || self.is_boxless) && self.map.is_none()
    }

    fn solves(&self, other: &Self) -> bool {
        let (Some(grid), Some(puzzle)) = (self.puzzle().map(Puzzle::givens), other.puzzle()) else {
            return false;
        };
        // A bare grid may yet turn out to have other rules, so only its givens count.
        let fits = || match puzzle {
            Puzzle::Sudoku(sudoku) => grid.extends(sudoku.givens()),
            _ => puzzle.is_solved_by(grid),
        };
        self.is_finished() && !self.is_row && !other.is_finished() && fits()
    }

    /// The puzzle under all its rules.
    fn complete(&self) -> Result<Puzzle, ReadError> {
        let puzzle = match &self.content {
            Content::Bad(error) => return Err(error.clone()),
            Content::Map(_) => Err(PuzzleError(LONE_MAP.into())),
            Content::Puzzle(Puzzle::Sudoku(sudoku)) if !self.states_rules => {
                self.with_rules(sudoku)
            }
            Content::Puzzle(puzzle) => Ok(puzzle.clone()),
        };
        puzzle.map_err(|error| ReadError::at(self.line, 1, error))
    }

    /// A bare grid under the rules that the input has declared, or has only given a sign of.
    fn with_rules(&self, sudoku: &Sudoku) -> Parsed<Puzzle> {
        if self.is_boxless && self.map.is_none() {
            BoxShape::for_side(sudoku.shape().side())?;
        } else if self.kinds.is_some() || self.map.is_some() {
            let kinds = self.kinds.as_deref().unwrap_or_default();
            return sudoku.under(kinds, self.map.as_deref());
        }
        let clash = has_few_digits(sudoku).then_some("a clash among few digits");
        let puzzle = sudoku.clone().into();
        match self.sign.as_deref().or(clash) {
            Some(sign) if !matches!(ground_truth(&puzzle), Truth::Unique(_)) => refuse!(
                "{sign} suggests a variant, and the classic rules are not seen to give exactly one \
                 solution; name the kind with --kind (--kind sudoku if it is classic), or type \
                 its rules in the plain form"
            ),
            _ => Ok(puzzle),
        }
    }
}

/// Whether the givens clash and stay in the lower half of the digits, like a Takuzu's or a samurai's.
fn has_few_digits(sudoku: &Sudoku) -> bool {
    let (givens, side) = (sudoku.givens(), sudoku.shape().side());
    let is_low = |&digit: &u8| 2 * usize::from(digit) <= side;
    givens.cells().iter().all(is_low) && givens.filled() >= side && sudoku.clash().is_some()
}

/// Holds each grid back until the next shows whether the two belong together.
#[derive(Default)]
pub(super) struct Neighbours {
    held: Option<Found>,
    /// Whether that has been given already, so as not to keep its answer waiting.
    is_given: bool,
}

impl Neighbours {
    pub fn push(&mut self, mut found: Found, sink: &mut Sink) {
        let skipped = "this finished grid is the solution of the puzzle beside it, \
                       so it and any others like it are skipped";
        if let Some(held) = &mut self.held {
            if found.solves(held) {
                sink.note("note", Some(found.line), skipped);
                self.release(sink);
                self.held = None;
                return;
            } else if self.is_given {
            } else if held.take_map(&found) {
                return;
            } else if found.take_map(held) {
                // A jigsaw goes by the name of its first half.
                (found.line, found.label) = (held.line, held.label.clone());
                self.held = None;
            } else if held.solves(&found) {
                sink.note("note", Some(held.line), skipped);
                self.held = None;
            }
        }
        self.release(sink);
        (self.held, self.is_given) = (Some(found), false);
    }

    /// Whether the last grid is a puzzle that nothing has joined.
    pub fn holds_puzzle(&self) -> bool {
        (self.held.as_ref()).is_some_and(|held| held.puzzle().is_some() && held.map.is_none())
    }

    /// Learns of the last puzzle that was given without its help.
    pub fn follow(&mut self, last: Option<Found>) {
        self.held = last.or(self.held.take());
    }

    /// Gives the grid that is held, before a wait for more input, if it is a whole puzzle.
    pub fn pause(&mut self, sink: &mut Sink) {
        if !self.held.as_ref().is_some_and(Found::is_half) {
            self.release(sink);
        }
    }

    /// Gives the last grid, to which a `sign` below it applies too.
    pub fn finish(&mut self, sign: Option<String>, sink: &mut Sink) {
        if let Some(held) = self.held.as_mut().filter(|held| held.sign.is_none()) {
            let was_sound = held.complete().is_ok();
            held.sign = sign;
            self.is_given &= !was_sound || held.complete().is_ok();
        }
        self.release(sink);
    }

    pub fn release(&mut self, sink: &mut Sink) {
        let was_given = std::mem::replace(&mut self.is_given, true);
        if let Some(held) = self.held.as_mut().filter(|_| !was_given) {
            let label = std::mem::take(&mut held.label);
            match held.complete() {
                Ok(puzzle) => sink.puzzle(puzzle, held.notation.clone(), held.line, label),
                Err(error) => sink.error(error),
            }
        }
    }
}
