//! What must hold for every kind of puzzle in every form.

use itertools::chain;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::form::Form;
use super::scoring::{Grading, Scoring, fitness_of};
use super::shape::{AnyShape, Nine, Shape};
use super::testing::{pattern_puzzle, random_mix, recount_any, unlimited_trial, variants};
use crate::budget::Meter;
use crate::exact::generate::Series;
use crate::puzzle::{BoxShape, Kind, Puzzle};
use crate::rng::Rng;

const FORMS: [Form; 3] = [Form::Natural, Form::Rows, Form::Columns];

/// Whether each group of the form holds every digit equally often, judged from the rules alone.
fn groups_are_whole(puzzle: &Puzzle, form: Form, grid: &[u8]) -> bool {
    let structure = puzzle.structure();
    let groups = match form {
        Form::Natural if !structure.regions.is_empty() => structure.regions.clone(),
        Form::Natural | Form::Rows => structure.rows(),
        Form::Columns => structure.columns(),
    };
    groups.iter().all(|group| {
        let count = |digit| group.iter().filter(|&&cell| grid[cell] == digit).count();
        (1..=structure.digits)
            .all(|digit| count(digit) * usize::from(structure.digits) == group.len())
    })
}

/// Makes random swaps from a random grid, and checks every grid on the way.
fn wander<S: Shape>(shape: S, puzzle: &Puzzle, form: Form, seed: u64, steps: usize) {
    let mut trial = unlimited_trial(shape, puzzle, seed).in_form(form);
    let Ok(mut state) = trial.random_state() else {
        return;
    };
    let (mut copy, scoring) = (state.clone(), Scoring::new(puzzle));
    for _ in 0..steps {
        let (swap, _) = trial.propose();
        let predicted = state.fitness().wrapping_add_signed(state.change(swap));
        state.apply(swap);
        let grid = puzzle.givens().with_cells(state.cells());
        let context = format!("{puzzle:?} in {form:?}: {grid}");
        assert_eq!(
            [predicted, state.fitness(), scoring.fitness(grid.cells())],
            [recount_any(puzzle, grid.cells()); 3],
            "{context}"
        );
        assert_eq!(
            state.fitness() == 0,
            puzzle.is_solved_by(&grid),
            "{context}"
        );
        assert!(grid.extends(puzzle.givens()), "{context}");
        assert!(groups_are_whole(puzzle, form, grid.cells()), "{context}");
        // Go on from a copy, so that copies are checked too.
        copy.clone_from(&state);
        std::mem::swap(&mut copy, &mut state);
    }
}

fn wander_in_every_form(puzzle: &Puzzle, seed: u64, steps: usize) {
    for form in FORMS {
        wander(AnyShape::of(puzzle), puzzle, form, seed, steps);
    }
}

/// Small puzzles of each variant, on which random grids often meet every rule but one.
fn small_variants(seed: u64) -> impl Iterator<Item = Puzzle> {
    let kinds = Kind::ALL
        .iter()
        .copied()
        .filter(|&kind| kind != Kind::Sudoku);
    kinds.map(move |kind| {
        Series {
            size: Some(4),
            ..Series::new(kind)
        }
        .puzzle(seed, 0)
        .unwrap()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn classic_swaps_keep_groups_and_givens_and_score_as_a_recount(
        rows in 1..4usize, columns in 4..6usize, percent in 0..100usize, seed: u64,
    ) {
        for shape in [BoxShape::new(rows, columns).unwrap(), BoxShape::new(columns, rows).unwrap()] {
            wander_in_every_form(&pattern_puzzle(shape, percent, seed).into(), seed, 10);
        }
        let nine = pattern_puzzle(BoxShape::CLASSIC, percent, seed).into();
        wander(Nine, &nine, Form::Natural, seed, 60);
        wander_in_every_form(&nine, seed, 10);
    }

    #[test]
    fn variant_swaps_keep_groups_and_givens_and_score_as_a_recount(seed: u64) {
        for puzzle in variants().into_iter().chain(small_variants(seed)) {
            wander_in_every_form(&puzzle, seed, 15);
        }
    }

    #[test]
    fn swaps_under_any_mix_of_rules_score_as_a_recount(seed: u64) {
        let mut rng = Rng::new(seed);
        for side in [4, 4, 4, 6, 6] {
            let puzzle = random_mix(side, &mut rng);
            if puzzle.flaw().is_none() {
                wander_in_every_form(&puzzle, seed, 30);
            }
        }
    }
}

#[test]
fn the_largest_grids_score_correctly() {
    let classic = pattern_puzzle(BoxShape::new(10, 10).unwrap(), 50, 1).into();
    let variants = ["hyper 100 diagonal disjoint", "takuzu 50"]
        .map(|text| Puzzle::Variant(text.parse().unwrap()));
    for puzzle in variants.iter().chain([&classic]) {
        wander_in_every_form(puzzle, 1, 2);
    }
}

#[test]
fn fitness_is_zero_exactly_when_the_checker_passes() {
    let mut rng = Rng::new(1);
    let mixes = Vec::from_iter(
        [4, 6]
            .repeat(40)
            .into_iter()
            .map(|side| random_mix(side, &mut rng)),
    );
    for puzzle in chain!(variants(), (0..8).flat_map(small_variants), mixes) {
        let Some(solution) = crate::exact::smallest(&puzzle, &mut Meter::unlimited()).unwrap()
        else {
            continue;
        };
        let givens = puzzle.givens().cells();
        let free: Vec<_> = (0..givens.len())
            .filter(|&cell| givens[cell] == 0)
            .collect();
        // The solution, and then grids with up to three cells changed or blanked.
        for changes in (0..60).map(|round| round % 4) {
            let mut grid = solution.clone();
            for _ in 0..changes {
                let digit = rng.below(usize::from(puzzle.extent().digits) + 1) as u8;
                grid.cells_mut()[free[rng.below(free.len())]] = digit;
            }
            let fitness = fitness_of(&puzzle, grid.cells());
            assert_eq!(
                fitness,
                recount_any(&puzzle, grid.cells()),
                "{puzzle:?}: {grid}"
            );
            assert_eq!(
                fitness == 0,
                puzzle.is_solved_by(&grid),
                "{puzzle:?}: {grid}"
            );
            if grid.filled() == givens.len() {
                let scoring = Scoring::new(&puzzle);
                let clashes = scoring.clashes(grid.cells());
                assert_eq!(fitness > 0, clashes.contains(&true), "{puzzle:?}: {grid}");
                assert_eq!(
                    fitness,
                    scoring
                        .faults(grid.cells(), Grading::Flat)
                        .iter()
                        .sum::<u32>()
                );
                assert_eq!(fitness == 0, scoring.broken_names(grid.cells()).is_empty());
            }
        }
    }
}

#[test]
fn graded_swaps_score_as_a_recount_and_are_zero_only_on_solutions() {
    let (mut rng, grading) = (Rng::new(1), Grading::Steps(2));
    let mixes = (0..30).map(|_| random_mix(4, &mut rng));
    for puzzle in chain!(variants(), mixes).filter(|puzzle| puzzle.flaw().is_none()) {
        let mut trial = unlimited_trial(AnyShape::of(&puzzle), &puzzle, 1).with_grading(grading);
        let (Ok(mut state), scoring) = (trial.random_state(), Scoring::new(&puzzle)) else {
            continue;
        };
        for _ in 0..50 {
            state.apply(trial.propose().0);
            let flat = fitness_of(&puzzle, state.cells());
            assert_eq!(
                state.fitness(),
                scoring.graded(state.cells(), grading),
                "{puzzle:?}"
            );
            assert!(state.fitness() >= flat && (state.fitness() == 0) == (flat == 0));
        }
    }
    // The sum is 5 short, which is three steps, and the 1 comes twice.
    let puzzle = Puzzle::Variant("killer 4; 7: r1c1 r2c3".parse().unwrap());
    let grid: crate::puzzle::Grid = "1234/3412/2143/4321".parse().unwrap();
    assert_eq!(Scoring::new(&puzzle).graded(grid.cells(), grading), 4);
}

#[test]
fn fitness_matches_worked_examples() {
    let killer = "killer 2x2; 10: r1c1 r1c2 r1c3 r2c1; 10: r1c4 r2c2 r2c3 r2c4; \
                  10: r3c1 r3c2 r3c3 r3c4; 10: r4c1 r4c2 r4c3 r4c4";
    for (text, grid, expected) in [
        // Each diagonal lacks two digits.
        ("diagonal 4", "1234/3412/2143/4321", 4),
        // Two cages have a wrong sum and a repeat, and each counts once.
        (killer, "1234/3412/2143/4321", 2),
        // Two pairs of equal rows, and two of equal columns.
        ("takuzu 4", "1212/2121/1212/2121", 4),
        // Row 1 lacks a 1 and has three alike, and column 2 lacks a 1.
        ("takuzu 4 repeats", "1112/2121/1212/2121", 3),
    ] {
        let puzzle = Puzzle::Variant(text.parse().unwrap());
        let grid: crate::puzzle::Grid = grid.parse().unwrap();
        assert_eq!(fitness_of(&puzzle, grid.cells()), expected, "{text}");
    }
}

#[test]
fn a_grid_becomes_a_state_only_if_its_groups_are_whole() {
    for puzzle in variants()
        .into_iter()
        .chain([pattern_puzzle(BoxShape::CLASSIC, 30, 1).into()])
    {
        let mut trial = unlimited_trial(AnyShape::of(&puzzle), &puzzle, 1);
        let Ok((mut cells, fitness)) = trial.random_grid() else {
            continue;
        };
        assert_eq!(
            (
                trial.state_of(cells.clone()).unwrap().fitness(),
                trial.evaluations()
            ),
            (fitness, 2)
        );
        let cell = puzzle
            .givens()
            .cells()
            .iter()
            .position(|&digit| digit == 0)
            .unwrap();
        cells[cell] = if cells[cell] == 1 { 2 } else { 1 };
        let refused = std::panic::AssertUnwindSafe(move || trial.state_of(cells).is_ok());
        assert!(std::panic::catch_unwind(refused).is_err());
    }
}
