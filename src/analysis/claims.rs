//! Whether the trials bear out a claim. It holds, or does not, only if an interval or a test says so.

use itertools::Itertools;

use super::contrast::{Contrast, Direction, Doubt};
use super::interval::{ALPHA, Interval, sign_test};
use super::prediction::{self, Sizes};
use super::ranking::Analysis;
use super::side::Side;
use super::summary::cost_of_solving;
use crate::results::{Measure, Totals, TrialRecord, by_puzzle};
use crate::spec::study::{Claim, Merit};

/// What trials can say of a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Confirmed,
    Refuted,
    /// The trials leave room both for the statement and for its opposite.
    Undecided,
}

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
        objection: Option<Objection<'a>>,
    },
    /// A setting that it is about has a [`Flaw`](super::Flaw).
    Flawed(&'a str),
}

#[derive(Clone, Copy)]
pub(crate) enum Objection<'a> {
    /// The second of these is shown to beat the first.
    Reversed([&'a str; 2]),
    /// The first of these is not shown to beat the second.
    Unproved([&'a str; 2], Doubt),
}

/// A solver of an order.
struct Rival<'a> {
    name: &'a str,
    place: usize,
    side: Side<'a>,
}

impl<'a> Analysis<'a> {
    pub fn judge(&self, claim: &'a Claim) -> Judgement<'a> {
        let puzzles = self.puzzles_named(claim.puzzle.as_deref(), claim.group.as_deref());
        let places = claim.order.iter().map(|place| place.solvers());
        let names = (places.chain([claim.solver.as_slice()]).enumerate())
            .flat_map(|(place, names)| names.iter().map(move |name| (place, name)));
        let rivals = names.map(|(place, name)| Rival {
            name,
            place,
            side: self.side(&self.settings_named(name), &puzzles),
        });
        let rivals = rivals.collect_vec();
        let flawed = rivals.iter().find(|rival| rival.side.is_flawed());
        let (evidence, verdict) = match (flawed, &rivals[..]) {
            (Some(rival), _) => (Evidence::Flawed(rival.name), Verdict::Undecided),
            (None, [only]) => judge_rate(only.side.totals(), claim.claimed_rates()),
            (None, _) => judge_order(&rivals, claim.by.unwrap_or(Merit::Success)),
        };
        Judgement {
            claim,
            evidence,
            verdict,
        }
    }
}

fn judge_rate(totals: Totals, [least, most]: [f64; 2]) -> (Evidence<'static>, Verdict) {
    let interval = (totals.trials > 0).then(|| totals.success_interval());
    let verdict = match interval {
        Some(rate) if least <= rate.low && rate.high <= most => Verdict::Confirmed,
        Some(rate) if rate.high < least || most < rate.low => Verdict::Refuted,
        _ => Verdict::Undecided,
    };
    (Evidence::Solved { totals, interval }, verdict)
}

fn judge_order<'a>(rivals: &[Rival<'a>], by: Merit) -> (Evidence<'a>, Verdict) {
    let objection = objection(rivals, by);
    let verdict = match objection {
        None => Verdict::Confirmed,
        Some(Objection::Reversed(_)) => Verdict::Refuted,
        Some(Objection::Unproved(..)) => Verdict::Undecided,
    };
    let figures = rivals
        .iter()
        .map(|rival| (rival.name, figure(&rival.side, rivals, by)))
        .collect();
    (
        Evidence::Order {
            by,
            figures,
            objection,
        },
        verdict,
    )
}

/// An order needs every pair to be shown, so each may be tested at 5%. Any one pair can overturn
/// it, so those tests must share the 5%.
fn objection<'a>(rivals: &[Rival<'a>], by: Merit) -> Option<Objection<'a>> {
    let pairs = rivals.iter().tuple_combinations();
    let pairs = pairs
        .filter(|(better, worse)| better.place < worse.place)
        .collect_vec();
    let reversed = pairs.iter().find_map(|(better, worse)| {
        let reversal = beats([&worse.side, &better.side], by, pairs.len());
        reversal
            .is_ok()
            .then_some(Objection::Reversed([better.name, worse.name]))
    });
    let unproved = |(better, worse): &(&Rival<'a>, &Rival<'a>)| {
        let doubt = beats([&better.side, &worse.side], by, 1).err()?;
        Some(Objection::Unproved([better.name, worse.name], doubt))
    };
    reversed.or_else(|| pairs.iter().find_map(unproved))
}

/// Whether the first is shown to be the better, as one of `tests` such questions.
fn beats(sides: [&Side; 2], by: Merit, tests: usize) -> Result<(), Doubt> {
    let alpha = ALPHA / tests as f64;
    let is_shown = match by {
        _ if sides.iter().any(|side| side.trials.is_empty()) => false,
        Merit::Success => {
            let [first, second] = sides.map(Side::totals);
            let sizes = Sizes {
                ours: second.trials as f64,
                theirs: first.trials as f64,
            };
            first.success_rate()
                > prediction::success_rate(second.success_rate(), sizes, alpha).high
        }
        _ if !sides.iter().all(|side| side.limits.has(measure(by))) => {
            return Err(Doubt::Unmeasured);
        }
        Merit::BestSeconds => {
            let [first, second] = sides.map(|side| best_times(&side.trials).collect_vec());
            let count =
                |a: &[f64], b: &[f64]| a.iter().zip(b).filter(|(a, b)| a < b).count() as u64;
            let (ahead, behind) = (count(&first, &second), count(&second, &first));
            ahead > behind && sign_test(ahead, behind) < alpha
        }
        _ => Contrast::new(sides, measure(by), tests).verdict? == Direction::Better,
    };
    is_shown.then_some(()).ok_or(Doubt::TooClose)
}

fn measure(by: Merit) -> Measure {
    match by {
        Merit::Iterations => Measure::Iterations,
        Merit::Seconds | Merit::BestSeconds => Measure::Seconds,
        Merit::Evaluations | Merit::Success => Measure::Evaluations,
    }
}

/// For each puzzle, the time of the fastest success, which is infinite if there is none.
fn best_times(trials: &[TrialRecord]) -> impl Iterator<Item = f64> {
    by_puzzle(trials).map(|own| {
        let times = own
            .iter()
            .map(|trial| cost_of_solving(trial, Measure::Seconds));
        times.fold(f64::INFINITY, f64::min)
    })
}

fn figure(side: &Side, rivals: &[Rival], by: Merit) -> f64 {
    match by {
        Merit::Success => side.totals().success_rate(),
        _ if side.trials.is_empty() || !side.limits.has(measure(by)) => f64::NAN,
        // Its mean place, since the test is of the order on each puzzle.
        Merit::BestSeconds => {
            let mut others = rivals
                .iter()
                .map(|rival| best_times(&rival.side.trials))
                .collect_vec();
            let place = |own: f64| {
                let all = others.iter_mut().filter_map(Iterator::next);
                0.5 + all
                    .map(|time| f64::from(time < own) + 0.5 * f64::from(time == own))
                    .sum::<f64>()
            };
            best_times(&side.trials).map(place).sum::<f64>()
                / by_puzzle(&side.trials).count() as f64
        }
        _ => side.typical(measure(by)).value,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::results::Limits;

    fn trials(solved: u32, count: u32, spent: u64) -> Side<'static> {
        let trial = |index| TrialRecord::example(index < solved, spent).on_puzzle(index);
        let limits = Limits::new(Budget::UNLIMITED.with_seconds(1.0), [].iter());
        Side::new(Vec::new(), (0..count).map(trial).collect_vec(), limits)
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
            let found = judge_rate(trials(solved, count, 1).totals(), claimed).1;
            assert_eq!(found, verdict, "{solved} of {count}");
        }
    }

    #[test]
    fn an_order_needs_evidence_for_every_pair() {
        let doubt = |by, sides: [Side<'static>; 3]| {
            let named = sides.into_iter().zip(["a", "b", "c"]).zip(0..);
            let rival = |((side, name), place)| Rival { name, place, side };
            match objection(&named.map(rival).collect::<Vec<_>>(), by) {
                None => "holds".to_owned(),
                Some(Objection::Reversed(pair)) => format!("reversed {}", pair.concat()),
                Some(Objection::Unproved(pair, _)) => format!("unproved {}", pair.concat()),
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
