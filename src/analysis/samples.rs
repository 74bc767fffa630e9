//! The periodic samples of a setting, averaged over the trials that were still running.

use std::collections::BTreeMap;

use crate::results::{Results, StoreError};

/// The most points in a curve. More samples than that are averaged in equal spans.
const MAX_POINTS: u64 = 250;

/// The evaluation at which each span begins, and the mean there.
type Curve = Vec<(f64, f64)>;

/// For each setting, its fitness, diversity and control parameter, where the solver reports them.
pub(crate) fn mean_samples(results: &Results) -> Result<Vec<[Curve; 3]>, StoreError> {
    let every = results.design().log.sample_every.map_or(1, u64::from);
    let spans = Vec::from_iter((0..results.labels().count()).map(|setting| {
        let spent = results.trials_of(setting).iter().map(|it| it.evaluations);
        every
            * (spent.fold(0, u64::max) / every)
                .div_ceil(MAX_POINTS)
                .max(1)
    }));
    let mut sums = vec![<[BTreeMap<u64, (f64, f64)>; 3]>::default(); spans.len()];
    results.for_each_samples(|trial, samples| {
        for sample in samples {
            let (span, seen) = (spans[trial.setting()], sample.observation);
            let values = [Some(seen.fitness), seen.diversity, seen.control];
            for (sums, value) in sums[trial.setting()].iter_mut().zip(values) {
                if let Some(value) = value.filter(|value| value.is_finite()) {
                    let (sum, count) = sums.entry(sample.evaluations / span * span).or_default();
                    (*sum, *count) = (*sum + value, *count + 1.0);
                }
            }
        }
    })?;
    let mean = |(start, (sum, count)): (u64, (f64, f64))| (start as f64, sum / count);
    let curve = |sums: BTreeMap<_, _>| sums.into_iter().map(mean).collect();
    Ok(sums.into_iter().map(|own| own.map(curve)).collect())
}
