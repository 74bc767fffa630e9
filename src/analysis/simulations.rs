//! The intervals and verdicts on simulated experiments, whose truth is known.
//!
//! `cargo test --lib simulations -- --include-ignored --nocapture` prints every figure.

use itertools::iproduct;
use statrs::distribution::{Binomial, Discrete};

use super::contrast::{Contrast, Direction};
use super::interval::Interval;
use super::side::Side;
use crate::budget::Budget;
use crate::results::{Limits, Measure, TrialRecord};
use crate::rng::Rng;

const BUDGET: f64 = 1e6;
const EVALUATIONS: Measure = Measure::Evaluations;

type Draw = fn(&mut Rng) -> f64;

fn exponential(rng: &mut Rng) -> f64 {
    -(1.0 - rng.unit()).ln()
}

fn log_normal(rng: &mut Rng, sigma: f64) -> f64 {
    let normal = (2.0 * exponential(rng)).sqrt() * (std::f64::consts::TAU * rng.unit()).cos();
    (sigma * normal).exp()
}

/// The length of a run, as a multiple of its puzzle's hardness.
const LENGTHS: [(&str, Draw); 3] = [
    ("exponential", exponential),
    ("steady", |rng| log_normal(rng, 0.3)),
    ("long-tailed", |rng| log_normal(rng, 1.2)),
];

/// The hardness of a puzzle, as a share of the budget.
const PUZZLES: [(&str, Draw); 4] = [
    ("alike", |rng| 0.02 * log_normal(rng, 0.3)),
    ("varied", |rng| 0.05 * log_normal(rng, 1.5)),
    ("hard", |rng| log_normal(rng, 1.0)),
    ("mixed", |rng| {
        log_normal(rng, 1.0) * if rng.chance(0.3) { 0.5 } else { 0.02 }
    }),
];

#[derive(Clone, Copy)]
struct Solver {
    lengths: Draw,
    slowness: f64,
    /// The share of the budget at which it gives up.
    patience: f64,
}

impl Solver {
    fn new(lengths: Draw) -> Self {
        Self {
            lengths,
            slowness: 1.0,
            patience: 1.0,
        }
    }

    fn run(self, puzzles: &[f64], trials: usize, rng: &mut Rng) -> Side<'static> {
        let trial = |((index, hardness), _): ((u32, &f64), usize)| {
            let needed = hardness * self.slowness * (self.lengths)(rng);
            let spent = (needed.min(self.patience) * BUDGET).ceil() as u64;
            TrialRecord::example(needed <= self.patience, spent).on_puzzle(index)
        };
        let trials: Vec<_> = iproduct!((0..).zip(puzzles), 0..trials)
            .map(trial)
            .collect();
        let limits = Limits::new(Budget::UNLIMITED.with_evaluations(BUDGET as u64), [].iter());
        Side::new(Vec::new(), trials.into(), limits)
    }
}

fn draw(hardness: Draw, count: usize, rng: &mut Rng) -> Vec<f64> {
    (0..count).map(|_| hardness(rng)).collect()
}

fn contrast(solvers: [Solver; 2], puzzles: &[f64], trials: usize, rng: &mut Rng) -> Contrast {
    let [first, second] = solvers.map(|solver| solver.run(puzzles, trials, rng));
    Contrast::new([&first, &second], EVALUATIONS, 1)
}

/// The shares of some experiments in which the intervals of the typical ERT, of a ratio, of the
/// pooled ERT and of the gain in success are printed and wrong, and in which twins get a verdict.
fn errors(hardness: Draw, lengths: Draw, puzzles: usize, trials: usize, runs: usize) -> [f64; 5] {
    let rng = &mut Rng::new((100 * puzzles + trials) as u64);
    let solver = Solver::new(lengths);
    let rivals = [
        solver,
        Solver {
            slowness: 2.0,
            ..solver
        },
    ];
    // The pooled figures speak for their own puzzles, and so does all else if there is only one.
    let own = draw(hardness, puzzles, rng);
    let own_truth = contrast(rivals, &own, 40_000 / puzzles, rng);
    let truth = match puzzles {
        1 => &own_truth,
        _ => &contrast(rivals, &draw(hardness, 20_000, rng), trials, rng),
    };
    let misses = |interval: Option<Interval>, truth| interval.is_some_and(|it| !it.contains(truth));
    let mut errors = [0.0; 5];
    for _ in 0..runs {
        let fresh = if puzzles == 1 {
            own.clone()
        } else {
            draw(hardness, puzzles, rng)
        };
        let found = contrast(rivals, &fresh, trials, rng);
        let side = solver.run(&own, trials, rng);
        let pooled = side.pooled(EVALUATIONS).interval;
        let gain = contrast(rivals, &own, trials, rng).success_gain().interval;
        let wrong = [
            misses(found.typical[0].interval, truth.typical[0].value),
            misses(found.ratio.interval, truth.ratio.value),
            misses(pooled, own_truth.totals[0].ert(EVALUATIONS)),
            misses(gain, own_truth.success_gain().value),
            contrast([solver; 2], &fresh, trials, rng).verdict.is_ok(),
        ];
        for (share, is_wrong) in errors.iter_mut().zip(wrong) {
            *share += f64::from(is_wrong) / runs as f64;
        }
    }
    errors
}

#[test]
fn intervals_keep_their_level_and_twins_seldom_get_a_verdict() {
    for (puzzles, trials, (name, hardness)) in [
        (1, 10, PUZZLES[2]),
        (2, 20, PUZZLES[1]),
        (10, 5, PUZZLES[3]),
    ] {
        let errors = errors(hardness, exponential, puzzles, trials, 1000);
        let is_sound = errors.iter().all(|&share| share < 0.08) && errors[4] < 0.065;
        assert!(is_sound, "{puzzles} {name} puzzles: {errors:?}");
    }
}

#[test]
#[ignore = "takes minutes"]
fn they_do_so_at_every_size_and_for_every_kind() {
    for ((name, hardness), (runs, lengths), puzzles, trials) in
        iproduct!(PUZZLES, LENGTHS, [1, 2, 3, 5, 10, 20], [5, 20])
    {
        let errors = errors(hardness, lengths, puzzles, trials, 4000);
        println!("{puzzles} {name} puzzles, {trials} {runs} trials: {errors:.3?}");
        // A steady solver's ERT leaps to the cap on the rare puzzle that just outlasts the budget,
        // and a sample without one cannot allow for it.
        let [typical, ratio] = if runs == "steady" {
            [0.09, 0.15]
        } else {
            [0.08; 2]
        };
        let most = [typical, ratio, 0.08, 0.08, 0.06];
        assert!(errors.iter().zip(most).all(|(&share, most)| share <= most));
    }
}

#[test]
fn the_interval_of_a_success_rate_covers_every_rate() {
    for (trials, thousandths) in iproduct!([5, 10, 20, 50, 100], 1..1000) {
        let rate = f64::from(thousandths) / 1000.0;
        let chances = Binomial::new(rate, trials).unwrap();
        let covers = |&solved: &u64| Interval::exact(solved as f64, trials as f64).contains(rate);
        let coverage: f64 = (0..=trials)
            .filter(covers)
            .map(|solved| chances.pmf(solved))
            .sum();
        assert!(coverage >= 0.95, "{rate} with {trials} trials: {coverage}");
    }
}

#[test]
fn a_twofold_gap_shows() {
    let (rng, solver) = (&mut Rng::new(1), Solver::new(exponential));
    let rivals = [
        solver,
        Solver {
            slowness: 2.0,
            ..solver
        },
    ];
    let shown = (0..200).filter(|_| {
        let puzzles = draw(PUZZLES[1].1, 10, rng);
        contrast(rivals, &puzzles, 10, rng).verdict == Ok(Direction::Better)
    });
    assert!(shown.count() > 180);
}

/// Where the interval of a ratio misses most often, it is wrong about the size of the gap only.
#[test]
fn a_gap_between_steady_solvers_is_never_reversed() {
    let (rng, solver) = (&mut Rng::new(3), Solver::new(LENGTHS[1].1));
    let slowness = 2.0;
    for ((name, hardness), count, _) in iproduct!(PUZZLES, [2, 5, 10, 20], 0..250) {
        let puzzles = draw(hardness, count, rng);
        let found = contrast([solver, Solver { slowness, ..solver }], &puzzles, 5, rng);
        assert_ne!(found.verdict, Ok(Direction::Worse), "{count} {name}");
    }
}

#[test]
fn giving_up_pays_only_where_a_restart_would() {
    let rng = &mut Rng::new(2);
    for (patience, hard) in iproduct!([0.003, 0.03, 0.3], [2, 10]) {
        // Restarts neither help nor harm a run that has no memory.
        let solver = Solver::new(exponential);
        let rivals = [Solver { patience, ..solver }, solver];
        let puzzles = [vec![0.001; 20 - hard], vec![0.7; hard]].concat();
        let found: Vec<_> = (0..100)
            .map(|_| contrast(rivals, &puzzles, 10, rng))
            .collect();
        let gain: f64 = found.iter().map(|each| each.ratio.value.ln() / 100.0).sum();
        let wins = found
            .iter()
            .filter(|each| each.verdict == Ok(Direction::Better));
        assert!(
            gain > -0.02 && wins.count() <= 1,
            "{patience}, {hard}: {gain}"
        );
    }
    // They do help one that is quick or else stuck for good, and that is no loss of success.
    let solver = Solver::new(|rng| if rng.chance(0.5) { 1.0 } else { 1e9 });
    let found = contrast(
        [
            Solver {
                patience: 0.01,
                ..solver
            },
            solver,
        ],
        &[0.001; 10],
        10,
        rng,
    );
    assert_eq!(found.verdict, Ok(Direction::Better));
}
