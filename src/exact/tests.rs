//! The engines against the plain backtracker, each other and known counts.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::descent::Visitor;
use super::generate::{Clues, Request};
use super::nine::Nine;
use super::*;
use crate::model::tests::solutions_by_sat;
use crate::puzzle::{BoxShape, Sudoku};
use crate::rng::Rng;
use crate::search::testing::random_mix;

fn shape(text: &str) -> BoxShape {
    text.parse().unwrap()
}

fn nodes(limit: u64) -> Meter {
    Meter::new(Budget::UNLIMITED.with_evaluations(limit))
}

fn empty(boxes: &str) -> Puzzle {
    Sudoku::empty(shape(boxes)).into()
}

fn sudoku(text: &str) -> Puzzle {
    text.parse::<Sudoku>().unwrap().into()
}

/// Cells of a solved grid, of which up to two are then changed: often to a digit that clashes
/// with no given, which may leave no solution, and now and then to any digit.
pub(super) fn random_grid(shape: BoxShape, givens: usize, rng: &mut Rng) -> Sudoku {
    let request = Request::new(shape, Clues::Givens(givens));
    let mut sudoku = request.puzzle(rng.next_u64(), 0).unwrap();
    for _ in 0..rng.below(3) {
        let mut cells = sudoku.givens().cells().to_vec();
        cells[rng.below(shape.cells())] = 1 + rng.below(shape.side()) as u8;
        let changed = sudoku.with_givens(&cells);
        if changed.clash().is_none() || rng.chance(0.2) {
            sudoku = changed;
        }
    }
    sudoku
}

/// Counts by trying every digit in the first blank, sharing nothing with the engines.
fn naive_count(sudoku: &Sudoku) -> u64 {
    let mut cells = sudoku.givens().cells().to_vec();
    if sudoku.clash().is_some() {
        return 0;
    }
    let Some(blank) = cells.iter().position(|&digit| digit == 0) else {
        return 1;
    };
    let counts = (1..=sudoku.shape().side() as u8).map(|digit| {
        cells[blank] = digit;
        naive_count(&sudoku.with_givens(&cells))
    });
    counts.sum()
}

pub(super) fn solutions(search: impl FnOnce(Visitor<Grid>) -> Result<(), Exhausted>) -> Vec<Grid> {
    let mut all = Vec::new();
    search(&mut |grid| {
        all.push(grid.clone());
        ControlFlow::Continue(())
    })
    .unwrap();
    all.sort();
    all
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn smallest_agrees_with_the_backtracker(
        boxes in prop::sample::select(&["2x2", "2x3", "3x2", "3x3", "3x3", "1x5", "2x4"][..]),
        share in 0.0..0.7,
        seed: u64,
    ) {
        let givens = (share * shape(boxes).cells() as f64) as usize;
        let sudoku = random_grid(shape(boxes), givens, &mut Rng::new(seed));
        let expected = backtrack(&sudoku, &mut nodes(1_000_000));
        prop_assume!(expected.is_ok());
        prop_assert_eq!(&propagate::smallest(&sudoku.clone().into(), &mut Meter::unlimited()), &expected);
        prop_assert_eq!(&smallest(&sudoku.into(), &mut Meter::unlimited()), &expected);
    }

    #[test]
    fn counts_agree_with_trying_everything(
        (boxes, givens) in prop_oneof![(Just("2x2"), 2..10usize), (Just("2x3"), 14..24usize), (Just("1x4"), 3..9usize)],
        seed: u64,
    ) {
        let sudoku = random_grid(shape(boxes), givens, &mut Rng::new(seed));
        let expected = naive_count(&sudoku);
        prop_assert_eq!(count(&sudoku.into(), u64::MAX, &mut Meter::unlimited()), Ok(expected));
    }

    #[test]
    fn all_engines_list_the_same_distinct_solutions(givens in 30..50usize, seed: u64) {
        let sudoku = random_grid(BoxShape::CLASSIC, givens, &mut Rng::new(seed));
        let listed = solutions(|visit| Nine::new(&sudoku).search(&mut Meter::unlimited(), visit));
        prop_assert!(listed.iter().all(|grid| sudoku.is_solved_by(grid)));
        prop_assert_eq!(BTreeSet::from_iter(&listed).len(), listed.len());
        for search in [propagate::search, generate::cover::search] {
            prop_assert_eq!(&listed, &solutions(|visit| search(&sudoku.clone().into(), &mut Meter::unlimited(), visit)));
        }
    }
}

/// Every solution, by trying each digit in each blank. Only the check of a finished grid judges them.
fn brute_force(puzzle: &Puzzle, grid: &mut Grid, found: &mut Vec<Grid>) {
    let Some(blank) = grid.cells().iter().position(|&digit| digit == 0) else {
        return found.extend(puzzle.is_solved_by(grid).then(|| grid.clone()));
    };
    let (side, digits) = (grid.width(), puzzle.extent().digits);
    for digit in 1..=digits {
        let copies = |cell: &dyn Fn(usize) -> usize| {
            (0..side)
                .filter(|&at| grid.cells()[cell(at)] == digit)
                .count()
        };
        let most =
            copies(&|at| blank - blank % side + at).max(copies(&|at| at * side + blank % side));
        if most < side / usize::from(digits) {
            grid.cells_mut()[blank] = digit;
            brute_force(puzzle, grid, found);
            grid.cells_mut()[blank] = 0;
        }
    }
}

#[test]
fn the_engine_sat_and_brute_force_agree_on_any_mix_of_rules() {
    let (mut rng, mut counts) = (Rng::new(1), BTreeSet::new());
    for side in [4, 4, 4, 4, 4, 6].repeat(50) {
        let (puzzle, mut expected) = (random_mix(side, &mut rng), Vec::new());
        brute_force(&puzzle, &mut puzzle.givens().clone(), &mut expected);
        let meter = &mut Meter::unlimited();
        assert_eq!(
            solutions(|visit| for_each_solution(&puzzle, meter, visit)),
            expected,
            "{puzzle:?}"
        );
        assert_eq!(
            smallest(&puzzle, meter).unwrap().as_ref(),
            expected.first(),
            "{puzzle:?}"
        );
        assert_eq!(
            Vec::from_iter(solutions_by_sat(&puzzle)),
            expected,
            "{puzzle:?}"
        );
        counts.insert((side, expected.len().min(2)));
    }
    assert_eq!(counts.len(), 6, "each side had none, one and several");
}

#[test]
fn the_random_grids_include_unsolvable_ones_without_a_clash() {
    let mut rng = Rng::new(1);
    for (boxes, givens) in [("2x2", 4), ("2x3", 12), ("3x3", 30)] {
        let grids = (0..200).map(|_| random_grid(shape(boxes), givens, &mut rng));
        let unsolvable = grids.filter(|sudoku| {
            sudoku.clash().is_none() && backtrack(sudoku, &mut Meter::unlimited()) == Ok(None)
        });
        assert!(unsolvable.count() >= 5, "{boxes}");
    }
}

#[test]
fn empty_grids_have_their_known_counts() {
    for (boxes, known) in [
        ("2x2", 288),
        ("1x4", 576),
        ("1x5", 161_280),
        ("2x3", 28_200_960),
    ] {
        let counted = count(&empty(boxes), u64::MAX, &mut Meter::unlimited());
        assert_eq!(counted, Ok(known), "{boxes}");
    }
    let listed =
        solutions(|visit| for_each_solution(&empty("2x2"), &mut Meter::unlimited(), visit));
    assert_eq!(BTreeSet::from_iter(&listed).len(), 288);
}

#[test]
fn relabelling_gives_the_same_count_as_visiting() {
    for text in [
        "1..../..1../...../...../.....",
        "1....2/..2..1/.1..2./2..1../..12../.2..1.",
    ] {
        let boxes = if text.len() < 30 { "1x5" } else { "2x3" };
        let grid: Grid = text.parse().unwrap();
        let puzzle = Sudoku::new(shape(boxes), grid.cells()).unwrap().into();
        let expected = count_each(&puzzle, u64::MAX, &mut Meter::unlimited());
        assert_eq!(count(&puzzle, u64::MAX, &mut Meter::unlimited()), expected);
    }
}

#[test]
fn a_count_stops_at_its_limit() {
    for limit in [0, 1, 2, 3, 24, 25, 287, 288, 289] {
        let counted = count(&empty("2x2"), limit, &mut Meter::unlimited());
        assert_eq!(counted, Ok(limit.min(288)));
    }
    assert_eq!(
        count(&empty("3x3"), 1 << 30, &mut nodes(100_000)),
        Ok(1 << 30)
    );
}

#[test]
fn the_smallest_16x16_takes_one_descent() {
    let grid = smallest(&empty("4x4"), &mut nodes(256)).unwrap().unwrap();
    for (cell, &digit) in grid.cells().iter().enumerate() {
        let (row, column) = (cell / 16, cell % 16);
        assert_eq!(usize::from(digit), 1 + (column ^ (4 * (row % 4) + row / 4)));
    }
}

#[test]
fn large_empty_grids_are_within_reach() {
    for boxes in ["5x5", "1x30", "6x6"] {
        let grid = smallest(&empty(boxes), &mut nodes(5_000)).unwrap().unwrap();
        assert!(empty(boxes).is_solved_by(&grid), "{boxes}");
    }
}

#[test]
fn sparse_dead_ends_are_refuted_in_few_nodes() {
    // In the first box, 3, 6 and 9 have two cells between them.
    let nine = sudoku(
        ".5......./18......./.2....5../..3....../........./..6...9../.......4./....43.../..9.1....",
    );
    // The digits 1 to 13 have only twelve cells in the top row, and no single shows it.
    let mut cells = vec![0; 625];
    for (place, digit) in (0..13).zip(1..) {
        for (block, shift) in [(0, 0), (1, 5)] {
            let spot = (place + shift) % 20;
            cells[(1 + spot / 5) * 25 + 5 * block + spot % 5] = digit;
        }
    }
    cells[10..13].copy_from_slice(&[23, 24, 25]);
    let large = Sudoku::new(shape("5x5"), &cells).unwrap();
    assert!(large.with_singles().is_some());
    for puzzle in [nine, large.into()] {
        assert_eq!(smallest(&puzzle, &mut nodes(3_000)), Ok(None));
        assert_eq!(count(&puzzle, 2, &mut nodes(3_000)), Ok(0));
    }
}

#[test]
fn a_limit_ends_every_search_exactly() {
    for puzzle in [empty("3x3"), empty("3x4")] {
        for limit in [0, 1, 10] {
            let mut meter = nodes(limit);
            assert_eq!(smallest(&puzzle, &mut meter), Err(Exhausted::Evaluations));
            assert_eq!(meter.used(), limit);
            assert_eq!(
                count(&puzzle, 2, &mut nodes(limit)),
                Err(Exhausted::Evaluations)
            );
            let plain = backtrack(puzzle.as_sudoku().unwrap(), &mut nodes(limit));
            assert_eq!(plain, Err(Exhausted::Evaluations));
        }
    }
}

#[test]
fn ground_truth_tells_its_cases_apart() {
    let grid: Grid = "1234/3412/2143/4321".parse().unwrap();
    assert_eq!(
        ground_truth(&sudoku("12../..3./..4./....")),
        Truth::NoSolution
    );
    assert_eq!(
        ground_truth(&sudoku(".234/3.12/21.3/432.")),
        Truth::Unique(grid.clone())
    );
    assert_eq!(ground_truth(&empty("2x2")), Truth::Several(Some(grid)));
}
