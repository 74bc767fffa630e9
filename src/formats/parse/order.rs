//! The order format where a line is not a row: its numbers may be broken into lines anywhere.
//! With a row on each line it is a grid like any other, under a heading of two numbers.

use super::cells::{Cell, Spacing};
use super::digits::Decoder;
use super::found::Outcome;
use super::line::{Line, Span};
use super::looks::integer;
use super::measures::{LONGEST_NUMBER, SLIP};
use super::row::Heading;
use crate::formats::error::Fault;
use crate::puzzle::{MAX_SIDE, MIN_SIDE};

pub(super) struct Flow {
    line: u64,
    side: usize,
    cells: Vec<Cell>,
    /// The cells on the first line. Only the last may have fewer, or a lost one would go unseen.
    per_line: usize,
}

/// The numbers of a line that has only short ones.
fn numbers(line: &Line) -> Option<Vec<Span>> {
    let tokens = line.tokens(line.all(), |byte| matches!(byte, b' ' | b'\t'));
    let is_short =
        |token: &Span| token.len() <= LONGEST_NUMBER && integer(line.bytes(token)).is_some();
    tokens.iter().all(is_short).then_some(tokens)
}

impl Flow {
    /// Begins with the numbers of a line, if they follow or hold a head and are no row.
    pub fn open(heading: &Heading, line: &Line) -> Option<Self> {
        let numbers = &numbers(line)?[..];
        let (order, numbers) = match heading.order() {
            Some(order) => (order, numbers),
            None => {
                let order = usize::try_from(integer(line.bytes(numbers.first()?))?).ok()?;
                (
                    order,
                    numbers
                        .get(2..)
                        .filter(|cells| cells.len() == order.pow(4))?,
                )
            }
        };
        let side = order * order;
        let is_row = numbers.len().abs_diff(side) <= SLIP
            || (numbers.len() >= MIN_SIDE && heading.states_side(numbers.len()));
        let is_packed =
            numbers.iter().any(|number| number.len() == LONGEST_NUMBER) && side < MAX_SIDE;
        ((MIN_SIDE..=MAX_SIDE).contains(&side) && !is_row && !is_packed).then(|| Self {
            line: line.number,
            side,
            cells: numbers
                .iter()
                .map(|number| Cell::of_token(line, number))
                .collect(),
            per_line: numbers.len(),
        })
    }

    pub fn wants_more(&self) -> bool {
        self.cells.len() < self.side * self.side && self.cells.len().is_multiple_of(self.per_line)
    }

    /// False if the line is not numbers.
    pub fn take(&mut self, line: &Line) -> bool {
        let Some(numbers) = numbers(line) else {
            return false;
        };
        let cells = numbers.iter().map(|number| Cell::of_token(line, number));
        self.cells.extend(cells);
        true
    }

    pub fn finish(self, decoder: &mut Decoder) -> Outcome {
        let expected = self.side * self.side;
        if self.cells.len() == expected {
            return decoder.read(&self.cells, Spacing::Spaced, None, false);
        }
        let message = format!(
            "order {} needs {expected} cells in lines of one length, found {}; \
             look for a missing or spare number",
            self.side.isqrt(),
            self.cells.len()
        );
        Err(Fault::new(self.line, 1, message))
    }
}
