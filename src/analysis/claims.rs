//! Whether the trials bear out a claim. It holds, or does not, only if an interval or a test says so.

use super::comparison::sign_test;
use super::interval::{ALPHA, Interval, quantile, sorted};
use super::prediction::{self, Sizes};
use super::ranking::Analysis;
use super::ratio::{Attempt, Direction, ErtRatio};
use super::summary::{Measure, Totals, cost_of_solving};
use super::verdict::Verdict;
use crate::results::study::{Claim, Merit};
use crate::results::{Cost, TrialRecord};

pub(crate) struct Judgement<'a> {
    pub claim: &'a Claim,
    pub evidence: Evidence<'a>,
    pub verdict: Verdict,
}

pub(crate) enum Evidence<'a> {
    Solved {
        totals: Totals,
        /// `None` without a trial.
        interval: Option<Interval>,
    },
    Order {
        by: Merit,
        /// Each solver's figure, in the claimed order.
        figures: Vec<(&'a str, f64)>,
        /// Why it is not confirmed.
        doubt: Option<Doubt<'a>>,
    },
}

#[derive(Clone, Copy)]
pub(crate) enum Doubt<'a> {
    /// The second of these is shown to beat the first.
    Reversed([&'a str; 2]),
    /// The first of these is not shown to beat the second.
    Unproved([&'a str; 2]),
    /// An evaluation is not the same work for all of the solvers.
    Unfair,
}

/// A solver of an order.
struct Rival<'a> {
    name: &'a str,
    place: usize,
    trials: Vec<TrialRecord>,
}

impl Analysis<'_> {
    pub fn judge<'a>(&self, claim: &'a Claim) -> Judgement<'a> {
        let puzzles = self.puzzles_named(claim.puzzle.as_deref(), claim.group.as_deref());
        let (evidence, verdict) = match &claim.solver {
            Some(solver) => judge_rate(&self.trials_named(solver, &puzzles), claim.claimed_rates()),
            None => self.judge_order(claim, &puzzles),
        };
        Judgement {
            claim,
            evidence,
            verdict,
        }
    }

    fn judge_order<'a>(&self, claim: &'a Claim, puzzles: &[usize]) -> (Evidence<'a>, Verdict) {
        let by = claim.by.unwrap_or(Merit::Success);
        let places = claim.order.iter().enumerate();
        let rivals: Vec<_> = places
            .flat_map(|(place, shared)| {
                shared.solvers().iter().map(move |name| Rival {
                    name,
                    place,
                    trials: self.trials_named(name, puzzles),
                })
            })
            .collect();
        let settings = rivals
            .iter()
            .flat_map(|rival| self.settings_named(rival.name));
        let settings: Vec<_> = settings.map(|(_, setting)| setting.clone()).collect();
        let doubt = if by == Merit::Evaluations && Cost::fair_to(&settings) != Cost::Evaluations {
            Some(Doubt::Unfair)
        } else {
            doubt(&rivals, by)
        };
        let verdict = match doubt {
            None => Verdict::Confirmed,
            Some(Doubt::Reversed(_)) => Verdict::Refuted,
            Some(_) => Verdict::Undecided,
        };
        let figure = |rival: &Rival<'a>| (rival.name, figure(&rival.trials, by));
        let figures = rivals.iter().map(figure).collect();
        (Evidence::Order { by, figures, doubt }, verdict)
    }
}

fn judge_rate(trials: &[TrialRecord], [least, most]: [f64; 2]) -> (Evidence<'static>, Verdict) {
    let totals = Totals::of(trials);
    let interval = (totals.trials > 0).then(|| Interval::exact(totals.solved, totals.trials));
    let verdict = match interval {
        Some(rate) if least <= rate.low && rate.high <= most => Verdict::Confirmed,
        Some(rate) if rate.high < least || most < rate.low => Verdict::Refuted,
        _ => Verdict::Undecided,
    };
    (Evidence::Solved { totals, interval }, verdict)
}

/// An order needs every pair to be shown, so each may be tested at 5%. Any one pair can overturn
/// it, so those tests must share the 5%.
fn doubt<'a>(rivals: &[Rival<'a>], by: Merit) -> Option<Doubt<'a>> {
    let pairs = rivals.iter().flat_map(|better| {
        let worse = rivals.iter().filter(|worse| better.place < worse.place);
        worse.map(move |worse| [better, worse])
    });
    let pairs: Vec<_> = pairs.collect();
    let reversed = |[better, worse]: &&[&Rival; 2]| beats([worse, better], by, pairs.len());
    let unproved = |pair: &&[&Rival; 2]| !beats(**pair, by, 1);
    let names = |pair: &[&Rival<'a>; 2]| pair.map(|rival| rival.name);
    let reversal = pairs.iter().find(reversed).map(names).map(Doubt::Reversed);
    reversal.or_else(|| pairs.iter().find(unproved).map(names).map(Doubt::Unproved))
}

/// Whether the first is shown to be the better, as one of `tests` such questions.
fn beats(pair: [&Rival; 2], by: Merit, tests: usize) -> bool {
    let (sides, alpha) = (pair.map(|rival| &rival.trials[..]), ALPHA / tests as f64);
    if sides.iter().any(|trials| trials.is_empty()) {
        return false;
    }
    match by {
        Merit::Success => {
            let [first, second] = sides.map(Totals::of);
            let sizes = Sizes {
                ours: second.trials as f64,
                theirs: first.trials as f64,
            };
            first.success_rate()
                > prediction::success_rate(second.success_rate(), sizes, alpha).high
        }
        Merit::BestSeconds => {
            let [first, second] = sides.map(best_times);
            let count =
                |a: &[f64], b: &[f64]| a.iter().zip(b).filter(|(a, b)| a < b).count() as u64;
            let (ahead, behind) = (count(&first, &second), count(&second, &first));
            ahead > behind && sign_test(ahead, behind) < alpha
        }
        _ => {
            let attempt = |trial| Attempt::of(trial, measure(by).of(trial));
            let ratio = ErtRatio::new(sides.map(|trials| trials.iter().map(attempt).collect()));
            ratio.direction(tests, 1.0) == Direction::Lower
        }
    }
}

fn measure(by: Merit) -> Measure {
    match by {
        Merit::Iterations => Measure::Iterations,
        Merit::Seconds | Merit::BestSeconds => Measure::Seconds,
        Merit::Evaluations | Merit::Success => Measure::Evaluations,
    }
}

/// For each puzzle, the time of the fastest success, which is infinite if there is none.
fn best_times(trials: &[TrialRecord]) -> Vec<f64> {
    let best = |trials: &[TrialRecord]| {
        let times = trials
            .iter()
            .map(|trial| cost_of_solving(trial, Cost::Seconds));
        times.fold(f64::INFINITY, f64::min)
    };
    trials
        .chunk_by(|a, b| a.puzzle() == b.puzzle())
        .map(best)
        .collect()
}

fn figure(trials: &[TrialRecord], by: Merit) -> f64 {
    let totals = Totals::of(trials);
    match by {
        _ if trials.is_empty() => f64::NAN,
        Merit::Success => totals.success_rate(),
        Merit::BestSeconds => quantile(&sorted(best_times(trials).into_iter()), 0.5),
        _ if totals.solved == 0 => f64::INFINITY,
        _ => {
            trials
                .iter()
                .map(|trial| measure(by).of(trial))
                .sum::<f64>()
                / totals.solved as f64
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trials(solved: u32, count: u32, spent: u64) -> Vec<TrialRecord> {
        let trial = |index| TrialRecord::example(index < solved, spent).on_puzzle(index);
        (0..count).map(trial).collect()
    }

    #[test]
    fn a_rate_is_judged_by_its_interval() {
        let (never, always) = ([0.0, 0.02], [0.9, 1.0]);
        for (solved, count, claimed, verdict) in [
            (0, 0, never, Verdict::Undecided),
            (0, 1, never, Verdict::Undecided),
            (1, 8, never, Verdict::Undecided),
            (0, 182, never, Verdict::Undecided),
            (0, 183, never, Verdict::Confirmed),
            (3, 3, never, Verdict::Refuted),
            (35, 35, always, Verdict::Undecided),
            (36, 36, always, Verdict::Confirmed),
            (68, 100, always, Verdict::Refuted),
        ] {
            let found = judge_rate(&trials(solved, count, 1), claimed).1;
            assert_eq!(found, verdict, "{solved} of {count}");
        }
    }

    #[test]
    fn an_order_needs_evidence_for_every_pair() {
        let doubt = |by, sides: [Vec<TrialRecord>; 3]| {
            let named = sides.into_iter().zip(["a", "b", "c"]).zip(0..);
            let rival = |((trials, name), place)| Rival {
                name,
                place,
                trials,
            };
            match doubt(&named.map(rival).collect::<Vec<_>>(), by) {
                None => "holds".to_owned(),
                Some(Doubt::Reversed(pair)) => format!("reversed {}", pair.concat()),
                Some(Doubt::Unproved(pair)) => format!("unproved {}", pair.concat()),
                Some(Doubt::Unfair) => unreachable!(),
            }
        };
        for by in [Merit::Seconds, Merit::BestSeconds] {
            let spending =
                |count, spent: [u64; 3]| doubt(by, spent.map(|spent| trials(count, count, spent)));
            assert_eq!(spending(10, [1, 2, 3]), "holds");
            assert_eq!(spending(10, [1, 3, 2]), "reversed bc");
            assert_eq!(spending(10, [0, 0, 0]), "unproved ab");
            assert_eq!(spending(3, [1, 2, 3]), "unproved ab");
        }
        let solving =
            |solved: [u32; 3]| doubt(Merit::Success, solved.map(|solved| trials(solved, 90, 1)));
        assert_eq!(solving([82, 57, 16]), "holds");
        assert_eq!(solving([86, 82, 16]), "unproved ab");
        assert_eq!(solving([57, 82, 16]), "reversed ab");
    }
}
