//! Rows that are meant as one grid: whether they are square, and what boxes they show.

use super::cells::{Cell, NULL, Symbol};
use super::digits::{Decoder, PENCIL_MARKS};
use super::found::Outcome;
use super::row::GridRow;
use crate::formats::error::Fault;
use crate::puzzle::{BoxShape, MAX_SIDE, ShapeError};

/// Reads rows, at least one and none of them without cells, as a single grid.
pub(super) fn read_grid(rows: &[GridRow], side: usize, decoder: &mut Decoder) -> Outcome {
    let cells: Vec<_> = rows.iter().flat_map(|row| &row.cells).copied().collect();
    let first = &cells[0];
    if side > MAX_SIDE {
        return Err(first.fault(ShapeError::Side(side)));
    }
    if let Some(cell) = cells.iter().find(|cell| cell.symbol == Symbol::PencilMarks) {
        return Err(cell.fault(PENCIL_MARKS));
    }
    if let Some(row) = rows.iter().find(|row| row.width() != side) {
        let is_bad = |cell: &&Cell| matches!(cell.symbol, Symbol::Bad(_));
        let at = row
            .cells
            .iter()
            .find(is_bad)
            .or(row.cells.get(side))
            .or(row.cells.last());
        return Err(at.unwrap_or(first).fault(format_args!(
            "expected {side} cells like the other rows, found {}; correct this row",
            row.width()
        )));
    }
    if rows.len() != side {
        return Err(wrong_height(first, rows, side));
    }
    let heading = &rows[0].heading;
    if let Some(order) = heading.order()
        && !heading.states_side(side)
        && cells.iter().any(|cell| cell.symbol == Symbol::Blank(NULL))
    {
        return Err(first.fault(format_args!(
            "order {order} means rows of {} cells, but these have {side}; correct the first line",
            order * order
        )));
    }
    decoder.read(&cells, rows[0].spacing, drawn_boxes(rows), true)
}

/// The boxes that bars mark out, unless the rules across say otherwise.
fn drawn_boxes(rows: &[GridRow]) -> Option<BoxShape> {
    let (side, width) = (rows.len(), rows[0].box_width()?);
    let height = side / width;
    let agrees = |(index, row): (usize, &GridRow)| {
        row.box_width() == Some(width) && (row.gap == 0 || index.is_multiple_of(height))
    };
    let is_drawn = width > 1 && height > 1 && rows.iter().enumerate().all(agrees);
    BoxShape::new(height, width).ok().filter(|_| is_drawn)
}

pub(super) fn wrong_height(at: &Cell, rows: &[GridRow], side: usize) -> Fault {
    let line = |row: &GridRow| row.cells.first().map_or(at.line, |cell| cell.line);
    at.fault(format_args!(
        "rows of {side} cells need {side} rows to a grid, but lines {} to {} have {}; look for a \
         missing or spare row, and mark the cells of an empty row with 0",
        line(&rows[0]),
        line(&rows[rows.len() - 1]),
        rows.len()
    ))
}
