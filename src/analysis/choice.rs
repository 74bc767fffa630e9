//! What a choice would have gained: of a cutoff at which to restart, or of a solver for each puzzle.
//!
//! The best of many choices always looks good on the trials that chose it. So the trials are also
//! dealt into folds, and each fold is judged under the choice that the other folds make.

use std::array;

use itertools::Itertools;

use super::convergence::budgets;
use super::interval::Interval;
use super::ranking::Analysis;
use crate::results::{Limits, Measure, TrialRecord, by_puzzle, geometric_mean};

const FOLDS: usize = 5;
/// A cutoff within which fewer trials were solved is never chosen, since a few lucky ones would
/// both choose it and bear it out.
const FEWEST_SOLVED: f64 = 10.0;

/// For each fold of a puzzle's trials, what they spent and how many solved it.
type Folds = [(f64, f64); FOLDS];

/// Of all the folds but one, if one is given.
fn sum(folds: Folds, without: Option<usize>) -> (f64, f64) {
    let kept = (0..FOLDS).filter(|&fold| Some(fold) != without);
    kept.fold((0.0, 0.0), |sum, fold| {
        (sum.0 + folds[fold].0, sum.1 + folds[fold].1)
    })
}

/// How trials are priced.
#[derive(Clone, Copy)]
struct Prices(Limits, Measure);

impl Prices {
    fn of(self, trial: &TrialRecord) -> f64 {
        self.0.charge(trial, self.1)
    }

    /// The trials as they would have gone if each were given up at the cutoff.
    fn deal(self, trials: &[TrialRecord], cutoff: f64) -> Folds {
        let mut folds = Folds::default();
        for trial in trials {
            let (spent, solved) = &mut folds[(trial.puzzle() + trial.replicate() as usize) % FOLDS];
            *spent += self.of(trial).min(cutoff);
            *solved += f64::from(trial.solved() && self.of(trial) <= cutoff);
        }
        folds
    }

    fn ert(self, folds: Folds, without: Option<usize>) -> f64 {
        let (spent, solved) = sum(folds, without);
        let ert = match solved {
            0.0 => f64::INFINITY,
            _ => spent / solved,
        };
        self.0.capped(ert, self.1)
    }

    fn typical(self, puzzles: impl Iterator<Item = Folds>, without: Option<usize>) -> f64 {
        geometric_mean(&puzzles.map(|folds| self.ert(folds, without)).collect_vec())
    }
}

/// A setting's typical ERT if its trials were restarted at a cutoff.
pub(crate) struct Cutoffs {
    /// Each cutoff, and the typical ERT there. The last cuts no trial short.
    pub curve: Vec<(f64, f64)>,
    /// The cutoff that all the trials together choose.
    pub best: f64,
    /// The typical ERT when each trial is cut where the other folds would cut it.
    pub judged: f64,
    pub uncut: f64,
    /// Whether the judged cost is lower than the uncut one by more than luck would make it.
    pub is_gain: bool,
}

impl Cutoffs {
    /// `None` if nothing was solved, or the setting lacks the cost.
    pub fn new(analysis: &Analysis, setting: usize, puzzles: &[usize]) -> Option<Self> {
        let side = analysis.side(&[setting], puzzles);
        let prices = Prices(side.limits, analysis.cost);
        Self::of(&by_puzzle(&side.trials).collect_vec(), prices)
    }

    fn of(puzzles: &[&[TrialRecord]], prices: Prices) -> Option<Self> {
        let trials = puzzles.iter().copied().flatten();
        let solved = trials.clone().filter(|trial| trial.solved());
        let least = solved.map(|trial| prices.of(trial)).reduce(f64::min);
        let least = least.filter(|least| !least.is_nan())?;
        let most = trials.map(|trial| prices.of(trial)).fold(least, f64::max);
        let is_timed = prices.1 == Measure::Seconds;
        let in_one = if is_timed { 1e9 } else { 1.0 };
        let round = budgets((most * in_one) as u64).into_iter();
        let round = round.map(|budget| budget as f64 / in_one);
        let within = round.filter(|cutoff| (least..most).contains(cutoff));
        let cutoffs = within.chain([most]).collect_vec();

        let deal = |&cutoff| Vec::from_iter(puzzles.iter().map(|each| prices.deal(each, cutoff)));
        let dealt = cutoffs.iter().map(deal).collect_vec();
        let curve = |without| {
            let typical = |puzzles: &Vec<Folds>| prices.typical(puzzles.iter().copied(), without);
            dealt.iter().map(typical).collect_vec()
        };
        let choose = |without| {
            let solved = |at: usize| dealt[at].iter().map(move |&folds| sum(folds, without).1);
            let choices = curve(without).into_iter().enumerate();
            let backed = choices.filter(|&(at, _)| solved(at).sum::<f64>() >= FEWEST_SOLVED);
            // Of equals the last is taken, which restarts least.
            let lowest = backed.max_by(|a, b| b.1.total_cmp(&a.1));
            lowest.map_or(cutoffs.len() - 1, |(at, _)| at)
        };
        let chosen: [_; FOLDS] = array::from_fn(|fold| choose(Some(fold)));
        let held_out = |puzzle: usize| array::from_fn(|fold| dealt[chosen[fold]][puzzle][fold]);
        let (erts, uncut) = (curve(None), dealt.last()?);
        let ratio = |(cut, whole)| prices.ert(cut, None) / prices.ert(whole, None);
        let only = |folds: Folds, fold| {
            array::from_fn(|at| if at == fold { folds[at] } else { (0.0, 0.0) })
        };
        // The puzzles are the sample or, if there is just one, its folds.
        let pairs = match puzzles.len() {
            1 => Vec::from_iter((0..FOLDS).map(|at| (only(held_out(0), at), only(uncut[0], at)))),
            count => Vec::from_iter((0..count).map(|puzzle| (held_out(puzzle), uncut[puzzle]))),
        };
        let interval = Interval::geometric(&pairs.into_iter().map(ratio).collect_vec());
        Some(Self {
            best: cutoffs[choose(None)],
            judged: prices.typical((0..puzzles.len()).map(held_out), None),
            uncut: *erts.last()?,
            is_gain: interval.is_some_and(|ratio| ratio.high < 1.0),
            curve: cutoffs.iter().copied().zip(erts).collect(),
        })
    }
}

/// Two settings, and the typical ERT of choosing between them for each puzzle.
pub(crate) struct Selection {
    /// For each puzzle, their capped ERTs.
    pub erts: Vec<[f64; 2]>,
    /// The typical ERT of each by itself.
    pub alone: [f64; 2],
    /// Of the one that did better on each puzzle.
    pub perfect: f64,
    /// Of the one that the puzzle's other folds choose. `None` if a puzzle has only one trial.
    pub judged: Option<f64>,
}

impl Selection {
    pub fn new(analysis: &Analysis, pair: [usize; 2], puzzles: &[usize]) -> Self {
        let trials = |&puzzle| pair.map(|setting| analysis.results.trials_on(setting, puzzle));
        let prices = Prices(analysis.side(&pair, &[]).limits, analysis.cost);
        Self::of(&puzzles.iter().map(trials).collect_vec(), prices)
    }

    fn of(puzzles: &[[&[TrialRecord]; 2]], prices: Prices) -> Self {
        let dealt =
            (puzzles.iter()).map(|sides| sides.map(|side| prices.deal(side, f64::INFINITY)));
        let dealt = dealt.collect_vec();
        let erts = |sides: &[Folds; 2], without| sides.map(|folds| prices.ert(folds, without));
        let better = |sides: &[Folds; 2], without| {
            let [first, second] = erts(sides, without);
            sides[usize::from(second < first)]
        };
        let held_out = |sides| array::from_fn(|fold| better(sides, Some(fold))[fold]);
        let has_others = puzzles.iter().flatten().all(|trials| trials.len() > 1);
        Self {
            erts: dealt.iter().map(|sides| erts(sides, None)).collect(),
            alone: [0, 1].map(|side| prices.typical(dealt.iter().map(|sides| sides[side]), None)),
            perfect: prices.typical(dealt.iter().map(|sides| better(sides, None)), None),
            judged: has_others.then(|| prices.typical(dealt.iter().map(held_out), None)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::rng::Rng;

    fn prices() -> Prices {
        let budget = Budget::UNLIMITED.with_evaluations(10_000);
        Prices(Limits::new(budget, [].iter()), Measure::Evaluations)
    }

    /// Trials that solve their puzzle at these costs. Their puzzles deal them into folds.
    fn solved_at(costs: impl IntoIterator<Item = u64>) -> Vec<TrialRecord> {
        let trial = |(cost, fold)| TrialRecord::example(true, cost).on_puzzle(fold);
        costs.into_iter().zip(0..).map(trial).collect()
    }

    /// Costs with no memory, for which no restart and no choice can gain anything.
    fn memoryless(rng: &mut Rng) -> Vec<TrialRecord> {
        let mut cost = || (1..).find(|_| rng.below(100) == 0).unwrap();
        solved_at([(); 10].map(|()| cost()))
    }

    #[test]
    fn a_heavy_tail_is_cut_off() {
        let trials = solved_at([100, 10_000].repeat(20));
        let cutoffs = Cutoffs::of(&[&trials], prices()).unwrap();
        let found = [cutoffs.best, cutoffs.judged, cutoffs.uncut];
        assert_eq!(found.map(f64::round), [100.0, 200.0, 5050.0]);
        assert!(cutoffs.is_gain);
    }

    #[test]
    fn luck_flatters_the_choice_in_hindsight_but_not_the_judged_one() {
        let mut rng = Rng::new(1);
        for puzzles in [1, 10] {
            let (mut hindsight, mut judged, mut gains) = (Vec::new(), Vec::new(), 0);
            for _ in 0..100 {
                let trials = Vec::from_iter((0..puzzles).map(|_| memoryless(&mut rng)));
                let cutoffs =
                    Cutoffs::of(&trials.iter().map(Vec::as_slice).collect_vec(), prices()).unwrap();
                let erts = cutoffs.curve.iter().map(|&(_, ert)| ert);
                hindsight.push(erts.fold(f64::INFINITY, f64::min) / cutoffs.uncut);
                judged.push(cutoffs.judged / cutoffs.uncut);
                gains += u32::from(cutoffs.is_gain);
            }
            let [hindsight, judged] = [hindsight, judged].map(|ratios| geometric_mean(&ratios));
            assert!(
                hindsight < judged && judged > 0.97 && gains <= 5,
                "{hindsight} {judged} {gains}"
            );
        }

        let twins = [(); 300].map(|()| [memoryless(&mut rng), memoryless(&mut rng)]);
        let twins = twins.each_ref().map(|[first, second]| [&first[..], second]);
        let selection = Selection::of(&twins, prices());
        assert!(selection.perfect / selection.alone[0] < 0.88);
        assert!(selection.judged.unwrap() / selection.alone[0] > 0.95);
    }

    #[test]
    fn solvers_that_complement_each_other_gain_from_a_choice() {
        let [fast, slow] = [10, 1000].map(|cost| solved_at([cost; 4]));
        let selection = Selection::of(&[[&fast, &slow], [&slow, &fast]], prices());
        let found = [
            selection.alone[0],
            selection.perfect,
            selection.judged.unwrap(),
        ];
        assert_eq!(found.map(f64::round), [100.0, 10.0, 10.0]);
    }
}
