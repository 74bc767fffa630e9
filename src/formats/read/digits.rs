//! From a grid of cells to a puzzle: its boxes and its alphabet.

use itertools::Itertools;

use super::assembler::Expected;
use super::line::{EMPTY, Symbol};
use super::records::{Content, Found};
use super::row::{Cell, Row};
use crate::formats::alphabet::{Alphabet, NUMERALS, Notation, RANKS};
use crate::formats::error::Fault;
use crate::formats::options::ReadOptions;
use crate::formats::variants;
use crate::puzzle::{
    BoxShape, Kind, MAX_SIDE, MIN_SIDE, ShapeError, Sudoku, Variant, VariantError,
};

const PENCIL_MARKS: &str =
    "these are pencil marks, which are candidates and not givens; export the givens alone";

/// What the options and the input so far say about the grids to come.
#[derive(Clone)]
pub(super) struct Decoder<'a> {
    pub options: &'a ReadOptions,
    pub boxes: Option<BoxShape>,
    /// The rules in force, if any have been declared.
    pub kinds: Option<Vec<Kind>>,
    /// That of the last large puzzle, which settles the doubt about a sparse one.
    pub notation: Option<Notation>,
}

impl<'a> Decoder<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self {
            options,
            boxes: options.box_shape,
            kinds: options.kind.map(|kind| vec![kind]),
            notation: None,
        }
    }

    pub fn expected(&self) -> Expected {
        let letters = self
            .options
            .alphabet
            .as_ref()
            .map(|alphabet| alphabet.symbols().len());
        Expected {
            size: self
                .boxes
                .map(BoxShape::side)
                .or(letters)
                .map(|side| (side, side)),
            has_repeats: self.is_takuzu(),
            has_letters: letters.is_some(),
        }
    }

    /// Takes up the rules that some keys and their values declare. Where they name rules that the
    /// bench lacks, the options may overrule them.
    pub fn declare<'t>(
        &mut self,
        pairs: impl IntoIterator<Item = (&'t str, &'t str)>,
    ) -> Result<(), VariantError> {
        let declared = pairs
            .into_iter()
            .filter_map(|(key, value)| variants::declared(key, value));
        match declared.collect::<Result<Vec<_>, _>>() {
            Ok(lists) if !lists.is_empty() => self.kinds = Some(lists.concat()),
            Err(error) if self.options.kind.is_none() => return Err(error),
            _ => {}
        }
        Ok(())
    }

    fn is_takuzu(&self) -> bool {
        self.kinds
            .iter()
            .flatten()
            .any(|&kind| kind == Kind::Takuzu)
    }

    pub fn read(&mut self, rows: &[Row]) -> Result<Found, Fault> {
        let cells = &match rows {
            [row] => std::borrow::Cow::from(&row.cells),
            _ => rows
                .iter()
                .flat_map(|row| row.cells.iter().copied())
                .collect(),
        };
        let (first, side, is_spaced) = (cells[0], cells.len().isqrt(), rows[0].is_spaced);
        let has_nine = || {
            cells
                .iter()
                .any(|cell| cell.symbol == Symbol::Character(b'9'))
        };
        if cells.len() == NUMERALS.pow(3)
            && !is_spaced
            && self.expected().size.is_none()
            && cells.iter().all(|cell| cell.letter().is_none())
            && has_nine()
        {
            return Err(first.fault(PENCIL_MARKS));
        } else if side * side != cells.len()
            || side < MIN_SIDE
            || rows.len() == 1 && (7..NUMERALS).contains(&side) && has_nine()
        {
            // A 9×9 that has lost cells may by chance have a square number left.
            return Err(self.wrong_length(cells));
        } else if is_map(cells) {
            return Ok(Found::new(
                Content::Map(cells.iter().map(|cell| cell.symbol).collect()),
                first.line,
            ));
        } else if self.is_takuzu() {
            return read_takuzu(cells, side);
        }
        let drawn = rows
            .iter()
            .map(|row| row.box_width)
            .all_equal_value()
            .ok()
            .flatten()
            .filter(|_| rows.len() > 1);
        let shape = match (self.boxes, drawn) {
            (Some(shape), _) if shape.side() != side => {
                return Err(first.fault(format_args!(
                    "boxes of {shape} need a side of {}, but this grid's is {side}; correct --box or leave it out",
                    shape.side()
                )));
            }
            (Some(shape), _) => Ok(shape),
            (_, Some(width)) if side % width == 0 => BoxShape::new(side / width, width),
            _ => BoxShape::for_side(side),
        };
        let is_boxless = matches!(shape, Err(ShapeError::Prime(_)));
        let shape = shape
            .or_else(|_| BoxShape::new(1, side))
            .map_err(|error| first.fault(error))?;
        let (sudoku, notation) = self.choose(cells, is_spaced, shape)?;
        check_blanks(cells, &sudoku, self.options.alphabet.is_some())?;
        if side > NUMERALS && sudoku.givens().filled() > 0 {
            self.notation = Some(notation.clone());
        }
        let notation = match (notation, cells.iter().find_map(Cell::letter)) {
            _ if side <= NUMERALS => Notation::Numbers,
            (Notation::Characters(alphabet), Some(letter)) => {
                Notation::Characters(alphabet.in_case(letter.is_ascii_lowercase()))
            }
            (notation, _) => notation,
        };
        let found = Found::new(Content::Puzzle(sudoku.into()), first.line);
        Ok(Found {
            notation,
            is_boxless,
            kinds: self.kinds.clone(),
            ..found
        })
    }

    fn wrong_length(&self, cells: &[Cell]) -> Fault {
        let found = cells.len();
        if found > MAX_SIDE.pow(2) {
            return cells[0].fault(format_args!("found {found} cells, past the limit of side {MAX_SIDE}; give each puzzle its own line"));
        }
        let nearest = [NUMERALS, 4, 16, 25]
            .into_iter()
            .min_by_key(|side| (side * side).abs_diff(found) * 100 / (side * side));
        let side = self
            .expected()
            .size
            .map(|(side, _)| side)
            .or(nearest)
            .unwrap_or(NUMERALS);
        let is_number = cells[0].blank().is_none()
            && cells
                .iter()
                .all(|cell| matches!(cell.symbol, Symbol::Character(b'0'..=b'9')));
        let advice = match is_number && found < side * side {
            true => {
                "if a spreadsheet has made it a number and lost its leading zeros, import the original's column as text"
            }
            false => "correct the line, or begin it with # if it is no puzzle",
        };
        cells[(side * side).min(found - 1)].fault(format_args!(
            "expected a square number of cells, such as {} for a {side}×{side}, found {found}; {advice}",
            side * side
        ))
    }

    /// The puzzle in the one notation that fits its cells.
    fn choose(
        &self,
        cells: &[Cell],
        is_spaced: bool,
        shape: BoxShape,
    ) -> Result<(Sudoku, Notation), Fault> {
        let side = shape.side();
        let mut notations = self.notations(cells, is_spaced, side)?;
        if notations.len() > 1 {
            narrow_by_zeros(&mut notations, cells, shape);
        }
        let mut readings: Vec<_> = notations
            .iter()
            .filter_map(|notation| Some((read_as(cells, notation, shape).ok()?, notation.clone())))
            .collect();
        let last = readings
            .iter()
            .position(|(_, notation)| Some(notation) == self.notation.as_ref());
        match &readings[..] {
            [] => {
                let misfits = notations.iter().filter_map(|notation| {
                    Some((read_as(cells, notation, shape).err()?, notation))
                });
                let (misfits, notation) = misfits
                    .min_by_key(|(misfits, _)| misfits.len())
                    .expect("there is a notation");
                Err(misfit(&misfits[0], notation, side))
            }
            [(sudoku, _), _, ..] if last.is_none() && sudoku.givens().filled() > 0 => {
                let names = notations
                    .iter()
                    .filter(|notation| readings.iter().any(|(_, own)| own == *notation));
                let names = names.map(|notation| name(notation, side)).join(" or ");
                Err(cells[0].fault(format_args!(
                    "the digits of this grid may be {names}; choose with --alphabet"
                )))
            }
            _ => Ok(readings.swap_remove(last.unwrap_or(0))),
        }
    }

    /// The notations worth trying, the usual one first.
    fn notations(
        &self,
        cells: &[Cell],
        is_spaced: bool,
        side: usize,
    ) -> Result<Vec<Notation>, Fault> {
        let numbers = || {
            cells
                .iter()
                .filter(|cell| matches!(cell.symbol, Symbol::Number(_)))
                .count()
        };
        let letters = || cells.iter().filter_map(Cell::letter).count();
        match &self.options.alphabet {
            Some(alphabet) if alphabet.symbols().len() == side && numbers() == 0 => Ok(vec![Notation::Characters(alphabet.clone())]),
            _ if side <= NUMERALS => Ok(vec![Notation::Numbers]),
            _ if is_spaced && numbers() >= letters() => Ok(vec![Notation::Numbers, Notation::NumbersFromZero]),
            Some(alphabet) => Err(cells[0].fault(format_args!(
                "the alphabet has {} characters, but this grid needs {side}; correct --alphabet or leave it out",
                alphabet.symbols().len()
            ))),
            None if side > RANKS && letters() > 0 => Err(cells[0].fault(format_args!("no usual alphabet has {side} characters; give it with --alphabet"))),
            None if side > RANKS => Ok(vec![Notation::Numbers]),
            None => Ok(b"10A".iter().filter_map(|&first| Alphabet::counting_from(first, side)).map(Notation::Characters).collect()),
        }
    }
}

/// The puzzle as one notation has it, or the cells that do not fit.
fn read_as(cells: &[Cell], notation: &Notation, shape: BoxShape) -> Result<Sudoku, Vec<Cell>> {
    // Among capitals a small x is a blank, even where X is a digit.
    let has_capitals = cells
        .iter()
        .find_map(Cell::letter)
        .is_some_and(|letter| letter.is_ascii_uppercase());
    let digit = |cell: &Cell| {
        let digit = match (cell.symbol, notation) {
            (Symbol::Character(b'x'), Notation::Characters(alphabet))
                if has_capitals && !alphabet.symbols().contains(&b'x') =>
            {
                None
            }
            (Symbol::Character(mark) | Symbol::Blank(mark), Notation::Characters(alphabet)) => {
                alphabet.digit(mark)
            }
            (Symbol::Bad(mark), Notation::Characters(alphabet)) => {
                alphabet.digit(mark.try_into().ok()?)
            }
            (Symbol::Character(digit @ b'0'..=b'9'), _) => {
                Some(digit - b'0' + u8::from(*notation == Notation::NumbersFromZero))
            }
            (Symbol::Number(number), Notation::Numbers) => Some(number),
            (Symbol::Number(number), Notation::NumbersFromZero) => Some(number + 1),
            _ => None,
        };
        digit
            .or(cell.blank().map(|_| 0))
            .filter(|&digit| usize::from(digit) <= shape.side())
    };
    let mut digits = Vec::with_capacity(cells.len());
    digits.extend(cells.iter().filter_map(digit));
    Sudoku::new(shape, &digits).map_err(|_| {
        cells
            .iter()
            .filter(|cell| digit(cell).is_none())
            .copied()
            .collect()
    })
}

/// 0 is a digit beside another mark for a blank, or if that makes a finished grid.
fn narrow_by_zeros(notations: &mut Vec<Notation>, cells: &[Cell], shape: BoxShape) {
    let is_from_zero = |notation: &Notation| match notation {
        Notation::Characters(alphabet) => alphabet.symbols()[0] == b'0',
        other => *other == Notation::NumbersFromZero,
    };
    let Some(from_zero) = notations.iter().find(|notation| is_from_zero(notation)) else {
        return;
    };
    let zeros = cells
        .iter()
        .filter(|cell| cell.blank() == Some(b'0'))
        .count();
    let reading = read_as(cells, from_zero, shape);
    let has_other_blank = cells
        .iter()
        .any(|cell| matches!(cell.symbol, Symbol::Blank(_)));
    let zero_is_digit = match zeros {
        0 if *from_zero == Notation::NumbersFromZero => false,
        0 => return,
        _ if has_other_blank || reading.is_ok_and(|sudoku| sudoku.clash().is_none()) => true,
        // This may be a finished grid with a slip in it.
        _ if zeros <= shape.side() + 1 => return,
        _ => false,
    };
    notations.retain(|notation| is_from_zero(notation) == zero_is_digit);
}

/// Among blanks that are written another way, an empty field is a lost cell, and a `?` in a large
/// grid may be the digit that its alphabet is short of.
fn check_blanks(cells: &[Cell], sudoku: &Sudoku, has_alphabet: bool) -> Result<(), Fault> {
    let blanks = cells.len() - sudoku.givens().filled();
    let stray = |mark| {
        let mut marked = cells
            .iter()
            .filter(|cell| cell.symbol == Symbol::Blank(mark));
        marked.next().filter(|_| 2 * (1 + marked.count()) < blanks)
    };
    if let Some(cell) = stray(EMPTY) {
        Err(cell.fault("expected a digit, or a blank written like the others; fill in this cell"))
    } else if sudoku.shape().side() > NUMERALS
        && !has_alphabet
        && let Some(cell) = stray(b'?')
    {
        Err(cell.fault("this ? may be a digit or a blank; list the grid's digits with --alphabet, such as '1-9A-Z?'"))
    } else {
        Ok(())
    }
}

/// Whether the cells label a jigsaw's regions: there is a label for each, and every label lies
/// beside itself, as no digit of a Sudoku does.
pub(super) fn is_map(cells: &[Cell]) -> bool {
    let side = cells.len().isqrt();
    if side * side != cells.len()
        || side < MIN_SIDE
        || cells.iter().any(|cell| cell.value().is_none())
    {
        return false;
    }
    let is_like = |one: usize, other: usize| cells[one].symbol == cells[other].symbol;
    let across = || (1..cells.len()).filter(|&cell| cell % side > 0 && is_like(cell, cell - 1));
    let down = || (side..cells.len()).filter(|&cell| is_like(cell, cell - side));
    let labels = |cells: &mut dyn Iterator<Item = &Cell>| {
        cells.map(|cell| cell.symbol).sorted().dedup().count()
    };
    // Regions that are the rows or the columns are a test pattern.
    across().next().is_some()
        && down().next().is_some()
        && labels(&mut across().chain(down()).map(|cell| &cells[cell])) == side
        && labels(&mut cells.iter()) == side
}

fn read_takuzu(cells: &[Cell], side: usize) -> Result<Found, Fault> {
    let digit = |cell: &Cell| match cell.symbol {
        Symbol::Character(bit @ (b'0' | b'1')) => Ok(bit - b'0' + 1),
        Symbol::Blank(_) => Ok(0),
        _ => Err(cell.fault("expected 0, 1 or a blank such as '.' in a Takuzu; correct this cell")),
    };
    let digits: Vec<_> = cells.iter().map(digit).try_collect()?;
    let blank = Variant::blank(&[Kind::Takuzu], side).map_err(|error| cells[0].fault(error))?;
    Ok(Found::declared(
        Ok::<_, String>(blank.with_givens(&digits).into()),
        cells[0].line,
    ))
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
        Symbol::Bad(char::REPLACEMENT_CHARACTER) => "another character".to_owned(),
        Symbol::Bad(character) => format!("{character:?}"),
    };
    let is_lettered = matches!(notation, Notation::Characters(_)) || cell.letter().is_some();
    let advice = if is_lettered {
        ", or name the digits with --alphabet"
    } else {
        ""
    };
    cell.fault(format_args!(
        "expected a digit ({}) or a blank such as '.', found {found}; correct this cell{advice}",
        name(notation, side)
    ))
}
