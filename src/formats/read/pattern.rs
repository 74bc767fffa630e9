//! A short cut through large files. A line that differs from the last one only in its digits has its
//! 9×9 in the same place, whatever its syntax.

use super::records::{Content, Found};
use super::source::Source;
use crate::formats::record::Sink;
use crate::puzzle::{BoxShape, Kind, Sudoku};

const CELLS: usize = 81;

/// What each byte of a line may be: from `lowest` to `span` above it, or one of the first `letters`.
pub(super) struct Pattern {
    lowest: Vec<u8>,
    span: Vec<u8>,
    letters: Vec<u8>,
    puzzle: usize,
    shape: BoxShape,
}

impl Pattern {
    /// The pattern of a line in which a classic 9×9 was `found`, and nothing else.
    pub fn new(line: &[u8], found: &Found) -> Option<Self> {
        let is_classic = found.sign.is_none()
            && found
                .kinds
                .iter()
                .flatten()
                .all(|&kind| kind == Kind::Sudoku);
        let sudoku = found
            .puzzle()?
            .as_sudoku()
            .filter(|_| is_classic && !found.states_rules)?;
        let is_puzzle = |text: &[u8]| {
            text.try_into()
                .ok()
                .and_then(cells)
                .is_some_and(|cells| cells == sudoku.givens().cells())
        };
        let puzzle = line.windows(CELLS).position(is_puzzle)?;
        let mut ranges = Vec::with_capacity(line.len());
        for word in line
            .chunk_by(|left, right| left.is_ascii_alphanumeric() && right.is_ascii_alphanumeric())
        {
            let is_number = word.iter().all(u8::is_ascii_digit);
            ranges.extend(word.iter().map(|&byte| match word.len() {
                // A solution, a hash, a number, and anything else.
                CELLS if is_number && !word.contains(&b'0') => (b'1', 8, 0),
                8..=64 if word.iter().all(u8::is_ascii_hexdigit) => (b'0', 9, 6),
                ..8 if is_number => (b'0', 9, 0),
                _ => (byte, 0, 0),
            }));
        }
        ranges[puzzle..][..CELLS].fill((b'-', b'9' - b'-', 0));
        let (lowest, span, letters) = itertools::multiunzip(ranges);
        Some(Self {
            lowest,
            span,
            letters,
            puzzle,
            shape: sudoku.shape(),
        })
    }

    #[inline]
    pub fn cells(&self, text: &[u8]) -> Option<[u8; CELLS]> {
        let line = text.get(..self.lowest.len())?;
        let bytes = itertools::izip!(line, &self.lowest, &self.span, &self.letters);
        let fits = bytes.fold(true, |fits, (byte, &lowest, &span, &letters)| {
            fits & ((byte.wrapping_sub(lowest) <= span) | (byte.wrapping_sub(b'a') < letters))
        });
        cells(line[self.puzzle..].first_chunk()?).filter(|_| fits)
    }

    /// Takes up to `most` lines while they fit. Gives how many, and the last.
    pub fn take(
        &self,
        source: &mut Source,
        sink: &mut Sink,
        most: usize,
    ) -> Option<(usize, Found)> {
        let (before, lines) = (sink.entries.len(), source.rest().chunks(self.lowest.len()));
        for (cells, line) in lines
            .take(most)
            .map_while(|line| self.cells(line))
            .zip(source.line..)
        {
            sink.bare(Sudoku::of_side_nine(self.shape, cells), line);
        }
        let taken = sink.entries.len() - before;
        source.take_lines(taken, self.lowest.len());
        let last = sink.entries[before..].last()?.as_ref().ok()?;
        Some((
            taken,
            Found::new(Content::Puzzle(last.puzzle.clone()), last.line),
        ))
    }
}

/// The digits of a puzzle with `0`, `.` or `-` for a blank. It must be an ordinary one: a full grid
/// may be a solution, one with no high digit a Takuzu, and one that ends in blanks a rounded number.
#[inline]
fn cells(text: &[u8; CELLS]) -> Option<[u8; CELLS]> {
    let is_foreign = |&byte: &u8| (byte < b'-') | (byte == b'/') | (byte > b'9');
    let has_foreign = text.iter().fold(false, |any, byte| any | is_foreign(byte));
    let cells = text.map(|byte| byte.saturating_sub(b'0'));
    let (least, highest_late) = (cells.iter().min(), cells[17..].iter().max());
    (!has_foreign && least == Some(&0) && highest_late > Some(&4)).then_some(cells)
}
