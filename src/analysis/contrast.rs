//! One side against another, puzzle by puzzle. Every verdict on a cost is given here.

use itertools::Itertools;

use super::interval::{ALPHA, Interval, MIN_SAMPLE, Z, sign_test, widening};
use super::side::{Side, Typical, are_enough, count_alike, typical};
use crate::results::{Measure, Totals, TrialRecord, by_puzzle, geometric_mean};
use crate::search::Stop;

/// Copies of one solver differ in time by this factor within a run, with their places in memory.
pub(super) const DRIFT_IN_A_RUN: f64 = 1.05;
/// CPU time itself stretches by nearly this factor while another program shares the core. That
/// can last for a whole run, so no interval from within the runs can see it.
pub(crate) const DRIFT_BETWEEN_RUNS: f64 = 1.75;

/// How the first side is shown to stand to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Better,
    Worse,
}

/// Why neither side is shown to be the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    /// A setting has a [`Flaw`](super::Flaw).
    Flawed,
    /// An evaluation is not the same work for both, or is on a word that nobody vouches for.
    UnlikeCounts,
    /// The cheaper side is shown to solve fewer.
    SolvesFewer,
    /// The cheaper side could search on where the budget of evaluations stopped the other.
    UnequalBudgets,
    /// A side has no count or no time, and their success does not tell them apart.
    Unmeasured,
    /// The sides were timed in different runs, between which times drift by as much as the gap.
    TimedApart,
    /// The gap may be chance.
    TooClose,
}

/// The first side's typical ERT over the second's. It is NaN if neither solved anything.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ratio {
    pub value: f64,
    pub interval: Option<Interval>,
}

/// Two sides on the puzzles that both have run.
pub(crate) struct Contrast {
    pub totals: [Totals; 2],
    pub typical: [Typical; 2],
    pub ratio: Ratio,
    /// The puzzles on which each side has the lower capped ERT.
    pub ahead: [u64; 2],
    pub verdict: Result<Direction, Doubt>,
}

/// Each side's trials on one puzzle.
type Pair<'a> = [&'a [TrialRecord]; 2];

impl Contrast {
    /// The sides must have the same puzzles, in the same order. The verdict is one of `tests` that
    /// share the 5% risk of a false answer, by Bonferroni's rule.
    pub fn new(sides: [&Side; 2], measure: Measure, tests: usize) -> Self {
        let [first, second] = sides.map(|side| by_puzzle(&side.trials));
        let pairs: Vec<Pair> = first.zip_eq(second).map(Into::into).collect();
        let [own, other] = sides.map(|side| side.limits.erts(&side.trials, measure));
        let erts: Vec<[f64; 2]> = own.zip(other).map(Into::into).collect();
        let ratios: Vec<_> = erts.iter().map(|[own, other]| own / other).collect();
        let uncapped = erts
            .iter()
            .filter(|&&both| both != [sides[0].limits.cap(measure); 2]);

        let on_one = |pair: &Pair| {
            ratio_on_one([0, 1].map(|side| typical(pair[side], measure, sides[side].limits)))
        };
        let ratio = match &pairs[..] {
            [only] => on_one(only),
            _ => Ratio {
                value: geometric_mean(&ratios),
                interval: Interval::geometric(&ratios)
                    .filter(|_| are_enough(uncapped.count(), erts.len())),
            },
        };
        // Two or three puzzles say little of others, but a gap may be shown on each of them.
        let on_every_puzzle = |margin| {
            let trials = |pair: &Pair| pair[0].len().min(pair[1].len());
            let mut each = pairs
                .iter()
                .map(|pair| on_one(pair).direction(trials(pair), tests, margin));
            each.all_equal_value().ok()?
        };
        let beyond = |margin| {
            let across = ratio
                .direction(pairs.len(), tests, margin)
                .filter(|_| pairs.len() > 1);
            across.or_else(|| on_every_puzzle(margin))
        };
        let by_cost = match sides[0].margins(sides[1], measure).map(beyond) {
            [_, Some(direction)] => Ok(direction),
            [Some(_), None] => Err(Doubt::TimedApart),
            [None, None] => Err(Doubt::TooClose),
        };

        let totals = sides.map(Side::totals);
        let has_solved = totals.iter().any(|totals| totals.solved > 0);
        let ahead = |side: usize| {
            erts.iter()
                .filter(|both| both[side] < both[1 - side])
                .count()
        };
        Self {
            totals,
            typical: sides.map(|side| side.typical(measure)),
            ratio: if has_solved { ratio } else { Ratio::NONE },
            ahead: [0, 1].map(|side| ahead(side) as u64),
            verdict: judge(sides, &pairs, measure, by_cost),
        }
    }

    /// The first side's success rate less the second's.
    pub fn success_gain(&self) -> (f64, Interval) {
        let sides = (self.totals).map(|totals| (totals.success_rate(), totals.success_interval()));
        (sides[0].0 - sides[1].0, Interval::difference(sides))
    }
}

impl Ratio {
    const NONE: Self = Self {
        value: f64::NAN,
        interval: None,
    };

    /// Whether it is shown to lie beyond `margin` or its inverse. Its interval rests on `sample` values.
    fn direction(self, sample: usize, tests: usize, margin: f64) -> Option<Direction> {
        let (interval, power) = (self.interval?, widening(sample, tests));
        let end = |end: f64| self.value * (end / self.value).powf(power);
        if end(interval.high) < 1.0 / margin {
            Some(Direction::Better)
        } else {
            (end(interval.low) > margin).then_some(Direction::Worse)
        }
    }
}

/// The two intervals are joined on the scale of logarithms, as Newcombe joins those of two rates.
fn ratio_on_one([own, other]: [Typical; 2]) -> Ratio {
    let value = own.value / other.value;
    let reach = |a: f64, b: f64| (a / own.value).ln().hypot((b / other.value).ln()).exp();
    let interval = own
        .interval
        .zip(other.interval)
        .map(|(own, other)| Interval {
            low: value / reach(own.low, other.high),
            high: value * reach(own.high, other.low),
        });
    Ratio { value, interval }
}

/// The verdict that the costs suggest, unless something stands in its way.
fn judge(
    sides: [&Side; 2],
    pairs: &[Pair],
    measure: Measure,
    by_cost: Result<Direction, Doubt>,
) -> Result<Direction, Doubt> {
    let settings = || sides.iter().flat_map(|side| &side.settings);
    if sides.iter().any(|side| side.is_flawed()) {
        return Err(Doubt::Flawed);
    }
    let solves_more = [0, 1].map(|side| solves_more(pairs, side));
    if !settings().all(|each| each.has(measure)) {
        return match solves_more {
            [true, false] => Ok(Direction::Better),
            [false, true] => Ok(Direction::Worse),
            _ => Err(Doubt::Unmeasured),
        };
    }
    if measure == Measure::Evaluations && !count_alike(settings()) {
        return Err(Doubt::UnlikeCounts);
    }
    let direction = by_cost?;
    let winner = usize::from(direction == Direction::Worse);
    let is_free = !sides[winner].settings.iter().all(|each| each.is_trusted());
    if solves_more[1 - winner] {
        Err(Doubt::SolvesFewer)
    } else if is_free
        && pairs
            .iter()
            .any(|pair| outlasts(pair[winner], pair[1 - winner]))
    {
        Err(Doubt::UnequalBudgets)
    } else if sides[winner].totals().solved < MIN_SAMPLE as u64 {
        // So few successes give ERTs that nearly tie between puzzles, which t takes for precision.
        Err(Doubt::TooClose)
    } else {
        Ok(direction)
    }
}

/// Whether one side is shown to solve more trials of these puzzles, by Mantel and Haenszel's
/// test, or more of the puzzles at all, by the sign test.
fn solves_more(pairs: &[Pair], side: usize) -> bool {
    let (mut excess, mut variance, mut only) = (0.0, 0.0, [0, 0]);
    for pair in pairs {
        let [own, other] = [pair[side], pair[1 - side]];
        let [solved, rival] =
            [own, other].map(|trials| trials.iter().filter(|trial| trial.solved()).count() as f64);
        let (n, m) = (own.len() as f64, other.len() as f64);
        let rate = (solved + rival) / (n + m);
        excess += solved - n * rate;
        variance += n * m * rate * (1.0 - rate) / (n + m - 1.0);
        only[0] += u64::from(solved > 0.0 && rival == 0.0);
        only[1] += u64::from(solved == 0.0 && rival > 0.0);
    }
    // The correction for continuity keeps the test's level when few trials differ.
    excess - 0.5 > Z * variance.sqrt() || (only[0] > only[1] && sign_test(only[0], only[1]) < ALPHA)
}

/// Whether some trials mostly took longer to succeed than the budget of evaluations left a rival's.
fn outlasts(trials: &[TrialRecord], rival: &[TrialRecord]) -> bool {
    let stopped = rival.iter().filter(|trial| trial.stop == Stop::Evaluations);
    let allowed = stopped.map(|trial| trial.cpu_seconds).reduce(f64::max);
    let is_late = |trial: &&TrialRecord| trial.solved() && Some(trial.cpu_seconds) > allowed;
    allowed.is_some() && 2 * trials.iter().filter(is_late).count() >= trials.len()
}
