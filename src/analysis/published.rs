//! Published figures beside ours, and whether they agree.

use super::claims::Verdict;
use super::interval::{ALPHA, Estimate, Interval, Z, quantile, sorted, t_quantile};
use super::prediction::{self, Moments, Sizes};
use super::ranking::Analysis;
use crate::results::study::{Failures, Published};
use crate::results::{Measure, TrialRecord, by_puzzle};
use crate::search::Stop;

/// Two success rates agree if they are shown to be less than this far apart.
pub(crate) const RATE_MARGIN: f64 = 0.2;
/// Two costs agree if they are shown to be within this factor of each other.
pub(crate) const COST_MARGIN: f64 = 2.0;
/// The least correlation that is assumed among the trials on one puzzle, when the paper ran other
/// puzzles than ours. A few puzzles may all be alike and still hide a rare hard one.
const LEAST_CORRELATION: f64 = 1.0 / 3.0;

#[derive(Clone, Copy, PartialEq)]
enum Statistic {
    SuccessRate,
    Mean,
    Median,
    Best,
    Slowest,
}

/// One published figure, and what our trials say of it.
pub(crate) struct Replication<'a> {
    pub row: &'a Published,
    /// Its key in that `[[published]]` table.
    pub key: &'static str,
    statistic: Statistic,
    /// `None` for the success rate.
    pub measure: Option<Measure>,
    pub published: f64,
    /// Our figure, and where the published one would fall if the paper had run our solver.
    pub ours: Estimate,
    pub verdict: Verdict,
}

impl Analysis<'_> {
    pub fn replications<'a>(&self, row: &'a Published) -> Vec<Replication<'a>> {
        let side = self.named(&row.solver, row.puzzle.as_deref(), row.group.as_deref());
        let mut figures = figures(row);
        for figure in &mut figures {
            let measures = [figure.measure, limit(row).map(|(measure, _)| measure)];
            if measures.iter().flatten().all(|&it| side.limits.has(it)) {
                figure.judge(&side.trials);
            }
            if side.is_flawed() {
                (figure.ours.interval, figure.verdict) = (None, Verdict::Undecided);
            }
        }
        figures
    }
}

/// Those that a table gives, as yet unjudged.
fn figures(row: &Published) -> Vec<Replication<'_>> {
    use Statistic::{Best, Mean, Median, Slowest, SuccessRate};
    let [evals, steps, time] = Measure::ALL.map(Some);
    let figures = [
        ("success_rate", SuccessRate, None, row.rate()),
        ("mean_iterations", Mean, steps, row.mean_iterations),
        ("median_iterations", Median, steps, row.median_iterations),
        ("best_iterations", Best, steps, row.best_iterations),
        ("mean_evaluations", Mean, evals, row.mean_evaluations),
        ("median_evaluations", Median, evals, row.median_evaluations),
        ("best_evaluations", Best, evals, row.best_evaluations),
        ("mean_seconds", Mean, time, row.mean_seconds),
        ("median_seconds", Median, time, row.median_seconds),
        ("best_seconds", Best, time, row.best_seconds),
        ("slowest_seconds", Slowest, time, row.slowest_seconds),
    ];
    let given = |(key, statistic, measure, figure): (_, _, _, Option<f64>)| {
        Some(Replication {
            row,
            key,
            statistic,
            measure,
            published: figure?,
            ours: Estimate::NONE,
            verdict: Verdict::Undecided,
        })
    };
    figures.into_iter().filter_map(given).collect()
}

/// What becomes of a trial that our budget stopped before the paper's limit. The truth lies
/// between these two, so a verdict must hold under both.
#[derive(Clone, Copy, PartialEq)]
enum CutShort {
    FailsThere,
    SolvesAtTheLimit,
}

fn limit(row: &Published) -> Option<(Measure, f64)> {
    let iterations = Some(Measure::Iterations).zip(row.limit_iterations);
    iterations.or(Some(Measure::Evaluations).zip(row.limit_evaluations))
}

/// Our values of a statistic, sorted, and what they and the paper's are worth.
type Sample = (Vec<f64>, Sizes);

impl Replication<'_> {
    /// `trials` must have those of each puzzle together.
    fn judge(&mut self, trials: &[TrialRecord]) {
        let fates = [CutShort::FailsThere, CutShort::SolvesAtTheLimit];
        let samples = fates.map(|fate| self.sample(trials, fate));
        let [first, second] = samples.each_ref().map(|sample| self.expected(sample));
        let (published, is_rate) = (self.published, self.measure.is_none());
        let slack = if is_rate { 0.0 } else { rounding(published) };
        let expected = first.zip(second).map(|(first, second)| Interval {
            low: (first.low.min(second.low) - slack).max(0.0),
            high: first.high.max(second.high) + slack,
        });
        let is_near = |range: Interval| match is_rate {
            true => samples.iter().all(|ours| is_near_rate(ours, published)),
            false => published / COST_MARGIN < range.low && range.high < published * COST_MARGIN,
        };
        self.ours = Estimate::new(self.estimate(&samples[0].0), expected);
        self.verdict = match expected {
            Some(range) if !range.contains(published) => Verdict::Refuted,
            Some(range) if is_near(range) => Verdict::Confirmed,
            _ => Verdict::Undecided,
        };
    }

    fn is_of_solved_runs(&self) -> bool {
        matches!(self.statistic, Statistic::Mean | Statistic::Median)
            && self.row.failures == Failures::LeftOut
    }

    /// What a trial adds to the statistic under the paper's rules, if anything.
    fn value(&self, trial: &TrialRecord, fate: CutShort) -> Option<f64> {
        let mut solved = trial.solved();
        let mut spent = self.measure.map_or(0.0, |measure| measure.of(trial));
        if let Some((measure, limit)) = limit(self.row) {
            let progress = measure.of(trial);
            // A trial that ran to the limit need not have completed its last iteration.
            let is_cut_short =
                matches!(trial.stop, Stop::Evaluations | Stop::Seconds) && progress + 1.0 < limit;
            if progress > limit || (is_cut_short && fate == CutShort::SolvesAtTheLimit) {
                solved = is_cut_short;
                spent = match self.measure == Some(measure) {
                    true => limit,
                    false => spent * limit / progress.max(1.0),
                };
            }
        }
        match self.statistic {
            Statistic::SuccessRate => Some(f64::from(solved)),
            Statistic::Best => Some(if solved { spent } else { f64::INFINITY }),
            Statistic::Slowest => solved.then_some(spent),
            _ => (solved || !self.is_of_solved_runs()).then_some(spent),
        }
    }

    fn sample(&self, trials: &[TrialRecord], fate: CutShort) -> Sample {
        let value = |trial| self.value(trial, fate);
        let values = by_puzzle(trials).map(|own| Vec::from_iter(own.iter().filter_map(value)));
        let by_puzzle: Vec<_> = values.filter(|values| !values.is_empty()).collect();
        let sorted = sorted(by_puzzle.iter().flatten().copied());
        let share_counted = self.row.rate().filter(|_| self.is_of_solved_runs());
        let mut ours = sorted.len() as f64;
        let mut theirs = (f64::from(self.row.runs()) * share_counted.unwrap_or(1.0)).max(1.0);
        if let Some(instances) = self.row.instances {
            let correlation = correlation_within(&by_puzzle);
            let design_effect = |each: f64| 1.0 + (each - 1.0).max(0.0) * correlation;
            ours /= design_effect(ours / by_puzzle.len() as f64);
            theirs /= design_effect(theirs / f64::from(instances));
        }
        (sorted, Sizes { ours, theirs })
    }

    fn estimate(&self, sorted: &[f64]) -> f64 {
        // The best of as many runs as the paper made is as likely to lie above this as below.
        let typical_best = 1.0 - 0.5_f64.powf(1.0 / f64::from(self.row.runs()));
        match self.statistic {
            _ if sorted.is_empty() => f64::NAN,
            Statistic::SuccessRate | Statistic::Mean => Moments::of(sorted).mean,
            Statistic::Median => quantile(sorted, 0.5),
            Statistic::Best => quantile(sorted, typical_best),
            Statistic::Slowest => quantile(sorted, 1.0 - typical_best),
        }
    }

    fn expected(&self, &(ref sorted, sizes): &Sample) -> Option<Interval> {
        let mut ours = Moments::of(sorted);
        match self.statistic {
            _ if sorted.is_empty() || self.measure == Some(Measure::Seconds) => None,
            Statistic::SuccessRate => Some(prediction::success_rate(ours.mean, sizes, ALPHA)),
            Statistic::Mean => {
                ours.dispersion = ours.dispersion.max(self.dispersion_of_failures());
                let sd = match self.measure? {
                    Measure::Iterations => self.row.sd_iterations,
                    _ => self.row.sd_evaluations,
                };
                let theirs = sd.map(|sd| (sd / self.published).powi(2));
                prediction::mean(ours, theirs.filter(|theirs| theirs.is_finite()), sizes)
            }
            Statistic::Median => prediction::ranked(sorted, (sizes.theirs + 1.0) / 2.0, sizes),
            Statistic::Best => {
                // Runs that are alike make the best of them dearer, but need not.
                let theirs = self.row.runs().into();
                let cheapest = prediction::ranked(sorted, 1.0, Sizes { theirs, ..sizes })?;
                Some(cheapest.union(prediction::ranked(sorted, 1.0, sizes)?))
            }
            Statistic::Slowest => None,
        }
    }

    /// The relative variance that the paper's own failures give to runs whose mean counts them as
    /// the limit. Our trials may by chance include no failure, and then show none of it.
    fn dispersion_of_failures(&self) -> f64 {
        match (limit(self.row), self.row.rate(), self.row.failures) {
            (Some((limited, limit)), Some(rate), Failures::Counted)
                if Some(limited) == self.measure && rate > 0.0 && self.published > 0.0 =>
            {
                (1.0 - rate) / rate * (limit / self.published - 1.0).powi(2)
            }
            _ => 0.0,
        }
    }
}

fn is_near_rate((ours, sizes): &Sample, published: f64) -> bool {
    let side = |rate, size| (rate, Interval::score(rate, size));
    let ours = side(Moments::of(ours).mean, sizes.ours);
    let gap = Interval::difference([side(published, sizes.theirs), ours]);
    -RATE_MARGIN < gap.low && gap.high < RATE_MARGIN
}

/// A cautious estimate of the share of the variance that lies between puzzles.
fn correlation_within(by_puzzle: &[Vec<f64>]) -> f64 {
    let all = by_puzzle.concat();
    let (count, puzzles) = (all.len() as f64, by_puzzle.len() as f64);
    if puzzles < 2.0 || count == puzzles || all.iter().any(|value| value.is_infinite()) {
        return 1.0;
    }
    let squares = |values: &Vec<f64>| -> f64 {
        let mean = Moments::of(values).mean;
        values.iter().map(|value| (value - mean).powi(2)).sum()
    };
    let within: f64 = by_puzzle.iter().map(squares).sum();
    let estimate = 1.0 - (within / (count - puzzles)) / (squares(&all) / (count - 1.0));
    let for_few_puzzles = (t_quantile(puzzles - 1.0, ALPHA) / Z).powi(2);
    (estimate.max(LEAST_CORRELATION) * for_few_puzzles).min(1.0)
}

/// Half of a figure's last printed digit.
fn rounding(figure: f64) -> f64 {
    let decimals = figure.to_string().split('.').nth(1).map_or(0, str::len);
    0.5 / 10_f64.powi(decimals as i32)
}

#[cfg(test)]
mod tests;
