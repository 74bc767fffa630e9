//! What a spreadsheet or a drawing puts around a grid: margins, labels and lines with nothing in them.

use super::line::{EMPTY, Symbol};
use super::row::{Cell, Row};
use crate::formats::alphabet::FIRST_RANKS;
use crate::puzzle::{BoxShape, MIN_SIDE};

/// Whether a row is only dashes or empty fields, and so may be a rule or a margin instead.
pub(super) fn is_hollow(row: &Row) -> bool {
    let is_faint = |cell: &Cell| matches!(cell.symbol, Symbol::Blank(b'-' | b'_' | b'*' | EMPTY));
    row.cells.iter().all(is_faint)
}

/// Whether a hollow row is as wide as its neighbours, and they write their blanks no other way.
pub(super) fn may_belong<'a>(hollow: &Row, neighbours: impl Iterator<Item = &'a Row>) -> bool {
    let mark = hollow.cells[0].blank();
    let is_alike = |row: &Row| {
        row.width() == hollow.width()
            && row
                .cells
                .iter()
                .all(|cell| cell.blank().is_none() || cell.blank() == mark)
    };
    neighbours.filter(|row| !is_hollow(row)).all(is_alike)
}

/// Drops the empty fields at the ends of the rows, where they cannot be blanks or where only one
/// reading fits. Rows that are `usual` cells wide have no margin.
pub(super) fn drop_margins(rows: &mut Vec<Row>, usual: usize) {
    let filled = |row: &Row| {
        let first = row.cells.iter().position(|cell| !cell.is_empty())?;
        Some(first..row.cells.iter().rposition(|cell| !cell.is_empty())? + 1)
    };
    let cells = || {
        rows.iter()
            .filter_map(|row| Some(&row.cells[filled(row)?]))
            .flatten()
    };
    if cells().any(|cell| cell.blank().is_some()) && !cells().any(Cell::is_empty) {
        return rows.retain_mut(|row| {
            filled(row)
                .map(|span| row.cells = row.cells[span].to_vec())
                .is_some()
        });
    }
    let spans = rows.iter().filter_map(filled);
    let Some(used) = spans.reduce(|all, own| all.start.min(own.start)..all.end.max(own.end)) else {
        return;
    };
    let width = rows[0].width();
    let side = rows
        .iter()
        .flat_map(Row::digits)
        .fold(used.len(), usize::max);
    let is_square = rows.len().is_multiple_of(width)
        && !is_hollow(&rows[0])
        && !is_hollow(&rows[rows.len() - 1]);
    if side < width
        && width != usual
        && !is_square
        && BoxShape::for_side(side).is_ok()
        && rows.iter().all(|row| row.width() == width)
    {
        let (first, last) = (used.end.saturating_sub(side), used.start.min(width - side));
        if first == last {
            rows.iter_mut()
                .for_each(|row| row.cells = row.cells[first..][..side].to_vec());
        }
    }
}

/// Drops a column that numbers, letters or bullets the rows of one grid, and a row that does so for
/// the columns.
pub(super) fn drop_labels(rows: &mut Vec<Row>) {
    let Some(width) = rows.last().map(Row::width) else {
        return;
    };
    let heads = |side: usize| {
        rows.len() == side + 1
            && counts_up(
                rows[0]
                    .cells
                    .iter()
                    .skip(rows[0].width().saturating_sub(side)),
            )
    };
    let has_header = heads(width - 1);
    let body = &rows[usize::from(has_header)..];
    let is_dash = |cell: &Cell| cell.symbol == Symbol::Blank(b'-');
    let is_bulleted = |row: &Row| row.cells.iter().rposition(is_dash) == Some(0);
    if width > MIN_SIDE
        && body.len() == width - 1
        && body.iter().all(|row| row.width() == width)
        && (counts_up(body.iter().map(|row| &row.cells[0])) || body.iter().all(is_bulleted))
    {
        rows.drain(..usize::from(has_header));
        rows.iter_mut()
            .for_each(|row| row.cells = row.cells[1..].to_vec());
    } else if heads(width) && (rows[0].cells[0].value() != Some(1) || rows[0].title.is_some()) {
        // A bare `1 2 3` could as well be the first row of a grid that has one too many.
        rows.remove(0);
    }
}

/// Whether the cells run `0 1 2`, `1 2 3` or `A B C`.
pub(super) fn counts_up<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> bool {
    let runs_from = |&first: &usize| {
        cells
            .clone()
            .zip(first..)
            .all(|(cell, value)| cell.value() == Some(value))
    };
    FIRST_RANKS.iter().any(runs_from)
}

/// The rows less the hollow ones that stand between grids or bands, as far as that can be told.
pub(super) fn without_separators(rows: Vec<Row>, height: usize) -> Vec<Row> {
    let (mut is_kept, mut due) = (Vec::new(), 0);
    let mut ends_well = true;
    for row in &rows {
        if due == 0 && !is_hollow(row) {
            due = height;
        }
        is_kept.push(due > 0);
        ends_well &= due != 1 || !is_hollow(row);
        due = due.saturating_sub(1);
    }
    // Either each grid begins and ends with a digit, or no row is spare, or every hollow one is.
    if !ends_well || due > 0 || !is_kept.contains(&true) {
        let is_even = rows.len().is_multiple_of(height);
        is_kept = rows.iter().map(|row| is_even || !is_hollow(row)).collect();
    }
    let mut after_gap = false;
    let keep = |(mut row, is_kept): (Row, bool)| {
        row.follows_gap |= std::mem::replace(&mut after_gap, !is_kept);
        is_kept.then_some(row)
    };
    rows.into_iter().zip(is_kept).filter_map(keep).collect()
}
