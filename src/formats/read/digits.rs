//! From a grid of cells to a puzzle: its side, its boxes and its kind.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::expected::Expected;
use super::found::{Content, Found};
use super::line::Symbol;
use super::notation::{self, PENCIL_MARKS};
use super::row::{Cell, Row};
use crate::formats::alphabet::{Alphabet, NUMERALS, Notation};
use crate::formats::{ReadError, ReadOptions, variants};
use crate::puzzle::{BoxShape, Kind, MAX_SIDE, MIN_SIDE, Parsed, Size, Variant};

/// What the options and the input so far say about the grids to come.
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
        let letters = self.options.alphabet.as_ref().map(Alphabet::symbols);
        let side = self.boxes.map(BoxShape::side).or(letters.map(<[u8]>::len));
        Expected {
            stated: side.zip(side),
            has_repeats: matches!(&self.kinds, Some(kinds) if kinds.contains(&Kind::Takuzu)),
            has_letters: letters.is_some(),
        }
    }

    /// Takes up the rules that some keys and their values declare. Where they name rules that the
    /// bench lacks, the options may overrule them.
    pub fn declare<'t>(&mut self, pairs: impl Iterator<Item = (&'t str, &'t str)>) -> Parsed<()> {
        let declared = pairs.filter_map(|(key, value)| variants::declared(key, value));
        match declared.collect::<Result<Vec<_>, _>>() {
            Ok(lists) if !lists.is_empty() => self.kinds = Some(lists.concat()),
            Err(error) if self.options.kind.is_none() => return Err(error),
            _ => {}
        }
        Ok(())
    }

    pub fn read(&mut self, rows: &[Row]) -> Result<Found, ReadError> {
        let cells = &rows.iter().map(|row| &row.cells[..]).collect_vec().concat();
        let (first, side) = (cells[0], self.side(rows, cells)?);
        if is_map(cells) {
            let labels = cells.iter().map(|cell| cell.symbol).collect();
            return Ok(Found::new(Content::Map(labels), first.line));
        } else if self.expected().has_repeats {
            return read_takuzu(cells, side);
        }
        let drawn = rows.iter().map(|row| row.box_width).all_equal_value();
        let latin = BoxShape::new(1, side).map_err(|error| first.error(error))?;
        let boxes = match (self.boxes, drawn) {
            (Some(shape), _) if shape.side() == side => Ok(shape),
            (Some(shape), _) => {
                return Err(first.error(format_args!(
                    "boxes of {shape} do not fit this grid of side {side}; correct --box or leave it out"
                )));
            }
            (_, Ok(Some(width))) if rows.len() > 1 => BoxShape::new(side / width, width),
            _ => BoxShape::for_side(side),
        };
        let shape = boxes.clone().unwrap_or(latin);
        let (sudoku, notation) = notation::read(cells, rows[0].is_spaced, shape, self)?;
        Ok(Found {
            notation,
            kinds: self.kinds.clone(),
            is_boxless: boxes.is_err(),
            ..Found::new(Content::Puzzle(sudoku.into()), first.line)
        })
    }

    /// The side of the square that the cells make.
    fn side(&self, rows: &[Row], cells: &[Cell]) -> Result<usize, ReadError> {
        let (found, side, stated) = (cells.len(), cells.len().isqrt(), self.expected().width());
        let is_small =
            matches!(rows, [row] if !row.is_spaced && row.digits().max() == Some(NUMERALS));
        if found > MAX_SIDE.pow(2) {
            BoxShape::new(1, (found - 1).isqrt() + 1).map_err(|error| cells[0].error(error))?;
        } else if is_small && found == NUMERALS.pow(3) && stated.is_none() {
            return Err(cells[0].error(PENCIL_MARKS));
        }
        // A 9×9 that has lost cells may by chance have a square number left.
        if side * side == found && side >= MIN_SIDE && !(is_small && (7..NUMERALS).contains(&side))
        {
            return Ok(side);
        }
        let distance = |side: &usize| (side * side).abs_diff(found) * 100 / (side * side);
        let nearest = [NUMERALS, 4, 16, 25].into_iter().min_by_key(distance);
        let side = stated.or(nearest).unwrap_or(NUMERALS);
        let due = side * side;
        let is_digit = |cell: &Cell| matches!(cell.value(), Some(..=9));
        let advice = match found < due && cells[0].blank().is_none() && cells.iter().all(is_digit) {
            true => "if a spreadsheet has lost its leading zeros, import the original as text",
            false => "correct the line, or begin it with # if it is no puzzle",
        };
        Err(cells[due.min(found - 1)].error(format_args!(
            "expected a square number of cells, such as {due} for a {side}×{side}, \
             found {found}; {advice}"
        )))
    }
}

pub(super) fn names_a_variant(kinds: &Option<Vec<Kind>>) -> bool {
    kinds.iter().flatten().any(|&kind| kind != Kind::Sudoku)
}

/// Whether the cells label a jigsaw's regions: there is a label for each, and every label lies
/// beside itself, as no digit of a Sudoku does.
pub(super) fn is_map(cells: &[Cell]) -> bool {
    let side = cells.len().isqrt();
    let add = |seen: u128, cell: &Cell| Some(seen | 1 << cell.value()?);
    let labels = cells.iter().try_fold(0, add).map(u128::count_ones);
    if side * side != cells.len() || side < MIN_SIDE || labels != Some(side as u32) {
        return false;
    }
    let like = |(one, other): (&Cell, &Cell)| (one.symbol == other.symbol).then_some(one.symbol);
    let pairs = cells.chunks(side).flat_map(|row| row.iter().zip(&row[1..]));
    let across: BTreeSet<_> = pairs.filter_map(like).collect();
    let down: BTreeSet<_> = cells.iter().zip(&cells[side..]).filter_map(like).collect();
    // Regions that are the rows or the columns are a test pattern.
    !across.is_empty() && !down.is_empty() && across.union(&down).count() == side
}

fn read_takuzu(cells: &[Cell], side: usize) -> Result<Found, ReadError> {
    let digit = |cell: &Cell| match cell.symbol {
        Symbol::Character(bit @ (b'0' | b'1')) => Ok(bit - b'0' + 1),
        Symbol::Blank(_) => Ok(0),
        _ => Err(cell.error("expected 0, 1 or a blank such as '.' in a Takuzu; correct this cell")),
    };
    let digits: Vec<_> = cells.iter().map(digit).try_collect()?;
    let blank = Variant::blank(&[Kind::Takuzu], Size::Side(side));
    let takuzu = blank.map(|blank| blank.with_givens(&digits).into());
    Ok(Found::stated(takuzu, cells[0].line))
}
