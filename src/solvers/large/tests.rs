//! What the solvers for large grids must be able to solve.

use crate::budget::{Budget, Meter};
use crate::exact;
use crate::exact::generate::{Clues, Request};
use crate::puzzle::{Puzzle, Sudoku};
use crate::rng::Rng;
use crate::search::testing::variants;
use crate::search::{Logging, Outcome, Stop};
use crate::solvers::Registry;

fn assert_solves(
    solver: &str,
    settings: &[(&str, &str)],
    shape: &str,
    percent: f64,
    evaluations: u64,
) {
    let solver = Registry::standard().configure(solver, settings).unwrap();
    let request = Request::new(shape.parse().unwrap(), Clues::Percent(percent));
    let budget = Budget::UNLIMITED.with_evaluations(evaluations);
    for seed in 0..2 {
        let puzzle = request.puzzle(1, seed).unwrap().into();
        let outcome = solver.run(&puzzle, seed, budget, Logging::NONE);
        assert_eq!(
            outcome.stop,
            Stop::Solved,
            "{shape} at {percent}%, {settings:?}"
        );
        assert!(
            outcome.evaluations > 1,
            "singles solve {shape} at {percent}%"
        );
    }
}

#[test]
fn beliefs_alone_solve_the_hardest_density_of_side_25() {
    for regime in ["calm", "restless"] {
        assert_solves(
            "bp",
            &[("regime", regime), ("finish_steps", "0")],
            "5x5",
            45.0,
            3000,
        );
    }
}

#[test]
fn the_defaults_suit_any_shape() {
    for (shape, percent) in [
        ("2x2", 0.0),
        ("6x6", 0.0),
        ("2x12", 35.0),
        ("7x3", 40.0),
        ("1x20", 40.0),
        ("20x1", 40.0),
    ] {
        assert_solves("bp", &[], shape, percent, 10_000);
    }
}

#[test]
fn the_baselines_solve_the_hardest_density_of_side_16() {
    assert_solves("tabu", &[], "4x4", 40.0, 100_000);
    assert_solves("aco", &[], "4x4", 40.0, 2000);
}

#[test]
fn repair_fills_sparse_grids_of_any_shape() {
    // Sides 63 and 64 lie on either side of the change to wider sets.
    for (shape, percent) in [
        ("2x3", 0.0),
        ("5x5", 30.0),
        ("2x12", 35.0),
        ("1x30", 50.0),
        ("30x1", 50.0),
        ("7x9", 0.0),
        ("8x8", 0.0),
    ] {
        assert_solves("repair", &[], shape, percent, 5000);
    }
}

#[test]
fn the_ensemble_solves_the_hardest_densities() {
    for regime in ["roaming", "homing"] {
        assert_solves("ensemble", &[("regime", regime)], "5x5", 46.0, 500);
    }
    for (shape, percent) in [("1x30", 63.0), ("30x1", 63.0), ("3x8", 48.0)] {
        assert_solves("ensemble", &[], shape, percent, 500);
    }
}

#[test]
fn auto_solves_every_density() {
    for shape in ["3x3", "4x4", "3x7", "5x5", "1x25"] {
        for percent in [0.0, 10.0, 25.0, 40.0, 46.0, 60.0, 90.0] {
            let request = Request::new(shape.parse().unwrap(), Clues::Percent(percent));
            let outcome = run_auto(&request.puzzle(1, 0).unwrap().into());
            assert_eq!(outcome.stop, Stop::Solved, "{shape} at {percent}%");
        }
    }
}

fn run_auto(puzzle: &Puzzle) -> Outcome {
    let auto = Registry::standard().configure("auto", &[]).unwrap();
    auto.run(
        puzzle,
        1,
        Budget::UNLIMITED.with_evaluations(50_000),
        Logging::NONE,
    )
}

#[test]
fn auto_gives_the_densest_grids_that_suit_it_to_repair() {
    let request = Request::new("6x6".parse().unwrap(), Clues::Percent(41.0));
    let puzzle = request.puzzle(1, 0).unwrap().into();
    let repair = Registry::standard().configure("repair", &[]).unwrap();
    let repaired = repair.run(&puzzle, 1, Budget::UNLIMITED, Logging::NONE);
    assert_eq!(run_auto(&puzzle).grid, repaired.grid);
}

#[test]
fn repair_gets_out_of_a_trap() {
    // With this seed the first search is caught with two clashes left.
    let request = Request::new("9x9".parse().unwrap(), Clues::Percent(15.0));
    let outcome = run_auto(&request.puzzle(1, 9).unwrap().into());
    assert_eq!(outcome.stop, Stop::Solved);
}

#[test]
fn auto_solves_every_kind() {
    for puzzle in variants() {
        assert_eq!(run_auto(&puzzle).stop, Stop::Solved, "{}", puzzle.kind());
    }
}

#[test]
fn auto_agrees_with_exact_search_on_puzzles_with_a_wrong_given() {
    let (mut rng, mut refuted) = (Rng::new(1), 0);
    for index in 0..80 {
        let shape = ["4x4", "3x6"][index as usize % 2].parse().unwrap();
        let sudoku = Request::new(shape, Clues::Percent(46.0))
            .puzzle(1, index)
            .unwrap();
        let (mut cells, candidates) = (sudoku.givens().cells().to_vec(), sudoku.candidates());
        let open: Vec<_> = (0..cells.len()).filter(|&cell| cells[cell] == 0).collect();
        for _ in 0..2 {
            let cell = open[rng.below(open.len())];
            cells[cell] = candidates[cell].trailing_zeros() as u8 + 1;
        }
        let sudoku = sudoku.with_givens(&cells);
        let needs_search = sudoku.with_singles().is_some();
        let puzzle = sudoku.into();
        let is_solvable = exact::count(&puzzle, 1, &mut Meter::unlimited()).unwrap() == 1;
        let expected = if is_solvable {
            Stop::Solved
        } else {
            Stop::Infeasible
        };
        assert_eq!(run_auto(&puzzle).stop, expected, "{index}");
        refuted += usize::from(needs_search && !is_solvable);
    }
    assert!(refuted >= 3, "{refuted}");
}

#[test]
fn auto_refutes_a_sparse_grid_that_singles_do_not() {
    // Digits 1 to 3 must all go in the first box's two open cells of the first row.
    let shape = "5x5".parse().unwrap();
    let mut cells = vec![0; 625];
    cells[2..5].copy_from_slice(&[4, 5, 6]);
    for row in 1..5 {
        cells[25 * row + 5 * row..][..3].copy_from_slice(&[1, 2, 3]);
    }
    let sudoku = Sudoku::new(shape, &cells).unwrap();
    assert!(sudoku.with_singles().is_some());
    assert_eq!(run_auto(&sudoku.into()).stop, Stop::Infeasible);
}
