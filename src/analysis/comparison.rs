//! Settings against each other, puzzle by puzzle, and how firm the leader's lead is.

use statrs::distribution::{Binomial, DiscreteCDF};

use super::interval::{ALPHA, sorted};
use super::mann_whitney::{MannWhitney, holm};
use super::ranking::Analysis;
use super::summary::cost_of_solving;

/// Past this many tests, settings are compared only with the leader.
const MAX_COMPARISONS: usize = 500_000;
/// The sign test cannot reach 5% on fewer puzzles, even if one side is ahead on all of them.
pub(crate) const FEWEST_PUZZLES: u64 = 6;

/// Two settings on one puzzle, by their cost of solving.
pub(crate) struct Comparison {
    pub puzzle: usize,
    /// Places in the ranking; the first is the higher.
    pub places: [usize; 2],
    pub test: MannWhitney,
    /// Adjusted for all the comparisons on this puzzle.
    pub p_holm: f64,
}

/// The leader against one rival.
pub(crate) struct Lead {
    /// The puzzles on which both have trials.
    pub puzzles: u64,
    /// Puzzles on which the leader's ERT is the lower, and the higher.
    pub ahead: u64,
    pub behind: u64,
    /// The two-sided sign test of those counts.
    pub p_sign: f64,
    /// Puzzles on which the leader is significantly cheaper, and dearer.
    pub wins: u64,
    pub losses: u64,
}

impl Lead {
    /// Whether the lead holds across puzzles, or is significant on every one of too few for that.
    pub fn is_firm(&self) -> bool {
        (self.ahead > self.behind && self.p_sign < ALPHA)
            || (self.puzzles > 0 && self.wins == self.puzzles)
    }
}

impl Analysis<'_> {
    /// Whether [`Analysis::comparisons`] has every pair, and not just those with the leader.
    pub fn compares_every_pair(&self) -> bool {
        let settings = self.ranking.len();
        settings * settings.saturating_sub(1) / 2 * self.results.puzzles().len() <= MAX_COMPARISONS
    }

    /// The trials that each setting needs on a puzzle before a test there can be significant, if
    /// no puzzle has had that many. Tied costs sometimes let it do with fewer.
    pub fn trials_lacking(&self, comparisons: &[Comparison]) -> Option<u64> {
        let rivals = self.ranking.len().checked_sub(1)?;
        let tests = match self.compares_every_pair() {
            true => rivals * (rivals + 1) / 2,
            false => rivals,
        };
        let can_reject = |&trials: &u64| {
            let costs: Vec<_> = (0..2 * trials).map(|cost| cost as f64).collect();
            let (cheap, dear) = costs.split_at(trials as usize);
            MannWhitney::test(cheap, dear).p * (tests as f64) < ALPHA
        };
        let needed = (1..).find(can_reject)?;
        let mut summaries = self.ranking.iter().flat_map(|standing| &standing.by_puzzle);
        let is_lacking = summaries.all(|(_, summary)| summary.totals.trials < needed)
            && comparisons.iter().all(|each| each.p_holm >= ALPHA);
        is_lacking.then_some(needed)
    }

    pub fn comparisons(&self) -> Vec<Comparison> {
        let firsts = if self.compares_every_pair() {
            self.ranking.len()
        } else {
            1
        };
        let mut comparisons = Vec::new();
        for puzzle in 0..self.results.puzzles().len() {
            let costs = |setting| {
                sorted(
                    self.results
                        .trials_on(setting, puzzle)
                        .iter()
                        .map(|trial| cost_of_solving(trial, self.cost)),
                )
            };
            let costs: Vec<_> = self
                .ranking
                .iter()
                .map(|standing| costs(standing.setting))
                .collect();
            let pairs = (0..firsts)
                .flat_map(|first| (first + 1..costs.len()).map(move |second| [first, second]));
            let pairs = pairs.filter(|places| places.iter().all(|&place| !costs[place].is_empty()));
            let tests: Vec<_> = pairs
                .map(|places| {
                    (
                        places,
                        MannWhitney::test(&costs[places[0]], &costs[places[1]]),
                    )
                })
                .collect();
            let adjusted = holm(&tests.iter().map(|(_, test)| test.p).collect::<Vec<_>>());
            comparisons.extend(
                tests
                    .into_iter()
                    .zip(adjusted)
                    .map(|((places, test), p_holm)| Comparison {
                        puzzle,
                        places,
                        test,
                        p_holm,
                    }),
            );
        }
        comparisons
    }

    /// The leader against each of the others, in the order of the ranking.
    pub fn leads(&self, comparisons: &[Comparison]) -> Vec<Lead> {
        let level = |_| Lead {
            puzzles: 0,
            ahead: 0,
            behind: 0,
            p_sign: 1.0,
            wins: 0,
            losses: 0,
        };
        let mut leads: Vec<_> = (1..self.ranking.len()).map(level).collect();
        for comparison in comparisons
            .iter()
            .filter(|comparison| comparison.places[0] == 0 && !self.is_copy[comparison.puzzle])
        {
            let lead = &mut leads[comparison.places[1] - 1];
            let ert = |place: usize| {
                self.ranking[place]
                    .on(comparison.puzzle)
                    .map(|summary| summary.totals.ert(self.cost))
            };
            let ([own, rival], is_significant) =
                (comparison.places.map(ert), comparison.p_holm < ALPHA);
            lead.puzzles += 1;
            lead.ahead += u64::from(own < rival);
            lead.behind += u64::from(own > rival);
            lead.wins += u64::from(is_significant && comparison.test.a12 < 0.5);
            lead.losses += u64::from(is_significant && comparison.test.a12 > 0.5);
        }
        leads
            .iter_mut()
            .for_each(|lead| lead.p_sign = sign_test(lead.ahead, lead.behind));
        leads
    }
}

pub(super) fn sign_test(ahead: u64, behind: u64) -> f64 {
    Binomial::new(0.5, ahead + behind).map_or(1.0, |binomial| {
        (2.0 * binomial.cdf(ahead.min(behind))).min(1.0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sign_test_matches_counted_coin_tosses() {
        for (ahead, behind, p) in [
            (9, 1, 22.0 / 1024.0),
            (0, 6, 2.0 / 64.0),
            (3, 3, 1.0),
            (0, 0, 1.0),
        ] {
            assert!(
                (sign_test(ahead, behind) - p).abs() < 1e-12,
                "{ahead} to {behind}"
            );
        }
    }
}
