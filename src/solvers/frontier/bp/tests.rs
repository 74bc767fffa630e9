use fearless_simd::Level;

use super::beliefs::Beliefs;
use super::schedule::{Controls, Regime};
use crate::budget::Budget;
use crate::exact::generate::{Clues, Request};
use crate::puzzle::Sudoku;
use crate::rng::Rng;
use crate::search::testing::{pattern_puzzle, recount};
use crate::search::{Logging, Stop};
use crate::solvers::Registry;
use crate::solvers::frontier::candidates::Candidates;

fn puzzles() -> impl Iterator<Item = Sudoku> {
    let kinds = [
        ("3x3", 0),
        ("4x4", 35),
        ("2x7", 30),
        ("7x2", 30),
        ("1x12", 5),
        ("12x1", 5),
        ("2x12", 10),
    ];
    kinds.into_iter().map(|(shape, percent)| {
        let sudoku = pattern_puzzle(shape.parse().unwrap(), percent, 1);
        sudoku.with_singles().unwrap()
    })
}

/// The bits of the beliefs after 40 sweeps, each of which is checked.
fn swept(sudoku: &Sudoku, level: Level, controls: Controls) -> Vec<u32> {
    let candidates = Candidates::new(sudoku);
    let mut beliefs = Beliefs::new(&candidates, level);
    beliefs.reset(&mut Rng::new(1), 0.3);
    for _ in 0..40 {
        let fitness = beliefs.sweep(&controls);
        assert_eq!(fitness, recount(sudoku.shape(), beliefs.grid()));
        assert!(
            beliefs
                .priors()
                .iter()
                .all(|prior| prior.is_normal() && *prior > 0.0),
            "{controls:?}"
        );
    }
    beliefs
        .priors()
        .iter()
        .map(|prior| prior.to_bits())
        .collect()
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let best = Level::new();
    let levels = [
        Some(Level::baseline()),
        #[cfg(target_arch = "x86_64")]
        best.as_sse4_2().map(Level::Sse4_2),
        #[cfg(target_arch = "x86_64")]
        best.as_avx2().map(Level::Avx2),
    ];
    let controls = Controls {
        reinforcement: 0.2,
        ..Regime::CALM.controls
    };
    for sudoku in puzzles() {
        let expected = swept(&sudoku, best, controls);
        for level in levels.into_iter().flatten() {
            assert!(swept(&sudoku, level, controls) == expected, "{level:?}");
        }
    }
}

#[test]
fn beliefs_stay_in_range_under_extreme_settings() {
    for sudoku in puzzles() {
        for (tempering, reinforcement) in [(0.0, 2.1), (0.999, 2.1), (0.999, -0.6)] {
            let controls = Controls {
                tempering,
                reinforcement,
                ..Regime::RESTLESS.for_choices(100.0).controls
            };
            swept(&sudoku, Level::new(), controls);
        }
    }
}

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
