//! What a grid means beside its neighbours and its title: a solution that follows its puzzle, a
//! jigsaw's map, or a variant that passes for a classic puzzle.

use super::found::{Found, Outcome, Part};
use super::measures::HALF;
use crate::formats::error::Fault;
use crate::formats::record::Sink;
use crate::formats::variants;
use crate::puzzle::{Kind, Puzzle, Sudoku};

/// With fewer givens than this, using few of the digits is no sign of anything.
const TELLING_GIVENS: usize = 4;

#[derive(Default)]
pub(super) struct Sequel {
    /// A map or a classic grid, while the other half of a jigsaw may still come.
    held: Option<Found>,
    /// The last record, if it was a puzzle.
    pub last: Option<Puzzle>,
    /// A word that hints at a variant, with its line, until a puzzle follows.
    sign: Option<(u64, String)>,
    /// The grids that were no records of their own.
    pub absorbed: u64,
}

impl Sequel {
    pub fn new(file_name: &str) -> Self {
        Self {
            sign: variants::sign(file_name).map(|word| (1, word)),
            ..Self::default()
        }
    }

    pub fn is_idle(&self) -> bool {
        self.held.is_none() && self.sign.is_none()
    }

    /// Looks for a sign in a title or a comment.
    pub fn notice(&mut self, line: u64, text: &str, sink: &mut Sink) {
        if let Some(word) = variants::sign(text) {
            // It heads the next puzzle, unless it heads the map of this one.
            if Kind::named(&word) != Some(Kind::Jigsaw) {
                self.pause(sink);
            }
            self.sign = Some((line, word));
        }
    }

    /// Takes the next grid of the input.
    pub fn push(&mut self, outcome: Outcome, sink: &mut Sink) {
        let mut found = match outcome {
            Ok(found) => found,
            Err(fault) => {
                self.release(sink);
                self.last = None;
                return sink.fault(fault);
            }
        };
        let is_other_half = |held: &mut Found| {
            held.side() == found.side() && held.is_map() != found.is_map() && found.takes_map()
        };
        if let Some(held) = self.held.take_if(is_other_half) {
            self.absorbed += 1;
            return self.give(held.joined(found), sink);
        }
        // A long list of one-line puzzles must not wait, or it could not take the short cut.
        let is_in_list = found.is_one_line
            && self.held.is_none()
            && self
                .last
                .as_ref()
                .is_some_and(|last| last.as_sudoku().is_some());
        let follows_one_line = self.held.as_ref().is_some_and(|held| held.is_one_line);
        self.release(sink);
        let grid = found.puzzle.givens();
        let is_solved = |last: &mut Puzzle| last.givens() != grid && last.is_solved_by(grid);
        if !found.is_declared && !found.has_blanks() && self.last.take_if(is_solved).is_some() {
            self.absorbed += 1;
            let message = "this finished grid is the solution of the puzzle before it, so it and any others like it are skipped";
            return sink.note("note", found.line, message);
        }
        found.label.id = found.label.id.take().filter(|id| !id.is_empty());
        if found.is_map()
            || found.takes_map() && !is_in_list && !(found.is_one_line && follows_one_line)
        {
            self.held = Some(found);
        } else {
            self.give(found, sink);
        }
    }

    /// Gives the grid that is held. Before a wait for input, only one that is a puzzle as it is.
    pub fn pause(&mut self, sink: &mut Sink) {
        if self.held.as_ref().is_some_and(Found::stands_alone) {
            self.release(sink);
        }
    }

    pub fn finish(&mut self, sink: &mut Sink) {
        self.release(sink);
        if self
            .last
            .as_ref()
            .is_some_and(|last| last.as_sudoku().is_some())
        {
            self.warn_of_sign(sink);
        }
    }

    fn release(&mut self, sink: &mut Sink) {
        if let Some(found) = self.held.take() {
            self.give(found, sink);
        }
    }

    fn give(&mut self, found: Found, sink: &mut Sink) {
        let Found {
            puzzle,
            notation,
            line,
            label,
            part,
            kinds,
            map,
            ..
        } = found;
        let puzzle = match (puzzle, part) {
            (_, Part::Map) => {
                Err("this map of a jigsaw's regions has no givens beside it; add them".to_owned())
            }
            (_, Part::Boxless(error)) if map.is_none() => Err(error.to_string()),
            (Puzzle::Sudoku(sudoku), _) => {
                let puzzle = sudoku.under(kinds.as_deref().unwrap_or_default(), map.as_deref());
                puzzle.map_err(|error| error.to_string())
            }
            (variant, _) => Ok(variant),
        };
        self.last = puzzle.as_ref().ok().cloned();
        if let (Ok(Puzzle::Sudoku(sudoku)), None) = (&puzzle, kinds) {
            let values = label.attributes.iter().map(|(_, value)| value);
            label
                .id
                .iter()
                .chain(values)
                .for_each(|text| self.notice(line, text, sink));
            self.warn_of_sign(sink);
            if uses_few_digits(sudoku) && sudoku.clash().is_some() {
                let message = "these givens clash and use few of the digits, as those of a Takuzu or a samurai would; \
                               name the kind of puzzle with --kind (a samurai is not one of them)";
                sink.note("warning", line, message);
            }
        }
        self.sign = None;
        match puzzle {
            Ok(puzzle) => sink.puzzle(puzzle, notation, line, label),
            Err(message) => sink.fault(Fault::new(line, 1, message)),
        }
    }

    fn warn_of_sign(&mut self, sink: &mut Sink) {
        if let Some((line, word)) = self.sign.take() {
            let message = format!(
                "the word {word:?} suggests a variant, but the puzzles are read as classic Sudoku; \
                 name their kind with --kind, or confirm with --kind sudoku"
            );
            sink.note("warning", line, &message);
        }
    }
}

/// Whether at most half of the digits are given.
fn uses_few_digits(sudoku: &Sudoku) -> bool {
    let cells = sudoku.givens().cells().iter();
    let digits = cells.fold(0u128, |digits, &digit| digits | 1 << digit) >> 1;
    !HALF.is_exceeded(digits.count_ones() as usize, sudoku.shape().side())
        && sudoku.givens().filled() >= TELLING_GIVENS
}
