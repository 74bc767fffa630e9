//! Cutting a stretch of a line into cells, before their alphabet is known.

use super::line::{Line, Span};
use super::measures::{HALF, LONGEST_NUMBER, MOST, SLIP, USUAL_SIDE};
use crate::formats::alphabet::NUMERALS;
use crate::formats::error::Fault;
use crate::puzzle::{MAX_SIDE, MIN_SIDE};

/// Numbers a little past the largest digit are still cells, so that the error can name the limit.
const ABOVE_CELLS: f64 = 200.0;
/// The mark of a blank that is an empty field or a space.
pub(super) const NOTHING: u8 = b' ';
/// The mark of a blank that is `-1`, `null` or the like.
pub(super) const NULL: u8 = b'n';
/// The mark of a blank that is `NaN`, `n/a` or the like.
pub(super) const MISSING: u8 = b'm';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    /// Surely a blank, with its mark.
    Blank(u8),
    /// An ASCII digit or letter. Whether `0` and `x` are blanks depends on the alphabet.
    Character(u8),
    /// A number above 9.
    Number(u8),
    PencilMarks,
    /// Anything else, by its first wrong character.
    Bad(char),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub symbol: Symbol,
    pub line: u64,
    /// Counted from 0.
    pub index: usize,
}

/// What keeps cells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spacing {
    /// Nothing: each character is a cell.
    Packed,
    Spaced,
    /// A delimiter, so that an empty field is a cell.
    Sheet,
}

impl Cell {
    /// The cell that a whole token or field stands for.
    pub fn of_token(line: &Line, span: &Span) -> Self {
        let bytes = line.bytes(span);
        let symbol = single(bytes).unwrap_or_else(|| {
            let wrong = bytes.iter().position(|byte| !byte.is_ascii_digit());
            match wrong {
                None if bytes.is_sorted_by(|left, right| left < right) => Symbol::PencilMarks,
                _ => Symbol::Bad(line.character(span.start + wrong.unwrap_or(bytes.len() - 1))),
            }
        });
        Self {
            symbol,
            line: line.number,
            index: line.indent + span.start,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.symbol == Symbol::Blank(NOTHING)
    }

    /// Whether it needs more than the numerals: a letter, or a number above 9.
    pub fn is_large_digit(&self) -> bool {
        self.letter().is_some() || matches!(self.symbol, Symbol::Number(_))
    }

    /// Whether it is a blank in a grid of digits, and is written out.
    pub fn is_marked_blank(&self) -> bool {
        let is_blank = matches!(
            self.symbol,
            Symbol::Blank(_) | Symbol::Character(b'0' | b'x' | b'X')
        );
        is_blank && !self.is_empty()
    }

    /// Its letter, unless that is an `x`.
    pub fn letter(&self) -> Option<u8> {
        match self.symbol {
            Symbol::Character(b'x' | b'X') => None,
            Symbol::Character(letter) => letter.is_ascii_alphabetic().then_some(letter),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<u8> {
        match self.symbol {
            Symbol::Character(digit @ b'0'..=b'9') => Some(digit - b'0'),
            Symbol::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn fault(&self, message: impl std::fmt::Display) -> Fault {
        Fault::new(self.line, self.index + 1, message)
    }
}

/// A blank in every alphabet.
pub(super) fn is_mark(byte: u8) -> bool {
    matches!(byte, b'.' | b'_' | b'-' | b'*' | b'?')
}

/// A cell of a grid of digits.
pub(super) fn is_cell(byte: u8) -> bool {
    byte.is_ascii_digit() || is_mark(byte) || matches!(byte, b'x' | b'X')
}

/// Whether `text` begins with the `+` that HoDoKu puts before a digit that the player has placed.
pub(super) fn is_placed(text: &[u8]) -> bool {
    matches!(text, [b'+', b'1'..=b'9', ..])
}

pub(super) fn is_bar(byte: u8) -> bool {
    matches!(byte, b'|' | b'!' | b':')
}

pub(super) fn is_delimiter(byte: u8) -> bool {
    matches!(byte, b',' | b';' | b'\t')
}

/// What may stand between cells.
pub(super) fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'"' | b'\'' | b'[' | b']') || is_bar(byte) || is_delimiter(byte)
}

/// The symbol of a token that is one cell.
pub(super) fn single(token: &[u8]) -> Option<Symbol> {
    let is_any = |words: &[&[u8]]| words.iter().any(|word| word.eq_ignore_ascii_case(token));
    Some(match token {
        [] => Symbol::Blank(NOTHING),
        [mark] if is_mark(*mark) => Symbol::Blank(*mark),
        [character] if character.is_ascii_alphanumeric() => Symbol::Character(*character),
        [mark, again] if mark == again && is_mark(*mark) => Symbol::Blank(*mark),
        [b'+', digit @ b'1'..=b'9'] => Symbol::Character(*digit),
        // Most cells of a large grid.
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9'] => {
            Symbol::Number(10 * (tens - b'0') + (ones - b'0'))
        }
        [b'0'..=b'9' | b'-', ..] => match whole_number(token)? {
            -1 => Symbol::Blank(NULL),
            digit @ 0..=9 => Symbol::Character(b'0' + digit as u8),
            number => Symbol::Number(number.try_into().ok()?),
        },
        _ if is_any(&[b"null", b"none"]) => Symbol::Blank(NULL),
        _ if token == b"NA" || is_any(&[b"nan", b"n/a", b"#n/a"]) => Symbol::Blank(MISSING),
        _ => return None,
    })
}

/// A number below [`ABOVE_CELLS`], also as programs save it: `5.0`, `5,00` or `5.0e+00`.
fn whole_number(token: &[u8]) -> Option<i16> {
    let text = str::from_utf8(token).ok()?;
    if text.contains(['e', 'E']) && text[1..].contains(['+', '-']) {
        let number: f64 = text.replace(',', ".").parse().ok()?;
        return (number.fract() == 0.0 && number.abs() < ABOVE_CELLS).then_some(number as i16);
    }
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    // Three digits are more often three cells.
    let is_short = matches!(
        whole.as_bytes(),
        b"-1" | [b'0'..=b'9'] | [b'0'..=b'9', _] | [b'1', _, _]
    );
    whole
        .parse()
        .ok()
        .filter(|_| is_short && fraction.bytes().all(|zero| zero == b'0'))
}

/// Every character that is not a separator ends up in some cell, if only in a bad one.
pub(super) fn cut(line: &Line, span: Span) -> (Vec<Cell>, Spacing) {
    let cells_of = |spans: &[Span]| {
        spans
            .iter()
            .map(|span| Cell::of_token(line, span))
            .collect()
    };
    if let Some(fields) = sheet_fields(line, &span) {
        return (cells_of(&fields), Spacing::Sheet);
    }
    let tokens = line.tokens(span, is_separator);
    if are_single_cells(line, &tokens) {
        return (cells_of(&tokens), Spacing::Spaced);
    }
    let characters = tokens
        .into_iter()
        .flatten()
        .filter(|&index| !is_placed(&line.plain[index..]));
    let cells = characters.map(|index| Cell::of_token(line, &(index..index + 1)));
    (cells.collect(), Spacing::Packed)
}

fn sheet_fields(line: &Line, span: &Span) -> Option<Vec<Span>> {
    // A comma comes last because it may be a decimal point.
    b"\t;,".iter().find_map(|&delimiter| {
        let fields = line.split(span.clone(), |byte| byte == delimiter);
        let fields: Vec<_> = fields.map(|field| line.bare(field)).collect();
        let filled = || fields.iter().filter(|field| !field.is_empty());
        let is_cell = |text: &[u8]| single(text).is_some() || text.len() <= SLIP;
        let singles = filled().filter(|field| is_cell(line.bytes(field)));
        (fields.len() >= MIN_SIDE && HALF.is_reached(singles.count(), filled().count()))
            .then_some(fields)
    })
}

/// Tells `10 . 3 12` from the packed groups `12 .. 56 7.` and `004 300 209`.
fn are_single_cells(line: &Line, tokens: &[Span]) -> bool {
    let texts = || tokens.iter().map(|token| line.bytes(token));
    let are_pairs =
        tokens.len() <= NUMERALS && texts().all(|text| text.len() == 2 && text != b"-1");
    let singles = texts().filter(|text| single(text).is_some()).count();
    let is_rising = |text: &[u8]| {
        text.iter().all(|digit| (b'1'..=b'9').contains(digit))
            && text.is_sorted_by(|left, right| left < right)
    };
    let are_pencil_marks = tokens.len() == USUAL_SIDE
        && texts().all(is_rising)
        && texts().any(|text| text.len() != tokens[0].len());
    let is_long = tokens.len() > MAX_SIDE
        && texts().all(|text| text.len() <= LONGEST_NUMBER)
        && singles >= MAX_SIDE;
    tokens.len() >= MIN_SIDE
        && !are_pairs
        && (MOST.is_reached(singles, tokens.len()) || are_pencil_marks || is_long)
}
