//! Whether the trials bear out a claim. It holds, or does not, only if an interval or a test says so.

use itertools::Itertools;

use super::contrast::{Contrast, Direction, Doubt};
use super::interval::{ALPHA, ranks, sign_test};
use super::prediction::{self, Sizes};
use super::ranking::Analysis;
use super::side::Side;
use crate::results::{Measure, Totals};
use crate::spec::study::{Claim, Merit};

/// What trials can say of a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Confirmed,
    Refuted,
    /// The trials leave room both for the statement and for its opposite.
    Undecided,
}

pub(crate) enum Evidence<'a> {
    Solved(Totals),
    /// Each solver's figure in the claimed order, and why that is not confirmed.
    Order(Vec<(&'a str, f64)>, Option<Objection<'a>>),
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
    pub fn judge(&self, claim: &'a Claim) -> (Verdict, Evidence<'a>) {
        let places = claim.order.iter().map(|place| place.solvers());
        let mut rivals = Vec::new();
        for (place, names) in places.chain([claim.solver.as_slice()]).enumerate() {
            for name in names {
                let side = self.named(name, claim.puzzle.as_deref(), claim.group.as_deref());
                rivals.push(Rival { name, place, side });
            }
        }
        if let Some(rival) = rivals.iter().find(|rival| rival.side.is_flawed()) {
            return (Verdict::Undecided, Evidence::Flawed(rival.name));
        }
        if let [only] = &rivals[..] {
            let (totals, claimed) = (only.side.totals(), claim.claimed_rates());
            return (judge_rate(totals, claimed), Evidence::Solved(totals));
        }
        let by = claim.by.unwrap_or(Merit::Success);
        let objection = objection(&rivals, by);
        let verdict = match objection {
            None => Verdict::Confirmed,
            Some(Objection::Reversed(_)) => Verdict::Refuted,
            Some(Objection::Unproved(..)) => Verdict::Undecided,
        };
        let figures = (0..rivals.len()).map(|at| (rivals[at].name, figure(&rivals, at, by)));
        (verdict, Evidence::Order(figures.collect(), objection))
    }
}

fn judge_rate(totals: Totals, [least, most]: [f64; 2]) -> Verdict {
    match totals.success().interval {
        Some(rate) if least <= rate.low && rate.high <= most => Verdict::Confirmed,
        Some(rate) if rate.high < least || most < rate.low => Verdict::Refuted,
        _ => Verdict::Undecided,
    }
}

/// An order needs every pair to be shown, so each may be tested at 5%. Any one pair can overturn
/// it, so those tests must share the 5%.
fn objection<'a>(rivals: &[Rival<'a>], by: Merit) -> Option<Objection<'a>> {
    let pairs = rivals.iter().tuple_combinations();
    let pairs = pairs.filter(|(a, b)| a.place < b.place).collect_vec();
    let reversed = pairs.iter().find_map(|(better, worse)| {
        beats([&worse.side, &better.side], by, pairs.len()).ok()?;
        Some(Objection::Reversed([better.name, worse.name]))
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
            let [theirs, ours] = sides.map(|side| side.trials.len() as f64);
            let [first, second] = sides.map(|side| side.totals().success_rate());
            first > prediction::success_rate(second, Sizes { ours, theirs }, alpha).high
        }
        _ if !sides.iter().all(|side| side.limits.has(measure(by))) => {
            return Err(Doubt::Unmeasured);
        }
        Merit::BestSeconds => {
            let [first, second] = sides.map(best_times);
            let count = |a: &[f64], b| a.iter().zip(b).filter(|(a, b)| a < b).count() as u64;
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
fn best_times(side: &Side) -> Vec<f64> {
    Vec::from_iter((side.by_puzzle()).map(|own| own.costs_of_solving(Measure::Seconds)[0]))
}

fn figure(rivals: &[Rival], at: usize, by: Merit) -> f64 {
    let side = &rivals[at].side;
    let is_measured = |side: &Side| !side.trials.is_empty() && side.limits.has(measure(by));
    match by {
        Merit::Success => side.totals().success_rate(),
        _ if !is_measured(side) => f64::NAN,
        // Its mean place, since the test is of the order on each puzzle.
        Merit::BestSeconds => {
            let mut sides = rivals.iter().map(|rival| &rival.side).collect_vec();
            sides.swap(0, at);
            sides.retain(|side| is_measured(side));
            let times = sides.into_iter().map(best_times).collect_vec();
            let place = |on: usize| ranks(&times.iter().map(|own| own[on]).collect_vec())[0];
            (0..times[0].len()).map(place).sum::<f64>() / times[0].len() as f64
        }
        _ => side.typical(measure(by)).value,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::results::{Limits, TrialRecord};

    fn trials(solved: u32, count: u32, spent: u64) -> Side<'static> {
        let trial = |index| TrialRecord::example(index < solved, spent).on_puzzle(index);
        let limits = Limits::new(Budget::UNLIMITED.with_seconds(1.0), [].iter());
        Side::new(Vec::new(), (0..count).map(trial).collect(), limits)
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
            let found = judge_rate(trials(solved, count, 1).totals(), claimed);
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
