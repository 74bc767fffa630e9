//! Finding the best few of a population without sorting it.

/// Finds the best in linear time, and keeps its buffers from one generation to the next.
#[derive(Default)]
pub(in crate::solvers) struct Truncation {
    histogram: Vec<u32>,
    /// The fitness at which the best end, and how many of those who have it still get a place.
    cutoff: u32,
    places_at_cutoff: u32,
    admitted: Vec<usize>,
}

impl Truncation {
    /// The indices of the `places` best, in rising order. Among equals the earlier win.
    #[inline]
    pub fn best(
        &mut self,
        fitnesses: impl Iterator<Item = u32> + Clone,
        places: usize,
    ) -> &[usize] {
        self.rank(fitnesses.clone(), places);
        let (cutoff, mut places_at_cutoff) = (self.cutoff, self.places_at_cutoff);
        // Every index is written and only the admitted are counted, since a branch on who
        // survives cannot be predicted.
        self.admitted.resize(places + 1, 0);
        let (admitted, mut count) = (&mut self.admitted[..], 0);
        fitnesses.enumerate().for_each(|(index, fitness)| {
            admitted[count] = index;
            count += usize::from(admits(fitness, cutoff, &mut places_at_cutoff));
        });
        &admitted[..count]
    }

    /// Prepares to admit the `places` best of these, of which there must be one at least.
    #[inline]
    pub fn rank(&mut self, fitnesses: impl Iterator<Item = u32> + Clone, places: usize) {
        let (best, worst) = fitnesses
            .clone()
            .fold((u32::MAX, 0), |(best, worst), fitness| {
                (best.min(fitness), worst.max(fitness))
            });
        self.histogram.clear();
        self.histogram.resize((worst - best) as usize + 1, 0);
        let histogram = &mut self.histogram[..];
        fitnesses.for_each(|fitness| histogram[(fitness - best) as usize] += 1);
        (self.cutoff, self.places_at_cutoff) = (best, places as u32);
        for &count in &self.histogram {
            if count >= self.places_at_cutoff {
                break;
            }
            self.places_at_cutoff -= count;
            self.cutoff += 1;
        }
    }

    /// Whether one of those ranked is among the best. Among equals, those asked about first are.
    #[inline]
    pub fn admits(&mut self, fitness: u32) -> bool {
        admits(fitness, self.cutoff, &mut self.places_at_cutoff)
    }
}

#[inline(always)]
fn admits(fitness: u32, cutoff: u32, places_at_cutoff: &mut u32) -> bool {
    let takes_a_last_place = (fitness == cutoff) & (*places_at_cutoff > 0);
    *places_at_cutoff -= u32::from(takes_a_last_place);
    (fitness < cutoff) | takes_a_last_place
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn truncation_keeps_what_a_stable_sort_would() {
        let (mut rng, mut truncation) = (Rng::new(1), Truncation::default());
        for _ in 0..500 {
            let fitnesses: Vec<u32> = (0..=rng.below(20))
                .map(|_| 65_533 + rng.below(6) as u32)
                .collect();
            let places = rng.below(fitnesses.len() + 1);
            let mut expected: Vec<_> = (0..fitnesses.len()).collect();
            expected.sort_by_key(|&index| fitnesses[index]);
            expected.truncate(places);
            expected.sort_unstable();
            assert_eq!(truncation.best(fitnesses.iter().copied(), places), expected);
        }
    }
}
