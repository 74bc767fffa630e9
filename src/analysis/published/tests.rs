//! The verdicts on simulated studies, whose truth is known.

use super::*;
use crate::rng::Rng;

/// Simulated studies for each case. A true 5% comes out above 7% once in 300 times.
const STUDIES: usize = 1000;
const MOST_FALSE: f64 = 0.07;

type Lengths = fn(&mut Rng) -> f64;

fn exponential(rng: &mut Rng) -> f64 {
    -1000.0 * (1.0 - rng.unit()).ln()
}

fn log_normal(rng: &mut Rng) -> f64 {
    let normal = (2e-3 * exponential(rng)).sqrt() * (std::f64::consts::TAU * rng.unit()).cos();
    1000.0 * normal.exp()
}

/// Quick, except that one run in 25 is stuck for good.
fn sometimes_stuck(rng: &mut Rng) -> f64 {
    if rng.chance(0.04) {
        1e9
    } else {
        exponential(rng)
    }
}

fn trial(needed: f64, budget: f64) -> TrialRecord {
    TrialRecord::example(needed <= budget, needed.min(budget) as u64)
}

/// What a paper would print of these runs, counting a failure as its limit.
fn paper(needed: Vec<f64>, limit: f64, states_sd: bool) -> Published {
    let spent = sorted(needed.iter().map(|needed| needed.min(limit)));
    let moments = Moments::of(&spent);
    Published {
        trials: Some(spent.len() as u32),
        solved: Some(needed.iter().filter(|&&needed| needed <= limit).count() as u32),
        limit_iterations: Some(limit),
        failures: Failures::Counted,
        mean_iterations: Some(moments.mean.round()),
        sd_iterations: states_sd.then(|| moments.sd()),
        median_iterations: Some(quantile(&spent, 0.5).round()),
        best_iterations: Some(spent[0].round()),
        ..Published::default()
    }
}

fn verdicts(row: &Published, trials: &[TrialRecord]) -> Vec<Verdict> {
    let mut figures = figures(row);
    figures.iter_mut().for_each(|figure| figure.judge(trials));
    figures.iter().map(|figure| figure.verdict).collect()
}

/// For the success rate, the mean, the median and the best run, the share of studies that get a
/// verdict, when the paper's runs take `factor` times as long as ours.
fn shares(
    verdict: Verdict,
    lengths: Lengths,
    [ours, theirs]: [usize; 2],
    [budget, limit]: [f64; 2],
    factor: f64,
) -> [f64; 4] {
    let (mut rng, mut shares) = (Rng::new(7), [0.0; 4]);
    for study in 0..STUDIES {
        let needed = (0..theirs).map(|_| factor * lengths(&mut rng)).collect();
        let row = paper(needed, limit, study % 2 == 0);
        let trials: Vec<_> = (0..ours)
            .map(|_| trial(lengths(&mut rng), budget))
            .collect();
        for (share, found) in shares.iter_mut().zip(verdicts(&row, &trials)) {
            *share += f64::from(found == verdict) / STUDIES as f64;
        }
    }
    shares
}

#[test]
fn the_same_method_seldom_differs() {
    let cases: [(Lengths, _, _); 8] = [
        (exponential, [30, 30], [1e5, 1e5]),
        (exponential, [200, 20], [1e3, 1e3]),
        (exponential, [100, 1], [1e5, 1e5]),
        (log_normal, [10, 100], [1e5, 1e5]),
        (log_normal, [100, 100], [1e5, 1e5]),
        (sometimes_stuck, [20, 100], [1e5, 1e5]),
        // A study that was scaled down, and one that was given more than the paper.
        (exponential, [100, 100], [1e3, 1e5]),
        (exponential, [100, 100], [1e5, 1e3]),
    ];
    for (case, (lengths, sizes, limits)) in cases.into_iter().enumerate() {
        let shares = shares(Verdict::Refuted, lengths, sizes, limits, 1.0);
        assert!(
            shares.iter().all(|&share| share <= MOST_FALSE),
            "case {case}: {shares:?}"
        );
    }
}

#[test]
fn a_twofold_difference_differs_and_the_same_method_agrees() {
    let study =
        |verdict, limit, factor| shares(verdict, exponential, [100, 100], [limit; 2], factor);
    for factor in [0.5, 2.0] {
        let [_, mean, median, _] = study(Verdict::Refuted, 1e5, factor);
        assert!(mean > 0.95 && median > 0.8, "{factor}: {mean}, {median}");
    }
    // At this limit we solve 63%, and the paper half as many.
    assert!(study(Verdict::Refuted, 1e3, 2.63)[0] > 0.95);
    let [rate, mean, ..] = study(Verdict::Confirmed, 1e5, 1.0);
    assert!(rate > 0.95 && mean > 0.9, "{rate}, {mean}");
    // Too few runs to expose the difference must not pass for agreement.
    let few = shares(Verdict::Confirmed, exponential, [10, 10], [1e5; 2], 2.0);
    assert!(few[1..].iter().all(|&share| share <= MOST_FALSE), "{few:?}");
}

#[test]
fn other_puzzles_of_the_same_class_seldom_differ() {
    let mut rng = Rng::new(3);
    // Half of the variance lies between the puzzles.
    let mut runs = |puzzles, each| {
        let mut trials = Vec::new();
        for puzzle in 0..puzzles {
            let rate = (rng.unit() * std::f64::consts::FRAC_PI_2).sin().powi(2);
            let trial = |_| TrialRecord::example(rng.chance(rate), 1).on_puzzle(puzzle);
            trials.extend((0..each).map(trial));
        }
        trials
    };
    let differing = (0..STUDIES).filter(|_| {
        let row = Published {
            trials: Some(400),
            instances: Some(20),
            solved: Some(runs(20, 20).iter().filter(|run| run.solved()).count() as u32),
            ..Published::default()
        };
        verdicts(&row, &runs(8, 10)) == [Verdict::Refuted]
    });
    assert!(differing.count() as f64 <= MOST_FALSE * STUDIES as f64);
}

#[test]
fn a_rounded_figure_does_not_differ_by_its_rounding() {
    let trials: Vec<_> = (0..1000)
        .map(|run| TrialRecord::example(true, 6 + u64::from(run < 400)))
        .collect();
    let mean = |mean| Published {
        trials: Some(1000),
        mean_iterations: Some(mean),
        ..Published::default()
    };
    assert_eq!(verdicts(&mean(6.0), &trials), [Verdict::Confirmed]);
    assert_eq!(verdicts(&mean(6.1), &trials), [Verdict::Refuted]);
    assert_eq!(verdicts(&mean(6.0), &trials[..4]), [Verdict::Undecided]);
}
