//! Which digit each cell stands for: numbers or characters, counted from 1, from 0 or from A.

use itertools::Itertools;

use super::digits::Decoder;
use super::line::{EMPTY, Symbol};
use super::row::Cell;
use crate::formats::ReadError;
use crate::formats::alphabet::{Alphabet, FIRST_RANKS, NUMERALS, Notation, RANKS};
use crate::puzzle::{BoxShape, Sudoku};

pub(super) const PENCIL_MARKS: &str =
    "these are pencil marks, which are candidates and not givens; export the givens alone";
const LOST_CELL: &str = "expected a digit, or a blank written like the others; fill in this cell";
const QUESTION_MARK: &str =
    "this ? may be a digit or a blank; list the digits, as in --alphabet '1-Z?'";

/// The puzzle in the one notation that fits its cells, and the notation for its answer.
pub(super) fn read(
    cells: &[Cell],
    is_spaced: bool,
    shape: BoxShape,
    decoder: &mut Decoder,
) -> Result<(Sudoku, Notation), ReadError> {
    let (side, alphabet) = (shape.side(), decoder.options.alphabet.as_ref());
    let mut notations =
        candidates(cells, is_spaced, side, alphabet).map_err(|why| cells[0].error(why))?;
    if notations.len() > 1
        && let Some(is_digit) = is_zero_a_digit(&notations, cells, shape)
    {
        notations.retain(|notation| counts_from_zero(notation) == is_digit);
    }
    let read = |notation| match read_as(cells, notation, shape) {
        Ok(sudoku) => Ok((sudoku, notation)),
        Err(misfits) => Err((misfits, notation)),
    };
    let (mut fits, misfits): (Vec<_>, Vec<_>) = notations.iter().map(read).partition_result();
    let last = (fits.iter()).position(|&(_, own)| Some(own) == decoder.notation.as_ref());
    let closest = misfits.iter().min_by_key(|(misfits, _)| misfits.len());
    if let Some((misfits, notation)) = closest.filter(|_| fits.is_empty()) {
        return Err(misfit(misfits[0], notation, side));
    } else if fits.len() > 1 && last.is_none() && fits[0].0.givens().filled() > 0 {
        let names = fits.iter().map(|(_, own)| name(own, side)).join(" or ");
        let message = format!("the digits of this grid may be {names}; choose with --alphabet");
        return Err(cells[0].error(message));
    }
    let (sudoku, notation) = fits.swap_remove(last.unwrap_or(0));
    let filled = sudoku.givens().filled();
    let is_inferred = side > NUMERALS && alphabet.is_none();
    check_blanks(cells, cells.len() - filled, is_inferred)?;
    if side > NUMERALS && filled > 0 {
        decoder.notation = Some(notation.clone());
    }
    let notation = match (notation, cells.iter().find_map(Cell::letter)) {
        _ if side <= NUMERALS => Notation::Numbers,
        (Notation::Characters(alphabet), Some(letter)) => {
            Notation::Characters(alphabet.in_case(letter.is_ascii_lowercase()))
        }
        _ => notation.clone(),
    };
    Ok((sudoku, notation))
}

/// The notations worth trying, the usual one first.
fn candidates(
    cells: &[Cell],
    is_spaced: bool,
    side: usize,
    alphabet: Option<&Alphabet>,
) -> Result<Vec<Notation>, String> {
    let is_number = |cell: &&Cell| matches!(cell.symbol, Symbol::Number(_));
    let numbers = || cells.iter().filter(is_number).count();
    let letters = || cells.iter().filter_map(Cell::letter).count();
    let usual = FIRST_RANKS.map(|first| Alphabet::counting_from(first, side));
    let usual = usual.into_iter().flatten();
    match alphabet.map(|alphabet| (alphabet, alphabet.symbols().len())) {
        Some((own, size)) if size == side && numbers() == 0 => {
            Ok(vec![Notation::Characters(own.clone())])
        }
        _ if side <= NUMERALS => Ok(vec![Notation::Numbers]),
        _ if is_spaced && numbers() >= letters() => {
            Ok(vec![Notation::Numbers, Notation::NumbersFromZero])
        }
        Some((_, size)) => Err(format!(
            "the alphabet has {size} characters, but this grid needs {side}; \
             correct --alphabet or leave it out"
        )),
        None if side <= RANKS => Ok(usual.map(Notation::Characters).collect()),
        None if letters() == 0 => Ok(vec![Notation::Numbers]),
        None => Err(format!(
            "no usual alphabet has {side} characters; give it with --alphabet"
        )),
    }
}

/// The puzzle as one notation has it, or the cells that do not fit.
fn read_as<'c>(
    cells: &'c [Cell],
    notation: &Notation,
    shape: BoxShape,
) -> Result<Sudoku, Vec<&'c Cell>> {
    let has_capitals = matches!(cells.iter().find_map(Cell::letter), Some(b'A'..=b'Z'));
    let shift = u8::from(*notation == Notation::NumbersFromZero);
    let digit = |cell: &Cell| {
        let digit = match (notation, cell.symbol) {
            // Among capitals a small x is a blank, even where X is a digit.
            (Notation::Characters(own), symbol) => (symbol.mark())
                .filter(|&mark| mark != b'x' || !has_capitals || own.symbols().contains(&mark))
                .and_then(|mark| own.digit(mark)),
            (_, Symbol::Character(digit @ b'0'..=b'9')) => Some(digit - b'0' + shift),
            (_, Symbol::Number(number)) => Some(number + shift),
            _ => None,
        };
        let digit = digit.or(cell.blank().map(|_| 0));
        digit.filter(|&digit| usize::from(digit) <= shape.side())
    };
    let misfits = cells.iter().filter(|cell| digit(cell).is_none());
    Sudoku::new(shape, &cells.iter().filter_map(digit).collect_vec()).map_err(|_| misfits.collect())
}

fn counts_from_zero(notation: &Notation) -> bool {
    match notation {
        Notation::Characters(alphabet) => alphabet.symbols()[0] == b'0',
        other => *other == Notation::NumbersFromZero,
    }
}

/// 0 is a digit beside another mark for a blank, or if that makes a finished grid.
fn is_zero_a_digit(notations: &[Notation], cells: &[Cell], shape: BoxShape) -> Option<bool> {
    let from_zero = notations.iter().find(|own| counts_from_zero(own))?;
    let marks = || cells.iter().filter_map(Cell::blank);
    let is_sound = || read_as(cells, from_zero, shape).is_ok_and(|grid| grid.clash().is_none());
    match marks().filter(|&mark| mark == b'0').count() {
        0 => (*from_zero == Notation::NumbersFromZero).then_some(false),
        _ if marks().any(|mark| !mark.is_ascii_alphanumeric()) || is_sound() => Some(true),
        // With so few, it may be a finished grid with a slip in it.
        zeros => (zeros > shape.side() + 1).then_some(false),
    }
}

/// Among blanks that are written another way, an empty field is a lost cell, and a `?` may be the
/// digit that an inferred alphabet is short of.
fn check_blanks(cells: &[Cell], blanks: usize, is_inferred: bool) -> Result<(), ReadError> {
    let stray = |mark| {
        let mut marked = cells.iter().filter(|cell| cell.blank() == Some(mark));
        marked.next().filter(|_| 2 * (1 + marked.count()) < blanks)
    };
    match (stray(EMPTY), stray(b'?').filter(|_| is_inferred)) {
        (Some(cell), _) => Err(cell.error(LOST_CELL)),
        (_, Some(cell)) => Err(cell.error(QUESTION_MARK)),
        _ => Ok(()),
    }
}

/// A notation as `--alphabet` takes it, where it can.
fn name(notation: &Notation, side: usize) -> String {
    match notation {
        Notation::Numbers => format!("1 to {side}"),
        Notation::NumbersFromZero => format!("0 to {}", side - 1),
        Notation::Characters(alphabet) => alphabet.abridged(),
    }
}

fn misfit(cell: &Cell, notation: &Notation, side: usize) -> ReadError {
    let found = match cell.symbol {
        Symbol::PencilMarks => return cell.error(PENCIL_MARKS),
        Symbol::Number(number) => number.to_string(),
        Symbol::Word => "other text".to_owned(),
        symbol => match symbol.mark().filter(u8::is_ascii) {
            Some(mark) => format!("{:?}", char::from(mark)),
            None => "another character".to_owned(),
        },
    };
    let advice = match (notation, cell.letter()) {
        (Notation::Characters(_), _) | (_, Some(_)) => ", or name the digits with --alphabet",
        _ => "",
    };
    cell.error(format_args!(
        "expected a digit ({}) or a blank such as '.', found {found}; correct this cell{advice}",
        name(notation, side)
    ))
}
