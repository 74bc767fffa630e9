//! What a grid means beside its neighbours: a puzzle, the solution of one, or a jigsaw's map.

use std::fmt::Display;

use super::line::Symbol;
use crate::exact::{self, Truth};
use crate::formats::alphabet::{Alphabet, Notation};
use crate::formats::error::Fault;
use crate::formats::record::{Label, Sink};
use crate::puzzle::{Kind, Puzzle, ShapeError, Sudoku};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Content {
    Puzzle(Puzzle),
    /// A label of a jigsaw's region for each cell.
    Map(Vec<Symbol>),
    Bad(Fault),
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
    /// Whether it is so short that an id or a list of numbers may look the same.
    pub is_faint: bool,
    /// Whether it is a row of a table, and so no solution of the row above.
    pub is_row: bool,
    /// Whether its title calls it a solution.
    pub is_answer: bool,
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
            is_answer: false,
        }
    }

    pub fn bad(fault: Fault) -> Self {
        let line = fault.line;
        Self::new(Content::Bad(fault), line)
    }

    /// A puzzle in a form that states all its rules.
    pub fn declared(puzzle: Result<Puzzle, impl Display>, line: u64) -> Self {
        // Takuzu's digits start from 0, so its answers need an alphabet.
        let is_takuzu = puzzle
            .as_ref()
            .is_ok_and(|puzzle| puzzle.of_kind() == Kind::Takuzu);
        let bits = Alphabet::counting_from(b'0', 2).filter(|_| is_takuzu);
        let content = puzzle.map_or_else(
            |error| Content::Bad(Fault::new(line, 1, error)),
            Content::Puzzle,
        );
        Self {
            notation: bits.map_or(Notation::Numbers, Notation::Characters),
            states_rules: true,
            ..Self::new(content, line)
        }
    }

    pub fn puzzle(&self) -> Option<&Puzzle> {
        match &self.content {
            Content::Puzzle(puzzle) => Some(puzzle),
            _ => None,
        }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.content, Content::Map(_))
    }

    pub fn is_finished(&self) -> bool {
        self.puzzle()
            .is_some_and(|puzzle| !puzzle.givens().cells().contains(&0))
    }

    /// Whether it is surely meant as a grid: it is long, or has givens that do not clash.
    pub fn is_telling(&self) -> bool {
        let is_sound = |puzzle: &Puzzle| puzzle.givens().filled() > 0 && puzzle.flaw().is_none();
        !self.is_faint || self.is_map() || self.puzzle().is_some_and(is_sound)
    }

    /// Takes a map of its size as its own, if it is a bare grid that has none.
    pub fn take_map(&mut self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            (Content::Puzzle(puzzle), Content::Map(map))
                if !self.states_rules
                    && self.map.is_none()
                    && puzzle.givens().cells().len() == map.len() =>
            {
                self.map = Some(map.clone());
                true
            }
            _ => false,
        }
    }

    fn solves(&self, other: &Self) -> bool {
        let (Some(grid), Some(puzzle)) = (self.puzzle().map(Puzzle::givens), other.puzzle()) else {
            return false;
        };
        let fits = || match puzzle {
            Puzzle::Sudoku(_) => {
                grid.width() == puzzle.givens().width() && grid.extends(puzzle.givens())
            }
            _ => puzzle.is_solved_by(grid),
        };
        self.is_finished() && !self.is_row && !other.is_finished() && (self.is_answer || fits())
    }

    /// The puzzle under all its rules.
    fn complete(self) -> Result<Puzzle, Fault> {
        let refuse = |message: &dyn Display| Fault::new(self.line, 1, message);
        let sudoku = match self.content {
            Content::Bad(fault) => return Err(fault),
            Content::Map(_) => {
                return Err(refuse(
                    &"this map of a jigsaw's regions has no givens beside it; add them",
                ));
            }
            Content::Puzzle(Puzzle::Sudoku(sudoku)) if !self.states_rules => sudoku,
            Content::Puzzle(puzzle) => return Ok(puzzle),
        };
        if self.is_boxless && self.map.is_none() {
            return Err(refuse(&ShapeError::Prime(sudoku.shape().side())));
        }
        let is_settled = self.kinds.is_some() || self.map.is_some();
        let sign = self
            .sign
            .or_else(|| has_few_digits(&sudoku).then(|| "a clash among few digits".into()));
        let puzzle = sudoku
            .under(&self.kinds.unwrap_or_default(), self.map.as_deref())
            .map_err(|error| refuse(&error))?;
        match sign {
            Some(sign)
                if !is_settled && !matches!(exact::ground_truth(&puzzle), Truth::Unique(_)) =>
            {
                Err(refuse(&format_args!(
                    "{sign} suggests a variant, and the classic rules do not give exactly one solution; \
                 name the kind with --kind (--kind sudoku if it is classic), or type its rules in the plain form"
                )))
            }
            _ => Ok(puzzle),
        }
    }
}

/// Whether the givens clash and stay in the lower half of the digits, like a Takuzu's or a samurai's.
fn has_few_digits(sudoku: &Sudoku) -> bool {
    let (givens, side) = (sudoku.givens(), sudoku.shape().side());
    givens
        .cells()
        .iter()
        .all(|&digit| 2 * usize::from(digit) <= side)
        && givens.filled() >= side
        && sudoku.clash().is_some()
}

/// Holds each grid back until the next shows whether the two belong together.
#[derive(Default)]
pub(super) struct Records {
    held: Option<Found>,
    /// Whether that has been given already, so as not to keep its answer waiting.
    is_given: bool,
    /// How many records there have been, and how many grids that were part of another's.
    pub total: u64,
    pub absorbed: u64,
}

impl Records {
    pub fn push(&mut self, mut found: Found, sink: &mut Sink) {
        let Some(held) = &mut self.held else {
            return self.hold(found, sink);
        };
        let is_skipped = if found.solves(held) {
            let line = found.line;
            self.release(sink);
            self.held = None;
            Some(line)
        } else if !self.is_given && held.take_map(&found) {
            None
        } else if !self.is_given && (found.take_map(held) || held.solves(&found)) {
            // The pair goes by the name of its first half.
            let line = held.is_finished().then_some(held.line);
            if held.is_map() {
                (found.line, found.label) = (held.line, held.label.clone());
            }
            *held = found;
            line
        } else {
            return self.hold(found, sink);
        };
        self.absorbed += 1;
        if let Some(line) = is_skipped {
            let message = "this finished grid is the solution of the puzzle beside it, so it and any others like it are skipped";
            sink.note("note", line, message);
        }
    }

    fn hold(&mut self, found: Found, sink: &mut Sink) {
        self.release(sink);
        (self.held, self.is_given) = (Some(found), false);
        self.total += 1;
    }

    /// The last grid, if nothing has joined it.
    pub fn last(&self) -> Option<&Found> {
        self.held.as_ref().filter(|held| held.map.is_none())
    }

    /// Counts some records that were given without its help.
    pub fn pass(&mut self, records: usize, last: Found) {
        (self.held, self.is_given) = (Some(last), true);
        self.total += records as u64;
    }

    /// Gives the grid that is held, unless it is only half a jigsaw.
    pub fn pause(&mut self, sink: &mut Sink) {
        let needs_map = |held: &Found| {
            held.is_boxless
                || held
                    .kinds
                    .iter()
                    .flatten()
                    .any(|&kind| kind == Kind::Jigsaw)
        };
        if self
            .held
            .as_ref()
            .is_some_and(|held| !held.is_map() && (held.map.is_some() || !needs_map(held)))
        {
            self.release(sink);
        }
    }

    /// Gives the last grid, to which a `sign` below it applies too.
    pub fn finish(&mut self, sign: Option<String>, sink: &mut Sink) {
        if let Some(held) = self
            .held
            .as_mut()
            .filter(|held| held.sign.is_none() && sign.is_some())
        {
            let was_sound = held.clone().complete().is_ok();
            held.sign = sign;
            self.is_given &= !(was_sound && held.clone().complete().is_err());
        }
        self.release(sink);
    }

    pub fn release(&mut self, sink: &mut Sink) {
        if let Some(held) = self
            .held
            .as_mut()
            .filter(|_| !std::mem::replace(&mut self.is_given, true))
        {
            let label = std::mem::take(&mut held.label);
            match held.clone().complete() {
                Ok(puzzle) => sink.puzzle(puzzle, held.notation.clone(), held.line, label),
                Err(fault) => sink.fault(fault),
            }
        }
    }
}
