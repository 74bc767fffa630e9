//! Seeded, uniquely solvable puzzles of any variant.

use super::{Clues, GenerateError};
use crate::budget::{Budget, Exhausted, Meter};
use crate::model::{Literal, Model, Sat};
use crate::puzzle::{Grid, Variant};
use crate::rng::Rng;

/// A puzzle whose uniqueness takes more nodes to prove is made easier instead.
const PROOF: Budget = Budget::UNLIMITED.with_evaluations(20_000);
/// The same for each given that might go, of which there are hundreds.
const REMOVAL: Budget = Budget::UNLIMITED.with_evaluations(1_000);
/// How often clues are drawn again before givens are left to settle the rest.
const REDRAWS: usize = 200;
/// Fresh solutions tried for a number of givens that the first did not reach.
const ATTEMPTS: usize = 5;

/// Puzzle number `index` of the series that `seed` names, with the rules and size of `blank`.
/// Without `clues` it has no given that a short proof can do without.
pub(crate) fn variant(
    blank: &Variant,
    clues: Option<Clues>,
    seed: u64,
    index: u64,
) -> Result<Variant, GenerateError> {
    let cells = blank.givens().cells().len();
    let wanted = clues.map(|clues| clues.of(cells)).transpose()?;
    let mut rng = Rng::with_stream(seed, !index);
    let mut fewest = cells;
    for _ in 0..ATTEMPTS {
        let mut sat = Sat::shuffled(model(blank), &mut rng);
        let solution = sat.solve(&[], &mut Meter::unlimited());
        let solution = solution.ok().flatten().expect("a blank has solutions");
        let (variant, mut rivals) = draw(blank, &solution, &mut rng);
        let givens = dig(rivals.as_mut(), &solution, wanted.unwrap_or(0), &mut rng);
        if wanted.is_none_or(|wanted| wanted == givens.len()) {
            return Ok(variant.revealing(&solution, &givens));
        }
        fewest = fewest.min(givens.len());
    }
    let givens = wanted.unwrap_or(0);
    Err(GenerateError::Unreached { givens, fewest })
}

fn model(variant: &Variant) -> Model {
    Model::new(&variant.clone().into(), &Meter::unlimited()).expect("there is no limit to reach")
}

/// Clues for `solution`, drawn again wherever a rival solution shows them to be loose. Unless they
/// are proven to leave no rival, also a solver whose solutions are the rivals.
fn draw(blank: &Variant, solution: &Grid, rng: &mut Rng) -> (Variant, Option<Sat>) {
    let cells = 0..solution.cells().len();
    let mut variant = blank.redrawn(solution, None, rng).unwrap_or(blank.clone());
    let mut redraws = 0..REDRAWS;
    loop {
        let rivals = Sat::new(model(&variant), &Meter::unlimited());
        let mut rivals = rivals.expect("there is no limit to reach");
        let kept = placements(&rivals, solution, cells.clone());
        rivals.require(kept.into_iter().map(|literal| !literal));
        let loose: Vec<usize> = match rivals.solve(&[], &mut Meter::new(PROOF)) {
            Ok(None) => return (variant, None),
            Ok(Some(rival)) => cells
                .clone()
                .filter(|&cell| rival.cells()[cell] != solution.cells()[cell])
                .collect(),
            Err(_) => return (variant, Some(rivals)),
        };
        let around = Some(loose[rng.below(loose.len())]);
        match redraws.next().and(variant.redrawn(solution, around, rng)) {
            Some(redrawn) => variant = redrawn,
            None => return (variant, Some(rivals)),
        }
    }
}

/// Cells whose digits leave no rival: `wanted` of them, or as few as could be reached.
fn dig(rivals: Option<&mut Sat>, solution: &Grid, wanted: usize, rng: &mut Rng) -> Vec<usize> {
    let mut givens: Vec<usize> = (0..solution.cells().len()).collect();
    rng.shuffle(&mut givens);
    let Some(rivals) = rivals else {
        givens.truncate(wanted);
        return givens;
    };
    for place in (0..givens.len()).rev() {
        if givens.len() == wanted {
            break;
        }
        let cell = givens.swap_remove(place);
        if other_digit(rivals, solution, &givens, cell) != Ok(None) {
            givens.push(cell);
        }
    }
    givens
}

/// A solution that keeps `givens` but differs in `cell`.
fn other_digit(
    rivals: &mut Sat,
    solution: &Grid,
    givens: &[usize],
    cell: usize,
) -> Result<Option<Grid>, Exhausted> {
    let mut assumed = placements(rivals, solution, givens.iter().copied());
    assumed.push(!placements(rivals, solution, [cell])[0]);
    rivals.solve(&assumed, &mut Meter::new(REMOVAL))
}

fn placements(sat: &Sat, solution: &Grid, cells: impl IntoIterator<Item = usize>) -> Vec<Literal> {
    let cells = cells.into_iter();
    sat.model()
        .literals(cells.map(|cell| (cell, solution.cells()[cell])))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exact::count;
    use crate::puzzle::variants::KINDS;

    fn solutions(variant: &Variant) -> u64 {
        count(&variant.clone().into(), 3, &mut Meter::unlimited()).unwrap()
    }

    #[test]
    fn every_kind_is_unique_repeatable_and_reads_back() {
        for kind in KINDS {
            for side in [4, kind.usual_side] {
                let blank = kind.blank(&side.to_string()).unwrap();
                let series = [0, 1, 2].map(|index| variant(&blank, None, 5, index).unwrap());
                assert_eq!(variant(&blank, None, 5, 0).unwrap(), series[0]);
                assert_ne!(series[0], series[1]);
                for puzzle in series {
                    assert_eq!(solutions(&puzzle), 1, "{puzzle}");
                    assert_eq!(format!("{puzzle:#}").parse(), Ok(puzzle));
                }
            }
        }
    }

    #[test]
    fn a_number_of_givens_is_met_exactly_or_refused() {
        for kind in KINDS {
            let blank = kind.blank("6").unwrap();
            let puzzle = variant(&blank, Some(Clues::Givens(15)), 1, 0).unwrap();
            assert_eq!((puzzle.givens().filled(), solutions(&puzzle)), (15, 1));
        }
        let takuzu = "takuzu 6".parse().unwrap();
        let refusal = variant(&takuzu, Some(Clues::Givens(1)), 1, 0);
        assert!(matches!(refusal, Err(GenerateError::Unreached { .. })));
    }
}
