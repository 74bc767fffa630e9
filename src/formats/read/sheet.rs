//! What a spreadsheet or a drawing puts around a grid: margins, labels and lines with nothing in them.

use itertools::Itertools;

use super::line::Symbol;
use super::row::{Cell, Row};
use crate::formats::alphabet::FIRST_RANKS;
use crate::puzzle::{BoxShape, MIN_SIDE};

/// Drops the empty fields at the ends of the rows, where they cannot be blanks or where only one
/// reading fits. Rows that are `usual` cells wide have no margin.
pub(super) fn drop_margins(rows: &mut Vec<Row>, usual: usize) {
    let filled = |row: &Row| {
        let first = row.cells.iter().position(|cell| !cell.is_empty());
        let last = row.cells.iter().rposition(|cell| !cell.is_empty());
        first.unwrap_or(0)..last.map_or(0, |last| last + 1)
    };
    let is_sheet = rows.iter().map(Row::width).all_equal();
    let spare: usize = rows.iter().map(|row| row.width() - filled(row).len()).sum();
    let cells = || rows.iter().flat_map(|row| &row.cells[filled(row)]);
    if is_sheet && spare == 1 {
        // One empty field is a lost cell.
        return;
    } else if cells().any(|cell| cell.blank().is_some()) && !cells().any(Cell::is_empty) {
        for row in rows.iter_mut() {
            row.cells = row.cells[filled(row)].to_vec();
        }
        return rows.retain(|row| row.width() > 0);
    }
    let spans = rows.iter().map(filled).filter(|span| !span.is_empty());
    let left = spans.clone().map(|span| span.start).min().unwrap_or(0);
    let right = spans.map(|span| span.end).max().unwrap_or(0);
    let digits = rows.iter().flat_map(Row::digits);
    let (width, side) = (rows[0].width(), digits.fold(right - left, usize::max));
    let has_edges = !rows[0].is_hollow() && !rows[rows.len() - 1].is_hollow();
    let is_whole = width == usual || rows.len().is_multiple_of(width) && has_edges;

    let start = right.saturating_sub(side);
    let is_clear = side < width && start == left.min(width - side);
    if is_sheet && is_clear && !is_whole && BoxShape::for_side(side).is_ok() {
        for row in rows {
            row.cells = row.cells[start..][..side].to_vec();
        }
    }
}

/// Drops a column that numbers, letters or bullets the rows of one grid, and a row that does so for
/// the columns.
pub(super) fn drop_labels(rows: &mut Vec<Row>) {
    let (top, width) = (&rows[0], rows[rows.len() - 1].width());
    let labels = |side: usize| top.cells[top.width().saturating_sub(side)..].iter();
    let heads = |side: usize| rows.len() == side + 1 && counts_up(labels(side));
    let header = usize::from(heads(width - 1));
    let body = &rows[header..];
    let is_dash = |cell: &Cell| cell.symbol == Symbol::Blank(b'-');
    let is_bulleted = |row: &Row| row.cells.iter().rposition(is_dash) == Some(0);
    let is_labelled =
        counts_up(body.iter().map(|row| &row.cells[0])) || body.iter().all(is_bulleted);
    let fits = body.len() == width - 1 && body.iter().all(|row| row.width() == width);
    if width > MIN_SIDE && fits && is_labelled {
        rows.drain(..header);
        rows.iter_mut().for_each(|row| _ = row.cells.remove(0));
    } else if heads(width) && (top.cells[0].value() != Some(1) || top.title.is_some()) {
        // A bare `1 2 3` could as well be the first row of a grid that has one too many.
        rows.remove(0);
    }
}

/// Whether the cells run `0 1 2`, `1 2 3` or `A B C`.
pub(super) fn counts_up<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> bool {
    let values = cells.map(Cell::value);
    let runs_from =
        |&first: &usize| (values.clone().zip(first..)).all(|(own, due)| own == Some(due));
    FIRST_RANKS.iter().any(runs_from)
}

/// The rows less the hollow ones that stand between grids or bands, as far as that can be told.
pub(super) fn without_separators(rows: Vec<Row>, height: usize) -> Vec<Row> {
    let (mut is_kept, mut due) = (Vec::new(), 0);
    let mut ends_well = true;
    for row in &rows {
        if due == 0 && !row.is_hollow() {
            due = height;
        }
        is_kept.push(due > 0);
        ends_well &= due != 1 || !row.is_hollow();
        due = due.saturating_sub(1);
    }
    // Either each grid begins and ends with a digit, or no row is spare, or every hollow one is.
    if !ends_well || due > 0 || !is_kept.contains(&true) {
        let is_even = rows.len().is_multiple_of(height);
        is_kept = rows.iter().map(|row| is_even || !row.is_hollow()).collect();
    }
    let mut after_gap = false;
    let keep = |(mut row, is_kept): (Row, bool)| {
        row.follows_gap |= std::mem::replace(&mut after_gap, !is_kept);
        is_kept.then_some(row)
    };
    rows.into_iter().zip(is_kept).filter_map(keep).collect()
}
