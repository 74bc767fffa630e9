//! Constraints that follow from the stated ones, but that their filters would not see.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::puzzle::{Condition, Constraint, Structure};

/// The most neighbouring rows, or columns, that are added up together.
const MOST_LINES: usize = 5;

/// Longer sums cost more than they tell, unless all their cells are in one unit.
const MOST_TERMS: usize = 4;

/// Cells with their weights, in reading order, and the total that they make.
pub(super) type Equation = (Vec<(usize, i64)>, i64);

/// The units that others leave over: if four rows hold three windows, the rest of them is a unit.
pub(super) fn units(structure: &Structure) -> Vec<Vec<usize>> {
    let side = structure.width;
    let named = structure
        .rules
        .iter()
        .flat_map(|rule| rule.constraints(structure));
    let named = named.filter(|unit| unit.is_unit(structure.digits));
    let mut known: Vec<_> = named.map(|unit| unit.cells).collect();
    let (stated, mut next) = (known.len(), 0);
    while let Some(unit) = known.get(next).cloned() {
        let directions: [&dyn Fn(&usize) -> usize; 2] = [&|cell| cell / side, &|cell| cell % side];
        for line_of in directions {
            let lines: BTreeSet<_> = unit.iter().map(line_of).collect();
            let band = (0..side * side).filter(|cell| lines.contains(&line_of(cell)));
            let mut rest: BTreeSet<_> = band.collect();
            for other in &known {
                if rest.len() > side && other.iter().all(|cell| rest.contains(cell)) {
                    rest.retain(|cell| other.binary_search(cell).is_err());
                }
            }
            let rest = Vec::from_iter(rest);
            if rest.len() == side && lines.len() > 1 && !known.contains(&rest) {
                known.push(rest);
            }
        }
        next += 1;
    }
    known.split_off(stated)
}

/// What is left of the total of some units once the stated sums are taken from it, where that is
/// a sum of few cells. Setters call these innies and outies.
pub(super) fn sums(structure: &Structure, constraints: &[Constraint]) -> BTreeSet<Equation> {
    let stated: Vec<_> = constraints.iter().filter_map(equation).collect();
    let mut found = BTreeSet::new();
    if stated.is_empty() {
        return found;
    }
    let (side, cells) = (structure.width, structure.width * structure.height);
    let mut weights = vec![0; cells];
    for area in areas(structure) {
        // A sum that lies partly outside is never taken, or if that leaves fewer cells, or always.
        for eagerness in [0, 1, 2] {
            weights.fill(0);
            area.iter().for_each(|&cell| weights[cell] = 1);
            let whole = (area.len() * (side + 1) / 2) as i64;
            let mut total = whole;
            for (terms, own) in &stated {
                let inside = terms
                    .iter()
                    .filter(|&&(cell, weight)| weights[cell] == weight);
                let least = [terms.len(), terms.len() / 2 + 1, 1][eagerness];
                if inside.count() >= least {
                    terms
                        .iter()
                        .for_each(|&(cell, weight)| weights[cell] -= weight);
                    total -= own;
                }
            }
            let terms = weights.iter().copied().enumerate();
            let terms: Vec<_> = terms.filter(|&(_, weight)| weight != 0).collect();
            let most = if area.len() == side && eagerness == 0 {
                side - 1
            } else {
                MOST_TERMS
            };
            if terms.len() <= most && total != whole {
                found.insert(with_first_positive((terms, total)));
            }
        }
    }
    found.retain(|sum| !stated.contains(sum));
    found
}

pub(super) fn equation(constraint: &Constraint) -> Option<Equation> {
    let Condition::Sum { weights, total, .. } = &constraint.condition else {
        return None;
    };
    let terms = constraint
        .cells
        .iter()
        .copied()
        .zip(weights.iter().copied());
    Some((terms.sorted().collect(), *total))
}

fn with_first_positive((mut terms, total): Equation) -> Equation {
    let sign = terms.first().map_or(1, |(_, weight)| weight.signum());
    terms.iter_mut().for_each(|(_, weight)| *weight *= sign);
    (terms, sign * total)
}

/// Sets of cells that are made of whole units.
fn areas(structure: &Structure) -> Vec<Vec<usize>> {
    let mut areas = structure.units();
    for lines in [structure.rows(), structure.columns()] {
        for count in 2..=MOST_LINES {
            areas.extend(lines.windows(count).map(<[_]>::concat));
        }
    }
    if structure.width <= 16 {
        let pairs = structure.regions.iter().tuple_combinations();
        areas.extend(pairs.map(|(one, other)| [&one[..], other].concat()));
    }
    areas.push(structure.rows().concat());
    areas
}
