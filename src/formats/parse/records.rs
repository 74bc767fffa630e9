//! The records found so far, and the rows and headings that wait to become one.

use super::cells::{Cell, Spacing};
use super::digits::Decoder;
use super::fields::{Habit, read_cells, read_variant, read_whole};
use super::found::{Found, Outcome};
use super::grids::{Plan, WIDEST_PACKED, cut_point};
use super::line::Line;
use super::looks::{Role, like_rule, role};
use super::measures::{EMPTY_PUZZLE_LENGTHS, SLIP, USUAL_SIDE, is_square};
use super::row::{GridRow, Heading};
use crate::formats::error::Fault;
use crate::formats::variants;
use crate::puzzle::{Kind, MAX_SIDE, MIN_SIDE, ShapeError};

/// The longest heading is the order format's, or a width and a height.
const HEADING_NUMBERS: usize = 2;
/// The digits of a count of puzzles. With more, the line is likelier a row of a 9×9 with a slip.
const LONGEST_COUNT: usize = 7;
/// The most rows held back to see whether they make whole grids.
const MAX_ROWS: usize = 1200;
/// Rows too wide for any grid are gathered up to this, so that one error can say so.
const WIDEST_SPACED: usize = 4 * MAX_SIDE;

pub(super) struct Records<'a> {
    pub decoder: Decoder<'a>,
    pub habit: Habit,
    pub heading: Heading,
    /// How many records there have been, bad ones included.
    pub total: u64,
    /// Whether some record has had a title.
    pub has_titles: bool,
    /// Whether the last record was a puzzle with blanks.
    pub last_was_open: bool,
    ready: Vec<Outcome>,
    rows: Vec<GridRow>,
    gap: usize,
    /// A number at the top of a list of one-line puzzles, with its line.
    announced: Option<(u64, i64)>,
}

impl<'a> Records<'a> {
    pub fn new(decoder: Decoder<'a>) -> Self {
        Self {
            decoder,
            habit: Habit::default(),
            heading: Heading::default(),
            total: 0,
            has_titles: false,
            last_was_open: false,
            ready: Vec::new(),
            rows: Vec::new(),
            gap: 0,
            announced: None,
        }
    }

    /// Whether nothing waits for a later line.
    pub fn is_idle(&self) -> bool {
        self.rows.is_empty()
            && self.ready.is_empty()
            && self.heading.title.is_none()
            && self.heading.numbers.is_empty()
    }

    /// Whether a grid is partly gathered, and this row is like its others.
    pub fn awaits(&self, row: &GridRow) -> bool {
        let is_alike =
            |other: &&GridRow| (other.width(), other.spacing) == (row.width(), row.spacing);
        let above = self.rows.iter().rev().take_while(is_alike);
        !above
            .filter(|row| !row.is_hollow())
            .count()
            .is_multiple_of(row.width().max(1))
    }

    /// The records that are ready.
    pub fn take_ready(&mut self) -> impl Iterator<Item = Outcome> {
        self.ready.drain(..)
    }

    /// Whether some rows have yet to make a grid.
    pub fn has_rows(&self) -> bool {
        !self.rows.is_empty()
    }

    /// A string from JSON or source code, which began after `indent` columns: a puzzle, or rows.
    pub fn add_string(&mut self, text: &str, number: u64, indent: usize) {
        if let Some(variant) = variants::read(text) {
            let found = variant.map(|variant| Found::new(variant, number));
            return self.add_line(found.map_err(|error| Fault::new(number, indent + 1, error)));
        }
        for part in text.lines() {
            let line = Line::new(number, part.as_bytes()).indented(indent);
            let row = GridRow::of_line(&line);
            if let Some(outcome) = read_variant(&line, line.all()) {
                self.add_line(outcome);
            } else if line.plain.contains(&b'/') {
                let outcome =
                    read_whole(&line, line.all(), None, self.habit.side, &mut self.decoder);
                self.add_line(outcome);
            } else if row.width() == 0 || like_rule(line.trimmed()) {
                self.add_gap();
            } else {
                self.add_row(row);
            }
        }
    }

    /// An empty line or a rule.
    pub fn add_gap(&mut self) {
        self.gap += 1;
    }

    pub fn add_title(&mut self, title: Option<String>) {
        self.settle(None);
        self.heading.title = title;
    }

    pub fn add_number(&mut self, line: u64, number: i64) {
        self.settle(None);
        if self.heading.numbers.len() == HEADING_NUMBERS {
            let (line, number) = self.heading.numbers.remove(0);
            self.add(Err(stray(line, number)), None);
        }
        self.heading.numbers.push((line, number));
    }

    /// A record that is whole as it is, under any heading.
    pub fn add_block(&mut self, outcome: Outcome) {
        self.settle(None);
        let title = std::mem::take(&mut self.heading).title;
        self.habit.side = None;
        self.add(outcome, title);
    }

    pub fn refuse(&mut self, fault: Fault) {
        self.add_line(Err(fault));
    }

    /// A record on one line.
    pub fn add_line(&mut self, outcome: Outcome) {
        let side = outcome.as_ref().ok().map(Found::side);
        self.take_long_number();
        self.settle(side.or(self.habit.side).or(Some(USUAL_SIDE)));
        let heading = std::mem::take(&mut self.heading);
        // Any other number is as likely to be all that is left of a puzzle.
        if !side.is_some_and(|side| heading.states_side(side)) {
            for (line, number) in heading.numbers {
                if self.total == 0 && number > 1 && self.announced.is_none() {
                    self.announced = Some((line, number));
                } else if !(0..=1).contains(&(number - self.total as i64)) {
                    self.add(Err(stray(line, number)), None);
                }
            }
        }
        self.habit.side = side.or(self.habit.side);
        self.add(
            outcome.map(|found| Found {
                is_one_line: true,
                ..found
            }),
            heading.title,
        );
    }

    /// A count of four digits or more has been taken for a row.
    fn take_long_number(&mut self) {
        if let [row] = &self.rows[..]
            && self.total == 0
            && row.spacing == Spacing::Packed
            && (MIN_SIDE..=LONGEST_COUNT).contains(&row.width())
            && row.cells[0].number() != Some(0)
            && let Some(number) = row
                .cells
                .iter()
                .try_fold(0, |sum, cell| Some(10 * sum + i64::from(cell.number()?)))
        {
            self.heading = row.heading.clone();
            self.heading.numbers.push((row.cells[0].line, number));
            self.rows.clear();
        }
    }

    /// A row of a grid, or a whole puzzle that only its content tells from one.
    pub fn add_row(&mut self, mut row: GridRow) {
        if let Some(outcome) = self.read_if_whole(&row) {
            return self.add_line(outcome);
        }
        row.gap = std::mem::take(&mut self.gap);
        row.heading = std::mem::take(&mut self.heading);
        self.rows.push(row);
        if self.rows.len() >= MAX_ROWS {
            let cut = cut_point(&mut self.rows, &mut self.decoder);
            let rest = self.rows.split_off(cut);
            self.settle(None);
            self.rows = rest;
        }
    }

    fn read_if_whole(&mut self, row: &GridRow) -> Option<Outcome> {
        let (width, stated) = (row.width(), self.decoder.stated_side());
        let widest = match row.spacing {
            Spacing::Packed => WIDEST_PACKED.max(stated.map_or(0, |side| side + SLIP)),
            _ => WIDEST_SPACED,
        };
        let side = width.isqrt();
        let is_row = stated == Some(width)
            || self.heading.states_side(width)
            || !is_square(width)
            || side < MIN_SIDE;
        let is_empty_puzzle =
            EMPTY_PUZZLE_LENGTHS.contains(&width) && row.cells[0].is_marked_blank();
        if (is_row && width <= widest) || (row.is_hollow() && !is_empty_puzzle) {
            return None;
        }
        let outcome = read_cells(
            &row.cells,
            row.spacing,
            None,
            self.habit.side,
            &mut self.decoder,
        );
        if width > widest {
            return Some(outcome);
        }
        // A row repeats no digit, so a sound puzzle that does is not one.
        let found = outcome.ok()?;
        let mut digits = found.puzzle.givens().cells().to_vec();
        digits.retain(|&digit| digit != 0);
        digits.sort_unstable();
        let repeats = digits.windows(2).any(|pair| pair[0] == pair[1]);
        let is_in_grid = self.rows.last().is_some_and(|last| {
            last.width() == width && last.cells.iter().any(Cell::is_large_digit)
        });
        let is_whole = stated == Some(side)
            || (repeats && !is_in_grid && !found.clashes() && !self.decoder.is(Kind::Takuzu))
            || (self.habit.side == Some(side) && self.rows.is_empty());
        is_whole.then_some(Ok(found))
    }

    pub fn discard_rows(&mut self) {
        self.rows.clear();
    }

    /// Reads the rows gathered, now that they have ended. `next` is the side of a one-line
    /// puzzle that follows them.
    pub fn settle(&mut self, next: Option<usize>) {
        if self.rows.is_empty() {
            return;
        }
        // A title may be underlined.
        let heading = self.rows[0].heading.clone();
        let rows = std::mem::take(&mut self.rows);
        let records = Plan::new(rows, next.or(self.habit.side), &mut self.decoder).records;
        if records.is_empty() {
            self.heading = heading;
        }
        for record in records {
            let side = record.outcome.as_ref().ok().map(Found::side);
            self.habit.side = side.or(self.habit.side).filter(|_| record.is_one_line);
            let is_one_line = record.is_one_line;
            self.add(
                record.outcome.map(|found| Found {
                    is_one_line,
                    ..found
                }),
                record.title,
            );
        }
    }

    /// Reads the rows gathered if they make whole grids, since the next line may be long in coming.
    pub fn pause(&mut self) {
        if !self.rows.is_empty()
            && !Plan::new(self.rows.clone(), self.habit.side, &mut self.decoder).is_provisional
        {
            self.settle(None);
        }
    }

    /// `absorbed` of the grids were solutions or maps, which a count may leave out.
    pub fn finish(&mut self, absorbed: u64) {
        self.settle(None);
        let heading = std::mem::take(&mut self.heading);
        if let Some(&(line, number)) = heading.numbers.first() {
            let fault = match heading.order().map(|order| order * order) {
                Some(side) if side > MAX_SIDE => Fault::new(line, 1, ShapeError::Side(side)),
                _ => stray(line, number),
            };
            self.add(Err(fault), None);
        }
        let (grids, total) = (self.total as i64, (self.total - absorbed) as i64);
        if let Some((line, number)) = self
            .announced
            .take()
            .filter(|&(_, number)| number != total && number != grids)
        {
            let message = format!(
                "expected {number} puzzles after this number, found {total}; \
                 correct it, or begin the line with # if it is not their count"
            );
            self.add(Err(Fault::new(line, 1, message)), None);
        }
    }

    fn add(&mut self, outcome: Outcome, title: Option<String>) {
        let is_open = outcome.as_ref().is_ok_and(Found::has_blanks);
        let follows_puzzle = std::mem::replace(&mut self.last_was_open, is_open);
        let role = title.as_ref().and_then(|title| role(title.as_bytes()));

        let is_solution = role == Some(Role::Solution)
            && title
                .as_ref()
                .is_some_and(|title| !title.trim_end_matches(':').ends_with(['s', 'S']))
            && outcome.is_ok();
        if is_solution && follows_puzzle && !is_open {
            return;
        }
        // The header of a single column is not a name.
        let is_header = |title: &String| role.is_some() && title.chars().all(char::is_alphabetic);
        let title = title.filter(|title| !is_header(title));
        self.has_titles |= title.is_some();
        self.ready.push(outcome.map(|mut found| {
            found.label.title = title;
            found
        }));
        self.total += 1;
    }
}

fn stray(line: u64, number: i64) -> Fault {
    let message = format!(
        "expected a puzzle, or a side with its grid below, found only {number}; \
         restore the puzzle, or begin the line with #"
    );
    Fault::new(line, 1, message)
}
