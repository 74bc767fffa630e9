//! From rows to grids. A grid is as many rows as each has cells; rows that do not come out even are
//! refused together, so that no grid is ever put together from the rows of two.

use itertools::Itertools;

use super::line::{EMPTY, NULL, Symbol};
use super::row::Row;
use super::sheet;
use crate::formats::alphabet::NUMERALS;
use crate::formats::error::Fault;
use crate::puzzle::{MAX_SIDE, MIN_SIDE};

/// Digits and letters run out at side 36, so a longer word is a whole puzzle.
pub(super) const LONGEST_ROW: usize = 38;
/// The cells that are held back to see whether their rows come out even.
const MAX_HELD: usize = 1 << 19;

pub(super) enum Item {
    /// The rows of a grid, or one row that is a whole puzzle, sound or not.
    Grid(Vec<Row>),
    /// With the number of its cells.
    Broken(Fault, usize),
    Title(u64, String),
}

/// What is known of the grids to come.
#[derive(Clone, Copy, Default)]
pub(super) struct Expected {
    /// Their width and height.
    pub size: Option<(usize, usize)>,
    /// Whether a row may repeat a digit, as a Takuzu's does.
    pub has_repeats: bool,
    /// Whether letters are digits even up to side 9.
    pub has_letters: bool,
}

#[derive(Default)]
pub(super) struct Assembler {
    pub ready: Vec<Item>,
    pub expected: Expected,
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
    pub fn narrowest(&self) -> usize {
        self.expected
            .size
            .map_or(MIN_SIDE, |(width, _)| width.min(MIN_SIDE))
    }

    pub fn fewest_cells(&self) -> usize {
        self.fewest_beside_text().min(MIN_SIDE.pow(2))
    }

    pub fn fewest_beside_text(&self) -> usize {
        self.expected
            .size
            .map_or(36, |(width, height)| (width * height).min(36))
    }

    pub fn is_idle(&self) -> bool {
        self.rows.is_empty() && self.ready.is_empty()
    }

    pub fn push(&mut self, mut row: Row) {
        if self.is_puzzle(&row) {
            self.listed = Some(row.width());
            self.end();
            return self.ready.push(lone(row));
        } else if sheet::is_hollow(&row) {
            if !sheet::may_belong(&row, self.rows.iter().rev().take(row.width())) {
                return self.rule();
            }
        } else if let Some(last) = self
            .rows
            .iter()
            .rev()
            .take(MAX_SIDE)
            .find(|last| !sheet::is_hollow(last))
        {
            if self.form(last) != self.form(&row) && self.may_end(last) {
                self.end();
            }
        } else {
            self.rows
                .retain(|hollow| sheet::may_belong(hollow, [&row].into_iter()));
            self.above = 0;
        }
        row.follows_gap = std::mem::take(&mut self.after_gap);
        let width = row.width().max(MIN_SIDE);
        self.rows.push(row);
        if self.rows.len() * width >= MAX_HELD {
            self.pause();
        }
        if self.rows.len() * width >= 2 * MAX_HELD {
            let message = "so many rows with no break must make sound grids; look for a missing row, or put an empty line after each grid";
            self.above = 0;
            let fault = std::mem::take(&mut self.rows)[0].cells[0].fault(message);
            self.refuse(fault);
            self.is_lost = true;
        }
    }

    /// Takes all the rows of one grid.
    pub fn push_grid(&mut self, rows: Vec<Row>) {
        self.end();
        self.settle(rows);
    }

    pub fn title(&mut self, line: u64, text: String) {
        self.end();
        self.ready.push(Item::Title(line, text));
    }

    pub fn refuse(&mut self, fault: Fault) {
        self.end();
        self.ready.push(Item::Broken(fault, usize::MAX));
    }

    /// A ruled line. Where bars part the boxes it parts their bands, and elsewhere grids too.
    pub fn rule(&mut self) {
        match self
            .rows
            .iter()
            .rev()
            .take(2)
            .any(|row| row.box_width.is_some())
        {
            true => self.after_gap = true,
            false => self.empty_line(),
        }
    }

    /// Ends the rows since the last empty line, unless they are so few that they may be a band.
    pub fn empty_line(&mut self) {
        let (height, block) = (
            self.height(self.rows.last().map_or(0, Row::width)),
            self.rows.len() - self.above,
        );
        if block + 2 >= height
            && 2 * block > height
            && self
                .rows
                .last()
                .is_some_and(|last| last.title.is_none() || block > 2)
        {
            let block = self.rows.split_off(self.above);
            let above = std::mem::take(&mut self.rows);
            self.settle(above);
            self.settle(block);
        }
        (self.above, self.after_gap) = (self.rows.len(), true);
    }

    pub fn end(&mut self) {
        if self.above > 0 && self.rows.len() != self.height(self.rows[0].width()) {
            self.empty_line();
        }
        let rows = std::mem::take(&mut self.rows);
        self.settle(rows);
        self.above = 0;
    }

    /// Gives the rows so far if they are surely whole, since more may be long in coming. Had a row
    /// been lost above, the last grids would repeat digits in their columns.
    pub fn pause(&mut self) {
        let Some(last) = self.rows.last() else { return };
        let (width, height) = (last.width(), self.height(last.width()));
        let is_sound = |grid: &[Row]| {
            let digits = |column: usize| {
                grid.iter().filter_map(move |row| {
                    row.cells
                        .get(column)
                        .filter(|cell| cell.blank().is_none())?
                        .value()
                })
            };
            self.expected.has_repeats || (0..width).all(|column| digits(column).all_unique())
        };
        let are_puzzles = self.may_be_puzzle(last) && (self.listed == Some(width) || repeats(last));
        let is_whole = self.rows.len().is_multiple_of(height)
            && width >= self.narrowest()
            && !sheet::is_hollow(last)
            && self.rows.rchunks(height).take(16).all(is_sound);
        if are_puzzles || is_whole {
            self.end();
        }
    }

    fn height(&self, width: usize) -> usize {
        match self.expected.size {
            Some((own, height)) if own == width => height,
            _ => width.max(1),
        }
    }

    /// What the rows of one grid have in common: their width, and whether they are words.
    fn form(&self, row: &Row) -> (usize, bool) {
        let letters = row.cells.iter().filter(|cell| cell.letter().is_some());
        (
            row.width(),
            row.width() <= NUMERALS && !self.expected.has_letters && letters.count() > 1,
        )
    }

    fn are_titles(&self, rows: &[Row]) -> bool {
        let is_grid = rows
            .first()
            .is_some_and(|row| self.expected.size == Some((row.width(), rows.len())));
        rows.len() <= 2 && rows.iter().all(|row| row.title.is_some()) && !is_grid
    }

    /// Whether the rows so far need no more: they are titles, puzzles or whole grids.
    fn may_end(&self, last: &Row) -> bool {
        let height = self.height(last.width());
        let block = &self.rows[self.above..];
        self.are_titles(&self.rows)
            || self.may_be_puzzle(last) && self.rows[0].width() == last.width()
            || last.width() >= self.narrowest()
                && (self.rows.len().is_multiple_of(height) || block.len() == height)
    }

    /// Whether a row has the cells and the small digits of a whole puzzle, give or take a slip.
    fn may_be_puzzle(&self, row: &Row) -> bool {
        let side = (row.width() + 2).isqrt();
        let is_row = self
            .expected
            .size
            .is_some_and(|(width, _)| width == row.width());
        side >= MIN_SIDE
            && row.width() <= side * side + 2
            && !is_row
            && !self.expected.has_repeats
            && row.digits().all(|digit| digit <= side)
    }

    fn is_puzzle(&self, row: &Row) -> bool {
        let width = row.width();
        if let Some((own, height)) = self.expected.size
            && (width == own || width == own * height)
        {
            return width != own;
        }
        if sheet::is_hollow(row) {
            return [81, 256].contains(&width) && !row.is_spaced;
        }
        let is_in_grid = || matches!(&self.rows[..], [.., _, last] if last.width() == width && !self.may_be_puzzle(last));
        let has_blanks = row.cells.iter().any(|cell| cell.blank().is_some());
        width > if row.is_spaced { 143 } else { LONGEST_ROW }
            || self.may_be_puzzle(row) && has_blanks && repeats(row) && !is_in_grid()
    }

    fn settle(&mut self, mut rows: Vec<Row>) {
        if self.are_titles(&rows) || rows.len() == 1 && !sheet::is_hollow(&rows[0]) {
            return self.ready.extend(rows.into_iter().map(lone));
        }
        sheet::drop_margins(
            &mut rows,
            self.expected.size.map_or(NUMERALS, |(width, _)| width),
        );
        sheet::drop_labels(&mut rows);
        let widths = rows
            .iter()
            .filter(|row| !sheet::is_hollow(row))
            .map(Row::width)
            .sorted()
            .collect_vec();
        let Some(width) = widths.get(widths.len() / 2).copied().or(rows
            .first()
            .map(Row::width)
            .filter(|&width| width == rows.len()))
        else {
            return;
        };
        let height = self.height(width);
        let rows = sheet::without_separators(rows, height);
        let is_even = rows.len().is_multiple_of(height)
            && width >= self.narrowest()
            && (rows.len() == height || rows.chunks(height).all(has_even_bands));
        if rows.iter().all(|row| self.may_be_puzzle(row)) {
            let is_bare = rows
                .iter()
                .all(|row| !row.is_spaced && row.box_width.is_none());
            if !is_even || rows.iter().any(repeats) || self.listed == Some(width) {
                return self.ready.extend(rows.into_iter().map(lone));
            } else if is_bare {
                let (side, order) = (width, width.isqrt());
                let small = order.isqrt();
                let message = format!(
                    "these lines may be one {side}×{side} (--box {order}x{order}), or each a {order}×{order} (--box {small}x{}); choose with --box",
                    order / small
                );
                return self
                    .ready
                    .push(Item::Broken(rows[0].cells[0].fault(message), usize::MAX));
            }
        }
        self.listed = None;
        if is_even {
            for grid in &rows.into_iter().chunks(height) {
                self.ready.push(checked(grid.collect(), width));
            }
        } else if let Some(row) = order_format(&rows) {
            self.ready.push(Item::Grid(vec![row]));
        } else {
            let grids =
                ((rows.len() + height / 2) / height).clamp(1, rows.len().div_ceil(MIN_SIDE));
            let message = format!(
                "rows of {width} cells need {height} rows for each grid, but here are {}; look for a missing or spare row, cell or empty line, or begin a title with #",
                rows.len()
            );
            for grid in rows.chunks(rows.len().div_ceil(grids)) {
                self.ready.push(Item::Broken(
                    grid[0].cells[0].fault(&message),
                    grid.iter().map(Row::width).sum(),
                ));
            }
        }
    }
}

fn repeats(row: &Row) -> bool {
    !row.digits().all_unique()
}

/// A row that is no part of a grid is a title if it can be, and else a puzzle.
fn lone(row: Row) -> Item {
    match row.title {
        Some(title) if !super::digits::is_map(&row.cells) => Item::Title(row.cells[0].line, title),
        _ => Item::Grid(vec![
            order_format(std::slice::from_ref(&row)).unwrap_or(row),
        ]),
    }
}

fn checked(rows: Vec<Row>, width: usize) -> Item {
    let Some(odd) = rows.iter().find(|row| row.width() != width) else {
        return Item::Grid(rows);
    };
    let message = format!(
        "expected {width} cells like the other rows, found {}; correct this row",
        odd.width()
    );
    Item::Broken(
        odd.cells[width.min(odd.width() - 1)].fault(message),
        width * rows.len(),
    )
}

/// Whether the gaps in a grid, if it has any, cut it into equal bands.
fn has_even_bands(grid: &[Row]) -> bool {
    let starts = grid.iter().positions(|row| row.follows_gap);
    let edges = [0].into_iter().chain(starts).chain([grid.len()]).dedup();
    edges
        .tuple_windows()
        .map(|(top, bottom)| bottom - top)
        .all_equal()
}

/// The cells of the order format, whose lines need not be rows, less the two numbers before them.
fn order_format(rows: &[Row]) -> Option<Row> {
    rows.iter().all(|row| row.is_spaced).then_some(())?;
    let cells: Vec<_> = rows
        .iter()
        .flat_map(|row| row.cells.iter().copied())
        .collect();
    let head = cells.len() - cells.len().isqrt().isqrt().pow(4);
    let has = |mark| cells.iter().any(|cell| cell.symbol == Symbol::Blank(mark));
    let is_filled = rows.iter().rev().skip(1).map(Row::width).all_equal();
    ([0, 2].contains(&head) && cells.len() > head && is_filled && has(NULL) && !has(EMPTY)).then(
        || Row {
            id: rows[0].id.clone(),
            ..Row::spaced(cells[head..].to_vec())
        },
    )
}
