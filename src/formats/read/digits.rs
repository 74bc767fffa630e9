//! From a grid of cells to a puzzle: its side, its boxes and its kind.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::line::Symbol;
use super::notation::{self, PENCIL_MARKS};
use super::records::{Content, Found};
use super::row::{Cell, Row};
use super::size::Size;
use crate::formats::ReadOptions;
use crate::formats::alphabet::{Alphabet, NUMERALS, Notation};
use crate::formats::error::Fault;
use crate::formats::variants;
use crate::puzzle::{BoxShape, Kind, MAX_SIDE, MIN_SIDE, ShapeError, Variant, VariantError};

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

    pub fn size(&self) -> Size {
        let letters = self.options.alphabet.as_ref().map(Alphabet::symbols);
        let side = self.boxes.map(BoxShape::side).or(letters.map(<[u8]>::len));
        Size {
            stated: side.zip(side),
            has_repeats: self
                .kinds
                .as_ref()
                .is_some_and(|kinds| kinds.contains(&Kind::Takuzu)),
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

    pub fn read(&mut self, rows: &[Row]) -> Result<Found, Fault> {
        let cells = &rows.iter().map(|row| &row.cells[..]).collect_vec().concat();
        let (first, side) = (cells[0], self.side(rows, cells)?);
        if is_map(cells) {
            let labels = cells.iter().map(|cell| cell.symbol).collect();
            return Ok(Found::new(Content::Map(labels), first.line));
        } else if self.size().has_repeats {
            return read_takuzu(cells, side);
        }
        let drawn = rows.iter().map(|row| row.box_width).all_equal_value();
        let shape = match (self.boxes, drawn) {
            (Some(shape), _) if shape.side() == side => Ok(shape),
            (Some(shape), _) => {
                return Err(first.fault(format_args!(
                    "boxes of {shape} do not fit this grid of side {side}; correct --box or leave it out"
                )));
            }
            (_, Ok(Some(width))) if rows.len() > 1 => BoxShape::new(side / width, width),
            _ => BoxShape::for_side(side),
        };
        let is_boxless = matches!(shape, Err(ShapeError::Prime(_)));
        let shape = shape.or_else(|_| BoxShape::new(1, side));
        let shape = shape.map_err(|error| first.fault(error))?;
        let (sudoku, notation) = notation::read(cells, rows[0].is_spaced, shape, self)?;
        let mut found = Found::new(Content::Puzzle(sudoku.into()), first.line);
        (found.notation, found.is_boxless, found.kinds) =
            (notation, is_boxless, self.kinds.clone());
        Ok(found)
    }

    /// The side of the square that the cells make.
    fn side(&self, rows: &[Row], cells: &[Cell]) -> Result<usize, Fault> {
        let (found, side, stated) = (cells.len(), cells.len().isqrt(), self.size().width());
        let is_small =
            matches!(rows, [row] if !row.is_spaced && row.digits().max() == Some(NUMERALS));
        if found > MAX_SIDE.pow(2) {
            return Err(cells[0].fault(ShapeError::Side((found - 1).isqrt() + 1)));
        } else if is_small && found == NUMERALS.pow(3) && stated.is_none() {
            return Err(cells[0].fault(PENCIL_MARKS));
        }
        // A 9×9 that has lost cells may by chance have a square number left.
        if side * side == found && side >= MIN_SIDE && !(is_small && (7..NUMERALS).contains(&side))
        {
            return Ok(side);
        }
        let distance = |side: &usize| (side * side).abs_diff(found) * 100 / (side * side);
        let nearest = [NUMERALS, 4, 16, 25].into_iter().min_by_key(distance);
        let side = stated.or(nearest).unwrap_or(NUMERALS);
        let (due, is_digit) = (side * side, |cell: &Cell| {
            matches!(cell.value(), Some(..=9))
        });
        let advice = match found < due && cells[0].blank().is_none() && cells.iter().all(is_digit) {
            true => "if a spreadsheet has lost its leading zeros, import the original as text",
            false => "correct the line, or begin it with # if it is no puzzle",
        };
        Err(cells[due.min(found - 1)].fault(format_args!(
            "expected a square number of cells, such as {due} for a {side}×{side}, \
             found {found}; {advice}"
        )))
    }
}

/// Whether the cells label a jigsaw's regions: there is a label for each, and every label lies
/// beside itself, as no digit of a Sudoku does.
pub(super) fn is_map(cells: &[Cell]) -> bool {
    let side = cells.len().isqrt();
    let are_labels = cells.iter().all(|cell| cell.value().is_some());
    let labels = || cells.iter().map(|cell| cell.symbol);
    let values = cells.iter().filter_map(Cell::value);
    let distinct = values
        .fold(0_u128, |seen, value| seen | 1 << value)
        .count_ones();
    if side * side != cells.len() || side < MIN_SIDE || !are_labels || distinct as usize != side {
        return false;
    }
    let like = |(one, other): (Symbol, Symbol)| (one == other).then_some(one);
    let pairs = cells.chunks(side).flat_map(|row| row.windows(2));
    let across: BTreeSet<_> = pairs
        .filter_map(|pair| like((pair[0].symbol, pair[1].symbol)))
        .collect();
    let down: BTreeSet<_> = labels().zip(labels().skip(side)).filter_map(like).collect();
    // Regions that are the rows or the columns are a test pattern.
    !across.is_empty() && !down.is_empty() && across.union(&down).count() == side
}

fn read_takuzu(cells: &[Cell], side: usize) -> Result<Found, Fault> {
    let digit = |cell: &Cell| match cell.symbol {
        Symbol::Character(bit @ (b'0' | b'1')) => Ok(bit - b'0' + 1),
        Symbol::Blank(_) => Ok(0),
        _ => Err(cell.fault("expected 0, 1 or a blank such as '.' in a Takuzu; correct this cell")),
    };
    let digits: Vec<_> = cells.iter().map(digit).try_collect()?;
    let takuzu = Variant::blank(&[Kind::Takuzu], side).map(|blank| blank.with_givens(&digits));
    Ok(Found::stated(takuzu.map(Into::into), cells[0].line))
}
