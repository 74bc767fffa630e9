//! A short cut through large files, whatever their syntax. A line's outline is its text with a mark
//! in place of its 9×9, its solution and each number. Lines of one outline are read alike, so only
//! the first of them needs the parser.

use std::collections::BTreeSet;

use super::digits::names_a_variant;
use super::found::{Content, Found};
use super::source::Source;
use crate::formats::record::Sink;
use crate::puzzle::Sudoku;

const CELLS: usize = 81;
/// The most outlines that are kept, and the most bytes in one.
const MAX_OUTLINES: usize = 1024;
const LONGEST: usize = 256;
/// The marks, which no UTF-8 text holds.
const PUZZLE: u8 = 0xff;
const SOLUTION: u8 = 0xfe;
const NUMBER: u8 = 0xfd;

/// The outlines of the lines since the last that was anything but a classic 9×9.
#[derive(Default)]
pub(super) struct Outlines {
    known: BTreeSet<Vec<u8>>,
    /// That of the last line, which is most often that of the next.
    last: Vec<u8>,
    next: Vec<u8>,
}

impl Outlines {
    pub fn clear(&mut self) {
        self.known.clear();
        self.last.clear();
    }

    /// Learns from a line in which the parser `found` one puzzle.
    pub fn add(&mut self, line: &[u8], found: &Found) {
        let Some((text, _)) = outline(line, &mut self.next) else {
            return;
        };
        let is_classic =
            found.sign.is_none() && !found.states_rules && !names_a_variant(&found.kinds);
        // The numbers of a size such as `3x3` may be the boxes.
        let has_size = (line.windows(3)).any(|size| matches!(size, [b'1'..=b'9', b'x', _]));
        let is_alike = found.puzzle() == Some(&puzzle(text).into());
        if is_classic && is_alike && !has_size && self.known.len() < MAX_OUTLINES {
            self.known.insert(self.next.clone());
        }
    }

    /// The puzzle and the length of the line that `text` begins with, if its outline is known.
    #[inline(always)]
    pub fn read<'a>(&mut self, text: &'a [u8]) -> Option<(&'a [u8; CELLS], usize)> {
        let line = (!self.known.is_empty()).then(|| outline(text, &mut self.next))??;
        if !self.next.iter().eq(&self.last) {
            self.last.clone_from(self.known.get(&self.next)?);
        }
        Some(line)
    }

    /// Takes known lines until the sink has `wanted` entries, and gives the last.
    pub fn take(&mut self, source: &mut Source, sink: &mut Sink, wanted: usize) -> Option<Found> {
        let (mut taken, mut length) = (0, 0);
        while sink.entries.len() < wanted
            && let Some((text, own)) = self.read(&source.rest()[length..])
        {
            sink.bare(|| puzzle(text), source.line + taken as u64);
            (taken, length) = (taken + 1, length + own);
        }
        source.take_lines(taken, length);
        let last = sink.entries.last().filter(|_| taken > 0)?.as_ref().ok()?;
        Some(Found::new(Content::Puzzle(last.puzzle.clone()), last.line))
    }
}

/// Writes the outline of the first line of `text`, and gives its one puzzle and its length.
#[inline(always)]
fn outline<'a>(text: &'a [u8], outline: &mut Vec<u8>) -> Option<(&'a [u8; CELLS], usize)> {
    let (mut rest, mut puzzle) = (text, None);
    outline.clear();
    while outline.len() < LONGEST {
        let (mark, length) = match (*rest.first()?, rest.first_chunk()) {
            (b'\n', _) => return Some((puzzle?, text.len() - rest.len() + 1)),
            (b'-'..=b'9', Some(cells)) if let Some(mark) = grid_mark(cells) => {
                if mark == PUZZLE && puzzle.replace(cells).is_some() {
                    return None;
                }
                (mark, CELLS)
            }
            (byte, _) if byte.is_ascii_hexdigit() => {
                // A number, or a hash of too few digits to be what is left of a puzzle.
                let run = |test: fn(&u8) -> bool| rest.iter().take_while(|byte| test(byte)).count();
                match (run(u8::is_ascii_hexdigit), run(u8::is_ascii_digit)) {
                    (41.., _) => return None,
                    (length @ 8.., _) | (_, length @ 1..) => (NUMBER, length),
                    _ => (byte, 1),
                }
            }
            (NUMBER.., _) => return None,
            (byte, _) => (byte, 1),
        };
        outline.push(mark);
        rest = &rest[length..];
    }
    None
}

/// The mark of a solution, or of a puzzle with `0`, `.` or `-` for a blank. It must be an ordinary one:
/// with no high digit it may be a Takuzu, and with none after its first rows a rounded number.
#[inline(always)]
fn grid_mark(text: &[u8; CELLS]) -> Option<u8> {
    // Without early exits, the compiler can test many cells at once.
    let any = |cells: &[u8], test: fn(u8) -> bool| {
        cells.iter().fold(false, |any, &cell| any | test(cell))
    };
    let is_foreign = |byte: u8| (byte.wrapping_sub(b'-') > b'9' - b'-') | (byte == b'/');
    if any(text, is_foreign) {
        None
    } else if any(text, |byte| byte <= b'0') {
        any(&text[17..], |byte| byte > b'4').then_some(PUZZLE)
    } else {
        Some(SOLUTION)
    }
}

#[inline(always)]
fn puzzle(text: &[u8; CELLS]) -> Sudoku {
    let cells = std::array::from_fn(|cell| text[cell].saturating_sub(b'0'));
    Sudoku::of_side_nine(cells)
}
