//! Properties of every operator, in every representation and on every kind of puzzle.

use std::sync::LazyLock;

use super::crossover::{CROSSOVERS, Needs};
use super::guide::FITNESSES;
use super::mutation::MOVES;
use super::{Crossover, Encoding, Guide, Move, Representation};
use crate::budget::Meter;
use crate::exact;
use crate::puzzle::Puzzle;
use crate::rng::Rng;
use crate::search::testing::{pattern_puzzle, unlimited_trial, variants};
use crate::search::{AnyShape, Stop, Trial};

const REPRESENTATIONS: [Representation; 3] = [
    Representation::Box,
    Representation::Row,
    Representation::Vector,
];

/// Classic puzzles of several shapes, and one of each variant.
pub(crate) static PUZZLES: LazyLock<Vec<Puzzle>> = LazyLock::new(|| {
    let classic = [("3x3", 30), ("2x3", 0), ("4x3", 50), ("1x5", 20)]
        .map(|(shape, percent)| pattern_puzzle(shape.parse().unwrap(), percent, 1).into());
    classic.into_iter().chain(variants()).collect()
});

/// A puzzle in one representation, with what its grids must keep, worked out from its structure.
struct Case {
    puzzle: &'static Puzzle,
    representation: Representation,
    encoding: Encoding,
    groups: Vec<Vec<usize>>,
    candidates: Option<Vec<u128>>,
}

fn trial(puzzle: &Puzzle) -> Trial<AnyShape> {
    unlimited_trial(AnyShape::of(puzzle), puzzle, 1)
}

fn cases() -> impl Iterator<Item = Case> {
    let settings = REPRESENTATIONS
        .map(|form| [(form, false), (form, true)])
        .concat();
    PUZZLES.iter().flat_map(move |puzzle| {
        settings
            .clone()
            .into_iter()
            .map(move |(representation, candidates)| {
                let structure = puzzle.structure();
                let mut trial = trial(puzzle).in_form(representation.form());
                Case {
                    puzzle,
                    representation,
                    encoding: Encoding::new(representation, candidates, &mut trial),
                    groups: match representation {
                        Representation::Vector => Vec::new(),
                        Representation::Box if !structure.regions.is_empty() => structure.regions,
                        _ => structure.rows(),
                    },
                    candidates: candidates.then(|| puzzle.candidates()),
                }
            })
    })
}

impl Case {
    fn random_grid(&self, rng: &mut Rng) -> Vec<u8> {
        let mut grid = self.puzzle.givens().cells().to_vec();
        self.encoding.fill(&mut grid, rng);
        self.assert_kept_by(&grid, "a new grid");
        grid
    }

    fn assert_kept_by(&self, grid: &[u8], operator: &str) {
        let (givens, digits) = (self.puzzle.givens().cells(), self.puzzle.structure().digits);
        let context = format!("{operator} on {}: {grid:?}", self.puzzle.kind());
        for (cell, (&given, &digit)) in givens.iter().zip(grid).enumerate() {
            let allowed = self.candidates.as_ref().map_or(u128::MAX, |all| all[cell]);
            let is_free_and_allowed = given == 0 && allowed >> (digit - 1) & 1 == 1;
            assert!((1..=digits).contains(&digit), "{context}");
            assert!(digit == given || is_free_and_allowed, "{context}");
        }
        for (group, digit) in self
            .groups
            .iter()
            .flat_map(|group| (1..=digits).map(move |digit| (group, digit)))
        {
            let held = group.iter().filter(|&&cell| grid[cell] == digit).count();
            assert_eq!(held, group.len() / usize::from(digits), "{context}");
        }
    }
}

#[test]
fn every_crossover_keeps_the_form_and_what_both_parents_share() {
    let mut rng = Rng::new(1);
    for case in cases() {
        for crossover in CROSSOVERS {
            let (name, crosses, needs) = (crossover.name, crossover.children, crossover.needs);
            let form = case.representation.form();
            if crossover.check(case.puzzle, form).is_err()
                || (needs == Needs::Permutations && case.representation == Representation::Vector)
            {
                continue;
            }
            let mut has_mixed = false;
            for cross in crosses.iter().cycle().take(24) {
                let [mother, father, mut child] = [(); 3].map(|()| case.random_grid(&mut rng));
                cross(&case.encoding, [&mother, &father], &mut child, &mut rng);
                case.assert_kept_by(&child, name);
                let mut shared = (0..child.len()).filter(|&cell| mother[cell] == father[cell]);
                assert!(shared.all(|cell| child[cell] == mother[cell]), "{name}");
                let is_inherited =
                    |cell: usize| [mother[cell], father[cell]].contains(&child[cell]);
                assert!(
                    ["pmx", "sorting"].contains(&name) || (0..child.len()).all(is_inherited),
                    "{name}"
                );
                has_mixed |= child != mother && child != father;
            }
            if case.candidates.is_none() && case.puzzle.kind() == "sudoku" && needs != Needs::Boxes
            {
                assert_eq!(has_mixed, name != "none", "{name}");
            }
        }
    }
}

#[test]
fn bands_and_stacks_come_from_the_parent_that_scores_better_there() {
    let puzzle = pattern_puzzle("2x2".parse().unwrap(), 0, 1).into();
    let encoding = Encoding::new(Representation::Box, false, &mut trial(&puzzle));
    let mother = [1, 2, 3, 4, 3, 4, 1, 2, 1, 2, 2, 1, 3, 4, 4, 3];
    let father = [1, 2, 1, 2, 3, 4, 3, 4, 2, 1, 4, 3, 4, 3, 1, 2];
    let crossover: Crossover = "bands-stacks".parse().unwrap();
    let children = crossover.children.iter().map(|cross| {
        let mut child = [0; 16];
        cross(&encoding, [&mother, &father], &mut child, &mut Rng::new(1));
        child
    });
    assert_eq!(
        children.collect::<Vec<_>>(),
        [
            [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 1, 2],
            [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 2, 1, 4, 3, 4, 3]
        ]
    );
}

#[test]
fn every_mutation_keeps_the_form_and_changes_only_its_group() {
    let mut rng = Rng::new(1);
    for case in cases() {
        for (name, change) in MOVES {
            if change == Move::Swap && case.representation == Representation::Vector {
                continue;
            }
            let (mut grid, mut has_changed) = (case.random_grid(&mut rng), false);
            for group in case.encoding.movable.iter().cycle().take(40) {
                let before = grid.clone();
                change.make(&case.encoding, group, &mut grid, &mut rng);
                case.assert_kept_by(&grid, name);
                let changed: Vec<_> = (0..grid.len())
                    .filter(|&cell| grid[cell] != before[cell])
                    .collect();
                assert!(
                    changed.iter().all(|cell| group.cells.contains(cell)),
                    "{name}"
                );
                assert!(name != "swap" || changed.len() <= 2);
                has_changed |= !changed.is_empty();
            }
            assert!(
                case.candidates.is_some() || has_changed == (name != "none"),
                "{name}"
            );
        }
    }
}

#[test]
fn every_guide_is_zero_on_a_solution_and_the_sound_ones_on_nothing_else() {
    let mut rng = Rng::new(1);
    for puzzle in &*PUZZLES {
        let solution = exact::smallest(puzzle, &mut Meter::unlimited())
            .unwrap()
            .unwrap();
        for (name, fitness) in FITNESSES.into_iter().filter(|row| row.1.takes(puzzle)) {
            let mut trial = trial(puzzle);
            let guide = Guide::new(fitness, &trial);
            assert_eq!(
                guide.evaluate(solution.cells(), &mut trial),
                Err(Stop::Solved)
            );
            // Only the first solution stops a trial.
            assert_eq!(
                guide.evaluate(solution.cells(), &mut trial),
                Ok(0),
                "{name}"
            );
            for _ in 0..30 * usize::from(["repeat-miss", "pairs"].contains(&name)) {
                let mut near = solution.cells().to_vec();
                let cells = near.len();
                near.swap(rng.below(cells), rng.below(cells));
                if (puzzle.givens().with_cells(&near)).extends(puzzle.givens()) {
                    let is_solution = puzzle.is_solved_by(&solution.with_cells(&near));
                    assert_eq!(
                        guide.evaluate(&near, &mut trial) == Ok(0),
                        is_solution,
                        "{name}"
                    );
                }
            }
        }
    }
}
