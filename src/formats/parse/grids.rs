//! From a run of rows to grids. A missing row must spoil its own grid and no other, so the rows
//! are judged together, once it is known how many there are.

use super::cells::{Cell, NULL, Symbol};
use super::digits::Decoder;
use super::fields::read_cells;
use super::found::{Outcome, is_sound};
use super::measures::{HALF, SLIP, WIDEST_GAP};
use super::row::{GridRow, keep, solid, usual_width};
use super::square::{read_grid, wrong_height};
use super::{art, sheet};
use crate::formats::alphabet::RANKS;
use crate::formats::error::Fault;
use crate::puzzle::{BoxShape, Kind, MAX_SIDE, MIN_SIDE, Sudoku};

/// Up to one row in this many past a grid is taken as spare, and more as the start of another.
const ROWS_PER_SPARE: usize = 4;
/// A wrong cut may leave one sparse grid free of clashes, but hardly this many in a row.
const GRIDS_CHECKED: usize = 4;
/// This many rows of one width are a grid's, since slips seldom come so thickly.
const STEADY_ROWS: usize = SLIP + 1;
/// The widest row with one character a cell in a usual alphabet, and a stray one or two.
pub(super) const WIDEST_PACKED: usize = RANKS + SLIP;

pub(super) struct Planned {
    pub outcome: Outcome,
    pub title: Option<String>,
    pub is_one_line: bool,
}

/// The records that some rows make.
pub(super) struct Plan<'a, 'b> {
    decoder: &'a mut Decoder<'b>,
    /// The side of a one-line puzzle next to the rows.
    neighbour: Option<usize>,
    pub records: Vec<Planned>,
    /// Whether more rows could change how these are read.
    pub is_provisional: bool,
}

impl<'a, 'b> Plan<'a, 'b> {
    pub fn new(
        mut rows: Vec<GridRow>,
        neighbour: Option<usize>,
        decoder: &'a mut Decoder<'b>,
    ) -> Self {
        let mut plan = Self {
            decoder,
            neighbour,
            records: Vec::new(),
            is_provisional: false,
        };
        align(&mut rows);
        sheet::strip_labels(&mut rows);
        demote_titles(&mut rows);
        while !rows.is_empty() {
            let rest = rows.split_off(same_size(&rows));
            plan.read_alike(std::mem::replace(&mut rows, rest));
        }
        plan
    }

    /// Reads rows that are, damage aside, of one width.
    fn read_alike(&mut self, mut rows: Vec<GridRow>) {
        let Some(width) = usual_width(solid(&rows)) else {
            self.is_provisional = true;
            let width = usual_width(rows.iter()).unwrap_or(0);
            keep(&mut rows, |_, row| row.width() == width);
            if width >= MIN_SIDE && rows.len() == width && self.neighbour.is_none() {
                self.add_grid(&rows, width);
            }
            return;
        };
        if self.read_as_lines(&rows, width) {
            self.is_provisional = true;
            return;
        }
        let decoder = &mut *self.decoder;
        let is_sound = |rows: &[GridRow]| is_sound(&read_grid(rows, rows.len(), decoder));
        let (side, is_judged) = sheet::crop(&mut rows, width, is_sound);
        self.is_provisional |= is_judged;
        self.split(&rows, side);
    }

    /// Reads each row as a puzzle of its own, if that is what they are: 16 cells may be a 4×4.
    fn read_as_lines(&mut self, rows: &[GridRow], width: usize) -> bool {
        let rows: Vec<_> = solid(rows).cloned().collect();
        let is_stated = rows[0].heading.states_side(width)
            || self.decoder.stated_side() == Some(width)
            || (self.decoder.is(Kind::Takuzu) && rows.len().is_multiple_of(width));
        let is_drawn = rows.iter().all(|row| row.art.is_some());
        if rows.len() > 1 && (is_stated || is_drawn) && self.neighbour.is_none() {
            return false;
        }
        let read =
            |row: &GridRow| read_cells(&row.cells, row.spacing, None, self.neighbour, self.decoder);
        let small: Vec<_> = rows.iter().map(read).collect();
        let fitting = small.iter().filter(|outcome| outcome.is_ok()).count();
        let are_lines = if is_stated || is_drawn || !HALF.is_reached(fitting, rows.len()) {
            let is_few = match self.neighbour {
                Some(_) => rows.len() + SLIP < width || width < MIN_SIDE,
                None => {
                    rows.len() == 1
                        || (width > WIDEST_PACKED && !HALF.is_reached(rows.len(), width))
                }
            };
            is_few && (fitting == 0 || !is_stated)
        } else if fitting < rows.len() {
            let has_large_digit = |row: &GridRow| row.cells.iter().any(Cell::is_large_digit);
            let is_grid =
                rows.len() >= width && is_sound(&read_grid(&rows[..width], width, self.decoder));
            !is_grid && (rows.len() + SLIP < width || !rows.iter().any(has_large_digit))
        } else if rows.len().is_multiple_of(width) && self.neighbour != Some(width.isqrt()) {
            let large = &rows[..width];
            let cells: Vec<_> = large.iter().flat_map(|row| row.cells.clone()).collect();
            let large_fits = width > MAX_SIDE || !has_clash(&cells, width);
            match (large_fits, small.iter().all(is_sound)) {
                (true, false) => false,
                (false, true) => true,
                _ => {
                    self.add(
                        Err(two_readings(&cells[0], rows.len(), width)),
                        &rows[0],
                        false,
                    );
                    return true;
                }
            }
        } else {
            true
        };
        if are_lines {
            for (outcome, row) in small.into_iter().zip(&rows) {
                self.add(outcome, row, true);
            }
        }
        are_lines
    }

    /// Cuts at the widest gaps, unless they are so many that they part bands and not grids.
    fn split(&mut self, rows: &[GridRow], side: usize) {
        if rows.len() <= side + slack(side) {
            return self.add_grid(rows, side);
        }
        let widest = rows[1..].iter().map(|row| row.gap).max().unwrap_or(0);
        let pieces: Vec<_> = rows
            .chunk_by(|_, row| row.gap < widest)
            .map(<[GridRow]>::len)
            .collect();
        if !HALF.is_exceeded(rows.len(), side * pieces.len()) || widest == 0 {
            return self.split_unbroken(rows, side);
        }
        let (mut rows, mut pieces) = (rows, &pieces[..]);
        while !pieces.is_empty() {
            // A stray empty line leaves pieces that make a grid between them.
            let mut sums = pieces.iter().scan(0, |sum, length| {
                *sum += length;
                Some(*sum)
            });
            let joined = sums.position(|sum| sum >= side).map_or(1, |last| last + 1);
            let is_whole = pieces[..joined].iter().sum::<usize>() == side;
            let (taken, rest) = pieces.split_at(if is_whole { joined } else { 1 });
            let (piece, below) = rows.split_at(taken.iter().sum());
            self.split(piece, side);
            (rows, pieces) = (below, rest);
        }
    }

    /// Where rows are missing or spare, finds which grids are to blame: the others are free of
    /// clashes when counted from the top or from the bottom.
    fn split_unbroken(&mut self, rows: &[GridRow], side: usize) {
        let spare = rows.len() % side;
        let grids = rows.len() / side + usize::from(spare > slack(side));
        let (mut first, mut last) = (grids, 0);
        if spare > 0 {
            let mut sound = |grid: &&[GridRow]| is_sound(&read_grid(grid, side, self.decoder));
            let above = rows
                .chunks(side)
                .take(grids - 1)
                .take_while(&mut sound)
                .count();
            let below = rows
                .rchunks(side)
                .take(grids - 1)
                .take_while(&mut sound)
                .count();
            (first, last) = (above.min(grids - 1 - below), above.max(grids - 1 - below));
        }
        for index in 0..grids {
            let from_bottom = |grids_left: usize| rows.len() - grids_left * side;
            if index < first {
                self.add_grid(&rows[index * side..][..side], side);
            } else if index > last {
                self.add_grid(&rows[from_bottom(grids - index)..][..side], side);
            } else {
                let suspects = &rows[first * side..from_bottom(grids - 1 - last)];
                let row = &rows[index * side];
                self.add(Err(wrong_height(&row.cells[0], suspects, side)), row, false);
            }
        }
    }

    fn add_grid(&mut self, rows: &[GridRow], side: usize) {
        let has_gap = |index: usize| rows[index].gap > 0;
        self.is_provisional |=
            (1..rows.len()).any(|index| has_gap(index) != has_gap(rows.len() - index));
        let outcome = read_grid(rows, side, self.decoder);
        self.add(outcome, &rows[0], false);
    }

    fn add(&mut self, outcome: Outcome, first: &GridRow, is_one_line: bool) {
        self.is_provisional |= outcome.is_err();
        self.records.push(Planned {
            outcome,
            title: first.heading.title.clone(),
            is_one_line,
        });
    }
}

fn slack(side: usize) -> usize {
    (side / ROWS_PER_SPARE).max(1)
}

/// Makes the rows of each grid equally wide, where their layout hid that.
fn align(rows: &mut [GridRow]) {
    art::place_by_position(rows);
    sheet::trim_margins(rows);
}

/// Where a run that has grown too long can be cut between two grids.
pub(super) fn cut_point(rows: &mut [GridRow], decoder: &mut Decoder) -> usize {
    align(rows);
    let width = usual_width(solid(rows)).unwrap_or(1);
    let side = rows
        .iter()
        .map(|row| row.cells.iter().rposition(|cell| !cell.is_empty()))
        .max();
    let side = side
        .flatten()
        .map_or(width, |last| width.min(last + 1))
        .clamp(1, MAX_SIDE);
    let places: Vec<_> = (0..rows.len())
        .filter(|&index| !rows[index].is_hollow() || rows[index].width() == width)
        .collect();
    let grid = |start: usize| -> Option<Vec<GridRow>> {
        let mut grid: Vec<_> = places
            .get(start..start + side)?
            .iter()
            .map(|&index| rows[index].clone())
            .collect();
        grid.iter_mut().for_each(|row| row.cells.truncate(side));
        Some(grid)
    };
    let aligned = places
        .len()
        .saturating_sub((GRIDS_CHECKED + 1) * (side + WIDEST_GAP))
        / side
        * side;
    let mut starts: Vec<_> = (aligned..places.len().min(aligned + side + WIDEST_GAP)).collect();
    starts.sort_by_key(|&start| std::cmp::Reverse(rows[places[start]].gap));
    let begins_grids = |&&start: &&usize| {
        (side..=side + WIDEST_GAP).any(|stride| {
            (0..GRIDS_CHECKED).all(|index| {
                grid(start + index * stride)
                    .is_some_and(|grid| is_sound(&read_grid(&grid, side, decoder)))
            })
        })
    };
    let start = starts.iter().find(begins_grids).or(starts.first());
    start
        .map(|&start| places[start])
        .filter(|&cut| cut > 0)
        .unwrap_or(rows.len())
}

/// Takes a short line such as `1001` between whole grids as the title of the next.
fn demote_titles(rows: &mut Vec<GridRow>) {
    let lines: Vec<_> = (0..rows.len())
        .filter(|&index| !rows[index].is_hollow())
        .collect();
    let (mut titles, mut grid_start) = (Vec::new(), 0);
    for (place, window) in lines.windows(1 + STEADY_ROWS).enumerate() {
        let (row, side) = (&rows[window[0]], rows[window[1]].width());
        let is_word = row.cells.iter().all(|cell| cell.letter().is_some());
        let is_title = (row.width() + SLIP < side || (is_word && row.width() != side))
            && window[2..].iter().all(|&index| rows[index].width() == side)
            && (place - grid_start).is_multiple_of(side)
            && (place == 0 || rows[lines[place - 1]].width() != row.width())
            && row
                .cells
                .iter()
                .all(|cell| !matches!(cell.symbol, Symbol::Blank(b'.' | NULL)));
        if is_title {
            rows[window[0]].heading.title = Some(row.cells.iter().filter_map(character).collect());
            titles.push(window[0]);
            grid_start = place + 1;
        }
    }
    keep(rows, |index, _| titles.binary_search(&index).is_err());
}

fn character(cell: &Cell) -> Option<char> {
    match cell.symbol {
        Symbol::Blank(byte) | Symbol::Character(byte) => Some(byte.into()),
        Symbol::Bad(character) => Some(character),
        _ => None,
    }
}

/// How many rows come before several in a row of some other width.
fn same_size(rows: &[GridRow]) -> usize {
    let lines: Vec<_> = (0..rows.len())
        .filter(|&index| !rows[index].is_hollow())
        .collect();
    let mut changes = lines
        .windows(1 + STEADY_ROWS)
        .enumerate()
        .filter(|&(place, window)| {
            let width = rows[window[1]].width();
            rows[window[0]].width() != width
                && window[2..]
                    .iter()
                    .all(|&index| rows[index].width() == width)
                && (place >= SLIP
                    || rows[window[1]].gap > 0
                    || !HALF.is_reached(width, rows[window[0]].width()))
                && usual_width(solid(&rows[..window[1]])) != Some(width)
        });
    changes.next().map_or(rows.len(), |(_, window)| {
        let is_next = |index: &usize| rows[*index].width() == rows[window[1]].width();
        (window[0] + 1..=window[1])
            .find(is_next)
            .unwrap_or(window[1])
    })
}

/// Whether digits up to 9 repeat in a row, a column or a default box.
fn has_clash(cells: &[Cell], side: usize) -> bool {
    let digits: Vec<_> = cells
        .iter()
        .map(|cell| cell.number().unwrap_or(0))
        .collect();
    let sudoku = BoxShape::for_side(side)
        .ok()
        .and_then(|shape| Sudoku::new(shape, &digits).ok());
    sudoku.is_none_or(|sudoku| sudoku.clash().is_some())
}

fn two_readings(at: &Cell, rows: usize, width: usize) -> Fault {
    let small = width.isqrt();
    let flag = |side| {
        BoxShape::for_side(side)
            .map_or_else(|error| error.to_string(), |shape| format!("--box {shape}"))
    };
    at.fault(format_args!(
        "these {rows} lines may be the rows of a {width}×{width} ({}), or each a {small}×{small} ({}); \
         choose with --box",
        flag(width),
        flag(small)
    ))
}
