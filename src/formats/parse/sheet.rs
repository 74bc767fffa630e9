//! What surrounds a grid that comes from a spreadsheet: margins, labels and empty rows.

use super::cells::{Cell, NOTHING, Spacing, Symbol};
use super::measures::{WIDEST_GAP, is_square};
use super::row::{GridRow, keep, solid};
use crate::formats::alphabet::{FIRST_RANKS, NUMERALS, rank};
use crate::puzzle::MIN_SIDE;

/// A grid may leave its first and last columns blank. More empty columns are a margin.
const EDGES: usize = 2;

/// Drops the empty fields around each row, where blanks have a mark and so these are not blanks.
pub(super) fn trim_margins(rows: &mut [GridRow]) {
    let filled = |row: &GridRow| {
        let first = row.cells.iter().position(|cell| !cell.is_empty());
        let last = row.cells.iter().rposition(|cell| !cell.is_empty());
        first
            .zip(last)
            .map_or(0..0, |(first, last)| first..last + 1)
    };
    for sheet in rows.chunk_by_mut(|left, right| left.spacing == right.spacing) {
        let cells = || sheet.iter().flat_map(|row| &row.cells[filled(row)]);
        let is_marked = cells().any(Cell::is_marked_blank) && !cells().any(Cell::is_empty);
        if sheet[0].spacing == Spacing::Sheet && is_marked {
            for row in sheet {
                row.cells = row.cells[filled(row)].to_vec();
            }
        }
    }
}

/// Drops a column that numbers or letters the rows, and a row that does so for the columns.
pub(super) fn strip_labels(rows: &mut Vec<GridRow>) {
    let lines: Vec<_> = (0..rows.len())
        .filter(|&index| !rows[index].is_hollow())
        .collect();
    let Some(&last) = lines.last() else { return };
    let width = rows[last].width();
    let body = &lines[lines.len().saturating_sub(width - 1)..];
    let has_label_column = width > MIN_SIDE
        && (width - 1..=width).contains(&lines.len())
        && body.iter().all(|&index| rows[index].width() == width)
        && (counts_up(body.iter().map(|&index| &rows[index].cells[0]))
            || (lines.len() < width && body.iter().all(|&index| is_bullet(&rows[index]))));
    let side = width - usize::from(has_label_column);
    let top = &rows[lines[0]].cells;
    let top = &top[top.len().saturating_sub(side)..];
    // From 1 and on its own, it could as well be the first row of a grid with one too many.
    let has_label_row = lines.len() == side + 1
        && counts_up(top.iter())
        && (has_label_column || (side <= NUMERALS && top[0].number() != Some(1)));
    if has_label_column && (has_label_row || lines.len() == side) {
        for &index in body {
            rows[index].cells.remove(0);
        }
    }
    if has_label_row {
        keep(rows, |index, _| index != lines[0]);
    }
}

/// Whether a row may be an item of a YAML list: it has a dash at its start and nowhere else.
fn is_bullet(row: &GridRow) -> bool {
    let is_dash = |cell: &Cell| cell.symbol == Symbol::Blank(b'-');
    row.cells.iter().rposition(is_dash) == Some(0)
        && row.cells[1..].iter().any(Cell::is_marked_blank)
}

/// Whether the cells run `0 1 2`, `1 2 3` or `A B C`.
fn counts_up<'a>(mut cells: impl Iterator<Item = &'a Cell>) -> bool {
    let value = |cell: &Cell| {
        cell.number()
            .map(usize::from)
            .or(cell.letter().and_then(rank))
    };
    let first = cells
        .next()
        .and_then(value)
        .filter(|first| FIRST_RANKS.contains(first));
    first.is_some_and(|first| {
        cells
            .zip(first + 1..)
            .all(|(cell, next)| value(cell) == Some(next))
    })
}

/// Decides which hollow rows and empty columns are blanks of a grid, and drops the others.
/// Gives the side, and whether that needed a judgement that more rows might change.
pub(super) fn crop(
    rows: &mut Vec<GridRow>,
    width: usize,
    mut is_sound: impl FnMut(&[GridRow]) -> bool,
) -> (usize, bool) {
    let mut marks: Vec<_> = solid(rows)
        .flat_map(|row| &row.cells)
        .filter_map(blank_mark)
        .collect();
    marks.sort_unstable();
    marks.dedup();
    keep(rows, |_, row| {
        let is_like_others =
            |cell| marks.is_empty() || blank_mark(cell).is_some_and(|mark| marks.contains(&mark));
        !row.is_hollow() || (row.width() == width && is_like_others(&row.cells[0]))
    });
    let has_hollow = rows.iter().any(GridRow::is_hollow);
    for columns in column_ranges(rows, width) {
        let side = columns.len();
        if side == width && !has_hollow && rows.len().is_multiple_of(side) {
            return (side, false);
        }
        let mut cropped = rows.clone();
        for row in cropped.iter_mut().filter(|row| row.width() == width) {
            row.cells = row.cells[columns.clone()].to_vec();
        }
        if let Some(starts) = tile(&cropped, side, &mut is_sound) {
            keep(&mut cropped, |index, _| {
                let grids_begun = starts.partition_point(|&start| start <= index);
                grids_begun > 0 && index < starts[grids_begun - 1] + side
            });
            *rows = cropped;
            return (side, true);
        }
    }
    keep(rows, |_, row| !row.is_hollow());
    (width, has_hollow)
}

fn blank_mark(cell: &Cell) -> Option<u8> {
    match cell.symbol {
        Symbol::Blank(mark) => Some(mark),
        Symbol::Character(b'0') => Some(b'0'),
        _ => None,
    }
}

/// The columns that the grid may take, the likeliest first.
fn column_ranges(rows: &[GridRow], width: usize) -> Vec<std::ops::Range<usize>> {
    let is_used = |column: &usize| {
        let mut cells = rows.iter().filter_map(|row| row.cells.get(*column));
        cells.any(|cell| cell.symbol != Symbol::Blank(NOTHING))
    };
    let first = (0..width).find(is_used).unwrap_or(0);
    let used = first..(0..width).rfind(is_used).map_or(width, |last| last + 1);
    let numbers = rows
        .iter()
        .flat_map(|row| &row.cells)
        .filter_map(Cell::number);
    let largest = usize::from(numbers.max().unwrap_or(0));
    let mut ranges = Vec::new();
    // A 9×9 with a margin of one is far likelier than a 10×10 with no 10 and two empty edges.
    if is_square(used.len()) && largest == used.len() && !is_square(width) {
        ranges.push(used.clone());
    }
    ranges.push(0..width);
    if !is_square(width) || width > used.len() + EDGES {
        ranges.push(used.clone());
        if used.start == 0 && (used.end..width).contains(&rows.len()) {
            ranges.push(0..rows.len());
        }
    }
    ranges.retain(|range| range.len() == width || range.len() >= largest.max(MIN_SIDE));
    ranges
}

/// The first row of each grid, if there is just one way to lay evenly spaced grids over the rows
/// so that only hollow ones are left out.
fn tile(
    rows: &[GridRow],
    side: usize,
    mut is_sound: impl FnMut(&[GridRow]) -> bool,
) -> Option<Vec<usize>> {
    let hollow: Vec<_> = rows.iter().map(GridRow::is_hollow).collect();
    let first_solid = hollow.iter().position(|hollow| !hollow)?;
    let last_solid = hollow.iter().rposition(|hollow| !hollow)?;
    let mut tilings = Vec::new();
    for first in (first_solid + 1).saturating_sub(side)..=first_solid {
        for stride in side..=side + WIDEST_GAP {
            let starts: Vec<_> = (first..=last_solid).step_by(stride).collect();
            let fits = |&start: &usize| {
                let between = hollow.get(start + side..(start + stride).min(rows.len()));
                between.is_some_and(|between| !between.contains(&false))
            };
            if starts.iter().all(fits) && !tilings.contains(&starts) {
                tilings.push(starts);
            }
        }
    }
    if tilings.len() > 1 {
        tilings.retain(|starts| {
            starts
                .iter()
                .all(|&start| is_sound(&rows[start..start + side]))
        });
    }
    let takes_every_row = |starts: &Vec<usize>| starts.len() * side == rows.len();
    match tilings.iter().position(takes_every_row) {
        Some(index) => Some(tilings.swap_remove(index)),
        None => tilings.pop().filter(|_| tilings.is_empty()),
    }
}
