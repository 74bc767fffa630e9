//! From a square of cells to a puzzle: its boxes and its alphabet.

use super::cells::{Cell, MISSING, NOTHING, Spacing, Symbol};
use super::found::{Found, Outcome, Part};
use super::measures::HALF;
use crate::formats::alphabet::{Alphabet, NUMERALS, Notation, RANKS};
use crate::formats::error::Fault;
use crate::formats::options::ReadOptions;
use crate::formats::variants;
use crate::puzzle::{BoxShape, Kind, ShapeError, Sudoku, Variant, VariantError};

pub(super) const PENCIL_MARKS: &str =
    "these are pencil marks, which are candidates and not givens; export the givens alone";

#[derive(Clone)]
pub(super) struct Decoder<'a> {
    pub options: &'a ReadOptions,
    /// That of the input's last large puzzle, which settles the doubt about a sparse one.
    pub last_notation: Option<Notation>,
    /// The rules in force, if the options or the input have declared any.
    pub kinds: Option<Vec<Kind>>,
}

impl<'a> Decoder<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self {
            options,
            last_notation: None,
            kinds: options.kind.map(|kind| vec![kind]),
        }
    }

    /// Takes up the rules that some keys and their values declare, and says whether they did.
    /// Where they name rules that the bench lacks, the options may overrule them.
    pub fn declare(
        &mut self,
        pairs: impl IntoIterator<Item = (impl AsRef<str>, String)>,
    ) -> Result<bool, VariantError> {
        let declared = pairs
            .into_iter()
            .filter_map(|(key, value)| variants::declared(key.as_ref(), &value));
        match declared.collect::<Result<Vec<_>, _>>() {
            Ok(lists) if !lists.is_empty() => self.kinds = Some(lists.concat()),
            Err(error) if self.options.kind.is_none() => return Err(error),
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.kinds
            .as_ref()
            .is_some_and(|kinds| kinds.contains(&kind))
    }

    /// The side that the options imply.
    pub fn stated_side(&self) -> Option<usize> {
        let alphabet = self.options.alphabet.as_ref();
        let boxes = self.options.box_shape.map(BoxShape::side);
        boxes.or(alphabet.map(|alphabet| alphabet.symbols().len()))
    }

    /// Reads a square number of cells, which is not 0. `drawn` is the shape that the text shows.
    pub fn read(
        &mut self,
        cells: &[Cell],
        spacing: Spacing,
        drawn: Option<BoxShape>,
        is_in_rows: bool,
    ) -> Outcome {
        let (first, side) = (cells[0], cells.len().isqrt());
        if is_map(cells, side) {
            let labels: Vec<_> = cells.iter().map(|cell| cell.symbol).collect();
            let jigsaw =
                Variant::blank(&[Kind::Jigsaw], side).and_then(|blank| blank.with_map(&labels));
            let jigsaw = jigsaw.map_err(|error| first.fault(error))?;
            return Ok(Found {
                part: Part::Map,
                ..Found::new(jigsaw, first.line)
            });
        } else if self.is(Kind::Takuzu) {
            return read_takuzu(cells, side);
        }
        let mut part = Part::Whole;
        let shape = match self.options.box_shape.or(drawn) {
            Some(shape) if shape.side() == side => shape,
            Some(shape) => {
                return Err(first.fault(format_args!(
                    "boxes of {shape} need a side of {}, but this grid's is {side}; \
                     correct --box or leave it out",
                    shape.side()
                )));
            }
            None => match BoxShape::for_side(side) {
                // On one line, a prime side is more likely a row of a larger grid.
                Err(error @ ShapeError::Prime(_)) if self.is(Kind::Jigsaw) || is_in_rows => {
                    part = Part::Boxless(error);
                    BoxShape::new(1, side)
                }
                shape => shape,
            }
            .map_err(|error| first.fault(error))?,
        };
        if side > NUMERALS && self.options.alphabet.is_none() {
            check_question_marks(cells, side)?;
        }
        let (sudoku, notation) = self.choose(cells, spacing, shape)?;
        check_no_cell_lost(cells, cells.len() - sudoku.givens().filled())?;
        if side > NUMERALS && sudoku.givens().filled() > 0 {
            self.last_notation = Some(notation.clone());
        }
        let letter = cells.iter().filter_map(Cell::letter).next();
        let notation = match (notation, letter) {
            _ if side <= NUMERALS => Notation::Numbers,
            (Notation::Characters(alphabet), Some(letter)) => {
                Notation::Characters(alphabet.in_case(letter.is_ascii_lowercase()))
            }
            (notation, _) => notation,
        };
        Ok(Found {
            notation,
            part,
            kinds: self.kinds.clone(),
            ..Found::new(sudoku, first.line)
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
            .map(|notation| Attempt::new(cells, notation, side))
            .collect();
        if readings.len() > 1 {
            narrow_by_zeros(&mut readings, cells, shape);
        }
        readings.sort_by_key(|reading| reading.misfits.len());
        if let Some(cell) = readings[0].misfits.first() {
            return Err(misfit(cell, &readings[0].notation, side));
        }
        readings.retain(|reading| reading.misfits.is_empty());
        let is_last = |reading: &Attempt| Some(&reading.notation) == self.last_notation.as_ref();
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
            _ if side <= NUMERALS => Ok(vec![Notation::Numbers]),
            _ if are_numbers => Ok(vec![Notation::Numbers, Notation::NumbersFromZero]),
            Some(alphabet) => Err(cells[0].fault(format_args!(
                "the alphabet has {} characters, but this grid needs {side}; \
                 correct --alphabet or leave it out",
                alphabet.symbols().len()
            ))),
            None if side > RANKS && letters > 0 => Err(cells[0].fault(format_args!(
                "no usual alphabet has {side} characters; give it with --alphabet"
            ))),
            None if side > RANKS => Ok(vec![Notation::Numbers]),
            None => Ok(b"10A"
                .iter()
                .filter_map(|&first| Alphabet::counting_from(first, side))
                .map(Notation::Characters)
                .collect()),
        }
    }
}

/// Whether the cells label a jigsaw's regions: there are `side` labels, and each lies beside itself,
/// as no digit of a Sudoku does.
fn is_map(cells: &[Cell], side: usize) -> bool {
    let mut labels: Vec<(Symbol, bool)> = Vec::new();
    for (index, cell) in cells.iter().enumerate() {
        if !matches!(cell.symbol, Symbol::Character(_) | Symbol::Number(_)) || labels.len() > side {
            return false;
        }
        let is_like = |other: usize| cells[other].symbol == cell.symbol;
        let touches =
            (index % side > 0 && is_like(index - 1)) || (index >= side && is_like(index - side));
        match labels.iter_mut().find(|(label, _)| *label == cell.symbol) {
            Some((_, has_touched)) => *has_touched |= touches,
            None => labels.push((cell.symbol, false)),
        }
    }
    let is_striped = |step: usize, line: usize| {
        cells.chunks(line).all(|line| {
            line.iter()
                .zip(&line[step..])
                .all(|(one, next)| one.symbol == next.symbol)
        })
    };
    // Regions that are the rows or the columns are a test pattern.
    labels.len() == side
        && !is_striped(1, side)
        && !is_striped(side, cells.len())
        && labels.iter().all(|&(_, has_touched)| has_touched)
}

fn read_takuzu(cells: &[Cell], side: usize) -> Outcome {
    let digit = |cell: &Cell| match cell.symbol {
        Symbol::Character(bit @ (b'0' | b'1')) => Ok(bit - b'0' + 1),
        Symbol::Blank(_) => Ok(0),
        _ => Err(cell.fault("expected 0, 1 or a blank such as '.' in a Takuzu; correct this cell")),
    };
    let digits = cells.iter().map(digit).collect::<Result<Vec<_>, _>>()?;
    let blank = Variant::blank(&[Kind::Takuzu], side).map_err(|error| cells[0].fault(error))?;
    Ok(Found::new(blank.with_givens(&digits), cells[0].line))
}

/// Beside another mark for a blank, a `?` may be the digit that a large grid is short of.
fn check_question_marks(cells: &[Cell], side: usize) -> Result<(), Fault> {
    let mut questions = cells
        .iter()
        .filter(|cell| cell.symbol == Symbol::Blank(b'?'));
    let is_other_blank = |cell: &Cell| {
        matches!(cell.symbol, Symbol::Blank(mark) if mark != b'?') || cell.number() == Some(0)
    };
    match questions.next() {
        Some(first) if questions.count() < side && cells.iter().any(is_other_blank) => Err(first.fault(
            "this ? may be a digit or a blank; list the grid's digits with --alphabet, such as '1-9A-Z?'",
        )),
        _ => Ok(()),
    }
}

/// An empty field or a `NaN` is a blank only where blanks are usually written so.
fn check_no_cell_lost(cells: &[Cell], blanks: usize) -> Result<(), Fault> {
    for mark in [NOTHING, MISSING] {
        let mut marked = cells
            .iter()
            .filter(|cell| cell.symbol == Symbol::Blank(mark));
        if let Some(first) = marked.next()
            && !HALF.is_reached(1 + marked.count(), blanks)
        {
            return Err(first
                .fault("expected a digit, or a blank written like the others; fill in this cell"));
        }
    }
    Ok(())
}

/// The cells as one notation has them.
struct Attempt {
    notation: Notation,
    digits: Vec<u8>,
    misfits: Vec<Cell>,
}

impl Attempt {
    fn new(cells: &[Cell], notation: Notation, side: usize) -> Self {
        // Among capitals a small x is a blank, even where X is a digit.
        let has_capitals = cells.iter().filter_map(Cell::letter).next();
        let has_capitals = has_capitals.is_some_and(|letter| letter.is_ascii_uppercase());
        let digit = |cell: &Cell| match (cell.symbol, &notation) {
            (Symbol::Blank(mark), Notation::Characters(alphabet)) => {
                alphabet.digit(mark).or(Some(0))
            }
            (Symbol::Bad(mark), Notation::Characters(alphabet)) => {
                alphabet.digit(mark.try_into().ok()?)
            }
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
fn narrow_by_zeros(readings: &mut Vec<Attempt>, cells: &[Cell], shape: BoxShape) {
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
