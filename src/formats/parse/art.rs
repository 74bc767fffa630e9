//! Boxed art in which a space is a blank, so that only its position places a digit.

use super::cells::{Cell, Spacing, Symbol, is_bar};
use super::line::{Line, Span};
use super::measures::is_square;
use super::row::GridRow;
use crate::puzzle::{MAX_SIDE, MIN_SIDE};

/// A cell of two digits with a space on each side.
const WIDEST_PITCH: usize = 4;
/// The spaces between a box's last cell and its bar. With more, a last column is blank.
const WIDEST_MARGIN: usize = 2;
/// A wider space between bars has room for several cells, so it is not taken as one.
const WIDEST_CELL: usize = 6;

/// Where the cells lie between two bars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Slots {
    count: usize,
    /// The offset of the first cell's last character.
    first: usize,
    pitch: usize,
}

/// Cuts again, by position, the rows of each drawing that has no mark for a blank.
pub(super) fn place_by_position(rows: &mut [GridRow]) {
    let bars = |row: &GridRow| row.art.as_ref().map_or(0, |line| inner_parts(line).len());
    for drawing in rows
        .chunk_by_mut(|left, right| is_rule(left) || is_rule(right) || bars(left) == bars(right))
    {
        let mut rows: Vec<_> = drawing.iter_mut().filter(|row| !is_rule(row)).collect();
        let lines: Option<Vec<_>> = rows.iter().map(|row| row.art.as_ref()).collect();
        let Some(cells) = lines.and_then(|lines| read(&lines)) else {
            continue;
        };
        for (row, cells) in rows.iter_mut().zip(cells) {
            (row.cells, row.spacing) = (cells, Spacing::Spaced);
        }
    }
}

fn is_rule(row: &GridRow) -> bool {
    row.is_hollow() && row.cells.iter().any(Cell::is_marked_blank)
}

/// What lies between bars. A doubled bar is one.
fn inner_parts(line: &Line) -> Vec<Span> {
    let mut parts: Vec<_> = line.split(line.all(), is_bar).skip(1).collect();
    parts.pop();
    parts.retain(|part| !part.is_empty());
    parts
}

fn read(lines: &[&Line]) -> Option<Vec<Vec<Cell>>> {
    let texts = || lines.iter().flat_map(|line| &line.plain);
    let has_mark = texts().any(|byte| b"._-*?x".contains(byte))
        || (texts().any(|&byte| byte == b'0')
            && lines.iter().all(|line| has_no_hole(line, lines[0])));
    if lines.len() < MIN_SIDE || has_mark {
        return None;
    }
    let is_framed = |line: &&Line| {
        let text = line.trimmed();
        is_bar(text[0]) && is_bar(text[text.len() - 1])
    };
    let is_framed = lines.iter().all(is_framed);
    let width = inner_parts(lines[0]).first()?.len();
    let parts: Vec<_> = lines
        .iter()
        .map(|line| parts(line, width, is_framed))
        .collect();
    let boxes = parts[0].len();
    if parts.iter().any(|parts| parts.len() != boxes) {
        return None;
    }
    let cut = |slots: Option<Slots>| -> Option<Vec<Vec<Cell>>> {
        let cut_row = |(line, parts): (&&Line, &Vec<Part>)| {
            let cells = parts.iter().map(|part| part.cells(line, slots, width));
            Some(cells.collect::<Option<Vec<_>>>()?.concat())
        };
        lines.iter().zip(&parts).map(cut_row).collect()
    };
    // A bar after every cell needs no alignment, as in a Markdown table.
    let mut readings: Vec<_> = layouts(width)
        .map(Some)
        .chain([None])
        .filter_map(cut)
        .collect();
    readings.retain(|rows| {
        let largest = rows.iter().flatten().filter_map(Cell::number).max();
        rows[0].len() >= usize::from(largest.unwrap_or(0)).max(MIN_SIDE)
    });
    // A finer layout fits whatever a coarser one does, so it needs the number of rows on its side.
    readings.sort_by_key(|rows| rows[0].len());
    readings.dedup_by(|one, other| symbols(one).eq(symbols(other)));
    let is_whole = |rows: &Vec<Vec<Cell>>| rows[0].len() == rows.len();
    let is_coarsest = readings
        .first()
        .is_some_and(|rows| rows.len().is_multiple_of(rows[0].len()));
    let square = readings
        .iter()
        .position(is_whole)
        .filter(|_| is_square(lines.len()) && !is_coarsest);
    let side = readings.get(square.unwrap_or(0))?[0].len();
    readings.retain(|rows| rows[0].len() == side);
    readings.pop().filter(|_| readings.is_empty())
}

fn symbols(rows: &[Vec<Cell>]) -> impl Iterator<Item = Symbol> {
    rows.iter().flatten().map(|cell| cell.symbol)
}

/// Whether a line has as many characters as another, as it would if 0 marked the blanks.
fn has_no_hole(line: &Line, other: &Line) -> bool {
    let tokens = |line: &Line| {
        line.tokens(line.all(), |byte| byte == b' ' || is_bar(byte))
            .len()
    };
    tokens(line) == tokens(other)
}

/// The evenly spaced and centred ways to fill a width.
fn layouts(width: usize) -> impl Iterator<Item = Slots> {
    let pairs =
        (1..=WIDEST_PITCH).flat_map(|pitch| (0..WIDEST_PITCH).map(move |first| (pitch, first)));
    pairs.flat_map(move |(pitch, first)| {
        (2..=MAX_SIDE.isqrt()).filter_map(move |count| {
            let after = width.checked_sub(first + (count - 1) * pitch + 1)?;
            let is_centred = after <= WIDEST_MARGIN && first.abs_diff(after) <= pitch / 2;
            (is_centred && first <= pitch).then_some(Slots {
                count,
                first,
                pitch,
            })
        })
    })
}

/// The stretch of a row that one box takes.
struct Part {
    span: Span,
    /// How much of it is missing on the left, where there is no frame.
    shift: usize,
    /// Whether bars close it on both sides.
    is_inner: bool,
}

fn parts(line: &Line, width: usize, is_framed: bool) -> Vec<Part> {
    let part = |span: Span, shift, is_inner| Part {
        span,
        shift,
        is_inner,
    };
    let mut parts: Vec<_> = inner_parts(line)
        .into_iter()
        .map(|span| part(span, 0, true))
        .collect();
    let mut outer = line.split(line.all(), is_bar);
    if !is_framed && let (Some(first), Some(last)) = (outer.next(), outer.last()) {
        let indent = first
            .len()
            .saturating_sub(width)
            .min(line.trim(first.clone(), b" ").start);
        let first = first.start + indent..first.end;
        parts.insert(
            0,
            part(first.clone(), width.saturating_sub(first.len()), false),
        );
        parts.push(part(last, 0, false));
    }
    parts
}

impl Part {
    /// Its cells, if every character is in a slot. Without slots it is a single cell.
    fn cells(&self, line: &Line, slots: Option<Slots>, width: usize) -> Option<Vec<Cell>> {
        let mut tokens = line.tokens(self.span.clone(), |byte| byte == b' ');
        let blank = Cell::of_token(line, &(self.span.start..self.span.start));
        let Some(slots) = slots else {
            let cell = tokens
                .pop()
                .map_or(blank, |token| Cell::of_token(line, &token));
            return (tokens.is_empty() && width <= WIDEST_CELL).then(|| vec![cell]);
        };
        if self.is_inner && self.span.len() != width {
            return None;
        }
        if slots.pitch == 1 {
            tokens = tokens
                .into_iter()
                .flatten()
                .map(|index| index..index + 1)
                .collect();
        }
        let mut cells = vec![blank; slots.count];
        for token in tokens {
            let offset = (token.end - 1 - self.span.start + self.shift).checked_sub(slots.first)?;
            let fits = offset.is_multiple_of(slots.pitch)
                && (token.len() == 1 || token.len() < slots.pitch);
            *cells.get_mut(offset / slots.pitch).filter(|_| fits)? = Cell::of_token(line, &token);
        }
        Some(cells)
    }
}
