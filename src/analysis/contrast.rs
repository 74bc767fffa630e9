//! One side against another, puzzle by puzzle. Every verdict on a cost is given here.

use itertools::{Itertools, iproduct};

use super::interval::{ALPHA, Estimate, Interval, MIN_SAMPLE, Z, sign_test, widening};
use super::provenance::{DRIFT_IN_A_RUN, count_alike};
use super::side::{Side, are_enough};
use crate::results::{Measure, Totals, TrialRecord, by_puzzle, geometric_mean};
use crate::search::Stop;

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

/// Two sides on the puzzles that both have run.
pub(crate) struct Contrast {
    pub totals: [Totals; 2],
    pub typical: [Estimate; 2],
    /// The first side's typical ERT over the second's. It is NaN if neither solved anything.
    pub ratio: Estimate,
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
        let [own, other] = sides.map(|side| side.erts(measure));
        let erts: Vec<[f64; 2]> = own.into_iter().zip_eq(other).map_into().collect();
        let ratios = erts.iter().map(|[own, other]| own / other).collect_vec();
        let caps = [sides[0].limits.cap(measure); 2];
        let capped = erts.iter().filter(|&&both| both == caps).count();
        let typical = sides.map(|side| side.typical(measure));
        let ratio = match erts.len() {
            1 => ratio_on_one(typical),
            puzzles => Estimate {
                value: geometric_mean(&ratios),
                interval: Interval::geometric(&ratios).filter(|_| are_enough(capped, puzzles)),
            },
        };
        // Two or three puzzles say little of others, but a gap may be shown on each of them.
        let beyond = |margin| {
            let across = direction(ratio, erts.len(), tests, margin).filter(|_| erts.len() > 1);
            let on_one = |(own, other): (Side, Side)| {
                let ratio = ratio_on_one([own.typical(measure), other.typical(measure)]);
                let trials = own.trials.len().min(other.trials.len());
                direction(ratio, trials, tests, margin)
            };
            let mut on_each = sides[0].by_puzzle().zip(sides[1].by_puzzle()).map(on_one);
            across.or_else(|| on_each.all_equal_value().ok()?)
        };
        let by_cost = match margins(sides, measure).map(beyond) {
            [_, Some(direction)] => Ok(direction),
            [Some(_), None] => Err(Doubt::TimedApart),
            [None, None] => Err(Doubt::TooClose),
        };

        let totals = sides.map(Side::totals);
        let has_solved = totals.iter().any(|totals| totals.solved > 0);
        let ahead = |side: usize| erts.iter().filter(move |both| both[side] < both[1 - side]);
        Self {
            totals,
            typical,
            ratio: if has_solved { ratio } else { Estimate::NONE },
            ahead: [0, 1].map(|side| ahead(side).count() as u64),
            verdict: judge(sides, measure, by_cost),
        }
    }

    /// The first side's success rate less the second's.
    pub fn success_gain(&self) -> Estimate {
        let rates = self.totals.map(Totals::success_rate);
        let [own, other] = self.totals.map(|totals| totals.success().interval);
        let difference = |(own, other)| Interval::difference([(rates[0], own), (rates[1], other)]);
        Estimate::new(rates[0] - rates[1], own.zip(other).map(difference))
    }
}

/// The factor by which their costs may differ through the machine alone: if they had been run
/// together, and as they were.
fn margins([own, other]: [&Side; 2], measure: Measure) -> [f64; 2] {
    let drifts = iproduct!(&own.settings, &other.settings).map(|(a, b)| a.drift(b));
    match measure {
        Measure::Seconds => [DRIFT_IN_A_RUN, drifts.fold(DRIFT_IN_A_RUN, f64::max)],
        _ => [1.0; 2],
    }
}

/// Whether a ratio of `sample` values is shown to lie beyond `margin` or its inverse.
fn direction(ratio: Estimate, sample: usize, tests: usize, margin: f64) -> Option<Direction> {
    let (interval, power) = (ratio.interval?, widening(sample, tests));
    let Interval { low, high } = interval.map(|end| ratio.value * (end / ratio.value).powf(power));
    match high < 1.0 / margin {
        true => Some(Direction::Better),
        false => (low > margin).then_some(Direction::Worse),
    }
}

/// The two intervals are joined on the scale of logarithms, as Newcombe joins those of two rates.
fn ratio_on_one([own, other]: [Estimate; 2]) -> Estimate {
    let value = own.value / other.value;
    let reach = |a: f64, b: f64| (a / own.value).ln().hypot((b / other.value).ln()).exp();
    let join = |(own, other): (Interval, Interval)| Interval {
        low: value / reach(own.low, other.high),
        high: value * reach(own.high, other.low),
    };
    Estimate::new(value, own.interval.zip(other.interval).map(join))
}

/// The verdict that the costs suggest, unless something stands in its way.
fn judge(
    sides: [&Side; 2],
    measure: Measure,
    by_cost: Result<Direction, Doubt>,
) -> Result<Direction, Doubt> {
    let settings = || sides.iter().flat_map(|side| &side.settings);
    if sides.iter().any(|side| side.is_flawed()) {
        return Err(Doubt::Flawed);
    }
    let [first, second] = sides.map(|side| by_puzzle(&side.trials));
    let pairs: Vec<Pair> = first.zip(second).map_into().collect();
    let solves_more = [0, 1].map(|side| solves_more(&pairs, side));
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
    let outlasts = |pair: &Pair| outlasts(pair[winner], pair[1 - winner]);
    if solves_more[1 - winner] {
        Err(Doubt::SolvesFewer)
    } else if is_free && pairs.iter().any(outlasts) {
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
