//! The rules of an ipuz file: its kinds, boxes, zones and cages.

use serde::Deserialize;
use serde_json::Value;

use super::declared::{declared, unknown};
use crate::puzzle::error::{Parsed, refuse};
use crate::puzzle::{BoxShape, Kind, Puzzle, Rule, Size, Sudoku, Variant};

/// The keys of an ipuz object that state rules.
#[derive(Deserialize)]
pub(crate) struct Ipuz {
    kind: Vec<String>,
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
    cells: Vec<[usize; 2]>,
    /// The column and row of one corner and then of the opposite one, in pairs or not.
    rect: Option<Value>,
    value: Option<Value>,
    operator: Option<String>,
}

impl Ipuz {
    /// These givens under its rules.
    pub fn puzzle(&self, givens: &Sudoku) -> Parsed<Puzzle> {
        let (mut kinds, mut has_boxes) = (Vec::new(), self.boxes != Some(false));
        for address in &self.kind {
            let path = address.split('#').next().unwrap_or_default();
            match path.rsplit('/').next().unwrap_or_default() {
                "latinsquare" => has_boxes = false,
                name => kinds.extend(declared("variant", name).unwrap_or_else(|| unknown(name))?),
            }
        }
        let side = givens.shape().side();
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
        let shape = match BoxShape::for_side(side) {
            Ok(_) if has_boxes && !is_calcudoku => givens.shape(),
            Err(prime) if has_boxes && kinds.is_empty() && zones.is_empty() => {
                return Err(prime.into());
            }
            _ => BoxShape::new(1, side)?,
        };
        let classic = Sudoku::new(shape, givens.givens().cells())?;
        let units = Puzzle::from(classic.clone()).structure().units();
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
        if kinds.is_empty() {
            return Ok(classic.into());
        }
        let size = if is_jigsaw || is_calcudoku {
            Size::Side(side)
        } else {
            Size::Boxes(shape)
        };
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
        Ok(variant.with_givens(givens.givens().cells()).into())
    }
}

impl Zone {
    /// Its cells in reading order, of which there is at least one.
    fn cells(&self, side: usize) -> Parsed<Vec<usize>> {
        let is_inside = |line: &usize| (1..=side).contains(line);
        let mut places = self.cells.clone();
        if let Some(rect) = &self.rect {
            let text = rect.to_string();
            let lines = text.split(['[', ']', ',']).filter(|line| !line.is_empty());
            let lines: Option<Vec<_>> = lines
                .map(|line| line.parse().ok().filter(is_inside))
                .collect();
            let Some(&[left, top, right, bottom]) = lines.as_deref() else {
                refuse!("the rect {text} is not two corners in this grid");
            };
            places.extend(
                (top..=bottom).flat_map(|row| (left..=right).map(move |column| [column, row])),
            );
        }
        if places.is_empty() || !places.iter().flatten().all(is_inside) {
            refuse!(
                "a zone or cage needs cells, each [column, row] from 1 to {side}, not {places:?}"
            );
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
        let value = self
            .value
            .as_ref()
            .map(Value::to_string)
            .unwrap_or_default();
        let clue = format!(
            "{}{}",
            value.trim_matches('"'),
            self.operator.as_deref().unwrap_or_default()
        );
        variant.cage_with_clue(cells, &clue)
    }
}
