//! Finding the best few of a population without sorting it.

/// Finds the fitness at which the best end, and keeps its buffers from one generation to the next.
#[derive(Default)]
pub struct Truncation {
    /// Side by side and signed, since any processor can compare many such numbers at once.
    fitnesses: Vec<i32>,
    cutoff: i32,
    admitted: Vec<usize>,
}

impl Truncation {
    /// The indices of the `places` best, in rising order. Among equals the earlier win. There must
    /// be at least as many fitnesses.
    #[inline]
    pub fn best(&mut self, fitnesses: impl Iterator<Item = u32>, places: usize) -> &[usize] {
        self.fitnesses.clear();
        self.fitnesses
            .extend(fitnesses.map(|fitness| fitness as i32));
        let mut places_at_cutoff = self.find_cutoff(places as u32);
        // Every index is written and only the admitted are counted, since a branch on who
        // survives cannot be predicted.
        self.admitted.resize(places + 1, 0);
        let (admitted, mut count) = (&mut self.admitted[..], 0);
        for (index, &fitness) in self.fitnesses.iter().enumerate() {
            let takes_a_last_place = (fitness == self.cutoff) & (places_at_cutoff > 0);
            places_at_cutoff -= u32::from(takes_a_last_place);
            admitted[count] = index;
            count += usize::from((fitness < self.cutoff) | takes_a_last_place);
        }
        &admitted[..count]
    }

    /// Gives how many of those at the cutoff still get a place. The cutoff moves little between
    /// generations, so the search starts from the last one.
    #[inline]
    fn find_cutoff(&mut self, places: u32) -> u32 {
        loop {
            let (cutoff, mut better, mut equal) = (self.cutoff, 0, 0);
            for &fitness in &self.fitnesses {
                better += u32::from(fitness < cutoff);
                equal += u32::from(fitness == cutoff);
            }
            let all = self.fitnesses.iter();
            self.cutoff = if better > places {
                (all.map(|&one| if one < cutoff { one } else { 0 })).fold(0, i32::max)
            } else if better + equal < places {
                (all.map(|&one| if one > cutoff { one } else { i32::MAX })).fold(i32::MAX, i32::min)
            } else {
                return places - better;
            };
        }
    }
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
