//! An ipuz file: its givens, kinds, boxes, zones and cages.

use std::slice::from_ref;

use itertools::iproduct;
use serde::Deserialize;
use serde_json::Value;

use super::declared::{declared, unknown};
use super::number;
use crate::puzzle::error::{Parsed, refuse};
use crate::puzzle::{BoxShape, Kind, MAX_SIDE, Puzzle, Rule, Size, Sudoku, Variant};

/// The keys of an ipuz object that make the puzzle.
#[derive(Deserialize)]
struct Ipuz {
    kind: Vec<String>,
    puzzle: Vec<Vec<Value>>,
    /// The digits, the smallest first.
    charset: Option<String>,
    empty: Option<Value>,
    boxes: Option<bool>,
    #[serde(default)]
    zones: Vec<Zone>,
    #[serde(default)]
    cages: Vec<Zone>,
}

/// Some cells, each as its column and row from 1.
#[derive(Deserialize)]
struct Zone {
    #[serde(default)]
    cells: Vec<[Value; 2]>,
    /// The column and row of one corner and then of the opposite one, in pairs or not.
    rect: Option<Vec<Value>>,
    value: Option<Value>,
    operator: Option<String>,
}

pub(crate) fn from_json(json: &Value) -> Parsed<Puzzle> {
    match Ipuz::deserialize(json) {
        Ok(ipuz) => ipuz.puzzle(),
        Err(error) => refuse!("this ipuz puzzle cannot be read: {error}"),
    }
}

/// A string, or a number with no `.0`.
fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        _ => value.to_string().trim_end_matches(".0").to_owned(),
    }
}

impl Ipuz {
    /// The digit in a cell, or 0. A cell with a style is an object.
    fn given(&self, cell: &Value) -> Parsed<u8> {
        let cell = if cell.is_object() {
            &cell["given"]
        } else {
            cell
        };
        let (mark, side) = (text(cell), self.puzzle.len());
        if cell.is_null() || mark.is_empty() || mark == self.empty.as_ref().map_or("0".into(), text)
        {
            return Ok(0);
        }
        let digit = match (&self.charset, mark.parse::<char>()) {
            (Some(charset), Ok(mark)) => charset
                .chars()
                .position(|own| own == mark)
                .map(|index| index + 1),
            (_, Ok(mark)) => mark.to_digit(36).map(|digit| digit as usize),
            _ => number(&mark),
        };
        match digit {
            Some(digit) if digit <= side => Ok(digit as u8),
            _ => refuse!(
                "the cell {mark:?} is neither `empty` nor among the {side} digits of `charset`"
            ),
        }
    }

    fn puzzle(&self) -> Parsed<Puzzle> {
        let side = self.puzzle.len();
        if side > MAX_SIDE || self.puzzle.iter().any(|row| row.len() != side) {
            refuse!(
                "this ipuz puzzle has {side} rows; each needs as many cells, and the limit is {MAX_SIDE}"
            );
        }
        let givens = self
            .puzzle
            .iter()
            .flatten()
            .map(|cell| self.given(cell))
            .collect::<Parsed<Vec<_>>>()?;
        let (mut kinds, mut has_boxes) = (Vec::new(), self.boxes != Some(false));
        for address in &self.kind {
            let path = address.split('#').next().unwrap_or_default();
            match path.rsplit('/').next().unwrap_or_default() {
                "latinsquare" => has_boxes = false,
                name => kinds.extend(declared("variant", name).unwrap_or_else(|| unknown(name))?),
            }
        }

        let mut zones = self
            .zones
            .iter()
            .map(|zone| zone.cells(side))
            .collect::<Parsed<Vec<_>>>()?;
        zones.sort_by(Ord::cmp);
        // A zone is a rule, whether or not the kind says so.
        for kind in [Kind::Diagonal, Kind::Hyper] {
            let Ok(blank) = Variant::blank(&[Kind::Jigsaw, kind], side) else {
                continue;
            };
            let own = blank.structure().units().split_off(2 * side);
            if own.iter().all(|unit| zones.contains(unit)) {
                zones.retain(|zone| !own.contains(zone));
                kinds.push(kind);
            }
        }
        let is_calcudoku = kinds.contains(&Kind::Calcudoku);
        // Only a calcudoku has no boxes unless it says so.
        has_boxes &= !is_calcudoku || self.boxes.is_some();
        let shape = match BoxShape::for_side(side) {
            Err(prime) if has_boxes && kinds.is_empty() && zones.is_empty() => {
                return Err(prime.into());
            }
            shape => shape
                .ok()
                .filter(|_| has_boxes)
                .or(BoxShape::new(1, side).ok()),
        };
        let classic = shape
            .map(|shape| Sudoku::new(shape, &givens))
            .transpose()?
            .map(Puzzle::from);
        let units = classic
            .as_ref()
            .map_or(Vec::new(), |classic| classic.structure().units());
        let is_jigsaw =
            kinds.contains(&Kind::Jigsaw) || !zones.iter().all(|zone| units.contains(zone));
        let mut covered = zones.concat();
        covered.sort_unstable();
        let replaces_boxes = kinds.contains(&Kind::Jigsaw) || !has_boxes;
        if is_jigsaw && !(replaces_boxes && covered.into_iter().eq(0..side * side)) {
            refuse!(
                "these zones are not diagonals, hyper windows or a jigsaw's regions, the only zones that the bench takes"
            );
        }
        kinds.extend(is_jigsaw.then_some(Kind::Jigsaw));
        kinds.extend((!self.cages.is_empty() && !is_calcudoku).then_some(Kind::Killer));
        if let Some(classic) = classic.filter(|_| kinds.is_empty()) {
            return Ok(classic);
        }
        let has_shape = !is_jigsaw && (has_boxes || !is_calcudoku);
        let size = shape
            .filter(|_| has_shape)
            .map_or(Size::Side(side), Size::Boxes);
        let mut variant = Variant::blank(&kinds, size)?;
        if is_jigsaw {
            variant = variant.with_regions(zones)?;
        }
        if is_calcudoku || kinds.contains(&Kind::Killer) {
            let cages = self
                .cages
                .iter()
                .map(|cage| cage.cage(&variant))
                .collect::<Parsed<_>>()?;
            variant = variant.with_rules(cages)?;
        }
        Ok(variant.with_givens(&givens).into())
    }
}

impl Zone {
    /// Its cells in reading order, of which there is at least one.
    fn cells(&self, side: usize) -> Parsed<Vec<usize>> {
        let line = |value: &Value| match number(&text(value)) {
            Some(line) if (1..=side).contains(&line) => Ok(line),
            _ => {
                refuse!("the columns and rows of a zone or cage run from 1 to {side}, not {value}")
            }
        };
        let place = |[column, row]: &[Value; 2]| Ok([line(column)?, line(row)?]);
        let mut places = self.cells.iter().map(place).collect::<Parsed<Vec<_>>>()?;
        if let Some(rect) = &self.rect {
            let lines = rect
                .iter()
                .flat_map(|part| part.as_array().map_or(from_ref(part), Vec::as_slice));
            let [left, top, right, bottom] = lines.map(line).collect::<Parsed<Vec<_>>>()?[..]
            else {
                refuse!("a rect is two corners, each a column and a row");
            };
            places.extend(iproduct!(left..=right, top..=bottom).map(<[usize; 2]>::from));
        }
        if places.is_empty() {
            refuse!("a zone or cage needs cells, each as [column, row]");
        }
        let mut cells: Vec<_> = places
            .iter()
            .map(|[column, row]| (row - 1) * side + column - 1)
            .collect();
        cells.sort_unstable();
        Ok(cells)
    }

    fn cage(&self, variant: &Variant) -> Parsed<Rule> {
        let cells = self.cells(variant.givens().width())?;
        let value = self.value.as_ref().map(text).unwrap_or_default();
        let clue = value + self.operator.as_deref().unwrap_or_default();
        variant.cage_with_clue(cells, &clue)
    }
}
