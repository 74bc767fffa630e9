//! Published figures beside ours, and whether they agree.

use super::claims::Verdict;
use super::interval::{ALPHA, Interval, Z, quantile, sorted, t_quantile};
use super::prediction::{self, Moments, Sizes};
use super::ranking::Analysis;
use crate::results::study::{Failures, Published};
use crate::results::{Measure, TrialRecord};
use crate::search::Stop;

/// Two success rates agree if they are shown to be less than this far apart.
pub(crate) const RATE_MARGIN: f64 = 0.2;
/// Two costs agree if they are shown to be within this factor of each other.
pub(crate) const COST_MARGIN: f64 = 2.0;
/// The least correlation that is assumed among the trials on one puzzle, when the paper ran other
/// puzzles than ours. A few puzzles may all be alike and still hide a rare hard one.
const LEAST_CORRELATION: f64 = 1.0 / 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Statistic {
    SuccessRate,
    Mean(Measure),
    Median(Measure),
    Best(Measure),
    Slowest(Measure),
}

impl Measure {
    /// Its name in a column or a key.
    pub fn key(self) -> &'static str {
        match self {
            Self::Evaluations => "evaluations",
            Self::Iterations => "iterations",
            Self::Seconds => "seconds",
        }
    }
}

impl Statistic {
    /// Its key in a `[[published]]` table.
    pub fn key(self) -> String {
        match self {
            Self::SuccessRate => "success_rate".to_owned(),
            Self::Mean(measure) => format!("mean_{}", measure.key()),
            Self::Median(measure) => format!("median_{}", measure.key()),
            Self::Best(measure) => format!("best_{}", measure.key()),
            Self::Slowest(measure) => format!("slowest_{}", measure.key()),
        }
    }

    /// `None` for the success rate.
    pub fn measure(self) -> Option<Measure> {
        match self {
            Self::SuccessRate => None,
            Self::Mean(of) | Self::Median(of) | Self::Best(of) | Self::Slowest(of) => Some(of),
        }
    }
}

/// One published figure, and what our trials say of it.
pub(crate) struct Replication<'a> {
    pub row: &'a Published,
    pub statistic: Statistic,
    pub published: f64,
    pub ours: Option<f64>,
    /// Where the published figure would fall if the paper had run our solver.
    pub expected: Option<Interval>,
    pub verdict: Verdict,
}

impl Analysis<'_> {
    pub fn replications<'a>(&self, rows: &'a [Published]) -> Vec<Replication<'a>> {
        let replicate = |row: &'a Published| {
            let puzzles = self.puzzles_named(row.puzzle.as_deref(), row.group.as_deref());
            let side = self.side(&self.settings_named(&row.solver), &puzzles);
            figures(row).map(move |(statistic, figure)| {
                let mut measures = statistic
                    .measure()
                    .into_iter()
                    .chain(limit(row).map(|(of, _)| of));
                let is_measured = measures.all(|measure| side.limits.has(measure));
                let trials = if is_measured { &side.trials[..] } else { &[] };
                let mut replication = judge(row, statistic, figure, trials);
                if side.is_flawed() {
                    (replication.expected, replication.verdict) = (None, Verdict::Undecided);
                }
                replication
            })
        };
        rows.iter().flat_map(replicate).collect()
    }
}

fn figures(row: &Published) -> impl Iterator<Item = (Statistic, f64)> + use<> {
    use Measure::{Evaluations, Iterations, Seconds};
    use Statistic::{Best, Mean, Median, Slowest, SuccessRate};
    let figures = [
        (SuccessRate, row.rate()),
        (Mean(Iterations), row.mean_iterations),
        (Median(Iterations), row.median_iterations),
        (Best(Iterations), row.best_iterations),
        (Mean(Evaluations), row.mean_evaluations),
        (Median(Evaluations), row.median_evaluations),
        (Best(Evaluations), row.best_evaluations),
        (Mean(Seconds), row.mean_seconds),
        (Median(Seconds), row.median_seconds),
        (Best(Seconds), row.best_seconds),
        (Slowest(Seconds), row.slowest_seconds),
    ];
    figures
        .into_iter()
        .filter_map(|(statistic, figure)| Some((statistic, figure?)))
}

/// What becomes of a trial that our budget stopped before the paper's limit. The truth lies
/// between these two, so a verdict must hold under both.
#[derive(Clone, Copy, PartialEq)]
enum CutShort {
    FailsThere,
    SolvesAtTheLimit,
}

fn limit(row: &Published) -> Option<(Measure, f64)> {
    let iterations = row
        .limit_iterations
        .map(|limit| (Measure::Iterations, limit));
    iterations.or(row
        .limit_evaluations
        .map(|limit| (Measure::Evaluations, limit)))
}

/// What a trial adds to a statistic under the paper's rules, if anything.
fn value(
    row: &Published,
    statistic: Statistic,
    trial: &TrialRecord,
    fate: CutShort,
) -> Option<f64> {
    let mut solved = trial.solved();
    let mut spent = statistic.measure().map_or(0.0, |measure| measure.of(trial));
    if let Some((measure, limit)) = limit(row) {
        let progress = measure.of(trial);
        // A trial that ran to the limit need not have completed its last iteration.
        let is_cut_short =
            matches!(trial.stop, Stop::Evaluations | Stop::Seconds) && progress + 1.0 < limit;
        if progress > limit || (is_cut_short && fate == CutShort::SolvesAtTheLimit) {
            solved = is_cut_short;
            spent = match statistic.measure() == Some(measure) {
                true => limit,
                false => spent * limit / progress.max(1.0),
            };
        }
    }
    match statistic {
        Statistic::SuccessRate => Some(f64::from(solved)),
        Statistic::Best(_) => Some(if solved { spent } else { f64::INFINITY }),
        Statistic::Slowest(_) => solved.then_some(spent),
        Statistic::Mean(_) | Statistic::Median(_) => {
            (solved || row.failures == Failures::Counted).then_some(spent)
        }
    }
}

/// Our side of one published figure.
struct Sample {
    sorted: Vec<f64>,
    sizes: Sizes,
}

impl Sample {
    fn new(
        row: &Published,
        statistic: Statistic,
        trials: &[TrialRecord],
        fate: CutShort,
    ) -> Option<Self> {
        let on_puzzle = |trials: &[TrialRecord]| {
            let values = trials
                .iter()
                .filter_map(|trial| value(row, statistic, trial, fate));
            Some(values.collect::<Vec<_>>()).filter(|values| !values.is_empty())
        };
        let by_puzzle = trials.chunk_by(|a, b| a.puzzle() == b.puzzle());
        let by_puzzle: Vec<_> = by_puzzle.filter_map(on_puzzle).collect();
        let sorted = sorted(by_puzzle.iter().flatten().copied());
        let is_of_solved_runs = matches!(statistic, Statistic::Mean(_) | Statistic::Median(_))
            && row.failures == Failures::LeftOut;
        let share_counted = row.rate().filter(|_| is_of_solved_runs).unwrap_or(1.0);
        let mut sizes = Sizes {
            ours: sorted.len() as f64,
            theirs: (f64::from(row.runs()) * share_counted).max(1.0),
        };
        if let Some(instances) = row.instances {
            let correlation = correlation_within(&by_puzzle);
            let worth = |runs: f64, puzzles: f64| {
                runs / (1.0 + (runs / puzzles - 1.0).max(0.0) * correlation)
            };
            sizes = Sizes {
                ours: worth(sizes.ours, by_puzzle.len() as f64),
                theirs: worth(sizes.theirs, instances.into()),
            };
        }
        (!sorted.is_empty()).then_some(Self { sorted, sizes })
    }

    fn moments(&self) -> Moments {
        Moments::of(&self.sorted)
    }

    fn estimate(&self, row: &Published, statistic: Statistic) -> f64 {
        // The best of as many runs as the paper made is as likely to lie above this as below.
        let typical_best = 1.0 - 0.5_f64.powf(1.0 / f64::from(row.runs()));
        match statistic {
            Statistic::SuccessRate | Statistic::Mean(_) => self.moments().mean,
            Statistic::Median(_) => quantile(&self.sorted, 0.5),
            Statistic::Best(_) => quantile(&self.sorted, typical_best),
            Statistic::Slowest(_) => quantile(&self.sorted, 1.0 - typical_best),
        }
    }

    fn expected(&self, row: &Published, statistic: Statistic, figure: f64) -> Option<Interval> {
        let sizes = self.sizes;
        match statistic {
            _ if statistic.measure() == Some(Measure::Seconds) => None,
            Statistic::SuccessRate => {
                Some(prediction::success_rate(self.moments().mean, sizes, ALPHA))
            }
            Statistic::Mean(measure) => {
                let mut ours = self.moments();
                ours.dispersion = ours
                    .dispersion
                    .max(dispersion_of_failures(row, measure, figure));
                let sd = match measure {
                    Measure::Iterations => row.sd_iterations,
                    _ => row.sd_evaluations,
                };
                let theirs = sd.map(|sd| (sd / figure).powi(2));
                prediction::mean(ours, theirs.filter(|theirs| theirs.is_finite()), sizes)
            }
            Statistic::Median(_) => {
                prediction::ranked(&self.sorted, (sizes.theirs + 1.0) / 2.0, sizes)
            }
            Statistic::Best(_) => {
                // Runs that are alike make the best of them dearer, but need not.
                let theirs = row.runs().into();
                let cheapest = prediction::ranked(&self.sorted, 1.0, Sizes { theirs, ..sizes })?;
                Some(cheapest.union(prediction::ranked(&self.sorted, 1.0, sizes)?))
            }
            Statistic::Slowest(_) => None,
        }
    }

    fn is_near_rate(&self, published: f64) -> bool {
        let sides = [
            (published, self.sizes.theirs),
            (self.moments().mean, self.sizes.ours),
        ];
        let gap =
            Interval::difference(sides.map(|(rate, size)| (rate, Interval::score(rate, size))));
        -RATE_MARGIN < gap.low && gap.high < RATE_MARGIN
    }
}

/// The relative variance that the paper's own failures give to runs whose mean counts them as the
/// limit. Our trials may by chance include no failure, and then show none of it.
fn dispersion_of_failures(row: &Published, measure: Measure, mean: f64) -> f64 {
    match (limit(row), row.rate(), row.failures) {
        (Some((limited, limit)), Some(rate), Failures::Counted)
            if limited == measure && rate > 0.0 && mean > 0.0 =>
        {
            (1.0 - rate) / rate * (limit / mean - 1.0).powi(2)
        }
        _ => 0.0,
    }
}

/// A cautious estimate of the share of the variance that lies between puzzles.
fn correlation_within(by_puzzle: &[Vec<f64>]) -> f64 {
    let all = by_puzzle.concat();
    let (count, puzzles) = (all.len() as f64, by_puzzle.len() as f64);
    if puzzles < 2.0 || count == puzzles || all.iter().any(|value| value.is_infinite()) {
        return 1.0;
    }
    let squares = |values: &[f64]| {
        let mean = Moments::of(values).mean;
        values
            .iter()
            .map(|value| (value - mean).powi(2))
            .sum::<f64>()
    };
    let within: f64 = by_puzzle.iter().map(|values| squares(values)).sum();
    let estimate = 1.0 - (within / (count - puzzles)) / (squares(&all) / (count - 1.0));
    let for_few_puzzles = (t_quantile(puzzles - 1.0, ALPHA) / Z).powi(2);
    (estimate.max(LEAST_CORRELATION) * for_few_puzzles).min(1.0)
}

/// Half of a figure's last printed digit.
fn rounding(figure: f64) -> f64 {
    let text = figure.to_string();
    let decimals = text
        .split_once('.')
        .map_or(0, |(_, decimals)| decimals.len());
    0.5 / 10_f64.powi(decimals as i32)
}

/// `trials` must have those of each puzzle together.
fn judge<'a>(
    row: &'a Published,
    statistic: Statistic,
    published: f64,
    trials: &[TrialRecord],
) -> Replication<'a> {
    let samples = [CutShort::FailsThere, CutShort::SolvesAtTheLimit]
        .map(|fate| Sample::new(row, statistic, trials, fate));
    let [first, second] = samples
        .each_ref()
        .map(|sample| sample.as_ref()?.expected(row, statistic, published));
    let is_rate = statistic == Statistic::SuccessRate;
    let slack = if is_rate { 0.0 } else { rounding(published) };
    let expected = first.zip(second).map(|(first, second)| {
        let Interval { low, high } = first.union(second);
        Interval {
            low: (low - slack).max(0.0),
            high: high + slack,
        }
    });
    let is_near = |range: Interval| match is_rate {
        true => samples
            .iter()
            .flatten()
            .all(|ours| ours.is_near_rate(published)),
        false => published / COST_MARGIN < range.low && range.high < published * COST_MARGIN,
    };
    Replication {
        row,
        statistic,
        published,
        ours: samples[0]
            .as_ref()
            .map(|ours| ours.estimate(row, statistic)),
        expected,
        verdict: match expected {
            Some(range) if !range.contains(published) => Verdict::Refuted,
            Some(range) if is_near(range) => Verdict::Confirmed,
            _ => Verdict::Undecided,
        },
    }
}

#[cfg(test)]
mod tests;
