//! A short cut for the lines that fill large files: one more 9×9 like the last.
//!
//! It takes only lines on which it must agree with the general reader, and leaves it the rest.

use super::line::Line;
use super::measures::USUAL_CELLS as CELLS;
use crate::formats::lines::Lines;
use crate::formats::record::Sink;
use crate::puzzle::BoxShape;

/// Text beside a puzzle is too short to hold a rival to it, up to this length.
const HARMLESS: usize = 60;
/// Room for delimiters and a rating between a puzzle and its solution.
const BEFORE_SOLUTION: usize = 12;
/// A rounded number has only zeros from this cell on. It is a whole number of vectors.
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
    #[inline(always)]
    pub fn take(
        self,
        lines: &mut Lines,
        shape: BoxShape,
        sink: &mut Sink,
        wanted: usize,
    ) -> Option<Line> {
        let mut digits = [0; CELLS];
        while sink.entries.len() < wanted {
            let (number, bytes) = lines.take()?;
            if !self.read(bytes, &mut digits) {
                return Some(Line::new(number, bytes));
            }
            sink.plain(shape, &digits, number);
            // Lines that are a puzzle and nothing else need no search for their ends.
            if !matches!(self, Self::Column { .. }) {
                lines.take_alike(wanted - sink.entries.len(), |number, text| {
                    let is_plain = read_plain(text, &mut digits);
                    if is_plain {
                        sink.plain(shape, &digits, number);
                    }
                    is_plain
                });
            }
        }
        None
    }

    /// Fills in the digits of a line, or gives false to leave it to the general reader.
    #[inline(always)]
    fn read(self, line: &[u8], digits: &mut [u8; CELLS]) -> bool {
        let text = match self {
            Self::Alone => line.try_into().ok(),
            Self::AmongFields { has_solutions } => among_fields(line, has_solutions),
            Self::Column { delimiter, index } => column(line, delimiter, index),
        };
        text.is_some_and(|text| read_plain(text, digits))
    }
}

/// Reads digits with `0`, `.` or `-` for a blank. It has no branches, and keeps its findings in
/// lanes, so that the compiler makes short vector code of it.
#[inline(always)]
fn read_plain(text: &[u8; CELLS], digits: &mut [u8; CELLS]) -> bool {
    const LANES: usize = size_of::<u128>();
    let last = text[CELLS - 1];
    let (mut least, mut most) = ([last; LANES], [last; LANES]);
    let (mut slashes, mut late) = ([u8::from(last == b'/'); LANES], [0; LANES]);
    for start in (0..CELLS - 1).step_by(LANES) {
        let bytes: [u8; LANES] = std::array::from_fn(|lane| text[start + lane]);
        let values = bytes.map(|byte| byte.saturating_sub(b'0'));
        digits[start..][..LANES].copy_from_slice(&values);
        for lane in 0..LANES {
            least[lane] = least[lane].min(bytes[lane]);
            most[lane] = most[lane].max(bytes[lane]);
            slashes[lane] |= u8::from(bytes[lane] == b'/');
            late[lane] |= if start >= LATE { values[lane] } else { 0 };
        }
    }
    digits[CELLS - 1] = last.saturating_sub(b'0');
    let any = |lanes| u128::from_ne_bytes(lanes) != 0;
    let foreign = std::array::from_fn(|lane| {
        b'-'.saturating_sub(least[lane]) | most[lane].saturating_sub(b'9') | slashes[lane]
    });
    // A full grid may be a solution, and one that ends in blanks a rounded number.
    let blanks = least.map(|byte| b'1'.saturating_sub(byte));
    !any(foreign) & any(blanks) & any(late)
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
