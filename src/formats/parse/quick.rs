//! A short cut for the lines that fill large files: one more 9×9 like the last.
//!
//! It takes only lines on which it must agree with the general reader, and leaves it the rest.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x32, u8x32};

use super::line::Line;
use super::measures::USUAL_CELLS as CELLS;
use crate::formats::lines::Lines;
use crate::formats::record::Sink;
use crate::puzzle::BoxShape;

/// Text beside a puzzle is too short to hold a rival to it, up to this length.
const HARMLESS: usize = 60;
/// Room for delimiters and a rating between a puzzle and its solution.
const BEFORE_SOLUTION: usize = 12;
/// A rounded number has only zeros from this cell on.
const LATE: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(super) enum Quick {
    /// The puzzle is all of the line.
    Alone,
    /// The puzzle is the first or second field.
    AmongFields {
        has_solutions: bool,
    },
    Column {
        delimiter: u8,
        index: usize,
    },
}

impl Quick {
    /// Takes lines until the sink has `wanted` entries, or up to one for the general reader.
    pub fn take(
        self,
        lines: &mut Lines,
        shape: BoxShape,
        sink: &mut Sink,
        wanted: usize,
    ) -> Option<Line> {
        dispatch!(Level::new(), simd => self.take_with(simd, lines, shape, sink, wanted))
    }

    #[inline(always)]
    fn take_with(
        self,
        simd: impl Simd,
        lines: &mut Lines,
        shape: BoxShape,
        sink: &mut Sink,
        wanted: usize,
    ) -> Option<Line> {
        while sink.entries.len() < wanted {
            let (number, bytes) = lines.take()?;
            match self.puzzle(bytes) {
                Some(text) if is_plain(simd, text) => sink.plain(shape, text, number),
                _ => return Some(Line::new(number, bytes)),
            }
            // Lines that are a puzzle and nothing else need no search for their ends.
            if !matches!(self, Self::Column { .. }) {
                lines.take_alike(
                    wanted - sink.entries.len(),
                    #[inline(always)]
                    |number, text| {
                        let is_taken = is_plain(simd, text);
                        if is_taken {
                            sink.plain(shape, text, number);
                        }
                        is_taken
                    },
                );
            }
        }
        None
    }

    /// Where the line has its puzzle, or `None` to leave it to the general reader.
    #[inline(always)]
    fn puzzle(self, line: &[u8]) -> Option<&[u8; CELLS]> {
        match self {
            Self::Alone => line.try_into().ok(),
            Self::AmongFields { has_solutions } => among_fields(line, has_solutions),
            Self::Column { delimiter, index } => column(line, delimiter, index),
        }
    }
}

/// Whether the text is a puzzle in digits, with `0`, `.` or `-` for a blank.
#[inline(always)]
fn is_plain(simd: impl Simd, text: &[u8; CELLS]) -> bool {
    const LANES: usize = 32;
    let [mut foreign, mut blanks, mut late] = [mask8x32::splat(simd, false); 3];
    for start in [0, LANES, CELLS - LANES] {
        let bytes = u8x32::from_slice(simd, &text[start..][..LANES]);
        let givens = bytes.simd_gt(b'0');
        foreign |= bytes.simd_lt(b'-') | bytes.simd_gt(b'9') | bytes.simd_eq(b'/');
        blanks |= !givens;
        if start >= LATE {
            late |= givens;
        }
    }
    // A full grid may be a solution, and one that ends in blanks a rounded number.
    !foreign.any_true() && blanks.any_true() && late.any_true()
}

fn ends_field(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';' | b':' | b'|')
}

#[inline(always)]
fn among_fields(line: &[u8], has_solutions: bool) -> Option<&[u8; CELLS]> {
    let is_field = |rest: &[u8]| rest.first().is_none_or(|&byte| ends_field(byte));
    let (mut text, mut rest) = line.split_first_chunk()?;
    if !is_field(rest) {
        let id = line[..HARMLESS]
            .iter()
            .position(|byte| !byte.is_ascii_alphanumeric())?;
        (text, rest) = line[id + 1..].split_first_chunk()?;
        (ends_field(line[id]) && line[id] != b':' && is_field(rest)).then_some(())?;
    }
    let is_digit = |byte: &u8| (b'1'..=b'9').contains(byte);
    let is_solution = |grid: &[u8; CELLS]| grid.iter().fold(true, |all, byte| all & is_digit(byte));
    let is_harmless = rest.len() <= HARMLESS
        || (has_solutions
            && rest.len() <= CELLS + BEFORE_SOLUTION
            && rest.last_chunk().is_some_and(is_solution));
    is_harmless.then_some(text)
}

#[inline(always)]
fn column(line: &[u8], delimiter: u8, index: usize) -> Option<&[u8; CELLS]> {
    let mut field = line;
    for _ in 0..index {
        field = &field[field.iter().position(|&byte| byte == delimiter)? + 1..];
    }
    let (text, rest) = if memchr::memchr(b'"', line).is_none() {
        field.split_first_chunk()?
    } else {
        unquoted(line, field, delimiter)?
    };
    let is_whole = rest.first().is_none_or(|&byte| byte == delimiter);
    let has_plain_start = index == 0 || line[0].is_ascii_alphanumeric() || line[0] == b'"';
    (is_whole && has_plain_start).then_some(text)
}

/// A field's puzzle and what follows it, in a line whose quotes hide no delimiter or line end.
fn unquoted<'a>(
    line: &[u8],
    field: &'a [u8],
    delimiter: u8,
) -> Option<(&'a [u8; CELLS], &'a [u8])> {
    let mut quotes = memchr::memchr_iter(b'"', line);
    while let Some(open) = quotes.next() {
        let begins_field = open == 0 || line[open - 1] == delimiter;
        let inside = &line[open..quotes.next()?];
        (begins_field && memchr::memchr(delimiter, inside).is_none()).then_some(())?;
    }
    let Some(quoted) = field.strip_prefix(b"\"") else {
        return field.split_first_chunk();
    };
    let (text, rest) = quoted.split_first_chunk()?;
    Some((text, rest.strip_prefix(b"\"")?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_in_every_cell_is_judged_alike_at_each_vector_width() {
        for (filler, cell, byte) in [b'.', b'5']
            .into_iter()
            .flat_map(|filler| (0..CELLS).map(move |cell| (filler, cell)))
            .flat_map(|(filler, cell)| (0..=u8::MAX).map(move |byte| (filler, cell, byte)))
        {
            let mut text = [filler; CELLS];
            text[cell] = byte;
            let expected = match filler {
                b'.' => cell >= LATE && b"123456789".contains(&byte),
                _ => b"0.-".contains(&byte),
            };
            for level in crate::testing::levels() {
                let found = dispatch!(level, simd => is_plain(simd, &text));
                assert_eq!(found, expected, "{byte} in cell {cell}");
            }
        }
    }
}
