use fearless_simd::Level;

use super::regime::Regime;
use super::replicas::replicas;
use crate::rng::Rng;
use crate::search::testing::pattern_puzzle;
use crate::solvers::large::candidates::Candidates;

/// The bits of the claims after so many sweeps, each of which is checked to be in range.
fn swept(shape: &str, percent: usize, level: Level, sweeps: usize) -> Vec<u32> {
    let sudoku = pattern_puzzle(shape.parse().unwrap(), percent, 1);
    let candidates = Candidates::new(&sudoku.with_singles().unwrap());
    let mut replicas = replicas(
        level,
        &candidates,
        &[Regime::ROAMING, Regime::HOMING, Regime::LATIN],
    );
    replicas.reset(&mut Rng::new(1), 1000);
    for _ in 0..sweeps {
        replicas.sweep();
        let is_in_range = |claim: &f32| *claim > 0.0 && (claim * claim).is_normal();
        assert!(replicas.claims().iter().all(is_in_range), "{shape}");
    }
    replicas.claims().into_iter().map(f32::to_bits).collect()
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    for (shape, percent) in [("4x4", 35), ("2x7", 30), ("1x12", 5), ("12x1", 5)] {
        let expected = swept(shape, percent, Level::new(), 20);
        for level in crate::testing::levels() {
            assert!(
                swept(shape, percent, level, 20) == expected,
                "{shape}, {level:?}"
            );
        }
    }
}

#[test]
fn claims_stay_in_range_through_a_long_round() {
    for (shape, percent) in [("2x2", 0), ("3x3", 30), ("1x12", 5)] {
        swept(shape, percent, Level::new(), 1500);
    }
}
