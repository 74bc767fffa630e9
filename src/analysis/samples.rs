//! The periodic samples of a setting, averaged over the trials that were still running.

use std::collections::BTreeMap;

use crate::results::{Results, StoreError};

/// The most points in a curve. More samples than that are averaged in equal spans.
const MAX_POINTS: u64 = 250;

pub(crate) struct MeanSample {
    /// Where the span begins.
    pub evaluations: u64,
    /// Fitness, diversity and the control parameter, where the solver reports them.
    pub means: [Option<f64>; 3],
}

/// A curve for each setting.
pub(crate) fn mean_samples(results: &Results) -> Result<Vec<Vec<MeanSample>>, StoreError> {
    let (design, mut curves) = (results.design(), Vec::new());
    let every = design.log.sample_every.map_or(1, u64::from);
    for setting in 0..design.settings.len() {
        let longest = results
            .trials_of(setting)
            .iter()
            .map(|trial| trial.evaluations)
            .max()
            .unwrap_or(0);
        curves.push((
            every * (longest / every).div_ceil(MAX_POINTS).max(1),
            BTreeMap::new(),
        ));
    }
    results.for_each_samples(|trial, samples| {
        let (span, sums) = &mut curves[trial.setting()];
        for sample in samples {
            let (seen, start) = (sample.observation, sample.evaluations / *span * *span);
            let sums: &mut [(f64, f64); 3] = sums.entry(start).or_default();
            for ((sum, count), value) in
                sums.iter_mut()
                    .zip([Some(seen.fitness), seen.diversity, seen.control])
            {
                if let Some(value) = value.filter(|value| value.is_finite()) {
                    (*sum, *count) = (*sum + value, *count + 1.0);
                }
            }
        }
    })?;
    let mean = |(evaluations, sums): (u64, [(f64, f64); 3])| MeanSample {
        evaluations,
        means: sums.map(|(sum, count)| (count > 0.0).then(|| sum / count)),
    };
    Ok(curves
        .into_iter()
        .map(|(_, sums)| sums.into_iter().map(mean).collect())
        .collect())
}
