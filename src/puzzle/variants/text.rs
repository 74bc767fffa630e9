//! The plain form that all variants share, and the choice between it and other programs' forms.
//!
//! The plain form is a list of statements, ended by newlines or semicolons: the kind and its size,
//! then clues and rows of givens.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{KINDS, Kind, Parsed, Variant, VariantError, refuse};
use crate::puzzle::{Board, Puzzle};

const BLANKS: [char; 5] = ['.', '_', '-', '*', '?'];

/// Reads a game ID or a plain form; `None` if `text` does not look like either.
pub(crate) fn read(text: &str) -> Option<Parsed<Puzzle>> {
    match heading(text) {
        Some(kind) => Some(read_plain(kind, text).map(Puzzle::from)),
        None => import(text.trim()),
    }
}

/// Reads another program's one-line form, which may turn out to hold a classic puzzle; `None` if
/// `text` does not look like one.
pub(crate) fn import(text: &str) -> Option<Parsed<Puzzle>> {
    KINDS.iter().find_map(|kind| (kind.import)(text))
}

/// Whether this line begins a plain form.
pub(crate) fn is_heading(line: &str) -> bool {
    heading(line).is_some()
}

/// The kind, if `text` begins with its name and a size.
fn heading(text: &str) -> Option<&'static Kind> {
    let mut words = text.split_whitespace();
    let kind = Kind::named(words.next()?)?;
    // With a colon it is a game ID, and the word before it only a label.
    let size = words
        .next()?
        .split(';')
        .next()
        .filter(|size| !size.contains(':'))?;
    size.starts_with(|first: char| first.is_ascii_digit())
        .then_some(kind)
}

fn statements(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .map(|line| line.split_once('#').map_or(line, |(code, _)| code))
        .flat_map(|line| line.split(';'))
        .map(str::trim)
        .filter(|statement| !statement.is_empty())
}

fn read_plain(kind: &Kind, text: &str) -> Parsed<Variant> {
    let mut statements = statements(text);
    let heading = statements.next().unwrap_or_default();
    let blank = (kind.blank)(&heading.split_whitespace().skip(1).collect::<Vec<_>>())?;
    let (rows, clues): (Vec<_>, Vec<_>) = statements.partition(|statement| {
        let mut marks = statement.chars().filter(|mark| !mark.is_whitespace());
        marks.all(|mark| mark.is_ascii_digit() || mark == '/' || BLANKS.contains(&mark))
    });
    let rules = blank.with_clues(&clues)?;
    Ok(kind.variant(rules, &read_givens(&rows, blank.board())?))
}

/// All the rows or none; one unbroken run of cells will do too.
fn read_givens(statements: &[&str], board: Board) -> Parsed<Vec<u8>> {
    let rows = statements.iter().flat_map(|rows| rows.split('/'));
    let rows = rows.map(|row| read_row(row.trim(), board));
    let rows = rows.collect::<Parsed<Vec<_>>>()?;
    let (width, height) = (board.width, board.height);
    match &rows[..] {
        [] => return Ok(vec![0; board.cells()]),
        [all] if all.len() == board.cells() => {}
        _ if rows.len() != height => refuse!(
            "the givens have {} rows, but the grid has {height}; give every row or none, \
             with . for a blank",
            rows.len()
        ),
        _ => {
            if let Some(row) = rows.iter().position(|row| row.len() != width) {
                let (number, cells) = (row + 1, rows[row].len());
                refuse!("row {number} of the givens has {cells} cells, not {width}");
            }
        }
    }
    Ok(rows.concat())
}

fn read_row(row: &str, board: Board) -> Parsed<Vec<u8>> {
    let (lowest, highest) = (board.lowest, board.label(board.digits));
    let cell = |mark: &str| match mark.parse::<u8>() {
        Ok(label) if (lowest..=highest).contains(&label) => Ok(label - lowest + 1),
        Ok(0) => Ok(0),
        _ if mark.strip_prefix(BLANKS) == Some("") => Ok(0),
        _ => refuse!("{mark:?} cannot be a given; use {lowest} to {highest}, or . for a blank"),
    };
    let words = row.split_whitespace();
    if highest > 9 && row.contains(char::is_whitespace) {
        words.map(cell).collect()
    } else {
        let marks = words.flat_map(|word| word.split_inclusive(|_| true));
        marks.map(cell).collect()
    }
}

/// A number in plain digits.
pub(super) fn number<T: FromStr>(text: &str) -> Option<T> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| is_plain)
}

/// A side of a grid of this kind.
pub(super) fn side(text: &str, kind: &str, sides: RangeInclusive<usize>) -> Parsed<usize> {
    match number(text) {
        Some(side) if sides.contains(&side) => Ok(side),
        _ => refuse!(
            "the side of a {kind} must be a number from {} to {}, not {text:?}",
            sides.start(),
            sides.end()
        ),
    }
}

impl FromStr for Variant {
    type Err = VariantError;

    fn from_str(text: &str) -> Parsed<Self> {
        match read(text).transpose()? {
            Some(Puzzle::Variant(variant)) => Ok(variant),
            _ => refuse!("this is not a variant; begin with its kind and size, such as `killer 9`"),
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (stop, slash) = if f.alternate() {
            ("\n", "\n")
        } else {
            ("; ", "/")
        };
        let rules = self.0.rules.to_string().replace("; ", stop);
        write!(f, "{} {rules}", self.kind())?;
        if self.givens().filled() > 0 {
            let givens = self.board().text(self.givens()).replace('/', slash);
            write!(f, "{stop}{givens}")?;
        }
        Ok(())
    }
}
