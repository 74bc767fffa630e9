//! From rows to grids. A grid is as many rows as each has cells. Rows that do not come out even are
//! refused together, so that no grid is ever put together from the rows of two.

use std::mem::take;
use std::slice::from_ref;

use itertools::Itertools;

use super::digits::is_map;
use super::expected::Expected;
use super::line::{NULL, Symbol};
use super::row::Row;
use super::sheet;
use crate::formats::ReadError;
use crate::formats::alphabet::NUMERALS;
use crate::puzzle::{MAX_SIDE, MIN_SIDE};

/// The cells that are held back to see whether their rows come out even.
const MAX_HELD: usize = 1 << 19;
/// Had a row been lost above, some of this many grids would repeat a digit in a column.
const WITNESSES: usize = 16;

pub(super) enum Item {
    /// The rows of a grid, or one row that is a whole puzzle, sound or not.
    Grid(Vec<Row>),
    /// With the number of its cells.
    Broken(ReadError, usize),
    Title(u64, String),
}

#[derive(Default)]
pub(super) struct Assembler {
    pub ready: Vec<Item>,
    pub expected: Expected,
    /// Whether this is a program's output, in which a row that fits no grid is only chatter.
    pub is_lenient: bool,
    /// Whether there is no telling any more where a grid begins.
    pub is_lost: bool,
    rows: Vec<Row>,
    /// How many of those came before the last empty line.
    above: usize,
    after_gap: bool,
    /// The cells of the last puzzle, if that was one line.
    listed: Option<usize>,
}

impl Assembler {
    pub fn is_idle(&self) -> bool {
        self.rows.is_empty()
    }

    /// Whether the last row that is held had its cells on lines of their own.
    pub fn is_below_upright_row(&self) -> bool {
        let cells = self.rows.last().map(|row| &row.cells[..]);
        matches!(cells, Some([first, second, ..]) if first.line < second.line)
    }

    pub fn push(&mut self, mut row: Row) {
        let recent = self.rows.iter().rev().take(MAX_SIDE);
        let last = recent.clone().find(|last| !last.is_hollow());
        if (self.expected.is_puzzle(&row)).unwrap_or_else(|| self.shows_a_puzzle(&row)) {
            self.listed = Some(row.width());
            return self.add(lone(row));
        } else if row.is_hollow() {
            if !recent.take(row.width()).all(|other| row.is_like(other)) {
                return self.rule();
            }
        } else if last.is_none() {
            self.rows.retain(|hollow| hollow.is_like(&row));
            self.above = 0;
        } else if last.is_some_and(|last| self.ends_between(last, &row)) {
            self.end();
        }
        row.follows_gap = take(&mut self.after_gap);
        let held = self.rows.len() * row.width().max(MIN_SIDE);
        self.rows.push(row);
        if held >= 2 * MAX_HELD {
            let message = "so many rows with no break must make sound grids; \
                           look for a missing row, or put an empty line after each grid";
            self.ready.push(broken(&take(&mut self.rows), message));
            (self.above, self.is_lost) = (0, true);
        } else if held >= MAX_HELD {
            self.pause();
        }
    }

    /// Adds something that ends the rows above it.
    pub fn add(&mut self, item: Item) {
        self.end();
        self.ready.push(item);
    }

    /// Takes rows that belong to no others.
    pub fn add_rows(&mut self, rows: Vec<Row>) {
        self.end();
        self.settle(rows);
    }

    /// A ruled line. Where bars part the boxes it parts their bands, and elsewhere grids too.
    pub fn rule(&mut self) {
        let mut recent = self.rows.iter().rev().take(2);
        match recent.any(|row| row.box_width.is_some()) {
            true => self.after_gap = true,
            false => self.empty_line(),
        }
    }

    /// Ends the rows since the last empty line, unless they are so few that they may be a band.
    pub fn empty_line(&mut self) {
        let block = &self.rows[self.above..];
        let height = self.expected.height(block.last().map_or(0, Row::width));
        if block.len() + 2 >= height && 2 * block.len() > height && !self.are_titles(block) {
            let block = self.rows.split_off(self.above);
            let above = take(&mut self.rows);
            self.settle(above);
            self.settle(block);
        }
        (self.above, self.after_gap) = (self.rows.len(), true);
    }

    pub fn end(&mut self) {
        if self.above > 0 && self.rows.len() != self.expected.height(self.rows[0].width()) {
            self.empty_line();
        }
        let rows = take(&mut self.rows);
        self.settle(rows);
        self.above = 0;
    }

    /// Gives the rows so far if they are surely whole, since more may be long in coming.
    pub fn pause(&mut self) {
        let Some(last) = self.rows.last() else { return };
        let is_listed = self.listed == Some(last.width()) || last.repeats();
        let grids = self.rows.rchunks(self.expected.height(last.width()));
        let is_sound = || self.expected.has_repeats || grids.take(WITNESSES).all(has_sound_columns);
        let are_grids = self.is_whole(&self.rows, last.width()) && !last.is_hollow() && is_sound();
        if are_grids || is_listed && self.expected.may_be_puzzle(last) {
            self.end();
        }
    }

    /// A row repeats no digit, so a line of small ones that does is a puzzle, or a slip in a grid.
    fn shows_a_puzzle(&self, row: &Row) -> bool {
        let is_large =
            |last: &Row| last.width() == row.width() && !self.expected.may_be_puzzle(last);
        let is_in_grid = self.rows.len() > 1 && self.rows.last().is_some_and(is_large);
        let has_blanks = row.cells.iter().any(|cell| cell.blank().is_some());
        self.expected.may_be_puzzle(row) && has_blanks && row.repeats() && !is_in_grid
    }

    /// Whether the rows so far end because the next is of another form. If they are neither titles,
    /// puzzles nor whole grids, it is a damaged one of them.
    fn ends_between(&self, last: &Row, next: &Row) -> bool {
        let is_word = |row: &Row| row.width() <= NUMERALS && row.letters() > 1;
        let is_alike = self.expected.has_letters || is_word(last) == is_word(next);
        let (rows, width) = (&self.rows, last.width());
        if self.is_lenient {
            return (next.width(), next.is_spaced) != (width, last.is_spaced);
        }
        !(is_alike && next.width() == width)
            && (self.are_titles(rows)
                || self.expected.may_be_puzzle(last) && rows[0].width() == width
                || self.is_whole(rows, width)
                || self.is_whole(&rows[self.above..], width))
    }

    fn is_whole(&self, rows: &[Row], width: usize) -> bool {
        let is_even = rows.len().is_multiple_of(self.expected.height(width));
        is_even && !rows.is_empty() && width >= self.expected.narrowest()
    }

    fn are_titles(&self, rows: &[Row]) -> bool {
        let is_title = |row: &Row| row.title.is_some() && !self.is_whole(rows, row.width());
        rows.len() <= 2 && rows.iter().all(is_title)
    }

    fn settle(&mut self, mut rows: Vec<Row>) {
        if self.are_titles(&rows) || rows.len() == 1 && !rows[0].is_hollow() {
            return self.ready.extend(rows.into_iter().map(lone));
        }
        sheet::drop_margins(&mut rows, self.expected.width().unwrap_or(NUMERALS));
        sheet::drop_labels(&mut rows);
        let Some(width) = usual_width(&rows) else {
            return;
        };
        let height = self.expected.height(width);
        let mut rows = sheet::without_separators(rows, height);
        if self.is_lenient {
            rows.drain(..rows.len().saturating_sub(height));
        }
        let has_bands = rows.len() == height || rows.chunks(height).all(has_even_bands);
        let is_whole = self.is_whole(&rows, width) && has_bands;
        let is_listed = take(&mut self.listed) == Some(width);
        let are_small = rows.iter().all(|row| self.expected.may_be_puzzle(row));
        let clashes =
            || rows.iter().any(Row::repeats) || !rows.chunks(height).all(has_sound_columns);
        if are_small && (!is_whole || is_listed || clashes()) {
            self.listed = Some(width);
            self.ready.extend(rows.into_iter().map(lone));
        } else if are_small && !rows[0].is_spaced && rows[0].box_width.is_none() {
            self.ready.push(broken(&rows, &in_doubt(width)));
        } else if is_whole {
            for grid in &rows.into_iter().chunks(height) {
                self.ready.push(checked(grid.collect(), width));
            }
        } else if let Some(row) = order_format(&rows) {
            self.ready.push(Item::Grid(vec![row]));
        } else {
            let message = format!(
                "rows of {width} cells need {height} rows for each grid, but here are {}; \
                 look for a missing or spare row, cell or empty line, or begin a title with #",
                rows.len()
            );
            let grids = ((rows.len() + height / 2) / height.max(MIN_SIDE)).max(1);
            for grid in rows.chunks(rows.len().div_ceil(grids)) {
                self.ready.push(broken(grid, &message));
            }
        }
    }
}

/// The median width. Hollow rows alone are a grid only if they are a square.
fn usual_width(rows: &[Row]) -> Option<usize> {
    let solid = rows.iter().filter(|row| !row.is_hollow());
    let widths = solid.map(Row::width).sorted().collect_vec();
    let square = Some(rows.len()).filter(|&side| rows.first().map(Row::width) == Some(side));
    widths.get(widths.len() / 2).copied().or(square)
}

/// A row that is no part of a grid is a title if it can be, and else a puzzle.
fn lone(row: Row) -> Item {
    match row.title {
        Some(title) if !is_map(&row.cells) => Item::Title(row.cells[0].line, title),
        _ => Item::Grid(vec![order_format(from_ref(&row)).unwrap_or(row)]),
    }
}

fn checked(rows: Vec<Row>, width: usize) -> Item {
    let Some(odd) = rows.iter().find(|row| row.width() != width) else {
        return Item::Grid(rows);
    };
    let found = odd.width();
    let message = format!("expected {width} cells like the other rows, found {found}; correct it");
    let cell = odd.cells[width.min(found - 1)];
    Item::Broken(cell.error(message), width * rows.len())
}

fn broken(rows: &[Row], message: &str) -> Item {
    let cells = rows.iter().map(Row::width).sum();
    Item::Broken(rows[0].cells[0].error(message), cells)
}

fn in_doubt(side: usize) -> String {
    let small = side.isqrt();
    let (rows, columns) = (small.isqrt(), small / small.isqrt());
    format!(
        "these lines may be one {side}×{side} (--box {small}x{small}), \
         or each a {small}×{small} (--box {rows}x{columns}); choose with --box"
    )
}

fn has_sound_columns(grid: &[Row]) -> bool {
    let cells = grid.iter().flat_map(|row| row.cells.iter().enumerate());
    let givens = cells.filter(|(_, cell)| cell.blank().is_none());
    let mut placed = givens.map(|(column, cell)| (column, cell.value()));
    placed.all_unique()
}

/// Whether the gaps in a grid, if it has any, cut it into equal bands.
fn has_even_bands(grid: &[Row]) -> bool {
    let bands = grid.chunk_by(|_, next| !next.follows_gap);
    bands.map(<[Row]>::len).all_equal()
}

/// The cells of the order format, whose lines need not be rows, less the two numbers before them.
fn order_format(rows: &[Row]) -> Option<Row> {
    let all = || rows.iter().flat_map(|row| &row.cells);
    let total = all().count();
    let is_filled = rows.iter().rev().skip(1).map(Row::width).all_equal();
    let head = total - total.isqrt().isqrt().pow(4);
    let is_order = rows[0].is_spaced && all().any(|cell| cell.symbol == Symbol::Blank(NULL));
    let cells = || Row::spaced(all().skip(head).copied().collect());
    (is_order && is_filled && (head == 2 || head == 0 && rows.len() > 1)).then(cells)
}
