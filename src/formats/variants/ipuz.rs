//! An ipuz file: its givens, kinds, boxes, zones and cages.

use std::slice::from_ref;

use itertools::{Itertools, iproduct};
use serde::Deserialize;
use serde_json::Value;

use super::declared::{declared, unknown};
use super::number;
use crate::puzzle::{
    BoxShape, Kind, MAX_SIDE, Parsed, Puzzle, Rule, Size, Structure, Variant, refuse,
};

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
        let cell = cell.as_object().map_or(cell, |_| &cell["given"]);
        let (mark, side) = (text(cell), self.puzzle.len());
        let empty = self.empty.as_ref().map_or("0".into(), text);
        let digit = match (&self.charset, mark.parse::<char>()) {
            _ if cell.is_null() || mark.is_empty() || mark == empty => Some(0),
            (Some(all), Ok(mark)) => all.chars().position(|own| own == mark).map(|at| at + 1),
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
        let givens = self.puzzle.iter().flatten().map(|cell| self.given(cell));
        let givens: Vec<_> = givens.try_collect()?;
        let (mut kinds, mut has_boxes) = (Vec::new(), self.boxes != Some(false));
        for address in &self.kind {
            let path = address.split('#').next().unwrap_or_default();
            match path.rsplit('/').next().unwrap_or_default() {
                "latinsquare" => has_boxes = false,
                name => kinds.extend(declared("variant", name).unwrap_or_else(|| unknown(name))?),
            }
        }

        let zones = self.zones.iter().map(|zone| zone.cells(side));
        let mut zones: Vec<_> = zones.try_collect()?;
        zones.sort();
        // A zone is a rule, whether or not the kind says so.
        for kind in [Kind::Diagonal, Kind::Hyper] {
            if let Ok(blank) = Variant::blank(&[Kind::Jigsaw, kind], Size::Side(side))
                && let own = blank.structure().units().split_off(2 * side)
                && own.iter().all(|unit| zones.contains(unit))
            {
                zones.retain(|zone| !own.contains(zone));
                kinds.push(kind);
            }
        }
        let is_calcudoku = kinds.contains(&Kind::Calcudoku);
        // Only a calcudoku has no boxes unless it says so.
        has_boxes &= !is_calcudoku || self.boxes.is_some();
        let shape = match BoxShape::for_side(side) {
            Ok(shape) if has_boxes => Some(shape),
            Err(prime) if has_boxes && kinds.is_empty() && zones.is_empty() => return Err(prime),
            _ => BoxShape::new(1, side).ok(),
        };
        let units = shape.map_or(Vec::new(), |shape| Structure::boxed(shape).units());
        let says_jigsaw = kinds.contains(&Kind::Jigsaw);
        let is_jigsaw = says_jigsaw || !zones.iter().all(|zone| units.contains(zone));
        let are_regions = zones.concat().into_iter().sorted().eq(0..side * side);
        if is_jigsaw && !(are_regions && (says_jigsaw || !has_boxes)) {
            refuse!(
                "these zones are not diagonals, hyper windows or a jigsaw's regions, the only zones that the bench takes"
            );
        }
        kinds.extend(is_jigsaw.then_some(Kind::Jigsaw));
        kinds.extend((!self.cages.is_empty() && !is_calcudoku).then_some(Kind::Killer));
        let shape = shape.filter(|_| has_boxes || !is_calcudoku);
        let mut variant = Variant::blank(&kinds, shape.map_or(Size::Side(side), Size::Boxes))?;
        if is_jigsaw {
            variant = variant.with_regions(zones)?;
        }
        let cages = self.cages.iter().map(|cage| cage.cage(&variant));
        let cages = cages.try_collect()?;
        Ok(variant.with_rules(cages)?.with_givens(&givens).into())
    }
}

impl Zone {
    /// Its cells in reading order, of which there is at least one.
    fn cells(&self, side: usize) -> Parsed<Vec<usize>> {
        let line = |value: &Value| match number::<usize>(&text(value)) {
            Some(line) if (1..=side).contains(&line) => Ok(line - 1),
            _ => {
                refuse!("the columns and rows of a zone or cage run from 1 to {side}, not {value}")
            }
        };
        let mut cells = Vec::new();
        for [column, row] in &self.cells {
            cells.push(line(column)? + line(row)? * side);
        }
        if let Some(rect) = &self.rect {
            let lines = (rect.iter())
                .flat_map(|part| part.as_array().map_or(from_ref(part), Vec::as_slice));
            let lines: Vec<_> = lines.map(line).try_collect()?;
            let [left, top, right, bottom] = lines[..] else {
                refuse!("a rect is two corners, each a column and a row");
            };
            let places = iproduct!(top..=bottom, left..=right);
            cells.extend(places.map(|(row, column)| row * side + column));
        }
        if cells.is_empty() {
            refuse!("a zone or cage needs cells, each as [column, row]");
        }
        cells.sort_unstable();
        Ok(cells)
    }

    fn cage(&self, variant: &Variant) -> Parsed<Rule> {
        let cells = self.cells(variant.givens().width())?;
        let value = self.value.as_ref().map(text).unwrap_or_default();
        let clue = value + self.operator.as_deref().unwrap_or_default();
        variant.cage(cells, &clue)
    }
}
