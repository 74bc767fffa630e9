//! Seeded, uniquely solvable puzzles of any variant.

use super::draw::{with_cages, with_cells_traded};
use super::request::{Clues, GenerateError};
use crate::budget::{Budget, Exhausted, Meter};
use crate::model::{Literal, Model, Sat};
use crate::puzzle::{BoxShape, Grid, Kind, Variant};
use crate::rng::Rng;

/// A puzzle whose uniqueness takes more nodes to prove is made easier instead.
const PROOF: Budget = Budget::UNLIMITED.with_evaluations(20_000);
/// The same for each given that might go, of which there are hundreds.
const REMOVAL: Budget = Budget::UNLIMITED.with_evaluations(1_000);
/// How often clues are drawn again before givens are left to settle the rest.
const REDRAWS: usize = 200;
/// Fresh solutions tried for a number of givens that the first did not reach.
const ATTEMPTS: usize = 5;
/// Trades of cells tried for each cell of a jigsaw. With this many, no trace of boxes shows.
const TRADES_PER_CELL: usize = 20;
/// A jigsaw whose empty grid takes more nodes to fill may have no solution at all.
const FILLING: Budget = Budget::UNLIMITED.with_evaluations(500);

/// Puzzle number `index` of the series that `seed` names, with the rules and size of `blank`.
/// Without `clues` it has no given that a short proof can do without.
pub(super) fn variant(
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
        let blank = &with_regions(blank, &mut rng);
        let mut sat = Sat::shuffled(model(blank), &mut rng);
        let solution = sat.solve(&[], &mut Meter::unlimited());
        let solution = solution.ok().flatten().expect("a blank has solutions");
        let (variant, mut rivals) = draw(blank, &solution, &mut rng);
        let givens = dig(rivals.as_mut(), &solution, wanted.unwrap_or(0), &mut rng);
        if wanted.is_none_or(|wanted| wanted == givens.len()) {
            let mut kept = vec![0; cells];
            givens
                .iter()
                .for_each(|&cell| kept[cell] = solution.cells()[cell]);
            return Ok(variant.with_givens(&kept));
        }
        fewest = fewest.min(givens.len());
    }
    let givens = wanted.unwrap_or(0);
    Err(GenerateError::Unreached { givens, fewest })
}

/// Gives a jigsaw random regions, and leaves other kinds as they are. The regions start as boxes or
/// rows and trade cells. Trades that leave no solution in sight are taken back.
fn with_regions(blank: &Variant, rng: &mut Rng) -> Variant {
    if blank.kind() != Kind::Jigsaw {
        return blank.clone();
    }
    let side = blank.givens().width();
    let region_of = |cell: usize| match BoxShape::for_side(side) {
        Ok(shape) => shape.box_at(cell / side, cell % side),
        Err(_) => cell / side,
    };
    let map: Vec<_> = (0..side * side).map(region_of).collect();
    let mut jigsaw = blank
        .clone()
        .with_map(&map)
        .expect("boxes and rows are regions");
    for _ in 0..TRADES_PER_CELL {
        let mut traded = jigsaw.clone();
        for _ in 0..side * side {
            traded = with_cells_traded(&traded, rng).unwrap_or(traded);
        }
        if super::count(&traded.clone().into(), 1, &mut Meter::new(FILLING)) == Ok(1) {
            jigsaw = traded;
        }
    }
    jigsaw
}

fn model(variant: &Variant) -> Model {
    Model::new(&variant.clone().into(), &Meter::unlimited()).expect("there is no limit to reach")
}

/// Clues for `solution`, drawn again wherever a rival solution shows them to be loose. Unless they
/// are proven to leave no rival, also a solver whose solutions are the rivals.
fn draw(blank: &Variant, solution: &Grid, rng: &mut Rng) -> (Variant, Option<Sat>) {
    let cells = 0..solution.cells().len();
    let mut variant = with_cages(blank, solution, None, rng).unwrap_or(blank.clone());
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
        let around = Some((&variant, loose[rng.below(loose.len())]));
        match redraws.next().and(with_cages(blank, solution, around, rng)) {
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
    use crate::exact::generate::Series;
    use crate::puzzle::Puzzle;

    fn solutions(puzzle: &Puzzle) -> u64 {
        crate::exact::count(puzzle, 3, &mut Meter::unlimited()).unwrap()
    }

    #[test]
    fn every_kind_is_unique_repeatable_and_reads_back() {
        for &kind in &Kind::ALL[1..] {
            for size in [Some(4), None] {
                let series = Series {
                    size,
                    ..Series::new(kind)
                };
                let puzzles = [0, 1].map(|index| series.puzzle(5, index).unwrap());
                assert_eq!(series.puzzle(5, 0).unwrap(), puzzles[0]);
                assert_ne!(puzzles[0], puzzles[1]);
                for puzzle in puzzles {
                    assert_eq!(
                        (puzzle.of_kind(), solutions(&puzzle)),
                        (kind, 1),
                        "{puzzle:?}"
                    );
                    let Puzzle::Variant(variant) = puzzle else {
                        panic!("{kind} is a variant")
                    };
                    assert_eq!(format!("{variant:#}").parse(), Ok(variant));
                }
            }
        }
    }

    #[test]
    fn a_number_of_givens_is_met_exactly_or_refused() {
        let series = |kind, givens| Series {
            size: Some(4),
            givens: Some(givens),
            ..Series::new(kind)
        };
        for &kind in &Kind::ALL[1..] {
            let puzzle = series(kind, 9).puzzle(1, 0).unwrap();
            assert_eq!((puzzle.givens().filled(), solutions(&puzzle)), (9, 1));
        }
        let refusal = series(Kind::Takuzu, 1).puzzle(1, 0);
        assert!(matches!(refusal, Err(GenerateError::Unreached { .. })));
    }
}
