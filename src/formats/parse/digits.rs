//! From a square of cells to a puzzle: its boxes and its alphabet.

use super::cells::{Cell, MISSING, NOTHING, Spacing, Symbol};
use crate::formats::error::Fault;
use crate::formats::{Alphabet, Notation, ReadOptions};
use crate::puzzle::{BoxShape, Puzzle, Sudoku};

pub(super) const PENCIL_MARKS: &str =
    "these are pencil marks, which are candidates and not givens; export the givens alone";

/// A puzzle as the input has it.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub puzzle: Puzzle,
    pub notation: Notation,
    pub line: u64,
    /// A name written beside it.
    pub id: Option<String>,
}

pub(super) type Outcome = Result<Found, Fault>;

impl Found {
    pub fn variant(puzzle: Puzzle, line: u64) -> Self {
        Self {
            notation: super::variants::notation(&puzzle),
            puzzle,
            line,
            id: None,
        }
    }

    pub fn side(&self) -> usize {
        self.puzzle.givens().width()
    }

    pub fn has_blanks(&self) -> bool {
        self.puzzle.givens().cells().contains(&0)
    }

    pub fn clashes(&self) -> bool {
        self.puzzle.as_sudoku().and_then(Sudoku::clash).is_some()
    }
}

/// Whether a reading gives a puzzle that breaks no rule, the sign of a right guess.
pub(super) fn is_sound(outcome: &Outcome) -> bool {
    outcome.as_ref().is_ok_and(|found| !found.clashes())
}

pub(super) struct Decoder<'a> {
    pub options: &'a ReadOptions,
    /// That of the input's last large puzzle, which settles the doubt about a sparse one.
    pub last_notation: Option<Notation>,
}

impl Decoder<'_> {
    /// The side that the options imply.
    pub fn stated_side(&self) -> Option<usize> {
        let alphabet = self.options.alphabet.as_ref();
        let boxes = self.options.box_shape.map(BoxShape::side);
        boxes.or(alphabet.map(|alphabet| alphabet.symbols().len()))
    }

    /// Reads a square number of cells, which is not 0. `drawn` is the shape that the text shows.
    pub fn read(&mut self, cells: &[Cell], spacing: Spacing, drawn: Option<BoxShape>) -> Outcome {
        let (first, side) = (cells[0], cells.len().isqrt());
        let shape = match self.options.box_shape.or(drawn) {
            Some(shape) if shape.side() == side => shape,
            Some(shape) => {
                return Err(first.fault(format_args!(
                    "boxes of {shape} need a side of {}, but this grid's is {side}; \
                     correct --box or leave it out",
                    shape.side()
                )));
            }
            None => BoxShape::for_side(side).map_err(|error| first.fault(error))?,
        };
        let (sudoku, notation) = self.choose(cells, spacing, shape)?;
        check_no_cell_lost(cells, cells.len() - sudoku.givens().filled())?;
        if side > 9 && sudoku.givens().filled() > 0 {
            self.last_notation = Some(notation.clone());
        }
        let letter = cells.iter().filter_map(Cell::letter).next();
        let notation = match (notation, letter) {
            _ if side <= 9 => Notation::Numbers,
            (Notation::Characters(alphabet), Some(letter)) => {
                Notation::Characters(alphabet.in_case(letter.is_ascii_lowercase()))
            }
            (notation, _) => notation,
        };
        Ok(Found {
            puzzle: sudoku.into(),
            notation,
            line: first.line,
            id: None,
        })
    }

    /// The one notation that fits.
    fn choose(
        &self,
        cells: &[Cell],
        spacing: Spacing,
        shape: BoxShape,
    ) -> Result<(Sudoku, Notation), Fault> {
        let side = shape.side();
        let mut readings: Vec<_> = self
            .notations(cells, spacing, side)?
            .into_iter()
            .map(|notation| Reading::new(cells, notation, side))
            .collect();
        if readings.len() > 1 {
            narrow_by_zeros(&mut readings, cells, shape);
        }
        readings.sort_by_key(|reading| reading.misfits.len());
        if let Some(cell) = readings[0].misfits.first() {
            return Err(misfit(cell, &readings[0].notation, side));
        }
        readings.retain(|reading| reading.misfits.is_empty());
        let is_last = |reading: &Reading| Some(&reading.notation) == self.last_notation.as_ref();
        let is_empty = readings[0].digits.iter().all(|&digit| digit == 0);
        let chosen = match readings.iter().position(is_last) {
            Some(index) => index,
            None if readings.len() == 1 || is_empty => 0,
            None => {
                let names = readings.iter().map(|reading| name(&reading.notation, side));
                return Err(cells[0].fault(format_args!(
                    "the digits of this grid may be {}; choose with --alphabet",
                    names.collect::<Vec<_>>().join(" or ")
                )));
            }
        };
        let reading = readings.swap_remove(chosen);
        Ok((reading.sudoku(shape), reading.notation))
    }

    /// The notations worth trying, the usual one first.
    fn notations(
        &self,
        cells: &[Cell],
        spacing: Spacing,
        side: usize,
    ) -> Result<Vec<Notation>, Fault> {
        let count = |test: fn(&Cell) -> bool| cells.iter().filter(|cell| test(cell)).count();
        let numbers = count(|cell| matches!(cell.symbol, Symbol::Number(_)));
        let letters = count(|cell| cell.letter().is_some());
        let are_numbers = spacing != Spacing::Packed && numbers >= letters;
        match &self.options.alphabet {
            Some(alphabet) if alphabet.symbols().len() == side && numbers == 0 => {
                Ok(vec![Notation::Characters(alphabet.clone())])
            }
            _ if side <= 9 => Ok(vec![Notation::Numbers]),
            _ if are_numbers => Ok(vec![Notation::Numbers, Notation::NumbersFromZero]),
            Some(alphabet) => Err(cells[0].fault(format_args!(
                "the alphabet has {} characters, but this grid needs {side}; \
                 correct --alphabet or leave it out",
                alphabet.symbols().len()
            ))),
            None if side > 36 && letters > 0 => Err(cells[0].fault(format_args!(
                "no usual alphabet has {side} characters; give it with --alphabet"
            ))),
            None if side > 36 => Ok(vec![Notation::Numbers]),
            None => Ok(b"10A"
                .iter()
                .filter_map(|&first| Alphabet::counting_from(first, side))
                .map(Notation::Characters)
                .collect()),
        }
    }
}

/// An empty field or a `NaN` is a blank only where blanks are usually written so.
fn check_no_cell_lost(cells: &[Cell], blanks: usize) -> Result<(), Fault> {
    for mark in [NOTHING, MISSING] {
        let mut marked = cells
            .iter()
            .filter(|cell| cell.symbol == Symbol::Blank(mark));
        if let Some(first) = marked.next()
            && 2 * (1 + marked.count()) < blanks
        {
            return Err(first
                .fault("expected a digit, or a blank written like the others; fill in this cell"));
        }
    }
    Ok(())
}

/// The cells as one notation has them.
struct Reading {
    notation: Notation,
    digits: Vec<u8>,
    misfits: Vec<Cell>,
}

impl Reading {
    fn new(cells: &[Cell], notation: Notation, side: usize) -> Self {
        // Among capitals a small x is a blank, even where X is a digit.
        let has_capitals = cells.iter().filter_map(Cell::letter).next();
        let has_capitals = has_capitals.is_some_and(|letter| letter.is_ascii_uppercase());
        let digit = |cell: &Cell| match (cell.symbol, &notation) {
            (Symbol::Blank(_), _) => Some(0),
            (Symbol::Character(b'x'), Notation::Characters(alphabet))
                if has_capitals && !alphabet.symbols().contains(&b'x') =>
            {
                Some(0)
            }
            (Symbol::Character(character), Notation::Characters(alphabet)) => {
                let digit = alphabet.digit(character);
                digit.or(cell.is_marked_blank().then_some(0))
            }
            (_, Notation::Characters(_)) => None,
            (Symbol::Character(b'x' | b'X'), _) => Some(0),
            (_, Notation::Numbers) => cell.number(),
            (_, Notation::NumbersFromZero) => cell.number().map(|number| number + 1),
        };
        let mut misfits = Vec::new();
        let digits = cells.iter().map(|cell| {
            let digit = digit(cell).filter(|&digit| usize::from(digit) <= side);
            digit.unwrap_or_else(|| {
                misfits.push(*cell);
                0
            })
        });
        Self {
            digits: digits.collect(),
            notation,
            misfits,
        }
    }

    fn sudoku(&self, shape: BoxShape) -> Sudoku {
        Sudoku::new(shape, &self.digits).expect("a reading keeps its digits in range")
    }

    fn counts_from_zero(&self) -> bool {
        match &self.notation {
            Notation::Numbers => false,
            Notation::NumbersFromZero => true,
            Notation::Characters(alphabet) => alphabet.symbols()[0] == b'0',
        }
    }
}

/// 0 is a digit beside another mark for a blank, or if that makes a finished grid.
fn narrow_by_zeros(readings: &mut Vec<Reading>, cells: &[Cell], shape: BoxShape) {
    let Some(from_zero) = readings.iter().find(|reading| reading.counts_from_zero()) else {
        return;
    };
    let zeros = cells.iter().filter(|cell| cell.number() == Some(0)).count();
    let fits = from_zero.misfits.is_empty();
    let blanks = from_zero.digits.iter().filter(|&&digit| digit == 0).count();
    let has_other_blank = blanks > from_zero.misfits.len();
    let zero_is_digit = match zeros {
        0 if from_zero.notation == Notation::NumbersFromZero => false,
        0 => return,
        _ if has_other_blank || (fits && from_zero.sudoku(shape).clash().is_none()) => true,
        // This may be a finished grid with a slip in it.
        _ if zeros <= shape.side() + 1 => return,
        _ => false,
    };
    readings.retain(|reading| reading.counts_from_zero() == zero_is_digit);
}

/// A notation as `--alphabet` takes it, where it can.
fn name(notation: &Notation, side: usize) -> String {
    match notation {
        Notation::Numbers => format!("1 to {side}"),
        Notation::NumbersFromZero => format!("0 to {}", side - 1),
        Notation::Characters(alphabet) => alphabet.abridged(),
    }
}

fn misfit(cell: &Cell, notation: &Notation, side: usize) -> Fault {
    let found = match cell.symbol {
        Symbol::PencilMarks => return cell.fault(PENCIL_MARKS),
        Symbol::Number(number) => number.to_string(),
        Symbol::Blank(byte) | Symbol::Character(byte) => format!("{:?}", char::from(byte)),
        Symbol::Bad(character) => format!("{character:?}"),
    };
    let advice = match (notation, cell.letter()) {
        (Notation::Characters(_), _) | (_, Some(_)) => ", or name the digits with --alphabet",
        _ => "",
    };
    cell.fault(format_args!(
        "expected a digit ({}) or a blank such as '.', found {found}; correct this cell{advice}",
        name(notation, side)
    ))
}
