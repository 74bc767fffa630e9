use fearless_simd::Level;

use super::beliefs::Beliefs;
use super::schedule::{Controls, Regime};
use crate::puzzle::Sudoku;
use crate::rng::Rng;
use crate::search::testing::{pattern_puzzle, recount};
use crate::solvers::large::candidates::Candidates;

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
    let controls = Controls {
        reinforcement: 0.2,
        ..Regime::CALM.controls
    };
    for sudoku in puzzles() {
        let expected = swept(&sudoku, Level::new(), controls);
        for level in crate::testing::levels() {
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
